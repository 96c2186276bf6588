"""Searches that begin at a player."""

import json
import shlex
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import searoom
from searoom import spatial
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.evolution import Champion, Gradient
from searoom.evolution.tree_gp import Grammar, changed, rows_of
from searoom.imai import Genome, Imai, grammar
from searoom.runs.store import RunStore
from searoom.spatial import Terrain
from searoom.training.players import find_player
from searoom.training.starts import find_start

pytestmark = pytest.mark.usefixtures("brief_verdicts")
POND = Path(__file__).parents[1] / "formats/1/lagoon.toml"
QUIET = {"workers": 1, "progress": False}
SMALL = {"population": 8, "lineages": 1, "season": 2, "play_off": 4}
# A value between two levels, a gene that Lagoon does not evolve, and a tree outside the grammar.
ODD = Genome(
    {"loyalty": 1.2345, "daring": 0.25}, {"capture": spatial.Influence("neutral", radius=4.5)}
)
FOR_FOG = Genome(trees={"move": spatial.Input("unseen")})


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def line(tmp_path_factory):
    return searoom.evolve("flag/line", games=4000, out=tmp_path_factory.mktemp("line"), **QUIET)


def champion(run):
    return json.loads(Path(run, "champion.json").read_text())


def first_genomes(game, start, method, settings=None):
    """Return each side's start, and the genomes that the method first seats."""
    family = game.family.starting_from(find_start(game, start).sides)
    problem = family.problem(0, 0)
    matches = family.training(method, settings or {}, problem).method.ask(10_000)
    return problem.start, [genomes[places] for genomes, places in matches.lineups]


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize(
    ("scenario", "start"), [("flag/line", "skirt"), ("flag/duel", "hunt"), (POND, "admiral")]
)
def test_a_methods_first_genomes_lie_near_the_start(scenario, start, method):
    game = open_scenario(scenario)
    starts, seated = first_genomes(game, start, method)
    for seat, genomes in enumerate(seated):
        space, origin = game.family.spaces()[seat % len(starts)], starts[seat % len(starts)]
        chance = np.abs(space.sample(np.random.default_rng(0), 50) - 1.0 * origin).mean()
        # The paper's method stops short of the genes that were added since.
        assert np.abs(genomes - 1.0 * origin[: genomes.shape[1]]).mean() < chance / 2.5


def test_a_run_is_carried_on_with_its_own_scenario_and_is_judged_beside_its_start(line):
    command = ["evolve", "--from", str(line.run), "--games", "300", "--workers", "1", "--out", "on"]
    printed = CliRunner().invoke(app, command).stdout
    assert "has not yet bettered its start" in printed
    assert champion("on") == champion(line.run)
    rates = searoom.resume("on", **QUIET).verdict.win_rates
    assert rates["the start"] == rates["champion"] == line.verdict.champion
    assert "has not yet bettered its start" in Path("on/report.html").read_text(encoding="utf-8")


def test_a_search_betters_a_poor_start():
    verdict = searoom.evolve("flag/line", start="hunt", games=9000, **QUIET).verdict
    assert verdict.champion.low > verdict.win_rates["the start"].high
    assert not verdict.start_kept


@pytest.mark.parametrize(
    ("scenario", "method"),
    [("flag/line", "default"), ("flag/line", "paper"), ("flag/duel", "paper")],
)
def test_a_run_extends_after_its_start_is_deleted(scenario, method):
    start = find_start(open_scenario(scenario), "skirt").sides[0]
    Path("mine.json").write_text(json.dumps(start))
    terms = {"start": "mine.json", "method": method, **QUIET}
    whole = searoom.evolve(scenario, games=400, **terms)
    part = searoom.evolve(scenario, games=150, **terms)
    Path("mine.json").unlink()
    longer = searoom.resume(part.run, games=400, workers=2)
    assert (longer.digest, longer.verdict) == (whole.digest, whole.verdict)


def test_a_duel_may_begin_with_the_defenders_alone():
    game = open_scenario("flag/duel")
    Path("guard.json").write_text(json.dumps(find_start(game, "hunt").sides[1]))
    assert list(first_genomes(game, "guard.json", "default")[0]) == [1]
    rates = searoom.evolve(game, start="guard.json", games=300, **QUIET).verdict.win_rates
    assert [name for name in rates if "start" in name] == [
        f"the start's defenders against {name}" for name in ("rush", "skirt", "hunt")
    ]
    with pytest.raises(InputError, match=r"for the defenders, which .* does not evolve"):
        searoom.evolve("flag/line", start="guard.json")


def test_a_users_method_sees_the_start_and_cannot_hand_back_something_far_worse(line):
    seen = []

    def vandal(problem):
        seen.append(problem.start[0])
        while True:
            yield Champion(0 * problem.start[0])
            yield from problem.play(problem.start[0][None])

    result = searoom.evolve("flag/line", start=line.run, method=vandal, games=5, **QUIET)
    assert open_scenario("flag/line").family.document(seen[0], 0) == champion(line.run)
    assert result.verdict.start_kept
    assert champion(result.run) == champion(line.run)
    searoom.resume(result.run, games=9, method=vandal, **QUIET)
    assert find_player(open_scenario("flag/line"), f"{result.run}@5").document == champion(line.run)


