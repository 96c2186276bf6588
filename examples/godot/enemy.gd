# Focus fire: strike the weakest foe in reach. With none in reach, go for the nearest.


static func give_orders(fight, side: int) -> void:
	var foes = fight.living(1 - side)
	for unit in fight.living(side):
		var weakest = null
		var nearest = null
		var least = INF
		for foe in foes:
			var gap = unit.distance_to(foe.x, foe.y)
			if gap <= unit.kind.reach and (weakest == null or foe.health < weakest.health):
				weakest = foe
			if gap < least:
				least = gap
				nearest = foe
		var goal = unit if weakest else nearest
		unit.target = fight.units.find(weakest if weakest else nearest)
		unit.goal_x = goal.x
		unit.goal_y = goal.y
