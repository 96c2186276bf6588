"""A program in portable Python, as the translator's steps pass it on."""

import ast
from dataclasses import dataclass, field

# A type is one of these, a record's name, or either with ARRAY after it.
INT, FLOAT, BOOL, LABEL, TEXT, WORD, NOTHING = (
    "int",
    "float",
    "bool",
    "Label",
    "Text",
    "Word",
    "None",
)
GIVEN, ARRAY = "Given", "[]"
# The types of `self`, and of the export in the program that checks it.
SELF, EXPORTED = "Self", "Exported"
CONSTRUCTOR = "__init__"


class TranslationError(Exception):
    """The code is not portable Python. That is searoom's own fault, and never a user's."""


@dataclass
class Variable:
    """A field, a parameter or a constant."""

    name: str
    type: str = ""  # left empty, it is that of the value
    value: ast.expr | None = None
    comment: str = ""


@dataclass
class Function:
    name: str
    parameters: list[Variable]
    returns: str
    body: list[ast.stmt]
    comment: str = ""
    part: str | None = None  # that of a method

    @property
    def is_public(self) -> bool:
        return self.part is not None and (self.name == CONSTRUCTOR or is_public(self.name))


@dataclass
class Struct:
    name: str
    fields: dict[str, Variable] = field(default_factory=dict)
    comment: str = ""


@dataclass
class Module:
    """One object, with all that it needs. Functions come before those that they call."""

    constants: dict[str, Variable] = field(default_factory=dict)
    records: dict[str, Struct] = field(default_factory=dict)
    fields: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    offered: set[str] = field(default_factory=set)  # the constants that are for users


def is_public(name: str) -> bool:
    return not name.startswith("_")


def element_of(array: str) -> str:
    return FLOAT if array == GIVEN else array.removesuffix(ARRAY)


def own_member(node: ast.AST) -> str | None:
    """Return `name` for `self.name`."""
    match node:
        case ast.Attribute(ast.Name("self"), name):
            return name
    return None


def called(node: ast.AST) -> str | None:
    """Return the name of the function, or of the object's own method, that a node calls."""
    if not isinstance(node, ast.Call):
        return None
    return node.func.id if isinstance(node.func, ast.Name) else own_member(node.func)


def comment_in(statement: ast.AST | None) -> str | None:
    match statement:
        case ast.Expr(ast.Constant(str(text))):
            return text
    return None


def nodes_in(function: Function) -> list[ast.AST]:
    return [node for statement in function.body for node in ast.walk(statement)]
