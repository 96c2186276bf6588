import contextlib

import pytest
from playwright.sync_api import expect
from studios import PATIENCE, Studio

# With no graphics card, a game at 60 frames a second takes a whole core. Only a frame that follows
# from another is put off, so a still page answers a click as soon as ever.
FEWER_FRAMES = """{
    const [request, waiting] = [requestAnimationFrame, new Set()];
    let [isInFrame, lastId] = [false, 0];
    window.requestAnimationFrame = (draw) => {
        const id = ++lastId;
        const frame = (now) => {
            if (!waiting.delete(id)) return;
            isInFrame = true;
            try { draw(now); } finally { isInFrame = false; }
        };
        waiting.add(id);
        if (isInFrame) setTimeout(() => request(frame), 80);
        else request(frame);
        return id;
    };
    // Pause needs this to reach a frame that was put off.
    window.cancelAnimationFrame = (id) => waiting.delete(id);
}"""


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studio") / "my home"
    folder.mkdir()
    with contextlib.closing(Studio(folder)) as started:
        yield started


@pytest.fixture
def line(studio):
    with studio.line() as opened:
        yield opened


@pytest.fixture
def page(browser, studio):
    """The test fails if the page logs an error, or asks anyone but the studio for anything."""
    page, faults = browser.new_context(viewport={"width": 1366, "height": 768}).new_page(), []
    page.add_init_script(FEWER_FRAMES)
    page.set_default_timeout(1000 * PATIENCE)
    expect.set_options(timeout=1000 * PATIENCE)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error.stack))
    own = (studio.address, "data:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    expect.set_options(timeout=None)
    page.context.close()
    assert not faults
