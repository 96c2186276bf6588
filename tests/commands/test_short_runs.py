"""What a run says when it was too short to evolve anything."""

import pytest

import searoom
from searoom.cli.printing import show_run

TERMS = {"games": 8, "settings": {"population": 8}, "workers": 1, "progress": False}


@pytest.fixture
def foggy(tmp_path):
    path = tmp_path / "foggy.toml"
    path.write_text('game = "lagoon"\nfog = true\ntime_limit = 2\ngenerate = { seed = 1 }')
    return path


def test_it_names_the_built_in_start_and_the_lack_of_generations(foggy, tmp_path, capsys):
    show_run(searoom.evolve(foggy, out=tmp_path / "run", **TERMS))
    printed = capsys.readouterr().out
    assert "only one generation" in printed
    assert "began from the built-in commodore" in printed


def test_a_start_whose_held_gene_alone_has_changed_is_still_the_start(foggy, tmp_path):
    verdict = searoom.evolve(foggy, start="balanced", out=tmp_path / "run", **TERMS).verdict
    assert verdict.start_kept
    assert "commodore" not in verdict.start_note

    told = []
    searoom.resume(tmp_path / "run", games=10, workers=1, progress=told.append)
    assert any("candidates win 50% in training" in str(one) for one in told)
