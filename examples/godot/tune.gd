# Plays a fight for each line from `searoom tune`.
extends SceneTree

const Commander = preload("res://commander.gd")
const Enemy = preload("res://enemy.gd")
const Fight = preload("res://fight.gd")
const Protocol = preload("res://protocol.gd")


func _init():
	var request = Protocol.read_request()
	while request:
		Protocol.answer(_play(request))
		request = Protocol.read_request()
	quit()


func _play(request: Dictionary) -> Dictionary:
	var fight = Fight.new(int(request["seed"]))
	var commander = Commander.new(fight)
	for gene in request.parameters:
		if not commander.ai.set_gene(gene, request.parameters[gene]):
			printerr('No gene is named "%s". Export again.' % gene)
			return {"id": request.id, "score": null}
	while not fight.is_over():
		commander.give_orders(fight, Fight.BLUE)
		Enemy.give_orders(fight, Fight.RED)
		fight.advance()
	return {"id": request.id, "score": fight.score(), "won": fight.is_won()}
