"""Opens staged replays."""

import pytest

from searoom.viewer import render_replay

from .staging import skirmish


@pytest.fixture
def watch(open_page, tmp_path):
    """Open a replay, by default the skirmish paused at its start."""

    def open_replay(fragment="t=0", replay=None, **options):
        path = tmp_path / "replay é.html"
        path.write_text(render_replay(replay or skirmish()), encoding="utf-8")
        return open_page(path, fragment, **options)

    return open_replay
