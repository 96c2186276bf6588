"""Gather what some parts need into one module."""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from searoom.codegen.translator.folding import folded
from searoom.codegen.translator.model import (
    CONSTRUCTOR,
    NOTHING,
    WORD,
    Function,
    Module,
    TranslationError,
    called,
    nodes_in,
    own_member,
)
from searoom.codegen.translator.pruning import prune
from searoom.codegen.translator.reading import Definitions


def link(definitions: Definitions, parts: Iterable[str], settings: Mapping[str, Any]) -> Module:
    linker = _Linker(definitions, settings)
    for part in parts:
        linker.include(part)
    module = linker.module()
    prune(module)
    return module


class _Linker:
    def __init__(self, definitions: Definitions, settings: Mapping[str, Any]) -> None:
        self._definitions, self._settings = definitions, settings
        self._constructors: dict[str, Function] = {}
        self._functions: dict[str, Function] = {}

    def include(self, part: str) -> None:
        if part in self._constructors:
            return
        constructor = self._constructors[part] = self._copy(self._definitions.constructors[part])
        self._follow(constructor)
        for function in self._definitions.functions.values():
            if function.part == part and function.is_public:
                self._need(function, {})

    def module(self) -> Module:
        known = self._definitions
        parts = [
            self._constructors[name] for name in known.constructors if name in self._constructors
        ]
        parameters = [parameter for part in parts for parameter in part.parameters]
        body = [statement for part in parts for statement in part.body]
        comment = "\n".join(part.comment for part in parts if part.comment)
        constructor = Function(CONSTRUCTOR, parameters, NOTHING, body, comment, "")
        # A field's value may have been folded, so it is read from the constructor again.
        fields = {
            name: replace(known.fields[name], value=statement.value)
            for statement in body
            if isinstance(statement, ast.Assign) and (name := own_member(statement.targets[0]))
        }
        public = {
            name: self._functions[name] for name in known.functions if name in self._functions
        }
        functions = {CONSTRUCTOR: constructor, **public, **self._functions}
        return Module(dict(known.constants), dict(known.records), fields, functions, known.offered)

    def _copy(self, function: Function, **words: str) -> Function:
        body = folded(function.body, {**self._settings, **words}, self._definitions.constants)
        parameters = [one for one in function.parameters if one.type != WORD]
        name = "_".join([function.name, *words.values()])
        return replace(function, name=name, parameters=parameters, body=body)

    def _need(self, function: Function, words: Mapping[str, str]) -> str:
        name = "_".join([function.name, *words.values()])
        if name not in self._functions:
            self._functions[name] = self._copy(function, **words)
            if function.part:
                self.include(function.part)
            self._follow(self._functions[name])
        return name

    def _follow(self, function: Function) -> None:
        for node in nodes_in(function):
            if (field := own_member(node)) in self._definitions.owners:
                self.include(self._definitions.owners[field or ""])
            elif isinstance(node, ast.Call) and called(node) in self._definitions.functions:
                self._bind(node, self._definitions.functions[called(node) or ""])

    def _bind(self, call: ast.Call, function: Function) -> None:
        """Point a call at the function that is written out for its words."""
        if len(call.args) != len(function.parameters):
            raise TranslationError(f"{ast.unparse(call)}: give every argument, by position.")
        pairs = list(zip(function.parameters, call.args, strict=True))
        words = {one.name: ast.literal_eval(given) for one, given in pairs if one.type == WORD}
        call.args = [given for one, given in pairs if one.type != WORD]
        name = self._need(function, words)
        call.func = ast.Attribute(ast.Name("self"), name) if function.part else ast.Name(name)
