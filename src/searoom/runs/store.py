"""A run's SQLite file: its settings, every training outcome, and how it did along the way."""

import contextlib
import io
import json
import os
import sqlite3
import uuid
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pydantic
from numpy.typing import NDArray

from searoom.arena.match import steps_in
from searoom.errors import InputError, StorageError
from searoom.evolution.method import Benchmark, Generation
from searoom.runs.metadata import RunMetadata
from searoom.runs.shell import command_line

FILE_NAME = "run.sqlite"
FORMAT = 1
APPLICATION_ID = 0x53454152  # "SEAR"

_TABLES = (
    "CREATE TABLE facts (key TEXT PRIMARY KEY, json TEXT NOT NULL)",
    """CREATE TABLE batches (
        first_game INTEGER PRIMARY KEY, questions BLOB NOT NULL, outcomes BLOB NOT NULL)""",
    """CREATE TABLE generations (
        number INTEGER PRIMARY KEY, games INTEGER NOT NULL,
        best_fitness REAL NOT NULL, mean_fitness REAL NOT NULL,
        best_wins REAL, mean_wins REAL, side INTEGER NOT NULL, best BLOB NOT NULL)""",
    """CREATE TABLE champions (
        side INTEGER, games INTEGER, json TEXT NOT NULL, PRIMARY KEY (side, games))""",
    """CREATE TABLE benchmarks (
        generation INTEGER, games INTEGER NOT NULL, side INTEGER NOT NULL, opponent TEXT,
        played INTEGER NOT NULL, wins REAL NOT NULL, score REAL NOT NULL, mix TEXT NOT NULL,
        PRIMARY KEY (generation, opponent))""",
)
CURVES = ("number", "games", "best_fitness", "mean_fitness", "best_wins", "mean_wins", "side")


class Batch(NamedTuple):
    """Consecutive games of a run."""

    first_game: int
    questions: bytes  # a hash of the genomes and seeds of every game so far
    outcomes: NDArray[Any]


