"""Checks that every game makes when it prepares one of its methods."""

from collections.abc import Mapping
from typing import Any, TypeVar

from searoom._files import Document, plain_keys
from searoom.errors import InputError
from searoom.evolution.problem import Problem

Settings = TypeVar("Settings", bound=Document)


def checked_settings(
    by_method: Mapping[str, type[Settings]], method: str, settings: Mapping[str, Any]
) -> Settings:
    for key in (name for given in settings for name in plain_keys({given: None})):
        owners = [name for name, kind in by_method.items() if key in kind.model_fields]
        if owners and method not in owners:
            raise InputError(f"{key}: is a setting of --method {owners[0]}, not of {method}.")
    return by_method[method].checked(settings, f"settings of the method {method}")


def refuse_start(method: str, problem: Problem) -> None:
    if method == "random" and problem.start:
        raise InputError(
            "start: the method random draws every genome afresh, so it cannot begin at a player. "
            "Use another method, or leave out --from."
        )


def refuse_rivals(method: str, problem: Problem) -> None:
    if problem.rivals:
        raise InputError(f"against: the method {method} plays only its own. Use the default.")
