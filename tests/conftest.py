"""The order of the tests, and the fixtures that they share, such as a browser and a cluster."""

import asyncio
import contextlib
import dataclasses
import gc
import os
import pickle
import shutil
import signal
from pathlib import Path

import loky
import pytest
from matplotlib.figure import Figure
from playwright.sync_api import sync_playwright
from sample_pages import write_sample_pages

from searoom.games.flag.game import FlagGame

from clusters import Dask
from support import lacking

# The first has no windows to draw, and so opens a page in half the time.
CHROMIUM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
# Each new window would load the address bar's popups and a spare renderer, which no test uses.
UNUSED_FEATURES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess"
# Chromium heeds only its last --disable-features, so Playwright's that matter are repeated.
PLAYWRIGHTS_FEATURES = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades,"
    "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)
WINDOW = {"viewport": {"width": 1366, "height": 768}, "offline": True}
# One worker compiles the games while the others test what needs none, so that no two do it at once.
# Then come the longest files, so that no worker is left alone with one at the end.
FIRST = (
    "arena/test_check_game.py",
    "commands/test_tune_program.py",
    "jit",
    "commands/test_tune.py",
    "commands/test_tune_failures.py",
    "evolution",
    "reports/test_ratings.py",
    "reports/test_intervals.py",
    "spatial",
    "codegen",
    "games/microrts/test_bridge.py",
    "test_docs.py",
    "studio",
    "papers",
    "runs",
    "commands",
    "strain",
    "test_examples.py",
    "test_firefox.py",
)
# These write hundreds of reports, and look at no chart but in a browser.
NOT_ABOUT_CHARTS = (
    *("cli", "games", "micro", "runs", "studio", "training", "test_docs.py", "test_outpost.py"),
    *("commands/test_coevolved_runs.py", "commands/test_families.py", "commands/test_runs.py"),
    *("commands/test_kept_files.py", "commands/test_start.py", "commands/test_tournament.py"),
    *("commands/test_tune_program.py", "commands/test_tune_starts.py", "commands/test_export.py"),
    "papers/test_strategy_paper.py",
)
TESTS = Path(__file__).parent


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a browser, a clock or a process."""
    return loky.cpu_count() + 1


def pytest_configure():
    """In the background these are ignored, and would be by the processes that tests stop."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, lambda *_: None)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    ranks = {TESTS / name: rank for rank, name in enumerate(FIRST)}
    last = len(FIRST)
    items.sort(key=lambda item: min(ranks.get(p, last) for p in (item.path, *item.path.parents)))


def pytest_collection():
    """At the usual 700 objects, the collector takes a twelfth of the tests' time."""
    gc.set_threshold(30_000)


def pytest_collection_finish():
    """What was imported lives to the end, so the collector need not sweep it again and again."""
    gc.freeze()


