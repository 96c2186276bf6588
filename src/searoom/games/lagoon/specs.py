"""The table of kinds that the rules and the players read, made from the catalogue file."""

from collections.abc import Iterable, Mapping

from searoom.arena.catalogue import (
    ABILITY,
    BUILDING,
    MAX_KINDS,
    MAX_RESOURCES,
    RESEARCH,
    SITE,
    UNIT,
    ByKind,
    Capability,
    Catalogue,
)
from searoom.errors import InputError, index_of, suggestion
from searoom.games.lagoon.catalogue import (
    LARGE_STOCK,
    LOOKOUT,
    MAX_BUILDINGS,
    MAX_SHIPS,
    PULSE_SECONDS,
    QUEUE,
    Ability,
    Building,
    CatalogueFile,
    Design,
    Purchase,
    Research,
    Ship,
)
from searoom.jit import Records, columns, new_records


class Spec(Capability):
    """A kind, with what only the rules need."""

    shot: ByKind  # the damage of a hit
    reload: int  # pulses
    accuracy: float
    acceleration: float
    turn_rate: float
    worth: float  # as a target


def new_specs(file: CatalogueFile) -> Records[Spec]:
    """Check that every name in the file stands for something, and return the table of kinds."""
    _check_whole(file)
    specs = new_records(Spec, len(file.names))
    designs: dict[str, Design] = {f"ships.{name}": ship for name, ship in file.ships.items()}
    designs |= {f"buildings.{name}": building for name, building in file.buildings.items()}
    armours = {place: design.armour for place, design in designs.items()}
    for spec, (place, design) in zip(specs, designs.items(), strict=False):
        _describe(spec, design, place, file)
        if design.weapon is not None:
            _arm(spec, design.weapon, place, file, armours)
        spec.sight = design.sight or spec.range + LOOKOUT
    for name, research in file.research.items():
        _describe_research(specs[file.names.index(name)], research, f"research.{name}", file)
        _check_reachable(name, file)
    for name, ability in file.abilities.items():
        _describe_ability(specs[file.names.index(name)], ability, f"abilities.{name}", file)
    point = specs[len(specs) - 1]
    point.role, point.radius, point.health = SITE, 0.5, 1
    point.range, point.build_time = file.point.radius, file.point.capture_time
    point.build_reach = file.point.build_reach
    point.sight = file.point.sight or file.point.radius + 1
    point.income[:] = amounts(file.point.income, "point.income", file)
    return specs


def players_catalogue(file: CatalogueFile, specs: Records[Spec], has_fog: bool) -> Catalogue:
    kinds = new_records(Capability, len(specs))
    for field in Capability.__annotations__:
        columns(kinds)[field] = columns(specs)[field]
    columns(kinds).flags.writeable = False
    return Catalogue(
        file.names,
        tuple(file.resources),
        kinds,
        max_units=MAX_SHIPS,
        max_buildings=MAX_BUILDINGS,
        max_queued=QUEUE,
        large_stock=LARGE_STOCK,
        has_fog=has_fog,
        builds_forward=any(ship.build_reach for ship in file.ships.values()),
    )


def amounts(table: Mapping[str, float], place: str, file: CatalogueFile) -> list[float]:
    values = [0.0] * MAX_RESOURCES
    for name, amount in table.items():
        values[index_of(name, file.resources, place)] = amount
    return values


def _check_whole(file: CatalogueFile) -> None:
    if len(file.names) > MAX_KINDS:
        raise InputError(
            f"there are more ships and buildings than the limit of {MAX_KINDS - 1}. "
            "Research and abilities count too."
        )
    for names in (file.names, file.resources):
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f'two things are named "{repeated[0]}". Rename one.')
    index_of(file.start.base, file.buildings, "start.base")
    if not file.buildings[file.start.base].vital:
        raise InputError(
            f"start.base: {file.start.base} needs vital = true, or a side starts out lost."
        )
    for name in file.start.ships:
        index_of(name, file.ships, "start.ships")
    amounts(file.start.stock, "start.stock", file)


def _price(spec: Spec, purchase: Purchase, place: str, file: CatalogueFile) -> None:
    spec.cost[:] = amounts(purchase.cost, f"{place}.cost", file)
    spec.value = sum(spec.cost.tolist())
    if spec.value < 0.001:
        raise InputError(f"{place}.cost: is nothing. Give it a price.")
    spec.built_by = _bits(
        purchase.built_by, file.buildings, "a building", f"{place}.built_by", file
    )
    spec.requires = _required(purchase.requires, place, file)
    spec.build_time = purchase.build_time


