import pytest

from searoom._files import write_json
from searoom.arena.registry import open_scenario
from searoom.studio import replay_game
from searoom.studio.human_match import HumanMatch
from searoom.studio.journal import UNFINISHED, journal_of
from searoom.training.players import PlayerSpec


@pytest.mark.parametrize(
    ("scenario", "opponent", "has_genes"),
    [
        *(("lagoon/open", name, True) for name in ("admiral", "focus")),
        *(("lagoon/open", name, False) for name in ("random", "scripted")),
        *(("flag/duel", name, True) for name in ("rush", "veteran")),
        ("flag/duel", "convoy", False),
    ],
)
def test_a_journal_keeps_a_built_in_opponents_genes(scenario, opponent, has_genes, tmp_path):
    human_match = HumanMatch(open_scenario(scenario), 1, PlayerSpec(opponent), 3)
    while human_match.tick < 400 and not human_match.over:
        human_match.step()
    journal = journal_of(human_match, UNFINISHED)
    assert (journal.opponent_file is not None) == has_genes
    write_json(tmp_path / "game.json", journal.model_dump(mode="json"))
    assert replay_game(tmp_path / "game.json") == human_match.match.outcome
