from footrace import Footrace, Race, Runner

from searoom.arena.match import PlayerFactory
from searoom.viewer import render_replay


def record(game=None, pace=4):
    runners = PlayerFactory("hare", lambda: Runner(pace, 3)), PlayerFactory("tortoise", Runner)
    return (game or Footrace()).record(runners, 0, 0)


def changing(change):
    """The race, with `change(entities, time)` made after each tick."""

    class Changing(Race):
        def advance(self, ticks):
            super().advance(ticks)
            change(self.entities, self.time)

    return type("Game", (Footrace,), {"start": lambda self, seed, jitter: Changing(seed)})()


def test_a_game_with_no_catalogue_is_recorded_from_its_views_alone():
    replay = record()
    assert (replay.result, replay.times) == ("Blue wins at 0:20", list(range(21)))
    assert (replay.size, replay.land[0][20:], replay.scenery) == ((24, 10), "..##", "land")
    assert [(kind.name, kind.role) for kind in replay.kinds] == [
        ("runner", "unit"),
        ("post", "site"),
    ]
    _, hare, tortoise = replay.pieces
    assert (hare.x, tortoise.x[-1], hare.health) == (list(range(21)), 10, [0.25])
    assert [(chart.name, chart.values) for chart in replay.charts] == [("Lane", [[0, 3], [0]])]
    assert (replay.stocks, replay.decisions, replay.plans) == ([], [], None)
    assert record(pace=2).result == "A draw"


def test_an_entity_that_leaves_and_returns_is_shown_only_while_it_is_there():
    def hide(entities, time):
        entities["alive"][0] = not 5 <= time < 8
        entities["target"][1] = 7

    _, before, after, other = record(changing(hide)).pieces
    assert other.target == [-1] + [1] * 7 + [2]
    assert (before.lost_frame, after.first_frame, after.lost_frame) == (5, 8, None)
    assert after.x == list(range(8, 21))


def test_a_page_with_no_layers_offers_none_and_speaks_of_no_sea(open_page, tmp_path):
    path = tmp_path / "race.html"
    path.write_text(render_replay(record()), encoding="utf-8")
    page = open_page(path, "t=20&view=tree")
    assert page.locator("#forces .kind th").all_text_contents() == ["runner", "post"]
    assert page.is_visible("#plots figure")
    assert not page.is_visible("#tabs")
    assert not {"sea", "ship", "ships", "boat", "decision"} & set(page.inner_text("body").split())