def _describe_research(spec: Spec, research: Research, place: str, file: CatalogueFile) -> None:
    _price(spec, research, place, file)
    spec.role, spec.limit, spec.health = RESEARCH, 1, 1
    spec.improves = _design_bits(research.improves, f"{place}.improves", file)
    spec.damage_factor, spec.armour_factor = research.damage_factor, research.armour_factor
    if bool(research.improves) == (research.damage_factor == research.armour_factor == 1):
        raise InputError(
            f"{place}: an upgrade needs both `improves` and a damage_factor or an armour_factor."
        )


def _check_reachable(name: str, file: CatalogueFile) -> None:
    """The base stands from the start, so a circle through it is none."""
    purchases: dict[str, Purchase] = {**file.buildings, **file.research}
    del purchases[file.start.base]
    needed = set(purchases[name].requires)
    for _ in purchases:
        needed |= {more for one in needed & purchases.keys() for more in purchases[one].requires}
    if name in needed:
        raise InputError(
            f"research.{name}.requires: leads back to {name}, so it could never be begun."
        )


def _describe_ability(spec: Spec, ability: Ability, place: str, file: CatalogueFile) -> None:
    if ability.duration > ability.cooldown:
        raise InputError(f"{place}.duration: should be no longer than its cooldown.")
    if not (ability.damage or ability.repair or ability.hides):
        raise InputError(f"{place}: does nothing. Give it `damage`, `repair` or `hides`.")
    spec.role, spec.limit, spec.health = ABILITY, 1, 1
    spec.cost[:] = amounts(ability.cost, f"{place}.cost", file)
    spec.value = sum(spec.cost.tolist()) or 1.0
    spec.built_by = _design_bits(ability.used_by, f"{place}.used_by", file)
    spec.requires = _required(ability.requires, place, file)
    spec.build_time, spec.duration = ability.cooldown, ability.duration
    spec.range, spec.radius = ability.range, ability.radius
    spec.damage[: len(_designs(file))] = ability.damage
    spec.repair, spec.hides = ability.repair, ability.hides


def _describe(spec: Spec, design: Design, place: str, file: CatalogueFile) -> None:
    _price(spec, design, place, file)
    spec.income[:] = amounts(design.income, f"{place}.income", file)
    spec.limit, spec.build_reach = design.limit, design.build_reach
    spec.health, spec.radius = design.health, design.radius
    # Guns come first, and then what it cost for each point of health.
    spec.worth = spec.value * (1.0 if design.weapon else 0.1)
    if isinstance(design, Ship):
        spec.role, spec.speed, spec.captures = UNIT, design.speed, design.captures
        spec.acceleration, spec.turn_rate = design.acceleration, design.turn_rate
    elif isinstance(design, Building):
        spec.role, spec.span, spec.vital = BUILDING, design.span, design.vital


def _arm(spec: Spec, name: str, place: str, file: CatalogueFile, armours: dict[str, str]) -> None:
    """`armours` has each ship's and building's, by its place in the file."""
    index_of(name, file.weapons, f"{place}.weapon")
    weapon = file.weapons[name]
    spec.range, spec.accuracy = weapon.range, weapon.accuracy
    spec.reload = round(weapon.reload / PULSE_SECONDS)
    for armour in weapon.against:
        index_of(armour, dict.fromkeys(armours.values()), f"weapons.{name}.against")
    for kind, (target, armour) in enumerate(armours.items()):
        # A weapon that lists factors lists them all, so that a misspelt armour is never ignored.
        if weapon.against and armour not in weapon.against:
            if not any(armour in other.against for other in file.weapons.values()):
                raise InputError(
                    f'{target}.armour: "{armour}" is unknown. {suggestion(armour, weapon.against)} '
                    "A new armour needs a factor in each weapon's `against`."
                )
            raise InputError(
                f'weapons.{name}.against: has no factor for the armour "{armour}" of '
                f"{file.names[kind]}. {suggestion(armour, weapon.against)}"
            )
        spec.shot[kind] = weapon.damage * weapon.against.get(armour, 1)
        spec.damage[kind] = spec.shot[kind] * weapon.accuracy / weapon.reload


def _designs(file: CatalogueFile) -> list[str]:
    return [*file.ships, *file.buildings]


def _design_bits(names: list[str], place: str, file: CatalogueFile) -> int:
    return _bits(names, _designs(file), "a ship or a building", place, file)


def _required(names: list[str], place: str, file: CatalogueFile) -> int:
    allowed = [*file.buildings, *file.research]
    return _bits(names, allowed, "a building or research", f"{place}.requires", file)


def _bits(
    names: list[str], allowed: Iterable[str], what: str, place: str, file: CatalogueFile
) -> int:
    known = list(allowed)
    for name in names:
        if name in file.names and name not in known:
            raise InputError(
                f'{place}: should be {what}, and "{name}" is not. Choose from: {", ".join(known)}.'
            )
    return sum({1 << file.names.index(known[index_of(name, known, place)]) for name in names})
