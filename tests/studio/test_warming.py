from support import run_python

# A process of its own has no kernel loaded. Each is looked for in the cache before it is compiled.
COUNT_LOADS = """
import pathlib, threading
from searoom.jit.cache import KernelCache
from searoom.studio.router import RequestRouter
from searoom.studio.workspace import Workspace

loads, load = [], KernelCache.load_overload
KernelCache.load_overload = lambda cache, *terms: loads.append(cache) or load(cache, *terms)
ask = RequestRouter(Workspace(pathlib.Path({folder!r}))).chores
for name, cast in ("flag/line", ["skirt"]), ("lagoon/open", ["balanced", "defender"]):
    draft = ask["open"](name=name)
    assert ask["review"](draft=draft)["problems"] == []
    for thread in threading.enumerate()[1:]:
        thread.join()
    loads.clear()
    for request in "watch", "count_wins":
        ask[request](scenario=draft | dict(time_limit=9), cast=cast)
    print([cache._function.__name__ for cache in loads])
"""


def test_once_a_drawing_is_reviewed_its_games_wait_for_no_kernel(tmp_path):
    done = run_python(COUNT_LOADS.format(folder=str(tmp_path)))
    assert (done.stdout.splitlines(), "Traceback" in done.stderr) == (["[]", "[]"], False)
