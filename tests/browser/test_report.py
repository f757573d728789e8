import time
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from roadsight import Corrections, analyze, open_store
from roadsight.report.folder import write_overview
from tests.footage import BLUE, GREEN, MIDDLE_LINE, Car, clip, site
from tests.junction import drive, fill
from tests.passages import passage, put, recording, unit

MARKUP = '</script><img src=x onerror="document.title=1">'


@pytest.fixture
def page(browser):
    opened, faults = browser.new_page(), []
    opened.on("pageerror", faults.append)
    opened.on("console", lambda each: each.type == "error" and faults.append(each.text))
    opened.on(
        "request", lambda each: each.url.startswith("http") and faults.append(each.url)
    )
    yield opened
    opened.close()
    assert faults == []


def test_report_shows_counts_pictures_and_matches_offline(
    tmp_path, page, paint_detector
):
    cars = [Car(1.5), Car(3, GREEN, 0.85), Car(4.5, BLUE, 0.3, -0.4), Car(6)]
    config = site(id=MARKUP, lines=[MIDDLE_LINE | {"name": MARKUP}])
    analyze(clip(tmp_path / "a.mp4", cars, 8), out=tmp_path / "out", config=config)
    moved = (tmp_path / "out").rename(tmp_path / "moved #1")
    page.goto((moved / "report.html").as_uri())
    expect(page.locator("article h2")).to_have_text(MARKUP)
    expect(page.locator("article td b")).to_have_text(["4", "3", "1"])
    expect(page.locator("#gallery .card")).to_have_count(4)

    page.get_by_label("Order").select_option("time")
    page.locator("#gallery .card").first.click()
    expect(page.locator("dialog figure img")).to_have_count(3)
    expect(page.locator("dialog .card").first).to_contain_text("+0:00:04")
    page.wait_for_function(
        "() => [...document.images].every((each) => each.naturalWidth)"
    )
    assert page.title() == "roadsight report"


def test_empty_report_says_so(tmp_path, page):
    with open_store(tmp_path, create=True) as store:
        write_overview(store)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("No vehicle was found.")


def test_report_of_20000_passages_stays_quick(tmp_path, page):
    day = recording(duration_s=40_000)
    passages = [
        passage(
            day, n, 2.0 * n, "green" if n % 100 == 0 else "red", descriptor=unit(n, 256)
        )
        for n in range(20_000)
    ]
    with open_store(tmp_path, create=True) as store:
        put(
            store,
            day,
            passages[:200] + [replace(each, bestshots=()) for each in passages[200:]],
        )
        write_overview(store)
    began = time.monotonic()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("status")).to_have_text("1 to 64 of 20,000")
    page.get_by_label("Colour").select_option("green")
    expect(page.get_by_role("status")).to_have_text("1 to 64 of 200")
    page.locator("#gallery .card").first.click()
    expect(page.locator("dialog .card")).to_have_count(6)
    print(f"opened, filtered and matched in {time.monotonic() - began:.1f} s")
    assert page.evaluate("document.querySelectorAll('*').length") < 4000


def test_annotated_video_plays(tmp_path, page, paint_detector):
    analyze(clip(tmp_path / "a.mp4", [Car(1)], 2), out=tmp_path, video=True)
    (tmp_path / "player.html").write_text('<video src="video/a.mp4" muted autoplay>')
    page.goto((tmp_path / "player.html").as_uri())
    page.wait_for_function("() => document.querySelector('video').ended")
    shown = page.eval_on_selector("video", "(each) => [each.videoWidth, each.duration]")
    assert shown == pytest.approx([704, 2], abs=0.1)


def test_report_draws_turns_and_speeds(tmp_path, page):
    fill(
        tmp_path,
        [drive("west", "east", 9), drive("west", "west", 30), drive("north", None)],
    )
    Corrections(tmp_path).add(50, "bus", movement="west to east")
    page.goto((tmp_path / "report.html").as_uri())
    turns = page.get_by_role("img", name="Turning diagram")
    expect(turns.locator("title")).to_have_text(["west to east: 2", "west to west: 1"])
    expect(turns).to_contain_text("3 in, 1 out")
    expect(page.get_by_role("img", name="Speed histogram")).to_be_visible()
    expect(page.locator("article table")).to_contain_text("unassigned: north to ?")
    page.get_by_role("button", name="bus").click()
    expect(page.locator("dialog")).to_contain_text("by a correction")
