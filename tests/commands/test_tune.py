import functools
import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time

import pytest

import searoom
from searoom import Choice, Gene, Tuner
from searoom.errors import InputError, StorageError, UserCodeError
from searoom.runs.store import RunStore
from searoom.spatial import Input, World

from support import searoom_command

GENES = [Gene("x", -5, 5), Gene("n", 0, 20, whole=True), Choice("mode", ["a", "b", "c"])]
SCRIPT = """
import functools, searoom

@functools.cache
def target(n):
    return 1 + target(n - 1) if n else 0

def score(parameters, seed):
    print("chatter")
    return -abs(parameters["x"] - target(2)) + seed % 3

if __name__ == "__main__":
    searoom.tune([searoom.Gene("x", 0, 5)], score, games=60, out="run")
"""


def noisy_bowl():
    """A closure, so that it travels to workers by value: they cannot import this file."""

    def score(parameters, seed):
        x, n, mode = parameters.values()
        return (
            -((x - 3) ** 2) - abs(n - 7) - (mode != "a") + random.Random(f"{seed}{x}").gauss(0, 0.1)
        )

    return score


BOWL = noisy_bowl()
tune = functools.partial(searoom.tune, GENES, workers=1)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return tune(BOWL, games=600, out=tmp_path_factory.mktemp("whole"))


def test_it_finds_the_optimum_and_gives_plain_json(whole):
    assert whole.parameters == {"x": pytest.approx(3, abs=0.25), "n": 7, "mode": "a"}
    assert json.loads((whole.run / "champion.json").read_text()) == whole.parameters
    assert whole.untuned_score.high < -12 < -0.2 < whole.score.low


def test_the_report_shows_the_parameters_and_their_score(whole, open_page):
    page = open_page(whole.run / "report.html")
    assert page.inner_text("#parameters").split()[2:] == ["n", "7", "mode", "a"]
    assert whole.score.interval in page.inner_text("#verdict")
    assert page.locator("#training svg").count() == 1


def test_processes_and_extensions_give_the_same_run(whole, tmp_path):
    tune(BOWL, games=7, out=tmp_path, workers=2)
    searoom.resume(tmp_path, games=333, score=BOWL, workers=1)
    again = searoom.resume(tmp_path, games=600, score=BOWL, workers=3)
    assert (again.digest, again.parameters, again.score) == (
        whole.digest,
        whole.parameters,
        whole.score,
    )


def test_the_quoted_score_comes_from_seeds_that_the_search_never_saw(tmp_path):
    seeds = []
    result = tune(lambda _, seed: seeds.append(seed) or 0, games=400, out=tmp_path)
    assert len(seeds) == 400 + 2 * result.score.games
    assert not set(seeds[:400]) & set(seeds[400:])
    assert 0 <= min(seeds) < max(seeds) < 2**31


def test_a_trees_genes_are_tuned(tmp_path):
    tree, world = Gene("k", 0, 10) * Input("a"), World((1, 1), inputs={"a": [[2]]})
    result = searoom.tune(
        tree,
        lambda p, _: -abs(tree.evaluate(world, p)[0, 0] - 5),
        games=400,
        out=tmp_path,
        workers=1,
    )
    assert result.parameters["k"] == pytest.approx(2.5, abs=0.02)


def test_it_follows_a_narrow_valley_far_better_than_random_search(tmp_path):
    genes = [Gene(name, -2, 2, bits=20) for name in "abcde"]

    def valley(parameters, _):
        values = list(parameters.values())
        return -sum(100 * (b - a * a) ** 2 + (1 - a) ** 2 for a, b in itertools.pairwise(values))

    ours, chance = (
        searoom.tune(genes, valley, games=6000, method=method, out=tmp_path / method, workers=1)
        for method in ("default", "random")
    )
    assert ours.score.mean > -0.001
    assert chance.score.mean < -1


def faulty(fault):
    def score(parameters, seed):
        return fault() if parameters["n"] == 7 and parameters["x"] > 2.9 else BOWL(parameters, seed)

    return score


