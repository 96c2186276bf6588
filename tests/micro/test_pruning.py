import json

import numpy as np
import pytest
from skirmish_game import Skirmish

import searoom
import searoom.commands.evolve
from searoom.arena.game import Scenario
from searoom.arena.match import PlayerFactory
from searoom.micro import Micro, MicroFamily, Tactics, pruning
from searoom.micro.layout import WIDTH, one_term_a_line
from searoom.micro.openings import FOCUS
from searoom.micro.pruning import SHARES, Choices, Sample, simpler_tactics
from searoom.micro.trees import GENES
from searoom.runs.store import RunStore

SETTINGS = {"population": 8, "lineages": 1, "season": 2, "play_off": 2}


def changed_focus(change):
    return Tactics({g.name: np.clip(change(FOCUS.genes[g.name]), g.low, g.high) for g in GENES})


_RANDOM = np.random.default_rng(0)
NOISY = changed_focus(lambda value: value + _RANDOM.normal(0, 0.1))
FLEEING = changed_focus(lambda value: -value)


def watch(tactics, games):
    """Return a sample, and what the player chose."""
    sample, chosen = Sample(), []

    def make():
        def note(situation, count):
            sample.add(situation, count)
            chosen.extend(~c.shot if c.fires else c.move for c in player.workspace.choices[:count])

        player = Micro(tactics)
        player.on_decision = note
        return player

    Skirmish().play([PlayerFactory("watched", make)], np.arange(games, dtype=np.uint64), 0)
    return sample, chosen


def size(tactics):
    return len(tactics.document()["genes"])


def evolve(out, games=24, **more):
    terms = {"games": games, "settings": SETTINGS, "workers": 1, "progress": False}
    return searoom.evolve(Skirmish, out=out, **terms, **more)


def champions(run):
    """Return the champion's file, and the last champion of training."""
    with RunStore.open(run) as store:
        trained = store.champion_after(0, store.metadata().games)
    return json.loads((run / "champion.json").read_text()), trained


def test_a_sample_replays_the_choices_of_the_games():
    sample, chosen = watch(NOISY, 3)
    # The first decision of each game looks less far ahead, and such cases are asked together.
    order = np.argsort([case.look_ahead for case in sample.cases], kind="stable")
    assert Choices(sample).of(NOISY).tolist() == np.array(chosen)[order].tolist()
    assert min(chosen) < 0 < max(chosen)


def test_a_full_sample_draws_from_all_of_the_games(monkeypatch):
    places = [case.units[0]["y"] for case in watch(NOISY, 6)[0].cases]
    monkeypatch.setattr(pruning, "SAMPLE_SIZE", 20)
    drawn = [places.index(case.units[0]["y"]) for case in watch(NOISY, 6)[0].cases]
    assert len(drawn) == 20
    assert min(drawn) < len(places) / 3 < 2 * len(places) / 3 < max(drawn)


def test_each_pruning_keeps_its_genes_values_and_changes_no_more_than_its_share():
    sample, _ = watch(NOISY, 6)
    choices, simpler = Choices(sample), simpler_tactics(NOISY, sample)
    assert size(simpler[0]) < size(simpler[1]) <= size(simpler[-1]) < size(NOISY)
    assert size(simpler[-2]) < size(NOISY) / 2
    for tactics, share in [(simpler[0], SHARES[-1]), (simpler[-2], SHARES[0]), (simpler[-1], 0)]:
        assert np.mean(choices.of(tactics) != choices.of(NOISY)) <= share
        assert tactics.document()["genes"].items() < NOISY.genes.items()


def test_a_player_that_never_fought_is_left_whole():
    assert simpler_tactics(NOISY, Sample()) == []


def test_a_run_ends_pruned_counts_its_steps_and_goes_on_as_if_it_had_not(tmp_path, monkeypatch):
    played, start = [], Skirmish.start

    def counted(self, seed, jitter):
        played.append(start(self, seed, jitter))
        return played[-1]

    def judge(*arguments):
        played_before_verdict.extend(played)
        return evaluator(*arguments)

    played_before_verdict, evaluator = [], searoom.commands.evolve.ChampionEvaluator
    with monkeypatch.context() as patch:
        patch.setattr(Skirmish, "start", counted)
        patch.setattr(searoom.commands.evolve, "ChampionEvaluator", judge)
        result = evolve(tmp_path / "short")
    assert len(played_before_verdict) > result.games + 24
    assert result.steps == sum(match.steps for match in played_before_verdict)
    assert f"{result.steps:,} steps" in (result.run / "report.html").read_text()
    pruned, trained = champions(result.run)
    assert pruned["genes"].items() < trained["genes"].items()
    again = searoom.resume(result.run, game=Skirmish, workers=1, progress=False)
    assert (again, champions(result.run)[0]) == (result, pruned)
    longer = searoom.resume(result.run, games=40, game=Skirmish, workers=1, progress=False)
    unbroken = evolve(tmp_path / "long", 40)
    assert (longer.digest, longer.steps) == (unbroken.digest, unbroken.steps)
    assert champions(longer.run) == champions(unbroken.run)


@pytest.mark.parametrize("has_equal", [False, True])
def test_a_worse_player_is_passed_over(tmp_path, monkeypatch, has_equal):
    def simpler(self, document, play):
        return [FLEEING.document(), *[{**document, "about": "equal"}] * has_equal]

    monkeypatch.setattr(MicroFamily, "simpler", simpler)
    champion, trained = champions(evolve(tmp_path).run)
    assert champion == trained | ({"about": "equal"} if has_equal else {})


def test_the_start_is_kept_where_the_pruned_player_is_worse(tmp_path, monkeypatch):
    def prune(games, rivals, store, *_):
        store.update(champion=FLEEING.document())
        return 0

    monkeypatch.setattr(searoom.commands.evolve, "prune_champion", prune)
    result = evolve(tmp_path, start="focus")
    assert result.verdict.start_kept
    assert champions(result.run)[0] == FOCUS.document()


def test_the_finalists_meet_every_scenario(tmp_path, monkeypatch):
    def simpler(self, document, play):
        met.clear()
        play(lambda player: None)
        assert met == {game.name for game in games}
        asked.append(document)
        return []

    met, asked, start = set(), [], Skirmish.start
    monkeypatch.setattr(Skirmish, "start", lambda it, *terms: met.add(it.name) or start(it, *terms))
    monkeypatch.setattr(MicroFamily, "simpler", simpler)
    games = [Skirmish(Scenario(name=f"map {n}")) for n in range(Skirmish.info.fresh_games + 1)]
    searoom.evolve(*games, games=24, settings=SETTINGS, out=tmp_path, workers=1, progress=False)
    assert asked


def test_a_formula_of_one_term_is_laid_out_as_any_other():
    assert "move =\n  to foe\n  where to foe = distance(" in str(Tactics({"to foe": 1}))


def test_formulas_are_laid_out_with_nothing_lost():
    for tree in NOISY.trees.values():
        lines = one_term_a_line(str(tree)).splitlines()
        assert " ".join(lines).replace("where ", "").split() == str(tree).split()
        assert all(len(line) <= WIDTH for line in lines if not line.startswith("where"))
    assert one_term_a_line("a − (b + c) × d\n  d = e + f") == "a\n− (b + c) × d\nwhere d = e + f"
