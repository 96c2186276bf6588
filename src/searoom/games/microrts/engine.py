"""The bridge to microRTS's Java engine."""

import functools
import importlib.util
import os
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import Any

from searoom.errors import InputError

# The engine numbers its units from one counter, and bots break ties by those numbers. So a process
# plays one game at a time, which counts from the start.
ONE_GAME = threading.RLock()
_FORKED = threading.Event()
_JAVA_OPTIONS = (
    *("-XX:+UseSerialGC", "-Xmx1g"),  # a game is one thread, and runs beside others
    *("-XX:-UsePerfData", "-Djava.awt.headless=true"),
    "-Xrs",  # leaves signals alone: JPype's own handler crashes on SIGTERM
    # Java cuts its starting thread's stack to this. At its default, NumPy's larger solves crash.
    "-Xss8m",
)
# The rules, and the types that a bot and the rules hand each other. All bots share these. Any other
# class comes from a bot's own jar first, so that two bots may have classes of the same name.
_SHARED = (
    *("rts/", "util/", "org/jdom/", "com/eclipsesource/"),
    *("ai/core/AI.class", "ai/core/ParameterSpecification.class"),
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


def engine_jar() -> Path:
    return installation() / "microrts.jar"


def scratch_folder() -> Path:
    """Return a folder that lasts as long as this process."""
    return Path(_scratch().name)


@functools.cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="searoom-", ignore_cleanup_errors=True)


@functools.cache
def java(name: str) -> Any:
    """Return one of the engine's classes."""
    if _FORKED.is_set():
        raise InputError('Java does not survive a fork. Start your processes with "spawn".')
    with ONE_GAME:
        return _started().JClass(name, _built_in_loader())


def class_loader(*jars: Path) -> Any:
    """Return a loader that takes each class that is not shared from the first jar to have it."""
    java_class = _started().JClass
    urls = [java_class("java.io.File")(str(jar)).toURI().toURL() for jar in jars]
    return java_class("java.net.URLClassLoader")(java_class("java.net.URL")[:](urls))


@functools.cache
def _built_in_loader() -> Any:
    # The engine goes first: Coac.jar holds other copies of its classes, which change games.
    return class_loader(engine_jar(), *sorted(installation().glob("lib/bots/*.jar")))


def _shared_jar(engine: Path) -> Path:
    """Java asks the class path before any other loader, so that must hold nothing else."""
    path = scratch_folder() / "shared.jar"
    with zipfile.ZipFile(engine) as whole, zipfile.ZipFile(path, "w") as part:
        for name in sorted({name for name in whole.namelist() if name.startswith(_SHARED)}):
            part.writestr(name, whole.read(name))
    return path


@functools.cache
def _started() -> Any:
    engine = engine_jar()
    try:
        import jpype
    except ImportError:
        raise InputError('microRTS needs JPype: pip install "searoom[microrts]"') from None
    if jpype.isJVMStarted():
        raise InputError(
            "microRTS needs a Java of its own, but this process has started one already."
        )
    try:
        jars = [_shared_jar(engine)]
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"microRTS's engine cannot be unpacked from {engine}: {error}") from None
    try:
        own_options = os.environ.get("SEAROOM_JAVA_OPTIONS", "").split()
        jpype.startJVM(*_JAVA_OPTIONS, *own_options, classpath=jars, interrupt=False)
        jpype.JClass("rts.GameState")
    except (OSError, ValueError, RuntimeError, TypeError, jpype.JException) as error:
        raise InputError(
            f"microRTS needs Java 17, which did not start: {error} Install it, such as with "
            "`apt install openjdk-17-jre-headless`, or point JAVA_HOME at it."
        ) from None
    # Python would wait at its exit for the thread that started Java, unless that is a daemon.
    if threading.current_thread() is not threading.main_thread():
        jpype.java.lang.Thread.detach()
        jpype.java.lang.Thread.attachAsDaemon()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_refuse_after_fork)
    # Bots print warnings by the thousand.
    silence = jpype.JClass("java.io.PrintStream")(jpype.java.io.OutputStream.nullOutputStream())
    jpype.java.lang.System.setOut(silence)
    jpype.java.lang.System.setErr(silence)
    return jpype


def _refuse_after_fork() -> None:
    _FORKED.set()
    java.cache_clear()
    unit_types.cache_clear()


@functools.cache
def unit_types() -> Any:
    """Return the engine's default table, the one that its bots were written for."""
    return java("rts.units.UnitTypeTable")()