@pytest.mark.parametrize(
    ("fault", "workers", "message"),
    [
        (lambda: 1 / 0, 1, "raised ZeroDivisionError"),
        (lambda: 1 / 0, 2, "raised ZeroDivisionError"),
        (lambda: sys.exit(1), 1, "raised SystemExit"),
        (lambda: float("nan"), 1, "was nan"),
        (lambda: None, 1, "was None"),
    ],
)
def test_a_failure_names_the_genome_and_seed_and_the_run_resumes(
    whole, tmp_path, fault, workers, message
):
    with pytest.raises(UserCodeError, match=rf'{message}.*"n": 7.*with seed \d+.*resume'):
        tune(faulty(fault), games=600, out=tmp_path, workers=workers)
    assert searoom.resume(tmp_path, score=BOWL, workers=1).digest == whole.digest


def test_a_worker_that_dies_once_changes_nothing(whole, tmp_path):
    mark = tmp_path / "died"

    def score(parameters, seed):
        if parameters["n"] == 7 and not mark.exists():
            mark.touch()
            os._exit(9)
        return BOWL(parameters, seed)

    assert tune(score, games=600, out=tmp_path / "run", workers=2).digest == whole.digest
    assert mark.exists()


def test_a_scripts_run_resumes_from_the_command_line(tmp_path):
    (tmp_path / "game.py").write_text(SCRIPT)
    subprocess.run([sys.executable, "game.py"], cwd=tmp_path, check=True, capture_output=True)
    command = searoom_command("resume", "run", "--games", 300, "--json")
    done = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert json.loads(done.stdout)["parameters"]["x"] == pytest.approx(2, abs=0.1)


def test_resuming_a_script_that_tunes_as_it_is_imported_is_refused(tmp_path):
    unguarded = SCRIPT.replace('__name__ == "__main__"', "True").replace('out="run"', "workers=1")
    (tmp_path / "game.py").write_text(unguarded)
    subprocess.run([sys.executable, "game.py"], cwd=tmp_path, check=True, capture_output=True)
    command = searoom_command("resume", "runs/score")
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "__main__" in done.stderr) == (2, True)
    assert len(list(tmp_path.glob("runs/*"))) == 1


def test_a_default_that_is_best_is_kept_exactly(tmp_path):
    gene = Gene("x", 0, 5000, default=7)
    result = searoom.tune(gene, lambda p, _: -abs(p["x"] - 7), games=200, out=tmp_path, workers=1)
    assert result.parameters == {"x": 7}


def test_a_run_cannot_make_resume_call_code_from_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "borrower.py").write_text("from shutil import rmtree\n")
    run = tune(BOWL, games=5, out="run").run
    for name in ("shutil:rmtree", "borrower:rmtree", "../x:y", None):
        with RunStore.open(run, write=True) as store:
            store.update(function=name)
            store.commit()
        with pytest.raises(InputError, match="needs the code"):
            searoom.resume(run, games=9)


@pytest.mark.parametrize(
    ("genes", "score", "message"),
    [
        ([], BOWL, "none to tune"),
        ({"x": (0, 1)}, BOWL, "should be a tree, or a list"),
        (GENES, lambda parameters: 0, "two arguments"),
        (GENES, functools.partial(lambda lock, p, seed: 0, threading.Lock()), "pass workers=1"),
    ],
)
def test_a_bad_call_is_refused_before_anything_is_written(tmp_path, genes, score, message):
    with pytest.raises(InputError, match=message):
        searoom.tune(genes, score, out=tmp_path / "run", workers=2)
    assert not list(tmp_path.iterdir())


def drive(tuner, games):
    """Keep up to five games in hand, and finish them last first."""
    while tuner.games < games:
        hand = list(filter(None, (tuner.ask() for _ in range(min(5, games - tuner.games)))))
        for candidate in reversed(hand):
            tuner.tell(candidate, BOWL(candidate.parameters, candidate.seed))


def test_after_a_full_disk_a_tuner_stores_no_more_and_resumes(whole, tmp_path, monkeypatch):
    monkeypatch.setattr("searoom.training.trainer.COMMIT_SECONDS", -1)
    tuner = Tuner(GENES, out=tmp_path)
    for pages in 1, 10**6:  # as many as it has, and then room again
        tuner._store._database.execute(f"PRAGMA max_page_count = {pages}")
        with pytest.raises(StorageError, match="free some disk space"):
            drive(tuner, 600)
    with pytest.raises(StorageError, match="free some disk space"):
        tuner.close()
    monkeypatch.undo()
    assert searoom.resume(tmp_path, games=whole.games, score=BOWL, workers=1).digest == whole.digest


