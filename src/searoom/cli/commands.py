"""The commands. Each loads its work only when it runs, which keeps `--help` quick."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

import searoom
from searoom.cli import printing
from searoom.cli.running import BAD_INPUT, running
from searoom.errors import InputError

app = typer.Typer(
    help="Evolve game AI that people can read. Try: searoom evolve flag/two-rows",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

SCENARIO_HELP = "A built-in name (see `searoom list`) or a .toml file."
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Threads to play on.  [default: every core]")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@app.command("list")
def list_builtins() -> None:
    """Show the built-in scenarios, players and methods."""
    from searoom.experiments.listing import builtins

    printing.show_builtins(builtins())


@app.command()
def evolve(
    scenario: Annotated[list[str], typer.Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    method: Annotated[str, typer.Option(metavar="NAME", help="See `searoom list`.")] = "default",
    games: Annotated[
        int | None, typer.Option(metavar="N", help="The budget.  [default: the game's own]")
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: a new folder under runs/]")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A method's setting.")
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Evolve a player that beats a scenario."""
    with running():
        result = searoom.evolve(
            *scenario,
            method=method,
            games=games,
            seed=seed,
            out=out,
            settings=_key_values(settings or []),
            workers=workers,
        )
    (printing.show_json if as_json else printing.show_run)(result)


@app.command()
def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run's folder.")],
    games: Annotated[
        int | None, typer.Option(metavar="N", help="A new total budget, to extend the run.")
    ] = None,
    workers: Workers = None,
    as_json: Json = False,
) -> None:
    """Finish an interrupted run, or extend one."""
    with running():
        result = searoom.resume(run, games=games, workers=workers)
    (printing.show_json if as_json else printing.show_resumed)(result)


@app.command()
def match(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    player: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER [PLAYER]",
            help="A built-in name, a .json file, a run's folder, or module:object.",
        ),
    ],
    games: Annotated[int, typer.Option(metavar="N", help="How many to play.")] = 100,
    jitter: Annotated[
        float | None,
        typer.Option(metavar="CELLS", help="Move each start by up to this much.  [default: 1]"),
    ] = None,
    seed: Seed = 0,
    workers: Workers = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a typical game as a page.")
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
        )
    (printing.show_json if as_json else printing.show_match)(result)


@app.command()
def report(
    run: Annotated[list[Path], typer.Argument(metavar="RUN...", help="Runs' folders.")],
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="[default: the run's folder, or report/ for several]"),
    ] = None,
) -> None:
    """Write a page of curves for runs, with CSV beside it."""
    with running():
        result = searoom.report(*run, out=out)
    printing.say(f"Wrote {result.page} and {result.table}")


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
