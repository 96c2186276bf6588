"""Where to gather resources: the map of section III.A of Miles, Quiroz, Leigh and Louis.

The number of resources within gathering distance, plus the inverse distance to friendly buildings,
gives good places to expand to.
"""

import numpy as np

from searoom import spatial
from searoom.spatial import Entities, Influence, Terrain, World

random = np.random.default_rng(3)
fields = np.array([[14, 9], [40, 8], [52, 30], [30, 33], [9, 30]])
resources = fields.repeat(6, axis=0) + random.normal(0, 2.2, (30, 2))
buildings = np.array([[8, 19], [20, 21]])
terrain = np.ones((42, 62), bool)
terrain[14:26, 33:39] = False

world = World(
    terrain.shape,
    Entities(np.concatenate([resources, buildings]), kind=["resource"] * 30 + ["building"] * 2),
    terrain=terrain,
)

in_reach = Influence(kind="resource", radius=5, falloff="constant").named("resources in reach")
near_home = Influence(kind="building", radius=np.inf, falloff="inverse").named("near buildings")
gather = (in_reach.smooth(1) + 12 * near_home) * (in_reach >= 3) * Terrain()

explanation = gather.explain(world)
objectives = spatial.find_objectives(explanation.values, spacing=10, above=0)

print(gather)
for rank, objective in enumerate(objectives, start=1):
    print(f"{rank}. gather at {objective.point}, raw benefit {objective.raw_benefit:.2f}")
print(explanation.why(objectives[0].cell))

path = spatial.find_path(terrain, world.grid.cell_of(buildings[1]), objectives[-1].cell)
spatial.plot_map(
    explanation.values,
    terrain=terrain,
    path=spatial.waypoints(terrain, path),
    objectives=objectives,
    points=resources,
    title="Where to gather resources",
).savefig("gather.png")
spatial.plot_tree(explanation).savefig("gather-tree.png")
