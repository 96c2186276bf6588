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
from searoom.cli import printing, searches
from searoom.cli.options import (
    NAME_OR_FILE,
    PLAYER_HELP,
    SCENARIO_HELP,
    Jitter,
    Json,
    Scheduler,
    Seed,
    Workers,
)
from searoom.cli.running import BAD_INPUT, running

app = typer.Typer(
    help="Evolve game AI that people can read. "
    "Begin with `searoom list`, then `searoom evolve SCENARIO`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.command("list")
def list_builtins() -> None:
    """Show each installed game's scenarios, players and methods."""
    from searoom.commands.list import builtins

    printing.show_builtins(builtins())


app.command()(searches.evolve)
app.command()(searches.explore)
app.command()(searches.harden)
app.command(cls=searches.WithProgram)(searches.tune)
app.command()(searches.resume)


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
    with running("export"):
        axes = {None: False, "xy": True, "true": True}.get(wrap and wrap.lower(), wrap or False)
        result = searoom.export(
            file, to, out=out, name=name, moves=moves, wrap=axes, only=only or ()
        )
    (printing.show_json if as_json else printing.show_export)(result)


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
    with running("match"):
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


@app.command()
def explain(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help=SCENARIO_HELP)],
    player: Annotated[str, typer.Argument(metavar="PLAYER", help=PLAYER_HELP)],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="An opponent, in place of the usual. May be repeated."),
    ] = None,
    games: Annotated[int, typer.Option(metavar="N", help="The most to play.")] = 4000,
    jitter: Jitter = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="[default: a folder under explained/]")
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Tell a player's habits in words. Measure an IMAI's parts, and prune it."""
    with running("explain"):
        result = searoom.explain(
            scenario,
            player,
            against=against or (),
            games=games,
            jitter=jitter,
            seed=seed,
            out=out,
            workers=workers,
            scheduler=scheduler,
        )
    (printing.show_json if as_json else printing.show_explained)(result)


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
        typer.Option(
            metavar="N",
            help="Evolve a best response from scratch, and from each player, in N games each.",
        ),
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
    with running("tournament"):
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
    with running("report"):
        result = searoom.report(*run, out=out)
    if as_json:
        printing.show_json(result)
    else:
        tables = filter(None, [result.table, result.comparison_table])
        printing.say(f"Wrote {result.page} and {' and '.join(map(str, tables))}")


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
    with running("reproduce"):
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
    announce = functools.partial(printing.say, file=sys.stdout)
    with running("studio"):
        from searoom.studio import serve

        serve(scenario, port=port, browser=not no_browser, announce=announce)


def main() -> None:
    # A name that the terminal cannot show must not cost the user the result.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="searoom")
    except OSError as error:  # such as a full disk behind standard output
        printing.say(f"error: {error}", sys.stderr)
        os._exit(BAD_INPUT)
