"""Spread games over the workers of a running Dask scheduler."""

import contextlib
import functools
import hashlib
import importlib.metadata
import math
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, Self

import cloudpickle

from searoom.errors import ClusterError, InputError
from searoom.runs.workers import Promise, Result

CONNECT_SECONDS = 5
# How long a job may stay silent before we look whether any worker is left.
PATIENCE_SECONDS = 3
# About what Dask spends on a task, and the shortest job that makes that small.
TASK_MILLISECONDS, JOB_MILLISECONDS = 2.5, 50


def least_job(games: int, workers: int, game_milliseconds: float) -> int:
    """The scheduler deals out one task at a time, so many workers need longer jobs.

    Beyond the root of the batch's work in tasks' costs, waiting for the last job costs more.
    """
    task = TASK_MILLISECONDS / game_milliseconds
    dealt = min(workers * task, math.sqrt(games * task))
    return max(1, round(dealt), int(JOB_MILLISECONDS / game_milliseconds))


@functools.cache
def version_stamp() -> str:
    """Name the version and the very files, as installs from two commits share a version."""
    root, digest = Path(__file__).parent.parent, hashlib.sha256()
    for path in sorted(root.rglob("*"), key=Path.as_posix):
        if path.suffix in (".py", ".toml", ".json"):
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"searoom {importlib.metadata.version('searoom')} ({digest.hexdigest()[:8]})"


def _portable_runner() -> Callable[[str, bytes | None], tuple[str, Any]]:
    """Return a local function, which is sent by value: it runs even where searoom is missing."""

    def run_searoom(wanted: str, job: bytes | None) -> tuple[str, Any]:
        import pickle

        try:
            from searoom.runs.cluster import version_stamp as stamp
        except ImportError:
            return "no searoom that it can import", None
        return stamp(), pickle.loads(job)() if job and stamp() == wanted else None

    return run_searoom


class Cluster:
    """Dask plays a lost worker's jobs again elsewhere, and a job's result depends on it alone."""

    def __init__(self, address: str, game_milliseconds: float) -> None:
        self.address, self._game_milliseconds = address, game_milliseconds
        self._run, self._client = _portable_runner(), _connect(address)
        self._own_modules = _own_modules()
        for module in self._own_modules:
            cloudpickle.register_pickle_by_value(module)
        self._count, self._counted_at, self._is_deserted = 1, -float("inf"), False
        with contextlib.ExitStack() as on_failure, self.explained():
            on_failure.push(self)
            for worker, (found, _) in self._client.run(self._run, "", None).items():
                check_version(found, f"The worker {worker}")
            on_failure.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        for module in self._own_modules:
            cloudpickle.unregister_pickle_by_value(module)
        with contextlib.suppress(OSError):
            self._client.close()

    @property
    def count(self) -> int:
        """Workers come and go, as a batch system grants them."""
        if time.monotonic() - self._counted_at > PATIENCE_SECONDS:
            self.take_roll()
        return self._count

    def least_job(self, games: int) -> int:
        return least_job(games, self.count, self._game_milliseconds)

    def take_roll(self) -> None:
        with self.explained():
            threads = sum(self._client.nthreads().values())
        if threads == 0 and not self._is_deserted:
            print(f"searoom: {self.address} has no workers; waiting for one.", file=sys.stderr)
        self._count, self._is_deserted = max(threads, 1), threads == 0
        self._counted_at = time.monotonic()

    def submit(self, job: Callable[[], Result]) -> Promise[Result]:
        try:
            parcel = cloudpickle.dumps(job)
        except Exception as error:
            raise InputError(f"A player or function cannot be sent to workers: {error}.") from None
        with self.explained():
            return _Answer(
                self, self._client.submit(self._run, version_stamp(), parcel, pure=False)
            )

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker
        from distributed.client import ClosedClientError

        try:
            yield
        except KilledWorker:
            raise ClusterError("One job ended each worker that took it. See their logs.") from None
        except (OSError, CancelledError, ClosedClientError):
            raise ClusterError(f"The scheduler at {self.address} was lost.") from None


class _Answer(Generic[Result]):
    def __init__(self, cluster: Cluster, future: Any) -> None:
        self._cluster, self._future = cluster, future

    def done(self) -> bool:
        return bool(self._future.done())

    def result(self) -> Result:
        answer: Result
        with self._cluster.explained():
            while not self._has_come():
                self._cluster.take_roll()
            found, answer = self._future.result()
        check_version(found, "A worker")
        return answer

    def _has_come(self) -> bool:
        try:
            self._future.exception(timeout=PATIENCE_SECONDS)
        except TimeoutError:
            return False
        return True


def check_version(found: str, worker: str) -> None:
    if found != version_stamp():
        raise ClusterError(
            f"{worker} has {found}, but this is {version_stamp()}. Install the same on every "
            "worker and start them again, or their games could differ."
        )


def _own_modules() -> list[ModuleType]:
    """Return what was imported from the current folder, which a worker may not have."""
    here, found = Path.cwd(), []
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__file__", None) if "." not in name and name != "searoom" else None
        if file and Path(file) in (here / f"{name}.py", here / name / "__init__.py"):
            found.append(module)
    return [m for m in found if m.__name__ not in cloudpickle.list_registry_pickle_by_value()]


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('scheduler: needs Dask. Run: pip install "searoom[cluster]"') from None
    # Without an address, Dask would start a cluster of its own on every interface.
    if not isinstance(address, str) or not address.strip():
        raise InputError(f"scheduler: should be such as tcp://host:8786, not {address!r:.40}.")
    try:
        return Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"scheduler: should be such as tcp://host:8786: {error}") from None
    except OSError:
        raise ClusterError(
            f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} s. "
            "Start one with `dask scheduler`, and give the address that it prints."
        ) from None
