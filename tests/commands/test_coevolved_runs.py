"""Runs of the games for two."""

import csv
import json

import numpy as np
import pytest
from layout_checks import PHONE, layout_faults

import searoom
from searoom.errors import InputError
from searoom.games.lagoon.game import LagoonGame
from searoom.runs.store import RunStore

SHORT = 'game = "lagoon"\ntime_limit = 90\nsize = [40, 40]\ngenerate = { seed = %d, pairs = 2 }'
SMALL = {"population": 8, "season": 2, "play_off": 4}


@pytest.fixture(scope="module")
def maps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("maps")
    for seed in range(2):
        (folder / f"{seed}.toml").write_text(SHORT % seed)
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def duel(tmp_path_factory):
    return searoom.evolve("flag/duel", games=30_000, out=tmp_path_factory.mktemp("duel"))


@pytest.fixture(scope="module")
def lagoon(maps, tmp_path_factory):
    return searoom.evolve(*maps, method="paper", games=200, out=tmp_path_factory.mktemp("lagoon"))


@pytest.mark.parametrize(
    ("game", "terms"),
    [
        ("lagoon", {"method": "paper", "settings": {"benchmarked": 1}}),
        ("lagoon", {"settings": SMALL, "against": ["rusher"]}),
        ("lagoon", {"settings": SMALL | {"trees": True}}),
        ("lagoon", {"settings": SMALL, "method": "random"}),
        pytest.param("duel", {"method": "paper"}, marks=pytest.mark.renders_charts),
        ("duel", {"settings": SMALL | {"games_each": 2}, "against": ["hunt"]}),
    ],
)
def test_one_run_whatever_the_workers_and_however_often_it_is_extended(
    maps, tmp_path, monkeypatch, game, terms
):
    monkeypatch.setattr("searoom.training.evaluation.STAGES", 3)
    scenarios = maps if game == "lagoon" else ["flag/duel"]
    whole = searoom.evolve(*scenarios, games=211, out=tmp_path / "a/run", workers=1, **terms)
    pieces = searoom.evolve(*scenarios, games=77, out=tmp_path / "b/run", workers=3, **terms)
    assert searoom.resume(pieces.run, games=211, workers=2).digest == whole.digest
    for name in ("champion.json", "benchmarks.csv", "report.csv", "report.html", "replay.html"):
        assert (pieces.run / name).read_bytes() == (whole.run / name).read_bytes()


def test_the_hand_coded_stay_out_of_training_and_every_map_is_used(maps, tmp_path, monkeypatch):
    seen, play = {}, LagoonGame.play

    def watched(game, factories, seeds, jitter):
        seen.update(dict.fromkeys(seeds.tolist(), (game.name, *(one.name for one in factories))))
        return play(game, factories, seeds, jitter)

    monkeypatch.setattr(LagoonGame, "play", watched)
    searoom.evolve(*maps, games=200, settings=SMALL, out=tmp_path)
    training = LagoonGame.load(
        {"game": "lagoon", "generate": {"seed": 0}}, tmp_path
    ).family.problem(0, 0)
    tables = {seen[seed] for seed in training.fresh_seeds(200).tolist() if seed in seen}
    assert tables == {(name, "a candidate", "a candidate") for name in "01"}


def test_the_papers_benchmarks_are_recorded_and_feed_nothing(maps, lagoon, tmp_path):
    with (lagoon.run / "benchmarks.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    expected = [
        (str(n), name, "5") for n in range(25, 201, 25) for name in LagoonGame.info.hand_coded
    ]
    assert [(row["games"], row["opponent"], row["played"]) for row in rows] == expected
    assert all(float(row["score"]) > 500 for row in rows)
    terms = {"method": "paper", "games": 200, "settings": {"benchmarked": 0}}
    assert searoom.evolve(*maps, out=tmp_path, **terms).digest == lagoon.digest


def test_the_verdict_is_what_a_tournament_finds(maps, lagoon):
    for name, rate in lagoon.verdict.win_rates.items():
        again = searoom.tournament(*maps, players=[lagoon.run, name], games=rate.games)
        assert again.score[0][1] == rate.rate


def test_a_match_takes_both_champions_from_a_run_or_its_file(duel):
    file = duel.run / "champion.json"
    assert [side["side"] for side in json.loads(file.read_text())["sides"]] == [
        "attackers",
        "defenders",
    ]
    lineups = [duel.run], [file], [duel.run, file]
    assert len({searoom.match("flag/duel", *players).digest for players in lineups}) == 1
    quoted = duel.verdict.win_rates["defenders against rush"]
    assert searoom.match("flag/duel", "rush", duel.run, games=quoted.games).wins[1] == quoted.wins


def test_convoy_attacks_in_a_duels_verdict_but_is_not_in_its_overall_score(duel):
    rates = dict(duel.verdict.win_rates)
    quoted = rates.pop("defenders against convoy")
    assert searoom.match("flag/duel", "convoy", duel.run, games=quoted.games).wins[1] == quoted.wins
    assert "attackers against convoy" not in rates
    assert duel.verdict.overall.wins == sum(rate.wins for rate in rates.values())


