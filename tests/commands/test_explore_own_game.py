import numpy as np
import pytest
from footrace import Footrace, Race

import searoom
from searoom.arena import Descriptor
from searoom.errors import InputError, UserCodeError
from searoom.evolution.map_elites import default_variation, describe
from searoom.evolution.problem import Space

QUIET = {"workers": 1, "progress": False}


def test_a_game_with_descriptors_gets_a_gallery_of_its_different_winners(tmp_path, open_page):
    found = searoom.explore(Footrace(), games=700, out=tmp_path, **QUIET)
    # Two paces beat the jogger, in either half of the track. A third only draws with it.
    niches = {(one.traits["own_lane"] >= 5, one.traits["seconds"]) for one in found.tactics}
    assert (len(found.tactics), niches) == (4, {(a, b) for a in (False, True) for b in (20, 27)})
    assert {one.win_rate for one in found.tactics} == {1}
    page = open_page(found.page, viewport={"width": 390, "height": 800})
    assert sorted(filter(None, page.locator("#niches .grid td").all_text_contents())) == [*"1234"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    best = found.tactics[0].traits
    name = f"1. Own lane {best['own_lane']:g}, seconds {best['seconds']:g}"
    assert page.text_content("#tactic-1 h2") == name
    page = open_page(found.run / page.get_by_text("Watch it").first.get_attribute("href"))
    assert page.text_content("#result") == f"Blue wins at 0:{best['seconds']:g}"


@pytest.mark.parametrize(
    ("read", "error"),
    [
        (lambda outcomes: outcomes["lane"], InputError),
        (lambda outcomes: outcomes["seconds"] * np.nan, InputError),
        (lambda outcomes: outcomes["lain"], UserCodeError),
    ],
)
def test_a_faulty_descriptor_is_named(read, error):
    with pytest.raises(error, match='descriptor "mine"'):
        describe({"mine": Descriptor(read, 0, 1, 2)}, Race(0).outcome)


@pytest.mark.parametrize(("terms", "words"), [((5, 5, 2), "low below"), ((0, 1, 0), "bins")])
def test_a_descriptor_with_no_room_is_refused(terms, words):
    with pytest.raises(InputError, match=words):
        Descriptor(len, *terms)


def test_founders_set_out_from_the_familys_start():
    space, start = Space(np.zeros(2, int), np.full(2, 99)), np.array([0.2, 0.9])
    founders = default_variation(space, start).founders(np.random.default_rng(0), 400)
    assert np.median(founders, axis=0) == pytest.approx([20, 90], abs=3)
    assert founders.std(axis=0).min() > 10
