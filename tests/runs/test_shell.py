import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from searoom.runs.shell import command_line, quoted


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize(
    "name", ["my run", "it's", "a&b", "$HOME", 'a"b', "a\\b", "~", "é*", "`x`"]
)
def test_a_posix_shell_reads_back_the_name(name):
    done = subprocess.run(["sh", "-c", f"printf %s {quoted(name)}"], capture_output=True, text=True)
    assert done.stdout == name


@pytest.mark.parametrize(
    ("folder", "typed"),
    [
        ("runs/a", r"runs\a"),
        ("C:/my runs/a", r'"C:\my runs\a"'),
        ("a&b", '"a&b"'),
        ("a,b", '"a,b"'),
    ],
)
def test_windows_gets_double_quotes_and_only_where_it_needs_them(monkeypatch, folder, typed):
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line("resume", PureWindowsPath(folder)) == f"searoom resume {typed}"


def test_a_folder_is_not_taken_for_an_option():
    assert Path(quoted(Path("-run"))) == Path("-run")
    assert not quoted(Path("-run")).startswith("-")
