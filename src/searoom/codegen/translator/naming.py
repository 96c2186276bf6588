"""Spell a module's names and types as a language does."""

from searoom.codegen.translator.language import Language
from searoom.codegen.translator.model import (
    ARRAY,
    EXPORTED,
    SELF,
    Function,
    Module,
    element_of,
    is_public,
)
from searoom.codegen.translator.text import spellings

# The functions that C's template adds.
_HELPERS = ("fail", "allocate", "resize", "min", "max", "min_int", "max_int")


class Naming:
    """`exported` is the export that this module checks, if it is a runner."""

    def __init__(
        self, language: Language, module: Module, name: str, exported: "Naming | None" = None
    ) -> None:
        self.language, self.module, self.exported = language, module, exported
        self.own = spellings(name)
        self._hidden = self._hidden_by_locals()

    def _hidden_by_locals(self) -> set[str]:
        """Return the names that a local variable must not take."""
        hidden, module = self.language.syntax.get("shadows", ""), self.module
        functions = module.functions.values()
        if hidden == "prefixed":
            helpers = (self.spell("function", name) for name in _HELPERS)
            return {*map(self.function, functions), *helpers}
        return (
            {*map(self.function, functions), *map(self.field, module.fields)} if hidden else set()
        )

    def spell(self, role: str, name: str) -> str:
        spelt = self.language.names[role].format(own=self.own, **spellings(name)._asdict())
        return f"{spelt}_" if spelt in self.language.reserved else spelt

    def function(self, function: Function) -> str:
        role = "public method" if function.is_public else "private method"
        return self.spell(role if function.part is not None else "function", function.name)

    def field(self, name: str) -> str:
        return self.spell("public field" if is_public(name) else "private field", name)

    def local(self, name: str) -> str:
        spelt = self.spell("local" if is_public(name) else "unused local", name)
        return f"{spelt}_" if spelt in self._hidden else spelt

    def struct(self, kind: str) -> str:
        """Return the bare name of a record, or of an object's class."""
        if kind == SELF:
            return self.spell("class", self.own.snake)
        if kind in self.module.records or self.exported is None:
            return self.spell("record", kind)
        owner = self.exported.struct(SELF)
        if kind == EXPORTED:
            return owner
        return self.language.types["nested"].format(owner=owner, name=self.exported.struct(kind))

    def type(self, kind: str) -> str:
        types = self.language.types
        if kind in types:
            return types[kind]
        if kind.endswith(ARRAY):
            return types["array"].format(self.element(kind))
        is_foreign = self.owner_of(kind) is not self
        return types.get("foreign" if is_foreign else "", types["record"]).format(self.struct(kind))

    def element(self, array: str) -> str:
        kind = element_of(array)
        return self.language.types.get(kind) or self.struct(kind)

    def owner_of(self, kind: str) -> "Naming":
        """Return the naming of the module that defines a record or a class."""
        is_own = kind == SELF or kind in self.module.records
        return self if is_own or self.exported is None else self.exported
