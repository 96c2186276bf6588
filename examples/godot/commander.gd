# All that joins the game to the exported player. Make one for each fight.

const Squad = preload("res://exported/squad.gd")

var ai


func _init(fight):
	ai = Squad.new(fight.TURN)
	ai.set_field(0, 0, fight.WIDTH, fight.HEIGHT, 0)
	ai.closing = 0  # In this game, an order to strike does not close in.
	for unit in fight.units:
		var kind = unit.kind
		var damage = kind.hit / kind.reload
		var number = ai.add_unit(unit.side, unit.x, unit.y, kind.health, damage, kind.reach, kind.speed)
		ai.units[number].hit = kind.hit


func give_orders(fight, side: int) -> void:
	for number in range(fight.units.size()):
		for field in ["x", "y", "health", "cooldown", "target"]:
			ai.units[number].set(field, fight.units[number].get(field))
	ai.decide_side(side)
	for number in range(fight.units.size()):
		var unit = fight.units[number]
		if unit.side == side:
			unit.target = ai.units[number].fire_at
			unit.goal_x = ai.units[number].move_x
			unit.goal_y = ai.units[number].move_y
