"""The command line: parse, call one function, print."""

from searoom.cli.commands import main

__all__ = ["main"]
