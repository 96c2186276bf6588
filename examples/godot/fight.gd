# The rules: two equal teams fight in an open field. They know nothing of searoom.
# Places are pairs of floats, as Vector2, min and max round to single precision in Godot 3.

const WIDTH = 32.0
const HEIGHT = 20.0
const BLUE = 0
const RED = 1
const NOBODY = -1
# The seconds in a turn.
const TURN = 0.5
const LAST_TURN = 80
# Units that are nearer than this push each other apart.
const SPACING = 1.0
const KNIGHT = {"name": "knight", "health": 80.0, "hit": 12.0, "reload": 1.0, "reach": 1.5, "speed": 3.0}
const ARCHER = {"name": "archer", "health": 40.0, "hit": 12.0, "reload": 1.5, "reach": 6.0, "speed": 3.0}
const TEAM = [KNIGHT, KNIGHT, ARCHER, ARCHER, ARCHER]


class Unit:
	var side: int
	var kind: Dictionary
	var x: float
	var y: float
	var health: float
	# The seconds until it can strike.
	var cooldown: float = 0.0
	# Its orders: whom to strike if it can, and where to go otherwise.
	var target: int = NOBODY
	var goal_x: float
	var goal_y: float
	# Whom it struck in the last turn.
	var struck: int = NOBODY

	func distance_to(to_x: float, to_y: float) -> float:
		return sqrt((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y))


var turn: int = 0
var units: Array = []
var _state: int


# All chance comes from the seed.
func _init(game_seed: int):
	_state = game_seed % 2147483646 + 1
	# Near seeds give near numbers at first.
	for _draw in range(3):
		var _unused = _random()
	for side in [BLUE, RED]:
		for kind in TEAM:
			var unit = Unit.new()
			var depth = 4.0 + 5.0 * _random()
			unit.side = side
			unit.kind = kind
			unit.x = depth if side == BLUE else WIDTH - depth
			unit.y = 3.0 + 14.0 * _random()
			unit.health = kind.health
			units.append(unit)


func living(side: int) -> Array:
	var found = []
	for unit in units:
		if unit.side == side and unit.health > 0.0:
			found.append(unit)
	return found


func is_over() -> bool:
	return turn >= LAST_TURN or living(BLUE).size() == 0 or living(RED).size() == 0


func is_won() -> bool:
	return living(BLUE).size() > 0 and living(RED).size() == 0


# Blue's lead in health. Unlike a win or a loss, it tells a near miss from a rout.
func score() -> float:
	return _health_share(BLUE) - _health_share(RED)


# Carries out the orders. All strike at once, so that no side is first.
func advance() -> void:
	var acting = living(BLUE) + living(RED)
	for unit in units:
		unit.struck = unit.target if _can_strike(unit) else NOBODY
	for unit in acting:
		if unit.struck == NOBODY:
			_walk(unit)
		else:
			units[unit.struck].health -= unit.kind.hit * (0.75 + 0.5 * _random())
			unit.cooldown = unit.kind.reload
		unit.cooldown = _within(unit.cooldown - TURN, INF)
	_spread(acting)
	turn += 1


func _can_strike(unit: Unit) -> bool:
	if unit.health <= 0.0 or unit.cooldown > 0.0 or unit.target == NOBODY:
		return false
	var foe = units[unit.target]
	return unit.distance_to(foe.x, foe.y) <= unit.kind.reach


func _walk(unit: Unit) -> void:
	var length = unit.distance_to(unit.goal_x, unit.goal_y)
	var stride = unit.kind.speed * TURN
	var share = stride / length if length > stride else 1.0
	unit.x += (unit.goal_x - unit.x) * share
	unit.y += (unit.goal_y - unit.y) * share


func _spread(acting: Array) -> void:
	var places = []
	for unit in acting:
		places.append([unit.x, unit.y])
	for index in range(acting.size()):
		var unit = acting[index]
		for other in places:
			var right = places[index][0] - other[0]
			var down = places[index][1] - other[1]
			var gap = sqrt(right * right + down * down)
			if gap > 0.0 and gap < SPACING:
				var push = (SPACING - gap) / gap / 2.0
				unit.x += right * push
				unit.y += down * push
		unit.x = _within(unit.x, WIDTH)
		unit.y = _within(unit.y, HEIGHT)


func _health_share(side: int) -> float:
	var left = 0.0
	var full = 0.0
	for unit in living(side):
		left += unit.health
	for kind in TEAM:
		full += kind.health
	return left / full


func _within(value: float, most: float) -> float:
	return 0.0 if value < 0.0 else (most if value > most else value)


# Park and Miller's generator, from 0 to 1. Unlike Godot's, it is the same in every version.
func _random() -> float:
	_state = _state * 48271 % 2147483647
	return _state / 2147483647.0
