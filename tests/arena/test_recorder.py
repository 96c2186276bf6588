from fog_staging import CAPTAIN, LURKER, RUNNER, WELL, Ambush, ambush
from fog_staging import record as record_match
from footrace import Footrace, Race, Runner

from searoom.arena.match import PlayerFactory
from searoom.arena.replay import decision_log
from searoom.arena.replay.format import Cooldown, Research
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


def test_under_fog_all_is_recorded_with_the_frames_in_which_each_side_saw_it():
    replay = ambush()
    blue, red = replay.sightings
    assert (replay.pieces[LURKER].lost_frame, replay.pieces[WELL].side) == (12, [1])
    assert [blue[it] for it in (CAPTAIN, RUNNER, LURKER, WELL)] == [[0], [8, 13], [], []]
    assert [red[it] for it in (CAPTAIN, RUNNER, LURKER, WELL)] == [[], [0], [0], [0]]
    assert record().sightings == []


def test_a_game_that_hides_things_itself_is_recorded_from_both_views():
    class Secretive(Ambush):
        def visible(self, seat):
            shared = {RUNNER} if 3 <= self.time < 6 else set()
            return [it for it in super().visible(seat) if it["side"] == seat or it["id"] in shared]

    replay = record_match(Secretive())
    assert replay.pieces == ambush().pieces
    assert [of_seat[RUNNER] for of_seat in replay.sightings] == [[3, 6], [0]]


def test_research_and_cooldowns_are_recorded_by_side():
    replay = ambush()
    armour, blast = ([kind.name for kind in replay.kinds].index(it) for it in ("armour", "blast"))
    assert replay.research == [
        Research(armour, 0, 2, 10, is_done=True),
        Research(armour, 1, 4, 7, is_done=False),
        Research(armour, 1, 16, None, is_done=False),
    ]
    assert replay.cooldowns == [Cooldown(blast, 0, 5, 17)]
    researched = [(it.time, it.text) for it in replay.events if it.kind == "researched"]
    assert researched == [(10, "Blue has researched armour")]


def test_a_long_memory_is_thinned_evenly(monkeypatch):
    assert [len(of_seat) for of_seat in ambush().memories] == [20, 0]
    monkeypatch.setattr(decision_log, "MAX_GHOSTS", 10)
    blue, _ = record_match(Ambush()).memories
    assert [memory.time for memory in blue] == [0, 4, 8, 12, 16]
