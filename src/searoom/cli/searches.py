"""The commands that search, and write a run's folder."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import searoom
from searoom.cli import printing
from searoom.cli.options import (
    NAME_OR_FILE,
    SCENARIO_HELP,
    Budget,
    Jitter,
    Json,
    RunFolder,
    Scheduler,
    Seed,
    Settings,
    Workers,
)
from searoom.cli.running import running
from searoom.errors import InputError


def evolve(
    scenario: Annotated[
        list[str] | None,
        typer.Argument(metavar="SCENARIO", help=f"{SCENARIO_HELP} Optional after --from RUN."),
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="PLAYER", help="Begin at this player or run.")
    ] = None,
    family: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Such as micro.  [default: --from's, or the game's first]"
        ),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="See `searoom list`; or yours, as module:function.")
    ] = "default",
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Play exactly this many.  [default: the game's own, which may stop early]",
        ),
    ] = None,
    seed: Seed = 0,
    out: RunFolder = None,
    settings: Settings = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Train against this player too.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Evolve a player for one scenario or several."""
    with running("evolve"):
        result = searoom.evolve(
            *scenario or [],
            start=start,
            family=family,
            method=method,
            games=games,
            seed=seed,
            out=out,
            settings=_key_values(settings or []),
            against=against or [],
            workers=workers,
            scheduler=scheduler,
        )
    (printing.show_json if as_json else printing.show_run)(result)


class WithProgram(TyperCommand):
    """Without `--`, options that were meant for the program could be taken for ours."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        if arguments and not {"--", "-h", "--help"} & set(arguments):
            context.fail("Put -- before your program, as in: searoom tune FILE -- ./game --quiet")
        return super().parse_args(context, arguments)


def tune(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A tree, a player, or a .toml file with only [genes]."),
    ],
    command: Annotated[
        list[str],
        typer.Argument(metavar="-- COMMAND", help="Your program, and its own arguments."),
    ],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="The budget.  [default: 2000, or --minutes]")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="Search for at most this long.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For each game.  [default: 600]")
    ] = None,
    start: Annotated[
        Path | None,
        typer.Option("--from", metavar="RUN", help="Begin at a run's best, or a file's values."),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="ma-es, random, or yours, as module:function.")
    ] = "default",
    settings: Settings = None,
    seed: Seed = 0,
    out: RunFolder = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Copies to run.  [default: one for each core]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Tune the genes of a file, in games that your own program plays.

    The program reads lines of {"id": 7, "parameters": {...}, "seed": 123}. It answers each with
    the line {"id": 7, "score": 1.5}, and flushes its output. Higher is better.
    """
    with running("tune"):
        result = searoom.tune(
            file,
            searoom.Program(command),
            games=games,
            minutes=minutes,
            timeout=timeout,
            start=start,
            method=method,
            settings=_key_values(settings or []),
            seed=seed,
            out=out,
            workers=workers,
        )
    (printing.show_json if as_json else printing.show_tuning)(result)


def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    command: Annotated[
        list[str] | None,
        typer.Argument(metavar="-- COMMAND", help="The program, if the run tunes one."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="A new total budget, to extend the run.")
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="N", help="Tune for at most this much longer.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="A new limit for each game of tuning.")
    ] = None,
    score: Annotated[
        str | None, typer.Option(metavar="MODULE:OBJECT", help="The function that it tunes for.")
    ] = None,
    method: Annotated[
        str | None, typer.Option(metavar="MODULE:OBJECT", help="Its method, if that is your own.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="MODULE:OBJECT", help="Each opponent in your own code, in order."),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="MODULE:OBJECT", help="Its game, if not installed.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Finish an interrupted run, or extend one."""
    with running("resume"):
        if command and score:
            raise InputError("Give --score or a command, but not both.")
        result = searoom.resume(
            run,
            games=games,
            minutes=minutes,
            timeout=timeout,
            workers=workers,
            scheduler=scheduler,
            score=searoom.Program(command) if command else score,
            method=method,
            against=against or None,
            game=game,
        )
    (printing.show_json if as_json else printing.show_resumed)(result)


def explore(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    games: Budget = None,
    seed: Seed = 0,
    jitter: Jitter = None,
    against: Annotated[
        str | None, typer.Option(metavar="PLAYER", help="The second side's player.")
    ] = None,
    out: RunFolder = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Find the different ways to win, such as through a defence."""
    with running("explore"):
        result = searoom.explore(
            scenario,
            games=games,
            seed=seed,
            jitter=jitter,
            against=against,
            out=out,
            workers=workers,
        )
    (printing.show_json if as_json else printing.show_exploration)(result)


def harden(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help=NAME_OR_FILE)],
    games: Annotated[
        int | None,
        typer.Option(metavar="N", help="The search's budget.  [default: 3 times evolve's]"),
    ] = None,
    seed: Seed = 0,
    out: RunFolder = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Move or add defenders, to stop attackers who adapt.

    The scenario's [harden] table says what may change. Your file is left as it is.
    """
    with running("harden"):
        result = searoom.harden(scenario, games=games, seed=seed, out=out, workers=workers)
    (printing.show_json if as_json else printing.show_hardening)(result)


def _key_values(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f'--set: "{pair}" should be KEY=VALUE, such as population=40.')
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
