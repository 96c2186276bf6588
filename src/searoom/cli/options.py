"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
