"""The commands. Each loads its work only when it runs, which keeps `--help` quick."""

import functools
import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import searoom
from searoom.cli import printing
from searoom.cli.running import BAD_INPUT, running
from searoom.errors import InputError

app = typer.Typer(
    help="Evolve game AI that people can read. "
    "Begin with `searoom list`, then `searoom evolve SCENARIO`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

NAME_OR_FILE = "A name from `searoom list`, or a .toml file."
SCENARIO_HELP = "A name from `searoom list`, a .toml file, or your game as module:object."
PLAYER_HELP = "A built-in name, a .json file, a run's folder, module:object, or bot.jar:Class."
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Workers = Annotated[int | None, typer.Option(metavar="N", help="Cores to play on.  [default: all]")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on a running Dask cluster instead.")
]
Jitter = Annotated[
    float | None,
    typer.Option(metavar="CELLS", help="Move starts by up to this.  [default: the game's own]"),
]
Budget = Annotated[
    int | None, typer.Option(metavar="N", help="The budget.  [default: the game's own]")
]
RunFolder = Annotated[
    Path | None, typer.Option(metavar="DIR", help="[default: a new folder under runs/]")
]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A method's setting.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.command("list")
def list_builtins() -> None:
    """Show each installed game's scenarios, players and methods."""
    from searoom.commands.list import builtins

    printing.show_builtins(builtins())


@app.command()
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
    games: Budget = None,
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
    with running():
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


class _WithProgram(TyperCommand):
    """Without `--`, options that were meant for the program could be taken for ours."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        if arguments and not {"--", "-h", "--help"} & set(arguments):
            context.fail("Put -- before your program, as in: searoom tune FILE -- ./game --quiet")
        return super().parse_args(context, arguments)


@app.command(cls=_WithProgram)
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
    with running():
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


@app.command()
def export(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A tree, a micro player or a run.")],
    to: Annotated[str, typer.Option(metavar="LANGUAGE", help="c, csharp, gdscript or javascript.")],
    out: Annotated[Path, typer.Option(metavar="DIR")] = Path("exported"),
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Of the file.  [default: FILE's]")
    ] = None,
    moves: Annotated[
        str, typer.Option(metavar="MODEL", help="A tree's grid: 8, 4, hex, hex-odd-q and so on.")
    ] = "8",
    wrap: Annotated[
        str | None, typer.Option(metavar="AXES", help="That grid wraps in x, y or xy.")
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="Keep a tree's map, queries or objectives."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a tree or a micro player as one source file, for your own game."""
    with running():
        axes = {None: False, "xy": True, "true": True}.get(wrap and wrap.lower(), wrap or False)
        result = searoom.export(
            file, to, out=out, name=name, moves=moves, wrap=axes, only=only or ()
        )
    (printing.show_json if as_json else printing.show_export)(result)


@app.command()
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
    with running():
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


@app.command()
def match(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    player: Annotated[list[str], typer.Argument(metavar="PLAYER [PLAYER]", help=PLAYER_HELP)],
    games: Annotated[int, typer.Option(metavar="N", help="How many to play.")] = 100,
    jitter: Jitter = None,
    seed: Seed = 0,
    workers: Workers = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a typical game as a page.")
    ] = None,
    replay_game: Annotated[
        int | None, typer.Option(metavar="N", help="Write game N instead. The first is 1.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Play a scenario many times, and count the wins."""
    with running():
        result = searoom.match(
            scenario,
            *player,
            games=games,
            jitter=jitter,
            seed=seed,
            workers=workers,
            replay=replay,
            replay_game=replay_game,
        )
    (printing.show_json if as_json else printing.show_match)(result)


class _ListedPlayers(TyperCommand):
    """Reads `--player a b` as `--player a --player b`."""

    def parse_args(self, context: Any, arguments: list[str]) -> list[str]:
        spelt_out: list[str] = []
        for word in arguments:
            is_another = spelt_out[-2:-1] == ["--player"] and not word.startswith("-")
            spelt_out += ["--player", word] if is_another else [word]
        return super().parse_args(context, spelt_out)


@app.command(cls=_ListedPlayers)
def tournament(
    scenario: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help=SCENARIO_HELP)],
    player: Annotated[list[str], typer.Option(metavar="PLAYER...", help=PLAYER_HELP)],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="In all.  [default: 100 for each pair]")
    ] = None,
    exploit: Annotated[
        int | None,
        typer.Option(metavar="N", help="Evolve a best response to each player, in N games each."),
    ] = None,
    jitter: Jitter = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a page and CSV here.")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Play every pair in both seats, and rank the players."""
    with running():
        result = searoom.tournament(
            *scenario,
            players=player,
            games=games,
            exploit=exploit,
            jitter=jitter,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
        )
    (printing.show_json if as_json else printing.show_standings)(result)


@app.command()
def report(
    run: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs' folders.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="[default: the run's folder, or report/ for several]"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Write a page of curves for a run, or compare several."""
    with running():
        result = searoom.report(*run, out=out)
    if as_json:
        printing.show_json(result)
    else:
        tables = filter(None, [result.table, result.comparison_table])
        printing.say(f"Wrote {result.page} and {' and '.join(map(str, tables))}")


@app.command()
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
    with running():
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


@app.command()
def reproduce(
    paper: Annotated[str, typer.Argument(metavar="PAPER", help="tactics or strategy.")],
    quick: Annotated[
        bool, typer.Option("--quick", help="Run every step, on too few games to judge by.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: reproductions/PAPER]")
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Run a paper's experiments, and judge its claims."""
    with running():
        result = searoom.reproduce(paper, quick=quick, out=out, workers=workers)
    (printing.show_json if as_json else printing.show_reproduction)(result)


@app.command()
def studio(
    scenario: Annotated[str | None, typer.Argument(metavar="[SCENARIO]", help=NAME_OR_FILE)] = None,
    port: Annotated[
        int | None, typer.Option(metavar="N", help="[default: 8765, or the next that is free]")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Draw a scenario, break it, and play against what evolved, in your browser."""
    from searoom.studio import serve

    announce = functools.partial(printing.say, file=sys.stdout)
    with running():
        serve(scenario, port=port, browser=not no_browser, announce=announce)


def _key_values(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if "=" not in pair:
            raise InputError(f'--set: "{pair}" should be KEY=VALUE, such as population=40.')
    return {key: value for key, _, value in (pair.partition("=") for pair in pairs)}


def main() -> None:
    # A name that the terminal cannot show must not cost the user the result.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="searoom")
    except OSError as error:  # such as a full disk behind standard output
        printing.say(f"error: {error}", sys.stderr)
        os._exit(BAD_INPUT)
