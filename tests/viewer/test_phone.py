"""Both replay pages on a phone: nothing is too small to read or to touch, or cut off."""

from .battle_staging import campaign, crowded_decision
from .staging import parade, skirmish

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
FAULTS = """() => [...document.body.querySelectorAll("*")].flatMap(it => {
    if (!it.checkVisibility() || it.closest("svg")) return [];
    const {left, right, height} = it.getBoundingClientRect(), style = getComputedStyle(it);
    const hasText = [...it.childNodes].some(node => node.data?.trim());
    const spill = Math.max(it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight);
    const faults = {
        small: hasText && parseFloat(style.fontSize) < 11,
        outside: left < 0 || right > 390,
        cut: style.overflow !== "visible" && spill > 1,
        // The list of events stands in for the marks.
        untouchable: it.matches("button:not(.mark), select") && height < 36,
    };
    const found = Object.keys(faults).filter(name => faults[name]);
    return found.map(name => `${name}: ${it.outerHTML.slice(0, 80)}`);
})"""
SMALLEST_ON_CHART = """() => new Promise(done => {
    const pen = document.getElementById("chart").getContext("2d"), sizes = [];
    pen.fillText = () => sizes.push(parseFloat(pen.font.match(/[\\d.]+px/)));
    document.getElementById("ranges").click();
    queueMicrotask(() => done(sizes.sort((one, other) => one - other)[0]));
})"""


def assert_reads_well(page):
    assert page.evaluate(FAULTS) == []
    assert page.evaluate(SMALLEST_ON_CHART) >= 11


def test_flag_replay(watch):
    page = watch("t=0", skirmish(), **PHONE)
    assert_reads_well(page)
    page.select_option("#event-menu", label="8.0 s: boat 2 sinks")
    assert page.text_content("#clock") == "8.0"
    page.locator(".boat").first.tap()
    assert_reads_well(page)


def test_weights_past_the_strongest_open(watch):
    replay = parade(40, 40, 13)
    page = watch("boat=1", replay, **PHONE)
    more = int(page.inner_text("#more-weights").split()[1])
    page.tap("#more-weights")
    assert page.locator("#weights li").count() == 10 + more > 10
    assert_reads_well(page)
    page.tap("#more-weights")
    assert page.locator("#weights li").count() == 10


def test_every_tab_of_a_strategy_replay(watch):
    page = watch("t=25", campaign(decisions=[[crowded_decision(25)], []]), **PHONE)
    for tab in ("battle", "tree", "graph"):
        page.tap(f"#show-{tab}")
        assert_reads_well(page)
    page.tap(".goal:has-text('ordered')")
    details = page.text_content(".goal-details")
    assert details.startswith("Benefit9Cost50Benefit ÷ cost0.18From attack frigate (A1)6")
    assert details.endswith("To build shipyard6")
    assert page.is_hidden("#inaction")
    assert_reads_well(page)