def test_scores_told_ahead_of_an_owed_one_are_kept(whole, tmp_path):
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        first, *others = (tuner.ask() for _ in range(20))
        for candidate in others:
            tuner.tell(candidate, BOWL(candidate.parameters, candidate.seed))
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        assert tuner.games == 19
        assert (tuner.ask(), tuner.ask().id) == (first, 20)
        tuner.tell(first, BOWL(first.parameters, first.seed))
        assert tuner.games == 20
    assert searoom.resume(tmp_path, games=600, score=BOWL, workers=1).digest == whole.digest


def test_a_tuners_run_that_lacks_its_first_score_resumes(tmp_path):
    with Tuner(GENES, out=tmp_path) as tuner:
        tuner.ask()
        tuner.tell(tuner.ask(), 1)
    assert searoom.resume(tmp_path, score=BOWL, workers=1).games == 0


def test_a_random_function_whose_optimum_has_moved_is_refused(tmp_path):
    genes, luck = [Gene(name, 0, 1) for name in "abcd"], random.Random(0)

    def game(best):
        return lambda p, _: luck.random() < 0.85 - 3 * sum((x - best) ** 2 for x in p.values())

    searoom.tune(genes, game(0.6), games=2000, out=tmp_path, workers=1)
    assert searoom.resume(tmp_path, games=2010, score=game(0.6), workers=1).games == 2010
    with pytest.raises(InputError, match="scores differently"):
        searoom.resume(tmp_path, games=2300, score=game(0.42), workers=1)


def test_candidates_whose_games_crashed_come_again(whole, tmp_path):
    crashes = random.Random(0)
    with Tuner(GENES, out=tmp_path) as tuner:
        for _ in range(10**5):
            candidate = tuner.ask()
            if candidate and candidate.id < 600 and crashes.random() > 0.1:
                tuner.tell(candidate, BOWL(candidate.parameters, candidate.seed))
            if tuner.games == 600:
                break
            time.sleep(0 if candidate else 0.001)
    assert searoom.resume(tmp_path, score=BOWL, workers=1).digest == whole.digest


def test_the_last_owed_candidate_comes_again_at_once_and_its_first_score_counts(tmp_path):
    with Tuner(GENES, out=tmp_path, method="ma-es") as tuner:
        *others, last = iter(tuner.ask, None)
        for candidate in others:
            tuner.tell(candidate, 0)
        again = tuner.ask()
        assert (len(others), again) == (47, last._replace(id=-1))
        tuner.tell(again, 5)
        tuner.tell(last, -5)
        assert (tuner.games, tuner.best) == (48, last.parameters)
        with pytest.raises(InputError, match="told already"):
            tuner.tell(last, 5)


def test_settings_select_the_method_that_takes_them(tmp_path):
    named, implied = (
        tune(BOWL, games=100, method=method, settings={"starts": 2}, out=tmp_path / method)
        for method in ("ma-es", "default")
    )
    assert named.digest == implied.digest
    with Tuner(GENES, out=implied.run, resume=True) as tuner:
        assert tuner.games == 100
    with pytest.raises(InputError, match="not for a game of one player"):
        tune(BOWL, method="coevolution", out=tmp_path / "other")


def test_ask_and_tell_in_any_order_and_over_sittings_is_the_same_run(whole, tmp_path):
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        drive(tuner, 251)
        abandoned = tuner.ask()
    with Tuner(GENES, out=tmp_path, resume=True) as tuner:
        candidate = tuner.ask()
        assert candidate == abandoned
        tuner.tell(candidate.id, BOWL(candidate.parameters, candidate.seed))
        drive(tuner, 600)
    assert tuner.best == whole.parameters
    assert searoom.resume(tmp_path, score=BOWL, workers=1).digest == whole.digest


def test_a_tuner_refuses_what_would_spoil_its_run(tmp_path):
    with Tuner(GENES, out=tmp_path) as tuner:
        candidate = tuner.ask()
        with pytest.raises(UserCodeError, match="was nan"):
            tuner.tell(candidate, float("nan"))
        tuner.tell(candidate, 1)
        with pytest.raises(InputError, match="told already"):
            tuner.tell(candidate, 1)
    with pytest.raises(InputError, match="closed"):
        tuner.ask()
    with pytest.raises(InputError, match="already holds a run"):
        Tuner(GENES, out=tmp_path)
    with pytest.raises(InputError, match="other genes"):
        Tuner(GENES[:2], out=tmp_path, resume=True)
