"""A run goes on only with code that scores as it did."""

import random

import numpy as np
import pytest

import searoom
from searoom import Gene
from searoom.errors import InputError
from searoom.training.rechecking import SAMPLE, scores_differently

pytestmark = pytest.mark.usefixtures("brief_verdicts")
QUIET = {"workers": 1, "progress": False}
GENES = [Gene("x", 0, 10)]
SKILLS = np.linspace(-3, 0, SAMPLE)
RANDOM_SCORES = {
    "normal": lambda draw: SKILLS + draw.normal(size=SAMPLE),
    "centred": lambda draw: draw.normal(size=SAMPLE),
    "heavy tails": lambda draw: SKILLS + draw.standard_cauchy(SAMPLE),
    "even wins": lambda draw: 1.0 * (draw.random(SAMPLE) < 0.5),
    "rare losses": lambda draw: 1.0 * (draw.random(SAMPLE) < 0.97),
}


def refusals(before, after, trials):
    draw = np.random.default_rng(1)
    found = [scores_differently(before(draw), lambda: after(draw)) for _ in range(trials)]
    return sum(bool(evidence and evidence.is_proof) for evidence in found)


@pytest.mark.parametrize("kind", RANDOM_SCORES)
def test_chance_is_not_taken_for_a_change(kind):
    assert refusals(RANDOM_SCORES[kind], RANDOM_SCORES[kind], 30) == 0


@pytest.mark.parametrize("kind", RANDOM_SCORES)
@pytest.mark.parametrize("change", [lambda s: 100 * s, lambda s: s / 100, lambda s: s + 10])
def test_random_scores_on_a_new_scale_are_noticed(kind, change):
    score = RANDOM_SCORES[kind]
    assert refusals(score, lambda draw: change(score(draw)), 10) >= 9


def bowl(values, seed):
    return -abs(values["x"] - 7) + random.Random(seed).random()


def wins_near(target):
    return lambda values, seed: random.Random(seed).random() < 1 - abs(values["x"] - target) / 10


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (bowl, lambda values, seed: -bowl(values, seed)),
        (bowl, lambda values, seed: bowl(values, seed) + 1e-4),
        (bowl, lambda values, seed: bowl(values, seed) - (values["x"] > 6.5)),
        (bowl, lambda values, seed: 100 * bowl(values, random.random())),
        (wins_near(7), wins_near(3)),
    ],
)
@pytest.mark.parametrize("games", [None, 400])
def test_a_changed_function_is_refused_and_the_run_untouched(tmp_path, before, after, games):
    first = searoom.tune(GENES, before, games=200, out=tmp_path, **QUIET)
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match=r"function scores differently.* of 32 stored games"):
        searoom.resume(tmp_path, games=games, score=after, **QUIET)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    assert searoom.resume(tmp_path, score=before, **QUIET) == first


@pytest.mark.parametrize("games", [1, 200])
def test_a_function_that_ignores_its_seed_resumes(tmp_path, games):
    chance = random.Random(0)

    def score(values, _):
        return bowl(values, chance.random())

    searoom.tune(GENES, score, games=games, out=tmp_path, **QUIET)
    assert searoom.resume(tmp_path, games=250, score=score, **QUIET).games == 250


def test_a_changed_game_for_two_is_refused(tmp_path):
    searoom.tune(GENES, lambda a, b, seed: a["x"] - b["x"], games=100, out=tmp_path, **QUIET)
    with pytest.raises(InputError, match="scores differently"):
        searoom.resume(tmp_path, score=lambda a, b, seed: b["x"] - a["x"], **QUIET)


class Heads:
    def __init__(self, weights):
        self.weights = weights

    def act(self, view):
        return self.weights


RUSH, FLEE = Heads([0] * 10 + [-50]), Heads([0] * 10 + [50])
SMALL = {"settings": {"population": 8, "games_each": 2, "self_play": False}, **QUIET}


def test_a_changed_opponent_is_refused(tmp_path):
    searoom.evolve("flag/duel", against=["skirt", RUSH], games=200, out=tmp_path, **SMALL)
    with pytest.raises(InputError, match="opponent Heads scores differently"):
        searoom.resume(tmp_path, games=220, against=["skirt", FLEE], **QUIET)
    with pytest.raises(InputError, match="other players"):
        searoom.resume(tmp_path, games=220, against=["hunt", RUSH], **QUIET)
    assert searoom.resume(tmp_path, against=[RUSH], **QUIET).games == 200


def test_an_opponent_that_is_random_resumes(tmp_path):
    chance = random.Random(0)

    class Erratic:
        def act(self, view):
            return [0] * 10 + [chance.choice([-50, 50])]

    searoom.evolve("flag/duel", against=[Erratic], games=40, out=tmp_path, **SMALL)
    assert searoom.resume(tmp_path, games=50, against=[Erratic], **QUIET).games == 50


def test_an_opponent_that_was_not_seeded_then_is_compared_by_its_level():
    draw = np.random.default_rng(0)
    stored, now = draw.normal(size=(2, SAMPLE))
    assert scores_differently(stored, lambda: now).is_proof
    assert not scores_differently(stored, lambda: now, was_seeded=False).is_proof
    assert scores_differently(stored, lambda: now + 5, was_seeded=False).is_proof
