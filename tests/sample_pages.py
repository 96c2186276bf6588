"""One page of each kind that searoom writes, from very few games."""

import dataclasses
import shutil
from pathlib import Path
from unittest import mock

import numpy as np
from fog_staging import ambush
from levels_shown import raid

import searoom
from searoom.games.flag.game import FlagGame
from searoom.papers.findings import PAGE, Claim, Findings, PaperFigure, write_findings
from searoom.papers.paper_figures import Cycles, seeds_figure
from searoom.viewer import render_replay

REPORTS = ["flag", "duel", "lagoon", "tune", "comparison", "gallery", "tournament", "reproduction"]
REPORTS += ["hardening", "explanation"]
REPLAYS = ["flag replay", "micro replay", "level replay", "lagoon replay", "fog replay"]
KINDS = REPORTS + REPLAYS
QUIET = {"workers": 1, "progress": False}


def write_sample_pages(folder):
    shutil.copytree(Path(__file__).parent / "formats" / "1", folder, dirs_exist_ok=True)
    duels = [
        searoom.evolve("flag/duel", games=200, out=folder / f"duel-{seed}", seed=seed, **how).run
        for seed, how in enumerate([QUIET, QUIET | {"method": "paper"}])
    ]
    solo = searoom.evolve(
        folder / "flag.toml", method="paper", games=50, out=folder / "solo", **QUIET
    )
    players = [duels[0], "rush", "hunt", "skirt", duels[1]]
    flag, lagoon = folder / "flag.html", folder / "lagoon.html"
    searoom.match(folder / "flag.toml", folder / "tactic.json", games=1, replay=flag, **QUIET)
    searoom.match(folder / "lagoon.toml", "balanced", "rusher", games=1, replay=lagoon, **QUIET)
    micro = folder / "micro.html"
    searoom.match("flag/generated-7", "veteran", games=1, replay=micro, **QUIET)
    level = folder / "level.html"
    level.write_text(render_replay(raid()), encoding="utf-8")
    fog = folder / "fog.html"
    fog.write_text(render_replay(ambush()), encoding="utf-8")
    searoom.resume(folder / "explore-run", **QUIET)
    return {
        **{run: searoom.report(folder / f"{run}-run").page for run in ("lagoon", "tune")},
        "flag": solo.run / "report.html",
        "duel": duels[1] / "report.html",
        "comparison": searoom.report(*duels, out=folder / "comparison").page,
        "gallery": folder / "explore-run" / "gallery.html",
        "tournament": searoom.tournament(
            "flag/duel", players=players, games=100, exploit=20, out=folder / "ranking", **QUIET
        ).page,
        "hardening": write_hardening(folder / "harden"),
        "explanation": searoom.explain(
            folder / "lagoon.toml", "balanced", games=2, out=folder / "explained", **QUIET
        ).page,
        "reproduction": write_reproduction(folder / "reproduction"),
        "flag replay": flag,
        "micro replay": micro,
        "level replay": level,
        "lagoon replay": lagoon,
        "fog replay": fog,
    }


def write_hardening(folder):
    with mock.patch.object(FlagGame, "info", dataclasses.replace(FlagGame.info, fresh_games=100)):
        return searoom.harden("flag/line", games=1000, out=folder, **QUIET).page


def write_reproduction(folder):
    folder.mkdir()
    write_findings(sample_findings(), folder)
    return folder / PAGE


def sample_findings():
    """Its figures are made up. Real ones take long, and are in `test_reproduce.py`."""
    games, wins = [0, 1000, 2000], {"rusher": np.array([[0.1, 0.5, 0.9], [0.2, 0.4, 0.7]])}
    cycles = Cycles(games, wins, {"frigate": np.ones((2, 3))})
    figures = [
        PaperFigure("1.png", "Wins.", seeds_figure(games, wins, ("Games", "Wins"), is_share=True)),
        PaperFigure("2.png", "Cycles.", cycles.plate(), [cycles.panel(0)]),
    ]
    claims = [Claim("Wins rise", "From 10% to 90%", "From 15% to 80%", "holds", "Over 50%")]
    rows = [{"Method": "paper", "Wins": "80% (12% to 99%)"}]
    return Findings("A paper", "Two runs.", claims, rows, "", figures, {})