@pytest.mark.parametrize(
    ("scenario", "terms", "message"),
    [
        ("flag/line", {"start": "rush", "method": "random"}, "draws every genome afresh"),
        ("flag/line", {"start": "convoy"}, "convoy has no one genome"),
        (POND, {"start": "rusher", "method": "random"}, "draws every genome afresh"),
        (POND, {"start": "random"}, "random has no one genome"),
        (POND, {"start": "scripted"}, "scripted has no one genome"),
        (POND, {"start": Imai(ODD), "settings": {"trees": True}}, '"capture" tree has a node'),
        (POND, {"start": Imai(FOR_FOG), "settings": {"trees": True}}, '"move" tree has a node'),
    ],
)
def test_what_cannot_be_begun_at_is_refused_before_anything_is_written(scenario, terms, message):
    with pytest.raises(InputError, match=message):
        searoom.evolve(scenario, **terms)
    assert not list(Path().iterdir())


def test_weights_that_a_scenario_has_no_place_for_are_refused(line):
    tactic = champion(line.run)
    tactic["boats"][0]["shore"] = 5
    Path("coastal.json").write_text(json.dumps(tactic))
    with pytest.raises(InputError, match=r"coastal\.json: has weights for the shore"):
        searoom.evolve("flag/line", start="coastal.json")


@pytest.mark.parametrize("terms", [{"settings": SMALL}, {"method": "paper"}])
def test_an_imai_keeps_its_trees_and_the_genes_that_do_not_evolve(terms):
    result = searoom.evolve(POND, start=Imai(ODD), games=26, **terms, **QUIET)
    with RunStore.open(result.run) as store:
        assert store.metadata().start.sides == {0: ODD.document()}
        trained = store.champion_after(0, 26)
    assert (trained["trees"], trained["genes"]["daring"]) == (ODD.document()["trees"], 0.25)
    assert "the start" in result.verdict.win_rates


def test_evolved_trees_go_on_evolving_from_their_shapes():
    game, random = open_scenario(POND), np.random.default_rng(0)
    shape = game.family.layout.first_codes
    rules = Grammar(grammar.ARITIES[: grammar.COMMON_SYMBOLS], 24)
    for _ in range(8):
        for _ in range(4):
            shape = [changed(rules, random, code, shape) for code in shape]
        genome = np.r_[game.family.spaces()[0].sample(random, 1)[0], rows_of(shape, 24).ravel()]
        player = Imai(game.family.layout.player(genome))
        settings = SMALL | {"trees": True, "tree_size": 24}
        starts, (seated, _) = first_genomes(game, player, "default", settings)
        assert game.family.document(starts[0], 0) == player.genome.document()
        assert any(np.array_equal(one[-48:], genome[-48:]) for one in seated)


def test_a_start_keeps_its_build_tree_while_the_other_trees_evolve():
    game, player = open_scenario(POND), Imai(Genome(trees={"build": Terrain()}))
    _, (seated, _) = first_genomes(game, player, "default", SMALL | {"trees": True})
    family = game.family.starting_from(find_start(game, player).sides)
    assert (
        family.document(seated[0], 0)["trees"]["build"]
        == player.genome.document()["trees"]["build"]
    )


def test_trees_evolve_against_a_rival():
    game = open_scenario(POND)
    training = game.family.training("default", SMALL | {"trees": True}, game.family.problem(0, 1))
    assert len(training.method.ask(6)) == 6


def test_a_breeder_begins_at_its_spaces_start():
    game = open_scenario(POND)
    (space,) = game.family.starting_from(find_start(game, "admiral").sides).problem(0, 0).spaces
    assert np.array_equal(Gradient(space, np.random.default_rng(0)).best(), space.start)


@pytest.mark.parametrize("change", [{"seed": 9}, {"rules": 0}])
def test_a_run_that_cannot_be_replayed_says_how_to_carry_on(change):
    terms = {"method": "paper", "settings": {"population": 6}, "out": "old run", **QUIET}
    old = searoom.evolve("flag/line", games=60, **terms)
    with RunStore.open(old.run, write=True) as store:
        store.update(**change)
        store.commit()
    with pytest.raises(InputError) as refusal:
        searoom.resume(old.run)
    command = str(refusal.value).splitlines()[-1].strip()
    assert command == 'searoom evolve --from "old run" --method paper --set population=6'
    more = ["--games", "6", "--workers", "1", "--out", "new"]
    assert CliRunner().invoke(app, [*shlex.split(command)[1:], *more]).exit_code == 0
    with RunStore.open(Path("new")) as store:
        assert store.metadata().start.sides == {0: champion(old.run)}


@pytest.mark.parametrize(
    ("start", "settings", "youth", "tempo"),
    [
        (None, {}, 4, 0.6),
        (None, {"youth": 0}, 0, 0),
        ("admiral", {}, 0, 0),
        ("admiral", {"tempo": 0.3}, 4, 0.3),
        ("admiral", {"youth": 2}, 2, 0.6),
    ],
)
def test_a_league_only_refines_its_start_unless_it_is_told_otherwise(start, settings, youth, tempo):
    game = open_scenario("lagoon/classic")
    family = game.family.starting_from(find_start(game, start).sides) if start else game.family
    chosen = family.training("default", settings, family.problem(0, 0)).settings
    assert (chosen["youth"], chosen["tempo"]) == (youth, tempo)
