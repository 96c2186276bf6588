"""The syntax that C handed down."""

SYNTAX = {
    "indent": "    ",
    "comment": "//",
    "end": ";",
    "continued": "",
    "if": "if ({}) {{",
    "else if": "}} else if ({}) {{",
    "else": "}} else {{",
    "while": "while ({}) {{",
    "for": "for (int {name} = {first}; {test}; {advance}) {{",
    "and": "&&",
    "or": "||",
    "not": "!",
    "choice": "{test} ? {yes} : {no}",
    "variable": "{type} {name}",
    "local": "",
    "fixed local": "",
    "table": "{{{}}}",
    "dot": ".",
    "reference": "{}",
    "idle decimals": "",
}
