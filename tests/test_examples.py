import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np

import searoom

EXAMPLES = Path(__file__).parent.parent / "examples"


def run(name, folder, *arguments):
    command = [sys.executable, EXAMPLES / name, *arguments]
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"}
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)


def test_the_soldiers_learn_to_flank(tmp_path):
    run("flank.py", tmp_path, "400")
    game = runpy.run_path(str(EXAMPLES / "flank.py"))
    tuned = searoom.resume(tmp_path / "runs/score", score=game["score"], workers=1).parameters

    def came_from_the_side(parameters, seed):
        played = game["play"](parameters, seed)
        down, west = (played.guns.mean(axis=0) - played.tracks.reshape(-1, 2)).T
        return played.guns_left == 0 and (np.abs(down[west < 4]) > 5).any()

    assert not any(came_from_the_side({"offset": 0}, seed) for seed in range(20))
    assert sum(came_from_the_side(tuned, seed) for seed in range(20)) >= 18
    assert (tmp_path / "flank.png").exists()
    assert len((EXAMPLES / "flank.py").read_text().splitlines()) < 150


def test_the_gathering_map_finds_each_field(tmp_path):
    assert run("gather.py", tmp_path).stdout.count(b"gather at") == 5
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gather-tree.png", "gather.png"]
