"""Every kind of page loads in Firefox with no error, and draws. Chromium has the other tests."""

import contextlib
import shutil

import numpy as np
import pytest
from firefox import running_firefox, wait_for
from sample_pages import KINDS, REPLAYS
from studios import Studio

from support import lacking


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        lacking("Firefox is missing: put firefox-esr or firefox on PATH.")
    with running_firefox(program, tmp_path_factory.mktemp("firefox")) as started:
        yield started


@pytest.fixture(scope="module")
def studio(tmp_path_factory, sample_pages):
    folder = tmp_path_factory.mktemp("studio")
    shutil.copytree(sample_pages["flag"].parent, folder / "runs" / "flag")
    with contextlib.closing(Studio(folder)) as started:
        yield started


def is_drawn(pixels):
    """Text, grids and open water are pale or dark. Boats, lines and scores have strong colours."""
    is_coloured = np.ptp(pixels, axis=2) > 60
    return 30 < is_coloured.sum() < 0.9 * is_coloured.size


def check_draws(firefox, selector):
    firefox.wait_for(lambda: is_drawn(firefox.pixels(selector)), f"a picture in {selector}")


@pytest.mark.parametrize("kind", KINDS)
def test_a_page_draws(firefox, sample_pages, kind):
    pictures = {"tournament": "#ratings", "explanation": "#build-order"}
    picture = "canvas" if kind in REPLAYS else pictures.get(kind, "svg")
    with firefox.visit(sample_pages[kind].as_uri()):
        check_draws(firefox, picture)


def test_the_studios_screens_draw(firefox, studio):
    with firefox.visit(studio.address):
        for screen in ("draw", "watch", "play"):
            firefox.click(f"nav [href='#{screen}']")
            check_draws(firefox, f"#{screen}-screen canvas")
        firefox.click("#begin:enabled")
        check_draws(firefox, "#play-chart")


def test_errors_and_empty_pictures_are_noticed(firefox, tmp_path):
    (tmp_path / "bad.html").write_text(
        "<canvas style='background: #cfe4ec'></canvas>"
        "<script>console.error('logged'); Promise.reject(Error('rejected')); missing();</script>"
    )
    with firefox.visit((tmp_path / "bad.html").as_uri()):
        with pytest.raises(AssertionError, match="logged"):
            check_draws(firefox, "canvas")
        wait_for(lambda: firefox.evaluate("0") and len(firefox.errors) == 3, "three errors")
        firefox.errors.clear()
        assert not is_drawn(firefox.pixels("canvas"))
