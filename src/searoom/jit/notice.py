"""Say why the first run is slow."""

import functools
import sys


@functools.cache
def announce_compiling() -> None:
    """Print only once in a process."""
    print("searoom: compiling for this machine; this happens once.", file=sys.stderr)
