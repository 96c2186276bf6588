import json
import subprocess

import pytest
from typer.testing import CliRunner

from searoom.cli.commands import app

from staging import SCENARIO
from support import run_python, searoom_command

pytestmark = pytest.mark.usefixtures("brief_verdicts")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def invoke(line):
    return CliRunner().invoke(app, line.split(), catch_exceptions=False)


def test_list_names_what_is_built_in():
    names = {line.split()[0] for line in invoke("list").stdout.splitlines()}
    assert names >= {
        "flag/line",
        "flag/screen",
        "flag/two-rows",
        "flag/nine",
        "rush",
        "skirt",
        "paper",
    }


def test_a_run_ends_with_win_rates_and_a_plan():
    printed = invoke("evolve flag/line --games 4000").stdout
    rates = [line.split()[0] for line in printed.splitlines() if "% to " in line]
    assert rates == ["champion", "convoy", "rush", "skirt", "hunt"]
    assert "boat 5: " in printed
    assert "takes the flag" in printed


def test_json_is_one_object_with_the_promised_keys():
    evolved = json.loads(
        invoke(
            "evolve flag/line --games 60 --method paper --set population=6 --out r --json"
        ).stdout
    )
    assert (evolved["run"], evolved["games"], evolved["generations"]) == ("r", 60, 10)
    assert json.loads(invoke("resume r --json").stdout) == evolved
    matched = json.loads(invoke("match flag/line r --games 7 --json").stdout)
    assert matched.keys() >= {"games", "wins", "draws", "game_seconds", "digest"}
    assert sum(matched["wins"]) == 7


def test_identical_games_get_no_interval():
    assert "interval" in invoke("match flag/line rush").stdout
    assert "interval" not in invoke("match flag/line rush --jitter 0").stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evolve missing.toml", "missing.toml: cannot be read"),
        ("evolve flag/line flag/nine", "Start a run for each, or add --family micro."),
        ("tune genes.toml godot -s tune.gd", "Put -- before your program"),
        ("match flag/generated-N veteran", "a whole number in place of N"),
        ("evolve flag/line --set population", "KEY=VALUE"),
        ("match flag/line rsh", 'Did you mean "rush"'),
        ("match flag/line rush skirt", "takes one player"),
        ("match flag/line nowhere:Player", "No module named"),
        ("match flag/line json:nothing", 'has no "nothing"'),
        ("match flag/line json:loads", "act(view)"),
        ("resume .", "holds no run.sqlite"),
        ("report nowhere", "holds no run.sqlite"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(line, message):
    result = invoke(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_name_cannot_drive_the_terminal(tmp_path):
    (tmp_path / "s.toml").write_text(SCENARIO.replace("Two boats", "\\u001b[2J[red]"))
    assert invoke("match s.toml rush").stdout.startswith("\\x1b[2J[red] and a sentry")


def test_a_player_in_the_current_folder_may_print_without_spoiling_the_json(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Idle:\n    def act(self, view):\n        print('hm')\n"
    )
    command = searoom_command("match", "flag/line", "mine:Idle", "--games", 2, "--json")
    assert json.loads(subprocess.run(command, capture_output=True).stdout)["wins"] == [0, 2]


def test_help_loads_nothing_heavy():
    loaded = run_python("import sys, searoom.cli; print(*sys.modules)").stdout.split()
    assert not {"numpy", "numba", "pydantic", "matplotlib", "jinja2"} & set(loaded)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("match flag/line rush --games 20", "they count as one game"),
        ("tournament flag/line --player rush skirt --games 20", "games repeat"),
        ("tournament flag/line --player rush skirt --games 20", "in 1 game a pair"),
    ],
)
def test_games_that_repeat_are_said_to(line, words):
    assert words in invoke(f"{line} --jitter 0").stdout
    assert words not in invoke(f"{line} --jitter 1").stdout


def test_resume_uses_the_stored_scenario_says_so_and_writes_deleted_files_again(tmp_path):
    (tmp_path / "mine.toml").write_text(SCENARIO)
    assert "1 game in " in invoke("evolve mine.toml --games 1 --out run --workers 1").stdout
    (tmp_path / "mine.toml").write_text("edited")
    files = {
        name: (tmp_path / "run" / name).read_bytes() for name in ("champion.json", "replay.html")
    }
    for name in files:
        (tmp_path / "run" / name).unlink()
    assert "scenario stored when it began" in invoke("resume run --workers 1").stderr
    assert files == {name: (tmp_path / "run" / name).read_bytes() for name in files}
    replaced = invoke("match flag/line rush --games 1 --replay run/replay.html")
    assert "from another command" in replaced.stderr
