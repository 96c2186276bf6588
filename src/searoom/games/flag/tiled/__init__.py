"""Read a level that was drawn in the Tiled editor.

docs/how-to/tiled-levels.md shows how to draw one. `level.scenario_from_tiled` returns a map as a
whole scenario's table. The finer rules are these:

- A map gives the land, size, time limit and goal only where the scenario's file does not. Its boats
  and flags are numbered in the order of their ids. A group's name will do as a `layer`.
- A tile stands at the centre of its picture, by the tileset's object alignment. In an isometric map
  it stands on the cell at the picture's foot, and up is to the upper right of the screen.
- A line that is itself a defender starts at its first point. A rectangle that a boat names is
  sailed round. An object property for a patrol may also be called `path` or `route`.
- An object's own properties come before its template's, its tile's, its layer's and its groups', in
  that order. The members of a property that is a class count too. An object may have 200.
- Offsets of object layers and groups count. One that all layers of tiles share is taken off again,
  so that objects keep their place on the land. A tileset's drawing offset, parallax and flipping do
  not count. A map may be finite or infinite.
- These are refused as likely slips: a word that is nearly one of ours; a role that is only part of
  a name, as in `north flag`; orders or a known type with no side; and a `patrol` that no boat
  sails, unless the layers were chosen. Text in the map's own `ignore` holds for every object.
- In the studio, templates and tilesets must be inside its folder. If a linked map's boats are
  changed there, saving asks to replace the link with the boats themselves.
"""
