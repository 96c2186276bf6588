"""`micro`, players in Python and `tune`, on a scenario with fog."""

import numpy as np
import pytest

import searoom
from searoom.arena.match import PlayerFactory
from searoom.arena.registry import open_scenario
from searoom.training.gene_files import genes_in

SHORT = """
game = "lagoon"
size = [40, 12]
bases = [[3, 6], [36, 5]]
points = [[17, 3], [22, 8]]
fog = true
catalogue = "lagoon/frontier"
time_limit = 30
"""


@pytest.fixture
def short(tmp_path):
    (tmp_path / "short.toml").write_text(SHORT)
    return tmp_path / "short.toml"


class Hunter:
    """Sails at the enemy's end, attacks the first ship that it sees, and keeps what it saw."""

    def __init__(self):
        self.views = []

    def act(self, view):
        self.views.append(view)
        entities, orders = view.entities, searoom.Orders(view)
        is_ship = np.isin(entities["kind"], [view.kinds.index(k) for k in ("scout", "flagship")])
        own, foes = (np.flatnonzero(is_ship & (entities["side"] == side)) for side in (0, 1))
        return orders.attack(own, foes[0]) if len(foes) else orders.move(own, (25, 6))


def test_a_player_in_python_is_shown_only_what_is_near_and_can_attack_it(short):
    game, hunter = open_scenario(short), Hunter()
    players = [
        PlayerFactory("hunter", lambda: hunter, is_users=True),
        game.builtin_player("rusher", 1),
    ]
    (outcome,) = game.play(players, np.zeros(1, np.uint64), 0)
    assert outcome["refused_orders"][0] == 0
    foes_seen, farthest = [], max(kind.sight + 2 for kind in game.catalogue.kinds)
    for view in hunter.views:
        own, foes = (view.entities[view.entities["side"] == side] for side in (0, 1))
        assert all(np.hypot(own["x"] - f["x"], own["y"] - f["y"]).min() < farthest for f in foes)
        foes_seen.append(len(foes))
    assert foes_seen[0] == 0 < max(foes_seen)


def test_micro_fights_under_fog_and_its_replay_names_its_choices(short):
    game = open_scenario(short)
    players = [game.builtin_player(name, seat) for seat, name in enumerate(("recruit", "focus"))]
    (outcome,) = game.play(players, np.zeros(1, np.uint64), 0)
    assert outcome["refused_orders"].tolist() == [0, 0]
    assert game.record(players, 0, 0).choices


def test_tune_takes_the_genes_for_fog_that_a_file_names():
    genes = genes_in({"player": "imai", "genes": {"scout.zeal": 2, "memory": 30}}, "mine.json")
    defaults = {gene.name: gene.default for gene in genes}
    assert (defaults["scout.zeal"], defaults["memory"]) == (2, 30)
    assert "wall.zeal" not in defaults
