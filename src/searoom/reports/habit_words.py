"""Habits in sentences. Each gives the figure that it rests on."""

import itertools
import math
from collections.abc import Iterable, Mapping

from searoom._words import count_of
from searoom.arena.replay.recorder import clock_time
from searoom.reports.fights import LEAST_ATTACKERS
from searoom.reports.habits import Habits, Mix, Step, Timing, Use

OPENING_STEPS = 10
# A smaller share of the spending is not mentioned.
LEAST_SHARE = 0.05
# Retreats are not told from fewer contacts.
LEAST_CONTACTS = 20
# A change of strength that is too small to matter.
SLIGHT = 0.01
_ODDS = {"weaker": "when outgunned", "even": "at even odds", "stronger": "when stronger"}


def habit_sentences(habits: Habits) -> dict[str, str]:
    """Return a sentence or two for each topic on which the games have something to say."""
    sentences = {
        "Opening": _opening(habits.opening),
        "First attack": _attack(habits),
        "Mix": habits.mix and f"It spends {mix_words(habits.mix)}.",
        "Answering": _answering(habits),
        "Retreat": _retreat(habits),
        **{name.replace("_", " ").capitalize(): _use(habits, name) for name in habits.uses},
    }
    return {topic: words for topic, words in sentences.items() if isinstance(words, str) and words}


def spoken(kind: str) -> str:
    return kind.replace("_", " ")


def _plural(kind: str) -> str:
    word = spoken(kind)
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    if word.endswith("man") and not word.endswith(("human", "shaman")):
        return f"{word[:-2]}en"
    return word if word.endswith("s") else f"{word}s"


def _counted(count: float, kind: str) -> str:
    number = f"{count:.1f}".removesuffix(".0") if count >= 0.1 else f"{count:.1g}"
    return f"{number} {spoken(kind) if number == '1' else _plural(kind)}"


def _listed(items: Iterable[str]) -> str:
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def mix_words(mix: Mix) -> str:
    shown = [kind for place, kind in enumerate(mix) if mix[kind] >= LEAST_SHARE or not place]
    return _listed(f"{mix[kind]:.0%} on {_plural(kind)}" for kind in shown) if mix else "nothing"


def _opening(steps: list[Step]) -> str:
    if not steps:
        return "There is nothing that it makes in half of its games."
    runs = [list(run) for _, run in itertools.groupby(steps[:OPENING_STEPS], lambda one: one.kind)]
    words = f"It usually opens with {_listed(map(_run, runs))}."
    later = [_run([step]) for step in steps[OPENING_STEPS:] if step.number == 1]
    return f"{words} Later come {_listed(later)}." if later else words


def _run(steps: list[Step]) -> str:
    times = dict.fromkeys(clock_time(step.seconds) for step in (steps[0], steps[-1]))
    what = _counted(len(steps), steps[0].kind) if len(steps) > 1 else spoken(steps[0].kind)
    return f"{what} ({'–'.join(times)})"


def _in_games(count: int, habits: Habits) -> str:
    games = count_of(habits.games, "game")
    return f"in all {games}" if count == habits.games > 1 else f"in {count:,} of {games}"


def _about(time: Timing) -> str:
    median, early, late = map(clock_time, (time.median, time.early, time.late))
    return f"at {median}" if early == late else f"at about {median} (half within {early}–{late})"


def _attack(habits: Habits) -> str:
    if (attack := habits.attack) is None:
        return (
            f"In {count_of(habits.games, 'game')} it never brought {LEAST_ATTACKERS} armed units "
            "against a building or a site of the enemy's."
        )
    force = [_counted(count, kind) for kind, count in attack.force.items() if count >= 0.3]
    target, times = next(iter(attack.targets.items()))
    return (
        f"It attacks {_in_games(attack.time.games, habits)}, first {_about(attack.time)}, with "
        f"{_listed(force or [_counted(sum(attack.force.values()), 'unit')])} on average. "
        f"It goes first for the enemy's {_plural(target)} in {times:,} of those."
    )


def _answering(habits: Habits) -> str:
    if (gain := habits.answering) is None:
        return ""
    mean, low, high = (math.expm1(log) for log in (gain.mean, gain.low, gain.high))
    if low >= -SLIGHT and high <= SLIGHT:
        verdict = "It does not answer the enemy's mix."
    elif low > 0:
        verdict = "It answers the enemy's mix."
    elif high < 0:
        verdict = "Its mix shifts the wrong way for the enemy's."
    else:
        verdict = "These games do not tell whether it answers the enemy's mix."
    interval = f"{low:+z.1%} to {high:+z.1%}".replace("-", "−")
    return (
        f"{verdict} Against the units that it faces, what it buys is {abs(mean):.1%} "
        f"{'weaker' if mean < 0 else 'stronger'} than what it buys at that time in other games "
        f"(95% interval {interval})."
    )


def _retreat(habits: Habits) -> str:
    enough = {odds: one for odds, one in habits.contacts.items() if one.count >= LEAST_CONTACTS}
    if not enough:
        return ""
    shares = (f"{one.retreats / one.count:.0%} {_ODDS[odds]}" for odds, one in enough.items())
    count = sum(one.count for one in enough.values())
    return (
        f"A unit had enemy guns near {count:,} times. Of those, it drew away in {_listed(shares)}."
    )


def _use(habits: Habits, feature: str) -> str:
    use, by_kind = habits.uses[feature], habits.uses_by_kind[feature]
    does, never = {
        "scouting": ("sends {} a game to look at places out of sight", "sent a unit to scout"),
        "research": ("", "finished any research"),
        "walls": ("lays {} a game", "laid a wall"),
        "abilities": ("uses {} a game", "used an ability"),
        "forward_building": ("begins {} a game where only a unit has reach", "built forward"),
    }[feature]
    sight = _sight(habits) if feature == "scouting" else ""
    if use.first is None:
        return f"In {count_of(habits.games, 'game')} it never {never}.{sight}"
    if feature == "research":
        return _research(habits, by_kind)
    ranked = sorted(by_kind.items(), key=lambda item: -item[1].per_game)
    what = _listed(_counted(one.per_game, kind) for kind, one in ranked)
    when = f"It does so {_in_games(use.games, habits)}, first {_about(use.first)}."
    return f"It {does.format(what)}. {when}{sight}"


def _research(habits: Habits, by_kind: Mapping[str, Use]) -> str:
    done = sorted((use.first.median, kind, use.games) for kind, use in by_kind.items() if use.first)
    each = (f"{spoken(kind)} in {games:,} (at {clock_time(at)})" for at, kind, games in done)
    return f"Of {count_of(habits.games, 'game')}, it finishes {_listed(each)}."


def _sight(habits: Habits) -> str:
    base, words = habits.base_seen, "never sees the enemy's base"
    if base:
        words = f"sees the enemy's base {_in_games(base.games, habits)}, first {_about(base)}"
    return f" It has {habits.units_seen:.0%} of the enemy's units in sight, and {words}."