def test_an_earlier_champion_is_the_champion_of_a_shorter_run(duel, tmp_path):
    shorter = searoom.evolve("flag/duel", games=4000, out=tmp_path)
    early, same, late = (
        searoom.match("flag/duel", p) for p in (f"{duel.run}@4000", shorter.run, duel.run)
    )
    assert early.digest == same.digest != late.digest
    with pytest.raises(InputError, match="has played only 30,000"):
        searoom.match("flag/duel", f"{duel.run}@30001")


def test_both_sides_of_a_duel_learn(duel):
    def attackers_win(*players):
        return searoom.match("flag/duel", *players, games=500).win_rate.rate

    early, late = f"{duel.run}@1200", duel.run
    assert attackers_win(early, late) < min(attackers_win(early, early), attackers_win(late, late))
    assert attackers_win(late, early) > 0.5


def test_sides_of_unequal_size_co_evolve(tmp_path):
    text = 'game = "flag"\nsize = [20, 20]\nflag = [18, 1]\n[attackers]\nat = [[1, 18]]\n'
    (tmp_path / "s.toml").write_text(text + "[defenders]\nat = [[9, 9], [12, 9]]\nmoves = true")
    for method in ("default", "paper", "random"):
        run = searoom.evolve(
            tmp_path / "s.toml", method=method, games=1500, out=tmp_path / method
        ).run
        with RunStore.open(run) as store:
            assert [len(side["boats"]) for side in store.metadata().champion["sides"]] == [1, 2]


def test_a_python_player_can_be_trained_against(tmp_path):
    class Rush:
        def act(self, view):
            return [0] * 10 + [-50]

    terms = {"games": 100, "settings": {"self_play": False, "population": 8, "games_each": 2}}
    ours = searoom.evolve("flag/duel", against=[Rush], out=tmp_path / "ours", **terms)
    assert (
        ours.digest
        == searoom.evolve("flag/duel", against=["rush"], out=tmp_path / "b", **terms).digest
    )
    with pytest.raises(InputError, match=r"against=\.\.\."):
        searoom.resume(ours.run, games=120)
    assert searoom.resume(ours.run, games=120, against=[Rush]).games == 120


def test_the_report_shows_opponents_ancestors_and_the_unit_mix(lagoon, open_page):
    page = open_page(lagoon.run / "report.html", viewport=PHONE)
    assert page.locator("#verdict tbody th").all_inner_texts() == list(LagoonGame.info.hand_coded)
    assert page.locator("#ancestry td[style]").count() == 8 * 7 // 2
    assert page.locator(".benchmarks svg").count() == 5
    assert "frigate" in page.inner_text("#mix")
    assert "prizes × appeal" in page.inner_text("#plan")
    assert layout_faults(page) == []


def test_the_report_of_a_duel_has_both_sides(duel, open_page):
    page = open_page(duel.run / "report.html")
    shown = np.array(page.locator("#ancestry td").all_inner_texts(), float)
    assert shown == pytest.approx(100 * np.ravel(duel.verdict.ancestry.scores), abs=0.51)
    assert page.locator(".benchmarks").count() == 2
    assert "defender 5" in page.inner_text("#plan")


def test_the_report_of_several_runs_compares_methods(tmp_path, open_page):
    runs = [
        searoom.evolve(
            "flag/duel", method=method, seed=seed, games=600, out=tmp_path / f"{method}{seed}"
        )
        for method in ("paper", "default")
        for seed in (0, 1)
    ]
    page = open_page(searoom.report(*(run.run for run in runs), out=tmp_path).page)
    rows = page.locator(".comparison tbody tr").all_inner_texts()
    assert [row.split()[:2] for row in rows] == [["paper", "2"], ["default", "2"]]
    assert f"{np.mean([run.verdict.champion.rate for run in runs[2:]]):.1%}" in rows[1]


@pytest.mark.parametrize(
    ("scenarios", "terms", "message"),
    [
        (["flag/line", "flag/nine"], {}, "differ in layout"),
        (["flag/line"], {"against": ["rush"]}, "has one player"),
        (["lagoon/open"], {"against": ["rusher"], "method": "paper"}, "plays only its own"),
        (["lagoon/open"], {"settings": {"exploiters": 0, "tempo": 0.3}}, "only a league"),
        (["lagoon/open"], {"settings": {"youth": 0, "tempo": 0.3}}, "tempo: only a young lineage"),
        (["lagoon/open"], {"settings": {"exploiters": 2, "self_play": False}}, "need self-play"),
        (["lagoon/open"], {"settings": {"window": 4}}, "--method paper"),
        (["lagoon/open"], {"settings": {"trees": True, "tree_size": 3}}, "tree_size"),
        (["lagoon/open"], {"settings": {"population": 1000, "games_each": 1000}}, "over the limit"),
        (["flag/duel"], {"against": ["rush", "Rush"]}, "one name"),
        ([], {}, "Give 1 to"),
    ],
)
def test_what_cannot_be_trained_is_named(tmp_path, scenarios, terms, message):
    with pytest.raises(InputError, match=message):
        searoom.evolve(*scenarios, out=tmp_path, **terms)
