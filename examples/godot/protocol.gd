# Lines of JSON, on standard input and output. Copy this file into your own project.
# Godot 3 and 4 each refuse to compile the other's calls, so those are made by name.

const MAX_REQUEST_BYTES = 262144


# Waits for the next request. Returns null when the input has ended.
static func read_request():
	var line = _read_line().strip_edges()
	if line == "":
		return null
	return _json().call("parse", line).result if _is_godot_3() else _json().call("parse_string", line)


static func answer(fields: Dictionary) -> void:
	print(_json().call("print" if _is_godot_3() else "stringify", fields))


static func _read_line() -> String:
	if Engine.get_version_info().hex >= 0x040400:
		return OS.call("read_string_from_stdin", MAX_REQUEST_BYTES)
	if OS.has_method("read_string_from_stdin"):
		return _read_pieces()
	# Godot 3.2 cannot open a pipe, but its child inherits one. `head` may swallow what follows
	# the line, but searoom sends nothing more until it has the answer.
	var output = []
	var status = OS.call("execute", "head", ["-n", "1"], true, output)
	return output[0] if status == 0 else ""


# Before 4.4, Godot gives a line in pieces of 1,023 bytes, and the last has the line's end.
static func _read_pieces() -> String:
	var piece = OS.call("read_string_from_stdin")
	var line = piece
	while piece != "" and not piece.ends_with("\n"):
		piece = OS.call("read_string_from_stdin")
		line += piece
	return line


static func _json():
	return Engine.get_singleton("JSON") if _is_godot_3() else ClassDB.call("instantiate", "JSON")


static func _is_godot_3() -> bool:
	return Engine.get_version_info().major == 3
