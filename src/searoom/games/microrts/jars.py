"""A user's own bot, written `bot.jar:some.Class`.

Each jar has its own classes. It may hold a copy of microRTS, whose `ai` classes are then used, but
the rules (`rts` and `util`) are always the engine's. A manifest's `Class-Path` is not followed.

Each game gets a new bot, with the `java.util.Random` fields of its class seeded. Static fields last
from game to game in each worker.
"""

import functools
import hashlib
import io
import re
import sys
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from searoom.arena.user_player import LoadedPlayer
from searoom.arena.view import View
from searoom.errors import InputError, UserCodeError, suggestion
from searoom.games.microrts.bots import Bot
from searoom.games.microrts.engine import (
    ONE_GAME,
    class_loader,
    engine_jar,
    java,
    scratch_folder,
    unit_types,
)

MAX_JAR_BYTES = 64 << 20
_WRAPPERS = "java.lang.reflect.InvocationTargetException", "java.lang.ExceptionInInitializerError"
_LIBRARY_ADVICE = "Build it against this engine, and put any other library that it uses in its jar."


@dataclass(frozen=True)
class Jar:
    """It holds the file's bytes, so a worker needs no copy and a rebuild changes no run midway."""

    digest: str
    contents: bytes = field(compare=False, repr=False)


@dataclass(frozen=True)
class JarPlayer(LoadedPlayer):
    jar: Jar

    def act(self, view: View) -> Bot | None:
        return JarBot(self.name, self).act(view)


@dataclass(frozen=True)
class JarBot(Bot):
    player: JarPlayer

    def construct(self) -> Any:
        found = _class_in(self.player.jar, self.java_class)
        if not java("ai.core.AI").class_.isAssignableFrom(found):
            raise InputError(f"the class does not extend ai.core.AI. {_advice(self.player)}")
        try:
            constructor = found.getDeclaredConstructor(unit_types().getClass())
            constructor.setAccessible(True)
            return constructor.newInstance(unit_types())
        except java("java.lang.NoSuchMethodException"):
            raise InputError("the class needs a constructor that takes a UnitTypeTable.") from None
        except java("java.lang.InstantiationException"):
            raise InputError(f"the class is abstract. {_advice(self.player)}") from None

    def awake(self, state: Any, seed: int) -> Any:
        try:
            return _Watched(super().awake(state, seed), self.player)
        except java("java.lang.Throwable") as error:
            raise _failure(self.player, error) from None


@dataclass(frozen=True)
class _Watched:
    """A match only counts a bot's exceptions, but one that lacks a class would never play."""

    bot: Any
    player: JarPlayer

    def getAction(self, seat: int, state: Any) -> Any:  # noqa: N802
        try:
            return self.bot.getAction(seat, state)
        except java("java.lang.LinkageError") as error:
            raise _failure(self.player, error) from None
        except java("java.lang.Throwable") as error:
            _report_once(self.player.reference, _described(error))
            raise


@functools.lru_cache(64)
def _report_once(reference: str, problem: str) -> None:
    print(f"{reference} threw {problem!r}, and lost that cycle.", file=sys.stderr, flush=True)


def _described(error: Any) -> str:
    """Name the place in the bot, and not that in a library of Java's which it called."""
    frames = [frame for frame in error.getStackTrace() if frame.getModuleName() is None]
    return str(error.toString()) + "".join(f" at {frame}" for frame in frames[:1])


def load_bot(file: str, name: str) -> JarPlayer:
    """Make the bot once, so that a fault in it is found before any game."""
    unit_types()  # which finds out first whether this process can use Java
    dotted = re.sub(r"[/\\]", ".", re.sub(r"\.(class|java)$", "", name.strip()))
    player = JarPlayer(file, dotted, _read_jar(file))
    if not dotted:
        raise InputError(f"{file}: name the bot too, as {file}:some.Class. {_advice(player)}")
    with ONE_GAME:
        try:
            if dotted not in _class_names(io.BytesIO(player.jar.contents)):
                raise InputError(f"the jar has no such class. {_advice(player)}")
            JarBot(dotted, player).construct()
        except InputError as error:
            raise InputError(f"{player.reference}: {error}") from None
        except java("java.lang.Throwable") as error:
            raise _failure(player, error) from None
    return player


def _read_jar(file: str) -> Jar:
    try:
        if Path(file).stat().st_size > MAX_JAR_BYTES:
            raise InputError(f"{file}: the file is over the limit of {MAX_JAR_BYTES >> 20} MB.")
        contents = Path(file).read_bytes()
        zipfile.ZipFile(io.BytesIO(contents)).close()
    except OSError as error:
        raise InputError(f"{file}: cannot be read: {error.strerror}.") from None
    except zipfile.BadZipFile:
        raise InputError(f"{file}: is not a jar, or is cut short. Build it again.") from None
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{file!r}: no file can have this name.") from None
    return Jar(hashlib.sha256(contents).hexdigest(), contents)


@functools.cache
def _loader(jar: Jar) -> Any:
    """Java reads a jar as it needs each class, so it gets a copy that will not change."""
    copy = scratch_folder() / f"{jar.digest}.jar"
    copy.write_bytes(jar.contents)
    return class_loader(copy, engine_jar())


def _class_in(jar: Jar, name: str) -> Any:
    return _loader(jar).loadClass(name)


def _class_names(jar: Path | io.BytesIO) -> set[str]:
    with zipfile.ZipFile(jar) as archive:
        files = [name for name in archive.namelist() if name.endswith(".class")]
    return {name.removesuffix(".class").replace("/", ".") for name in files}


def _advice(player: JarPlayer) -> str:
    """Name the jar's bots, less those of a copy of microRTS that it may hold."""
    names, theirs = _class_names(io.BytesIO(player.jar.contents)), _class_names(engine_jar())
    with ONE_GAME:
        bots = [name for name in sorted(names - theirs) if _may_be_bot(player.jar, name)]
    if not bots:
        return (
            "It holds no compiled class of yours that extends ai.core.AI. A package's folder must "
            "be at the top of the jar, as `jar cf bot.jar -C classes .` puts it."
        )
    ending = f".{player.name.rpartition('.')[2]}".lower()
    for name in (one for one in bots if f".{one}".lower().replace("$", ".").endswith(ending)):
        return f'Did you mean "{name}"?'
    return suggestion(player.name, bots)


def _may_be_bot(jar: Jar, name: str) -> bool:
    try:
        found = _class_in(jar, name)
    except java("java.lang.UnsupportedClassVersionError"):
        return True  # naming it gets the user the real cause
    except java("java.lang.Throwable"):
        return False
    is_abstract = java("java.lang.reflect.Modifier").isAbstract(found.getModifiers())
    return bool(java("ai.core.AI").class_.isAssignableFrom(found) and not is_abstract)


def _failure(player: JarPlayer, error: Any) -> InputError | UserCodeError:
    while str(error.getClass().getName()) in _WRAPPERS and error.getCause() is not None:
        error = error.getCause()
    if isinstance(error, java("java.lang.UnsupportedClassVersionError")):
        version = java("java.lang.System").getProperty("java.specification.version")
        return InputError(
            f"{player.reference}: was compiled for a newer Java than this one, {version}. "
            f"Compile it with `javac --release {version}`, or point JAVA_HOME at a newer Java."
        )
    if isinstance(error, java("java.lang.LinkageError")):
        return UserCodeError(f"{player.reference}: {error.toString()}. {_LIBRARY_ADVICE}")
    return UserCodeError(f"{player.reference} threw {_described(error)} as it was set up.")
