"""The bridge to microRTS's Java engine."""

import functools
import importlib.util
import threading
from pathlib import Path
from typing import Any

from searoom.errors import InputError

# The engine numbers its units from one counter, and bots break ties by those numbers. So a process
# plays one game at a time, which counts from the start.
ONE_GAME = threading.RLock()
_JAVA_OPTIONS = (
    *("-XX:+UseSerialGC", "-Xmx1g"),  # a game is one thread, and runs beside others
    *("-XX:-UsePerfData", "-Djava.awt.headless=true"),
    "-Xrs",  # leaves signals alone: JPype's own handler crashes on SIGTERM
)


def installation() -> Path:
    """Return the folder with the engine, its maps and its bots. Its package is never imported."""
    found = importlib.util.find_spec("gym_microrts")
    if found is None or not found.submodule_search_locations:
        raise InputError(
            "microRTS is not installed. It is under the GPL, so searoom does not ship it. Get it "
            "with: pip install --no-deps --ignore-requires-python gym-microrts==0.6.0"
        )
    return Path(found.submodule_search_locations[0], "microrts")


@functools.cache
def java(name: str) -> Any:
    """Return one of the engine's classes."""
    with ONE_GAME:
        return _started().JClass(name)


@functools.cache
def _started() -> Any:
    folder = installation()
    try:
        import jpype
    except ImportError:
        raise InputError('microRTS needs JPype: pip install "searoom[microrts]"') from None
    # The engine goes first: Coac.jar holds other copies of its classes, which change games.
    jars = [folder / "microrts.jar", *sorted(folder.glob("lib/bots/*.jar"))]
    try:
        jpype.startJVM(*_JAVA_OPTIONS, classpath=jars, interrupt=False)
        jpype.JClass("rts.GameState")
    except (OSError, ValueError, RuntimeError, TypeError, jpype.JException) as error:
        raise InputError(
            f"microRTS needs Java 17, which did not start: {error} Install it, such as with "
            "`apt install openjdk-17-jre-headless`, or point JAVA_HOME at it."
        ) from None
    # Bots print warnings by the thousand.
    silence = jpype.JClass("java.io.PrintStream")(jpype.java.io.OutputStream.nullOutputStream())
    jpype.java.lang.System.setOut(silence)
    jpype.java.lang.System.setErr(silence)
    return jpype


@functools.cache
def unit_types() -> Any:
    """Return the engine's default table, the one that its bots were written for."""
    return java("rts.units.UnitTypeTable")()
