"""JavaScript, as a module."""

import json

from searoom.codegen.languages import braces
from searoom.codegen.translator.language import Language

# The keywords, what a field may not be called, and the globals that we name.
_RESERVED = """
    arguments await break case catch class const constructor continue debugger default delete do
    else enum eval export extends false finally for function if implements import in instanceof
    interface let new null package private protected public return static super switch this throw
    true try typeof undefined var void while with yield Array Error Float64Array Infinity Int32Array
    Map Math NaN Number Object RangeError Set TypeError URL WeakMap
"""

JAVASCRIPT = Language(
    name="javascript",
    files=("{stem}.mjs", "{stem}.check.mjs"),
    command="node {runner}",
    names={
        **dict.fromkeys(("class", "record"), "{pascal}"),
        **dict.fromkeys(("function", "public method", "public field", "local"), "{camel}"),
        **dict.fromkeys(("private method", "private field"), "#{camel}"),
        "unused local": "{camel}",
        "constant": "{upper}",
    },
    reserved=frozenset(_RESERVED.split()),
    types={
        **dict.fromkeys(("int", "float", "bool", "Label", "None", "Text", "Given"), ""),
        "array": "",
        "record": "",
        "nested": "{name}",
    },
    syntax=braces.SYNTAX
    | {
        "indent": "  ",
        "for": "for (let {name} = {first}; {test}; {advance}) {{",
        "==": "===",
        "!=": "!==",
        "untyped": "{name}",
        "local": "let ",
        "fixed local": "const ",
        "table": "[{}]",
        "self": "this",
        "shadows": "functions",
        "infinity": "Infinity",
        "idle decimals": ".0",
    },
    calls={
        "maths": "Math.{name}({0})",
        **dict.fromkeys(("abs float", "abs int"), "Math.abs({0})"),
        **dict.fromkeys(("min float", "min int"), "Math.min({0}, {1})"),
        **dict.fromkeys(("max float", "max int"), "Math.max({0}, {1})"),
        "quotient": "({0} / {1} | 0)",
        "remainder": "{0} % {1}",
        "int": "({1} | 0)",
        "float": "{0}",
        "widen": "{0}",
        "label": "{0}",
        "same text": "{0} === {1}",
        "misfits": "{0}?.length !== {1}",
        "need_whole": 'needWhole({0}, "{0}")',
        "fail": "throw new RangeError({0})",
        "record": "new {item}()",
        "floats": "new Float64Array({count})",
        "ints": "new Int32Array({count})",
        "records": "moreRecords([], {count}, {item})",
        **dict.fromkeys(("more floats", "more ints"), "moreNumbers({array}, {count})"),
        "more records": "moreRecords({array}, {count}, {item})",
    },
    # "</" would end a page's script.
    string=lambda text: json.dumps(text).replace("<", "\\u003c"),
)