@pytest.fixture(scope="module")
def brief_verdicts():
    """Judge and prune on less. A short run spends most of its time there."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(FlagGame, "info", dataclasses.replace(FlagGame.info, fresh_games=48))
        patch.setattr("searoom.training.evaluation.STAGES", 3)
        patch.setattr("searoom.micro.pruning.SAMPLE_SIZE", 128)
        yield


@pytest.fixture(autouse=True)
def unrendered_charts(request):
    """Charts are still made, but a page gets their lines' points in place of their SVG.

    Rendering takes a fifth of a short run. The mark `renders_charts` keeps it.
    """
    is_seen = "browser" in request.fixturenames or request.node.get_closest_marker("renders_charts")
    parts = request.path.parts[len(TESTS.parts) :]
    is_listed = parts[0] in NOT_ABOUT_CHARTS or "/".join(parts) in NOT_ABOUT_CHARTS
    render = Figure.savefig

    def save(figure, file, **options):
        if options.get("format") != "svg":
            return render(figure, file, **options)
        points = [line.get_xydata().tolist() for axes in figure.axes for line in axes.lines]
        return file.write(f"<svg>{points}</svg>")

    with pytest.MonkeyPatch.context() as patch:
        if is_listed and not is_seen:
            patch.setattr(Figure, "savefig", save)
        yield


@pytest.fixture(scope="session", autouse=True)
def environment_variables(tmp_path_factory):
    """Of the tests, and of the processes that they start."""
    paths = filter(None, [os.environ.get("PYTHONPATH"), str(TESTS / "startup")])
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", os.pathsep.join(paths))
        # No test plays long enough to repay Java's optimising compiler.
        patch.setenv("SEAROOM_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        # None may touch the user's own secret.
        patch.setenv("SEAROOM_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def chromium():
    """A window and its event loop, in the Chromium that SEAROOM_CHROMIUM names or on PATH."""
    named = os.environ.get("SEAROOM_CHROMIUM")
    program = next(filter(None, map(shutil.which, [named] if named else CHROMIUM_NAMES)), None)
    if program is None:
        lacking("Chromium is missing: put it on PATH, or its path in SEAROOM_CHROMIUM.")
    with sync_playwright() as playwright:
        # With no graphics card, Chromium would spend the cores on emulating one.
        arguments = [
            "--disable-gpu",
            # A tab then reuses the blank one's process, which has loaded its fonts.
            "--renderer-process-limit=1",
            f"--disable-features={UNUSED_FEATURES},{PLAYWRIGHTS_FEATURES}",
        ]
        launched = playwright.chromium.launch(executable_path=program, args=arguments)
        # A new tab is much cheaper than a new window. The blank one keeps this window open.
        window, loop = launched.new_context(**WINDOW), asyncio.get_running_loop()
        window.new_page()
        yield window, loop
        asyncio._set_running_loop(loop)
        launched.close()


@pytest.fixture(scope="module")
def shared_window(chromium):
    """Playwright marks its loop as running on this thread, where other modules run their own."""
    window, loop = chromium
    asyncio._set_running_loop(loop)
    yield window
    asyncio._set_running_loop(None)


@pytest.fixture(scope="module")
def browser(shared_window):
    return shared_window.browser


@pytest.fixture
def open_page(browser, shared_window):
    """Open an HTML file. The test fails if the page logs an error or asks for anything else.

    `fragment` is what follows "#". Other keywords go to Playwright's `new_page`.
    """
    pages, faults = [], []

    def note_message(message):
        if message.type == "error":
            faults.append(f"console error: {message.text}")

    def open_file(path, fragment="", viewport=None, **options):
        address = Path(path).resolve().as_uri()

        def note_request(request):
            if request.url.partition("#")[0] != address and not request.url.startswith("data:"):
                faults.append(f"request: {request.url}")

        window = WINDOW | ({"viewport": viewport} if viewport else {}) | options
        page = browser.new_page(**window) if options else shared_window.new_page()
        if page.viewport_size != window["viewport"]:
            page.set_viewport_size(viewport)
        pages.append(page)
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(f"uncaught: {error.stack}"))
        page.on("request", note_request)
        page.on("websocket", lambda socket: faults.append(f"socket: {socket.url}"))
        page.goto(f"{address}#{fragment}" if fragment else address)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="session")
def sample_pages(tmp_path_factory, worker_id):
    """The path of one page of each kind, by the names in `sample_pages.KINDS`.

    The first worker to write them lists them for the others.
    """
    own = tmp_path_factory.getbasetemp()
    listed = (own if worker_id == "master" else own.parent) / "pages.pickle"
    if not listed.exists():
        pages = write_sample_pages(tmp_path_factory.mktemp("pages"))
        (own / "pages.draft").write_bytes(pickle.dumps(pages))
        (own / "pages.draft").replace(listed)
    return pickle.loads(listed.read_bytes())


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """That of a scheduler with two workers."""
    with contextlib.ExitStack() as stack:
        cluster = Dask(tmp_path_factory.mktemp("dask"), stack)
        cluster.worker(), cluster.worker()
        cluster.await_workers(2)
        yield cluster.address
