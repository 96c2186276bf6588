"""Games for reinforcement learning, through PettingZoo or Gymnasium.

docs/how-to/rl.md shows how to use them. This defines their actions and observations. A **squashed**
`v` is `v / (h + |v|)`.

Environments share no state. A copied or pickled one has the same options, and needs a `reset`. A
flag scenario that cannot be won is refused, as is a game that sets `GameInfo.why_no_environment`
because two of its matches cannot run side by side.

## The flag game

The **entities** are the attackers, the defenders and then the flags. Agents count from 0, where
files and replays count from 1. An action sets the boat's weights, and the boat sails to the lowest
cell of the map that they make.

- `objectives` is `Discrete(1 + 2 × entities)`: `hold`; `go to` each entity, which weighs it −50;
  and `sneak to` each, which also weighs every other enemy +25. A sneaking boat keeps to the edge of
  their range where it can, and waits while their influence hides its objective.
- `weights` is `Box(-1, 1, (entities,))`: each entity's weight, over 50. Values outside are clipped,
  and there is no mask. The shore and the areas weigh 0.

Several flags are named `flag_0` onward, and one that is taken is masked. A guard or a tower among
defenders that move is an agent that can only hold, and keeps its orders.

`observation` holds these, in order. An entity's numbers are 0 once it has sunk or been taken.

- The share of time left, and the boat's x and y, from −1 to 1 across the sea.
- For each entity: 1 if it is this boat; 1 for a friend or −1 for an enemy (the flag is the
  defenders'); its share of health; its offset in x and y, over the sea's size; its heading's x and
  y; and its speed, squashed with `h` = 1.
- On a level: the share of the stealth clock that is left, or 1 if there is none; and 1 if all flags
  must be taken.
- On a level, for each entity: its range, least range and splash, squashed with `h` = 4; its damage,
  whole health and top speed, with 20, 100 and 1.2; its arc over 360; and 1 each if it is on land,
  is a guard or a tower, and can take a flag. All ten are 0 for a flag.

The lead, for `shaping`, is in health and in closeness to the flag. Only boats that can take a flag
count as close, and closeness is the mean over the flags if all are needed. The attackers' share of
health counts as no more than an escorted boat's, or than the share of the stealth clock left.

The state is the `observation` of `attacker_0`, which shows every entity even after that boat sinks.

## Lagoon

The commands are a `Discrete` space: 139 on `lagoon/classic`, and 307 on `lagoon/frontier`. Each
sort is there only if the catalogue has a use for it.

- `wait` leaves the last orders standing.
- `buy KIND` trains a ship at the yard with the shortest queue, or builds on the free cell nearest
  home. A turret takes the cell nearest the enemy's base. A ship with a limit of 1 needs an idle
  yard.
- `research KIND` begins it at an idle laboratory.
- `send GROUP to PLACE` sends ships there, fighting what they meet. The groups are `one idle ship`
  (the nearest that is not there already), `idle ships`, `all ships` and `every` ship of a kind.
- `build KIND at PLACE` builds a boom, a turret or a yard on the free cell in reach that is nearest
  the place, if that is within 16 cells of it. A boom needs a channel. Ships' reach counts here, and
  not for `buy`.
- `use ABILITY` centres it on the piece in range round which it covers the most: the enemy's value
  if it does damage, the side's lost value if it repairs, or else the value of the side's ships. It
  is masked when there is none.

The places are `home`, `enemy base`, the `nearest enemy` to home, and each `point` in reading order.
Fog adds nine `sector`s in reading order, each at the water nearest its middle. Out of sight, the
`enemy base` is taken to be opposite `home`. With no enemy in sight, `nearest enemy` is masked.

`observation` holds these, in order. Counts are squashed with `h` = 5, and stocks and values with
500. Total income, which decides under the `income` rule, is not shown.

- The share of time left, each stock, the idle ships and the queued ships.
- For each kind but research, own and then the enemy's in sight: the count; how many are being
  built; and their mean share of health, x and y. An ability counts while it is at work.
- For each place: x and y; its owner (1, 0 or −1); its share of health, or of a capture; and the
  value of the own and of the enemy's guns within 8 cells. Fog adds 1 if it is in sight, and a point
  out of sight shows no owner.
- For each research: 1 if it is finished, and 1 if it is under way.
- For each ability: the share of its cooldown that is left.

The lead is in points held and army value. Under fog, `shaping` follows only what the side owns: the
mean of its share of the points and its army's value, squashed with `h` = 2,000. The two sides'
rewards then no longer sum to 0 at each step.

The state is each side's `observation` with nothing hidden; the first side's lead; and `(a − b) /
(|a| + |b|)` of the two sides' values for each of the game's measures. Lagoon's are total income,
points held, army value and refused orders.

## Your own game

It is as Lagoon, with these differences.

- The agents are the names in `GameInfo.sides`, in lower case. The lead is the outcome's `lead`.
- Commands say `unit` for `ship`, and `site` for `point`. Idle units are those that are not `busy`.
- `build` takes each wall, and with `builds_forward` each building that fires or trains and is not
  vital.
- The mask follows each kind's cost, builders, requirements and limit, and the `max_units`,
  `max_buildings` and `max_queued` that you give `Catalogue.of`.
- A side's base is its vital entity with the lowest id. If no kind is vital, it is the building with
  the lowest id, or else the unit.
- Each kind of deposit adds one place: the deposit nearest to home. `send GROUP to gather KIND`
  sends the group's gatherers there.
- There are as many places for sites as the game with seed 0 begins with. If another game has more
  sites, the last in reading order are left out. A missing place has numbers of 0, and is masked.
- Stocks and values are squashed with `h` = the value of the dearest kind. Distances are multiplied
  by the catalogue's `scale`.

## Planes

Planes are squashed with `h` = 1. With `planes=True` they are:

- In the flag game: water, own fire, enemy fire, and the flag. Fire follows each least range and
  arc. A last plane always marks the boat's own cell with 1.
- With a catalogue: water; own and enemy units; own and enemy buildings; and own, enemy and neutral
  sites. Then come deposits, if there are any; the circles of own and enemy abilities, if there are
  any; and under fog the cells in sight, which smoke does not change.

In a tree of your own, a leaf's side is `own`, `enemy` or `neutral`. It may read:

- In the flag game, the kinds `boat` and `flag`, and the attributes `health` (a share) and `range`.
  A level adds `damage`, `min_range`, `splash`, `arc`, `facing`, `Input("own fire")` and
  `Input("enemy fire")`.
- With a catalogue, the kinds `unit`, `building`, `site`, `deposit` and `ability`, and the
  attributes `health`, `range`, `value` and `radius`. Fog adds `Input("in sight")`.

With `flat=True`, an observation is its `action_mask`, `observation` and `planes` in one vector. The
state is a `Box` from −1 to 1, which no option changes. `gymnasium_env` has it too.
"""

try:
    import pettingzoo  # noqa: F401  (it brings Gymnasium)
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'searoom.envs needs {error.name}. Install it with: pip install "searoom[rl]"',
        name=error.name,
    ) from None

from searoom.envs.parallel import parallel_env
from searoom.envs.policy import PolicyPlayer
from searoom.envs.single import gymnasium_env

__all__ = ["PolicyPlayer", "gymnasium_env", "parallel_env"]
