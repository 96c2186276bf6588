"""The GDScript that Godot 3 and Godot 4 both accept."""

import json

from searoom.codegen.translator.language import Language

# The keywords, the global functions and the members of every object, in either version.
_RESERVED = """
    and as assert await break breakpoint class class_name const continue elif else enum export
    extends false for func if in is master mastersync match namespace not null onready or pass
    preload puppet puppetsync remote remotesync return self setget signal slave static super switch
    case do sync tool trait true var void when while yield bool float int PI TAU INF NAN OK FAILED
    abs acos asin atan atan2 ceil char clamp convert cos cosh decimals dectime ease exp floor fmod
    fposmod funcref hash inverse_lerp len lerp load log max min move_toward ord posmod pow print
    randf randi randomize range remap round seed sign sin sinh smoothstep snapped sqrt stepify str
    tan tanh typeof weakref wrap call connect disconnect free get notification reference script set
    tr unreference script_changed property_list_changed
"""
_UNDERSCORED = "_{snake}"


def _string(text: str) -> str:
    """Godot 3 cannot join the halves of an escaped emoji."""
    return json.dumps(text, ensure_ascii=False)


GDSCRIPT = Language(
    name="gdscript",
    files=("{own.snake}.gd", "{own.snake}_check.gd"),
    command="godot --headless -s {runner}",
    other_commands=(("Godot 3", "godot3-server -s {runner}"),),
    names={
        "class": "{pascal}",
        # An inner class may not have the name of a global one, such as a game's own Entity.
        "record": "{own.pascal}{pascal}",
        "constant": "{upper}",
        **dict.fromkeys(
            ("function", "private method", "private field", "unused local"), _UNDERSCORED
        ),
        **dict.fromkeys(("public method", "public field", "local"), "{snake}"),
    },
    reserved=frozenset(_RESERVED.split()),
    types={
        "int": "int",
        "float": "float",
        "bool": "bool",
        "Label": "",
        "None": "void",
        "Text": "String",
        "Given": "",
        "array": "Array",
        "record": "{}",
        "foreign": "",  # Godot 3's inner classes cannot name a loaded script's types
        "nested": "{owner}.{name}",
    },
    syntax={
        "indent": "\t",
        "comment": "#",
        "end": "",
        "continued": " \\",
        "if": "if {}:",
        "else if": "elif {}:",
        "else": "else:",
        "while": "while {}:",
        "for": "for {name} in range({range}):",
        "nothing": "pass",
        "and": "and",
        "or": "or",
        "not": "not ",
        "choice": "{yes} if {test} else {no}",
        "variable": "{name}: {type}",
        "untyped": "{name}",
        "local": "var ",
        "fixed local": "var ",
        "table": "[{}]",
        "self": "",
        "shadows": "members",
        "dot": ".",
        "reference": "{}",
        "infinity": "INF",
        "idle decimals": "",
    },
    calls={
        "maths": "{name}({0})",
        "abs float": "abs({0})",
        "min float": "_min({0}, {1})",
        "max float": "_max({0}, {1})",
        "abs int": "int(abs({0}))",
        "min int": "int(min({0}, {1}))",
        "max int": "int(max({0}, {1}))",
        "quotient": "int({0} / float({1}))",
        "remainder": "fmod({0}, {1})",
        "int": "int({0})",
        "float": "float({0})",
        "widen": "float({0})",
        "label": "{0}",
        "same text": "{0} == {1}",
        "misfits": "{0}.size() != {1}",
        "need_whole": "",
        "fail": "assert(false, {0})",
        "record": "{item}.new()",
        "floats": "_more_numbers([], {count}, 0.0)",
        "ints": "_more_numbers([], {count}, 0)",
        "records": "_more_records([], {count}, {item})",
        "more floats": "_more_numbers({array}, {count}, 0.0)",
        "more ints": "_more_numbers({array}, {count}, 0)",
        "more records": "_more_records({array}, {count}, {item})",
    },
    string=_string,
)
