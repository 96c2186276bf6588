"""Numbers and functions in sentences."""

from typing import Any


def count_of(number: int, noun: str) -> str:
    """Return "1 game" or "2,000 games"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def followed_by(message: str, more: str) -> str:
    """Add a sentence. After a message of several lines, it takes a line of its own."""
    return ("\n" if "\n" in message else " ").join(filter(None, [message, more]))


def name_of(code: Any) -> str:
    name = getattr(getattr(code, "func", code), "__name__", type(code).__name__)
    return "unnamed" if name == "<lambda>" else name
