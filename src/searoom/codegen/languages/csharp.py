"""C# 7.2, with nothing beyond `System`."""

import json

from searoom.codegen.languages import braces
from searoom.codegen.translator.language import Language

# The keywords, what every object has, and the types of System's that we name.
_RESERVED = """
    abstract as base bool break byte case catch char checked class const continue decimal default
    delegate do double else enum event explicit extern false finally fixed float for foreach goto if
    implicit in int interface internal is lock long namespace new null object operator out override
    params private protected public readonly ref return sbyte sealed short sizeof stackalloc static
    string struct switch this throw true try typeof uint ulong unchecked unsafe ushort using virtual
    void volatile while Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString
    ArgumentException Array Console File Math System
"""

CSHARP = Language(
    name="csharp",
    files=("{own.pascal}.cs", "{own.pascal}Check.cs"),
    command="mcs -out:check.exe {export} {runner} && mono check.exe",
    names={
        **dict.fromkeys(("class", "record", "constant", "public field"), "{pascal}"),
        **dict.fromkeys(("function", "public method", "private method"), "{pascal}"),
        "private field": "_{camel}",
        **dict.fromkeys(("local", "unused local"), "{camel}"),
    },
    reserved=frozenset(_RESERVED.split()),
    types={
        "int": "int",
        "float": "double",
        "bool": "bool",
        "Label": "int",
        "None": "void",
        "Text": "string",
        "Given": "double[]",
        "array": "{}[]",
        "record": "{}",
        "nested": "{owner}.{name}",
    },
    syntax=braces.SYNTAX
    | {
        "if": "if ({})\n{{",
        "else if": "}}\nelse if ({})\n{{",
        "else": "}}\nelse\n{{",
        "while": "while ({})\n{{",
        "for": "for (int {name} = {first}; {test}; {advance})\n{{",
        "self": "",
        "infinity": "double.PositiveInfinity",
    },
    calls={
        "maths": "Math.{title}({0})",
        "abs float": "Math.Abs({0})",
        "abs int": "Math.Abs({0})",
        "min float": "Min({0}, {1})",
        "max float": "Max({0}, {1})",
        "min int": "Math.Min({0}, {1})",
        "max int": "Math.Max({0}, {1})",
        "ceil": "Math.Ceiling({0})",
        "quotient": "{0} / {1}",
        "remainder": "{0} % {1}",
        "int": "(int){1}",
        "float": "(double){1}",
        "widen": "{0}",
        "label": "{1}",
        "same text": "{0} == {1}",
        "misfits": "{0}.Length != {1}",
        "need_whole": "",
        "fail": "throw new ArgumentException({0})",
        "record": "new {item}()",
        **dict.fromkeys(("floats", "ints"), "new {item}[{count}]"),
        "records": "Resized(new {item}[0], {count})",
        **dict.fromkeys(("more floats", "more ints", "more records"), "Resized({array}, {count})"),
    },
    string=json.dumps,
)
