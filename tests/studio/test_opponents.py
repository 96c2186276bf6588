import json

from searoom.studio.drafts import open_draft
from searoom.studio.opponents import list_opponents
from searoom.studio.workspace import Workspace


def test_the_lobby_says_which_side_to_choose_against_a_tactic(tmp_path):
    weights = {"attackers": [0] * 5, "defenders": [0] * 5, "flag": -50}
    (tmp_path / "raid.json").write_text(json.dumps({"game": "flag", "boats": [weights] * 5}))
    workspace = Workspace(tmp_path)
    duel = open_draft(workspace, "flag/duel")
    unable = list_opponents(workspace, duel, 0)["unable"]
    assert "Choose the defenders as your side" in unable["raid.json"]
    assert "raid.json" in list_opponents(workspace, duel, 1)["able"]
