"""Files of each released format. Every later version must open them, so never make them anew."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

import searoom
from searoom import spatial
from searoom.arena.registry import open_scenario
from searoom.cli.commands import app
from searoom.errors import InputError
from searoom.evolution.tree_gp import rows_of
from searoom.imai import GENES, Genome, grammar
from searoom.imai.state import TASKS
from searoom.imai.trees import FROM_HOME
from searoom.runs.store import RunStore
from searoom.studio import replay_game

QUIET = {"workers": 1, "progress": False}


@pytest.fixture(autouse=True)
def format_1(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("1"), tmp_path / "1"))


def score(parameters, seed):
    return -abs(parameters["x"] - 7) + seed % 2


@pytest.mark.parametrize(("run", "games"), [("flag", 1500), ("explore", 1500), ("tune", 200)])
def test_a_run_is_whole_and_goes_on(run, games):
    folder, own = Path(f"{run}-run"), {"score": score} if run == "tune" else {}
    with RunStore.open(folder) as store:
        digest = store.facts()["digest"]
        assert sum(len(batch.outcomes) for batch in store.batches()) == games
    assert searoom.resume(folder, **own, **QUIET).digest == digest
    assert searoom.resume(folder, games=games + 10, **own, **QUIET).games == games + 10


@pytest.mark.usefixtures("brief_verdicts")
def test_a_run_whose_method_has_changed_is_whole_and_is_carried_on_from_its_champion():
    def contents():
        with RunStore.open(Path("lagoon-run")) as store:
            return store.facts(), [batch.outcomes.tobytes() for batch in store.batches()]

    before = contents()
    with pytest.raises(InputError, match="lagoon-run: cannot go on") as refusal:
        searoom.resume("lagoon-run", games=50, **QUIET)
    assert contents() == before
    assert hashlib.sha256(b"".join(before[1])).hexdigest() == before[0]["digest"]

    command = shlex.split(str(refusal.value).splitlines()[-1])
    assert command[:4] == ["searoom", "evolve", "--from", "lagoon-run"]
    more = ["--games", "4", "--workers", "1", "--out", "new"]
    assert CliRunner().invoke(app, [*command[1:], *more]).exit_code == 0
    with RunStore.open(Path("new")) as store:
        assert store.metadata().start.sides == {0: before[0]["champion"]}


@pytest.mark.parametrize(("run", "title"), [("flag-run", "Skerry"), ("lagoon-run", "Pond")])
def test_a_run_gives_its_report(run, title):
    assert title in searoom.report(run).page.read_text(encoding="utf-8")


@pytest.mark.parametrize("player", ["tactic.json", "flag-run"])
def test_a_tactic_still_wins_on_its_scenario(player):
    assert searoom.match("flag.toml", player, games=50, **QUIET).wins[0] >= 40


@pytest.mark.parametrize("player", ["imai.json", "lagoon-run"])
def test_an_imai_still_plays_on_its_scenario(player):
    result = searoom.match("lagoon.toml", player, "rusher", games=2, **QUIET)
    assert (result.wins, result.game_seconds) == ((0, 2), 180)


def test_an_imai_plays_bit_for_bit_as_it_did():
    digest = searoom.match("lagoon/classic", "imai.json", "defender", games=4, **QUIET).digest
    assert digest == "7a48815c54b502c355fda9f0b26d85f971327fc516d12b9ec4d44d278eb6c5c4"


def test_an_imai_has_all_its_genes_and_trees():
    stored = json.loads(Path("imai.json").read_text(encoding="utf-8"))
    genome = Genome.from_document(stored, "imai.json")
    assert genome.document()["genes"] == stored["genes"]
    assert genome.trees["capture"] == spatial.Influence(("neutral", "enemy"), "site", radius=4)


@pytest.mark.parametrize("file", ["tree.toml", "tree.json"])
def test_a_tree_is_the_one_that_was_saved(file):
    threat = spatial.Influence("them", radius=4).named("threat")
    own, fear = (
        spatial.Influence("us", radius=6, weight="health"),
        searoom.Gene("fear", 0, 5, default=2),
    )
    assert spatial.load_tree(file) == (own - fear * threat).smooth() * spatial.Terrain()


def test_a_genome_from_before_genes_were_added_has_their_defaults():
    family = open_scenario("lagoon/classic").family
    content = np.full(len(GENES), 127).tobytes()
    values = family.layout.player(family.stored_genome(content, {}, 0)).values
    assert (values["fortify"], values["answering"], values["raiding"]) == (4, 0, 0)
    assert family.stored_genome(content[8:], {}, 0) is None


@pytest.mark.parametrize("origins", [{}, {0: Genome({"period": 1}).document()}])
def test_a_stored_genome_of_the_papers_method_is_the_player_that_played(origins):
    plain = open_scenario("lagoon/frontier").family
    family = plain.starting_from(origins)
    (genome, *_), _ = family.training("paper", {}, family.problem(0, 0)).method.ask(1).lineups[0]
    stored = plain.stored_genome(genome.tobytes(), {}, 0)
    assert family.document(stored, 0) == family.factory(genome).make().genome.document()


def test_a_genome_with_trees_keeps_them_where_it_lacks_the_added_genes():
    family, (*_, last) = open_scenario("lagoon/classic").family, TASKS
    codes = [*family.layout.first_codes[:-1], grammar.code_of(FROM_HOME)]
    content = np.r_[np.full(len(GENES), 127), rows_of(codes, 24).ravel()].tobytes()
    player = family.layout.player(
        family.stored_genome(content, {"trees": True, "tree_size": 24}, 0)
    )
    assert player.own_trees == {last: FROM_HOME}
    assert (player.values["fortify"], player.values["answering"]) == (4, 0)


@pytest.mark.parametrize("file", ["game.json", "game-admiral.json"])
def test_a_persons_game_replays(file):
    assert replay_game(file)["seconds"][0] == 90


@pytest.mark.parametrize("game", ["flag", "lagoon"])
def test_a_run_is_compared_with_a_new_one_on_its_scenario(game):
    searoom.evolve(f"{game}.toml", method="random", games=8, out="new", **QUIET)
    assert searoom.report(f"{game}-run", "new").comparison
