"""The local web app: draw a scenario, search it, watch and tinker, and play.

docs/how-to/studio.md shows how to use it. In more detail:

- After an edit, each tactic plays the 100 games of `searoom match` with its run's jitter, or fewer
  on a very large scenario. Opening a drawing's file brings back its runs, in any browser.
- Boats with a type or orders are numbered after the plain ones, so an edit may change a boat's
  number. All that names the boat follows it, the tactics too. A station no longer waits for a
  deleted boat, and a new goal attracts as much as any other did.
- Saving keeps changes that were made in an editor meanwhile. It asks first if both changed the same
  thing, if the file is read-only or would no longer play, or if it cannot hold the edit.
- A hardening's figures are for the drawing as it was searched, though applying it keeps later
  edits. A placement from a search that was stopped has not been judged.
- It lists the files in the nearest 2,000 folders, and the Tiled maps that have a layer of objects
  in their first megabyte. Type the path of any other.
- An installed game is trusted: its own code loads its scenarios. A run whose game is not installed
  shows only its curve and its page.
- A run's champion is fitted to the map that you play it on. If an opponent fails, the game ends
  with the cause and does not count. If the studio is killed, about two seconds of play are lost.
- In a duel, a boat that steers clear avoids every enemy but those whose range covers its goal.
  Under fog, the page is sent only what you see, but the lobby shows where both sides start.
- A message that is malformed or over 1 MB gets an error, and the game goes on. One over 64 MB
  closes the connection, which pauses the game.
"""

from searoom.studio.journal import replay_game
from searoom.studio.server import serve

__all__ = ["replay_game", "serve"]