class RunStore(contextlib.AbstractContextManager["RunStore"]):
    """An open run. A writer holds the write lock until it closes; readers see its last commit."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self._failure: Exception | None = None
        with self._explained():
            self._database = sqlite3.connect(
                self.path, isolation_level=None, timeout=30, check_same_thread=False
            )

    @classmethod
    def create(cls, folder: Path, metadata: RunMetadata) -> Self:
        """Begin a run in a folder that holds none."""
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"{folder}: cannot be made a folder: {error.strerror}.") from None
        store = cls(folder)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(store)
            store._lock()
            # An empty file is what a run leaves that was killed before its first commit.
            if not store._is_empty():
                raise InputError(
                    f"{folder} already holds a run. Choose another --out for a new one, or go on "
                    f"with that one: {command_line('resume', folder)}"
                )
            store._execute(f"PRAGMA application_id = {APPLICATION_ID}")
            store._execute(f"PRAGMA user_version = {FORMAT}")
            for table in _TABLES:
                store._execute(table)
            store.update(**metadata.model_dump(exclude_unset=True), id=uuid.uuid4().hex)
            store.commit()
            on_failure.pop_all()
        return store

    @classmethod
    def open(cls, folder: Path, *, write: bool = False) -> Self:
        folder = folder.parent if folder.name == FILE_NAME else folder
        if not os.path.isfile(folder / FILE_NAME):
            raise InputError(f"{folder}: is not a run's folder, as it holds no {FILE_NAME}.")
        store = cls(folder)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(store)
            store._check_format()
            if write:
                store._lock()
            on_failure.pop_all()
        return store

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the file, dropping whatever was not committed."""
        self._database.close()

    def metadata(self) -> RunMetadata:
        try:
            return RunMetadata.model_validate(self.facts())
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            cause = ": ".join([*map(str, first["loc"]), first["msg"].removeprefix("Value error, ")])
        except (ValueError, RecursionError):
            cause = "it is not JSON"
        raise StorageError(f"{self.path}: the run's metadata is damaged: {cause}.")

    def facts(self) -> dict[str, Any]:
        """Return the table that holds the metadata, unchecked."""
        rows = self._execute("SELECT key, json FROM facts")
        return {key: json.loads(text) for key, text in rows}

    def update(self, **metadata: Any) -> None:
        """Replace some fields of the metadata, each given as JSON."""
        assert metadata.keys() <= RunMetadata.model_fields.keys()
        for key, value in metadata.items():
            self._execute("REPLACE INTO facts VALUES (?, ?)", key, json.dumps(value))

    def add_batch(self, batch: Batch) -> None:
        row = batch.first_game, batch.questions, _packed(batch.outcomes)
        self._execute("INSERT INTO batches VALUES (?, ?, ?)", *row)

    def batches(self) -> Iterator[Batch]:
        """Read one at a time, so that memory does not grow with the run."""
        with self._explained():
            query = "SELECT first_game, questions, outcomes FROM batches ORDER BY first_game"
            for first_game, questions, outcomes in self._database.execute(query):
                yield Batch(first_game, questions, _unpacked(outcomes))

    def steps(self) -> int | None:
        """Return the steps of all the games that led to the champion, if the game counts any."""
        metadata, total = self.metadata(), None
        for batch in self.batches():
            if (steps := steps_in(batch.outcomes)) is None:
                return None
            total = (total or 0) + steps
        return total and total + metadata.choosing_steps * bool(metadata.verdict)

    def add_generation(self, number: int, games: int, generation: Generation) -> None:
        self._execute(
            "INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(number, games, generation.best_fitness, generation.mean_fitness),
            *(generation.best_wins, generation.mean_wins, generation.side),
            generation.best.tobytes(),
        )

    def best_of(self, generation: int) -> tuple[int, int, bytes]:
        """Return the games played by a generation's end, its side, and its best genome."""
        query = "SELECT games, side, best FROM generations WHERE number = ?"
        for games, side, best in self._execute(query, generation):
            return games, side, best
        raise InputError(f"{self.folder.name}: has no generation {generation:,}.")

    def add_champion(self, side: int, games: int, document: Any) -> None:
        self._execute("REPLACE INTO champions VALUES (?, ?, ?)", side, games, json.dumps(document))

    def champion_after(self, side: int, games: int) -> Any:
        """Return the file of the champion that the run had then, or None if it had named none."""
        query = "SELECT json FROM champions WHERE side = ? AND games <= ? ORDER BY games DESC"
        rows = self._execute(f"{query} LIMIT 1", side, games)
        return json.loads(rows[0][0]) if rows else None

    def had_champion(self, side: int, document: Any) -> bool:
        query = "SELECT 1 FROM champions WHERE side = ? AND json = ? LIMIT 1"
        return bool(self._execute(query, side, json.dumps(document)))

    def add_benchmark(self, benchmark: Benchmark) -> None:
        row = *benchmark[:-1], json.dumps(benchmark.mix)
        self._execute("INSERT INTO benchmarks VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def last_benchmarked(self) -> int:
        """Return a generation's number, or −1."""
        return int(self._execute("SELECT coalesce(max(generation), -1) FROM benchmarks")[0][0])

    def benchmarks(self, page: int = 1024) -> Iterator[Benchmark]:
        query = "SELECT * FROM benchmarks WHERE generation >= ? AND generation < ? ORDER BY rowid"
        for first in range(0, self.last_benchmarked() + 1, page):
            for row in map(Benchmark._make, self._execute(query, first, first + page)):
                yield row._replace(mix=json.loads(str(row.mix)))

    def generation_count(self) -> int:
        return int(self._execute("SELECT coalesce(max(number) + 1, 0) FROM generations")[0][0])

    def curves(self, page: int = 4096) -> Iterator[tuple[Any, ...]]:
        """Yield each generation's CURVES, in pages so that a slow reader holds up no writer."""
        query = f"SELECT {', '.join(CURVES)} FROM generations WHERE number >= ? AND number < ?"
        count = self.generation_count()
        for first in range(0, count, page):
            yield from self._execute(f"{query} ORDER BY number", first, min(first + page, count))

    def commit(self) -> None:
        """Make all that was added safe on disk, and keep the write lock."""
        self._execute("COMMIT")
        self._execute("BEGIN IMMEDIATE")

    def _lock(self) -> None:
        self._execute("PRAGMA busy_timeout = 0")
        self._execute("BEGIN IMMEDIATE")
        self._execute("PRAGMA busy_timeout = 30000")

    def _is_empty(self) -> bool:
        return not self._execute("SELECT 1 FROM sqlite_master LIMIT 1")

    def _check_format(self) -> None:
        if self._is_empty():
            raise InputError(f"{self.folder}: this run never began. Start it by `searoom evolve`.")
        if self._execute("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise InputError(f"{self.path}: is a database, but not a searoom run.")
        version = self._execute("PRAGMA user_version")[0][0]
        if version > FORMAT:
            raise InputError(
                f"{self.path}: format {version} needs a newer searoom; this one reads {FORMAT}."
            )

    def _execute(self, statement: str, *values: object) -> list[Any]:
        with self._explained(statement):
            return self._database.execute(statement, values).fetchall()

    @contextlib.contextmanager
    def _explained(self, statement: str = "") -> Iterator[None]:
        """After a failure SQLite may have rolled back, and a later write would leave a gap."""
        if self._failure:
            raise self._failure
        try:
            yield
        except sqlite3.Error as error:
            self._failure = _explain(error, self.path, statement)
            raise self._failure from None
        except zlib.error:
            raise StorageError(f"{self.path}: the stored outcomes are damaged.") from None


def _explain(error: sqlite3.Error, path: Path, statement: str) -> Exception:
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if kind == sqlite3.SQLITE_BUSY and statement == "COMMIT":
        return StorageError(
            f"{path}: another program has been reading it for too long. All committed games are "
            "kept: close that program, then `searoom resume`."
        )
    if kind in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CONSTRAINT):
        return InputError(
            f"{path.parent} already holds a run that another process is working on. "
            "Let it end before you `searoom resume`, or choose another --out."
        )
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return StorageError(
            f"{path}: {error}. All committed games are kept: "
            "free some disk space, then `searoom resume`."
        )
    return StorageError(f"{path}: {error}.")


def _packed(array: NDArray[Any]) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return zlib.compress(buffer.getvalue(), 1)


def _unpacked(content: bytes) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(zlib.decompress(content)), allow_pickle=False)
    return array
