# Draws one fight after another. Blue is the exported player.
extends Node2D

const Commander = preload("res://commander.gd")
const Enemy = preload("res://enemy.gd")
const Fight = preload("res://fight.gd")
const PIXELS = 30.0
const COLOURS = [Color(0.35, 0.7, 1.0), Color(1.0, 0.5, 0.35)]
const GROUND = Color(0.1, 0.14, 0.19)

var fight
var _commander
var _games: int = 0
# Where the units stood before the last turn, and the seconds since then.
var _before: Array = []
var _seconds: float = 0.0


func _ready() -> void:
	_start_fight()


func _process(delta: float) -> void:
	_seconds += delta
	if _seconds >= Fight.TURN:
		_seconds -= Fight.TURN
		if fight.is_over():
			_start_fight()
		else:
			_play_turn()
	call("queue_redraw" if has_method("queue_redraw") else "update")


func _draw() -> void:
	draw_rect(Rect2(0, 0, Fight.WIDTH * PIXELS, Fight.HEIGHT * PIXELS), GROUND)
	for number in range(fight.units.size()):
		var unit = fight.units[number]
		if unit.struck != Fight.NOBODY:
			draw_line(_place(number), _place(unit.struck), COLOURS[unit.side], 2.0)
		if unit.health > 0.0:
			_draw_unit(unit, _place(number))
		else:
			draw_circle(_place(number), 5.0, COLOURS[unit.side].darkened(0.5))


func _draw_unit(unit, place: Vector2) -> void:
	var colour = COLOURS[unit.side]
	if unit.kind.name == "knight":
		draw_rect(Rect2(place - Vector2(12, 12), Vector2(24, 24)), colour)
	else:
		draw_circle(place, 10.0, colour)
	var bar = Vector2(24 * unit.health / unit.kind.health, 3)
	draw_rect(Rect2(place - Vector2(12, 18), bar), Color(1, 1, 1))


func _place(number: int) -> Vector2:
	return _before[number] + (_pixel(fight.units[number]) - _before[number]) * _seconds / Fight.TURN


func _pixel(unit) -> Vector2:
	return Vector2(unit.x, unit.y) * PIXELS


func _start_fight() -> void:
	_games += 1
	fight = Fight.new(_games)
	_commander = Commander.new(fight)
	_play_turn()


func _play_turn() -> void:
	_before.clear()
	for unit in fight.units:
		_before.append(_pixel(unit))
	_commander.give_orders(fight, Fight.BLUE)
	Enemy.give_orders(fight, Fight.RED)
	fight.advance()
