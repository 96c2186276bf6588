"""The players and replays that `explore` leaves in a run's folder."""

import dataclasses
import itertools
import os
from collections.abc import Iterable, Sequence
from typing import Any

from searoom.reports.gallery import FoundTactic, Way
from searoom.reports.intervals import WinRate
from searoom.runs.folders import TACTICS
from searoom.runs.outputs import Outputs, announce, keep_as
from searoom.runs.store import RunStore
from searoom.training.champions import document_in
from searoom.training.published import tactic_files
from searoom.viewer import render_replay


def keep_earlier_tactics(store: RunStore, documents: Sequence[Any]) -> None:
    """Move away each tactic whose number now goes to another of `documents`, or to none."""
    metadata = store.metadata()
    earlier = store.folder / f"{TACTICS}-at-{metadata.published or 0}"
    successors: Iterable[Any] = itertools.chain(documents, itertools.repeat({}))
    for number, successor in zip(range(1, (metadata.tactics or 0) + 1), successors, strict=False):
        player, page = (store.folder / name for name in tactic_files(number))
        if os.path.lexists(player) and document_in(player) != successor:
            if os.path.lexists(page):
                keep_as(page, earlier / page.name)
            announce(player, "no longer names that tactic", keep_as(player, earlier / player.name))


def write_tactic(outputs: Outputs, number: int, way: Way, rate: WinRate) -> FoundTactic:
    (player, page), replay = tactic_files(number), way.replay.showing_plans()
    caption = f"{way.name}: a typical win. It won {rate.wins:,} of {rate.games:,} fresh games."
    outputs.write_json(player, way.document)
    outputs.write_text(page, render_replay(dataclasses.replace(replay, caption=caption)))
    paths = outputs.folder / player, outputs.folder / page
    figures = rate.rate, rate.low, rate.high
    words = (replay.plans.named, replay.plans.summaries) if replay.plans else ({}, {})
    return FoundTactic(way.name, *paths, *figures, way.traits, *words)
