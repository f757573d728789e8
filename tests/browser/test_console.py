import csv
import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain

import cv2
import pytest
from playwright.sync_api import expect

from roadsight import Keys, open_store
from roadsight.api.server.feeds import Feed
from roadsight.detection.subject import candidates
from roadsight.passages import AxleEvidence, Axles, Wheel
from roadsight.pipeline.linking import Linker
from tests.footage import BLUE, RED, Car, picture
from tests.journeys.city import CALIBRATION, camera
from tests.junction import drive, fill
from tests.passages import passage, put, recording
from tests.server.serving import MARKUP, painted_models, served

PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store", create=True) as opened:
        yield opened


@pytest.fixture
def console(browser, store, monkeypatch):
    """Opens the console, signed in with a role. No page may fail or call elsewhere."""
    monkeypatch.setattr("roadsight.api.serving.load_models", lambda _: painted_models())
    faults = []
    with ExitStack() as stack:
        backend, address = stack.enter_context(served(store.folder))

        def note_request(request):
            if not request.url.startswith((address, "blob:", "data:")):
                faults.append(request.url)

        def note_message(message):
            if message.type == "error" and "Failed to load" not in message.text:
                faults.append(message.text)

        def visit(role=None, path="/"):
            context = browser.new_context(viewport={"width": 1400, "height": 1000})
            stack.callback(context.close)
            context.set_default_timeout(PATIENCE_MS)
            page = context.new_page()
            page.on("pageerror", faults.append)
            page.on("console", note_message)
            page.on("request", note_request)
            page.goto(address + path)
            if role:
                sign_in(page, Keys(store.folder).create(f"{role} {MARKUP}", role))
                expect(page.get_by_role("navigation")).to_be_visible()
            return page

        visit.backend = backend
        yield visit
    assert faults == []


def sign_in(page, key):
    page.get_by_label("Key", exact=True).fill(key)
    page.keyboard.press("Enter")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text(encoding="utf-8-sig")


def test_investigator_traces_a_vehicle_from_a_photo(
    console, store, tmp_path, monkeypatch
):
    models = painted_models()
    scene = picture([Car(-0.6, RED), Car(0.6, BLUE, 0.85)], 0, (640, 384))
    cv2.imwrite(tmp_path / "photo.png", scene)
    looks = [
        models.descriptor(one.picture) for one in candidates(scene, models.detector)
    ]
    calibration = CALIBRATION.model_copy(update={"model": models.descriptor.id})
    for module in ("matching", "linking"):
        monkeypatch.setattr(
            f"roadsight.pipeline.{module}.calibration_of", lambda _: calibration
        )
    for km, name in enumerate(["north", MARKUP, "south"]):
        place = camera(name, km)
        seen = [
            passage(
                place,
                n,
                80 * km + 40 * n,
                id=f"{n}at{km}",
                descriptor=look,
                descriptor_model=models.descriptor.id,
            )
            for n, look in enumerate(looks)
        ]
        put(store, place, seen)

    page = console("viewer")
    cards, timeline = page.locator(".card"), page.get_by_label("Timeline", exact=True)
    expect(cards).to_have_count(6)
    chooser = page.get_by_label("Picture of the vehicle")
    chooser.set_input_files(
        {"name": "a.jpg", "mimeType": "image/jpeg", "buffer": b"text"}
    )
    expect(page.get_by_role("alert")).to_contain_text("no picture")
    chooser.set_input_files(tmp_path / "photo.png")
    press(page, "Vehicle 2, car")
    expect(cards.first).to_have_attribute("data-passage", re.compile("^1at"))
    expect(cards.first.locator(".chance")).to_contain_text("%")
    page.get_by_label("Case reference").fill("case 7")
    press(page.locator("[data-passage='0at0']"), "Reject")
    expect(cards).to_have_count(5)
    for left, km in zip((4, 3, 2), (2, 0, 1), strict=True):
        press(page.locator(f"[data-passage='1at{km}']"), "Confirm")
        expect(cards).to_have_count(left)
    expect(timeline.locator(".stop b")).to_have_text(["north", MARKUP, "south"])

    page.reload()
    rows = csv.DictReader(downloaded(page, "Export CSV").splitlines())
    assert [row["passage"] for row in rows] == ["1at0", "1at1", "1at2"]
    assert "case 7" in downloaded(page, "Export report")
    Linker(store).update()
    for name in ("Journeys", "Counts", "Cameras"):
        go(page, name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator(".spinner, [role=alert]")).to_have_count(0)
    assert page.title() == "Cameras · roadsight"


def test_engineer_draws_a_line_checks_a_bin_and_exports_its_counts(console, store):
    paths = [drive("north", "south", 5 + n) for n in range(3)]
    fill(store.folder, [*paths, drive("south", "north", 20)], {}, camera=MARKUP)
    page = console("admin")
    go(page, "Cameras")
    page.locator(".card").click()
    press(page, "Line")
    box = page.get_by_label("The drawing").bounding_box()
    for x, act in ((0.3, page.mouse.down), (0.7, page.mouse.up)):
        page.mouse.move(box["x"] + x * box["width"], box["y"] + 0.3 * box["height"])
        act()
    page.get_by_label("Name of line 1").fill("stop")
    press(page, "Zone")
    for arrow in ("Down", "Left", "Down"):
        for key in [f"Shift+Arrow{arrow}"] * 4 + ["Enter"]:
            page.keyboard.press(key)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name of zone 1")).to_have_value("zone 1")
    press(page, "Add a movement")

    press(page, "Ground point")
    page.keyboard.press("Enter")
    press(page, "Save and recount")
    expect(page.get_by_role("alert")).to_contain_text("needs its place in metres")
    press(page, "Undo")
    press(page, "Save and recount")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    drawing = store.recordings()[0].drawing
    assert [*chain(*drawing["lines"][0]["points"])] == pytest.approx(
        [0.3, 0.3, 0.7, 0.3], abs=0.005
    )
    assert drawing["movements"] == [
        {"name": "stop to zone 1", "from": "stop", "to": "zone 1"}
    ]

    go(page, "See counts")
    total = page.locator(".tile b").first
    expect(total).to_have_text("4")
    page.locator(".bar").first.press("Enter")
    press(page.locator(".card").first, "Drop from the counts")
    expect(total).to_have_text("3")
    press(page, "Add a missed vehicle")
    page.get_by_role("dialog").get_by_label("Class").select_option("bus")
    press(page, "Add")
    expect(total).to_have_text("4")
    press(page, "Undo correction 1")
    expect(total).to_have_text("5")

    press(page, "Export")
    page.get_by_label("Format").select_option("csv")
    rows = csv.DictReader(downloaded(page, "Download").splitlines())
    assert {
        (row["line"], row["direction"], row["vehicle_class"]): row["count"]
        for row in rows
        if row["count"] != "0"
    } == {
        ("stop", "forward", "car"): "3",
        ("stop", "forward", "bus"): "1",
        ("stop", "backward", "car"): "1",
    }


def test_toll_operator_checks_an_axle_count(console, store):
    gate, five = recording(), Axles(5, 0.93, None, (9,), raised=1)
    wheels = [
        Wheel((x / 6, 0.7, x / 6 + 0.1, 0.9), 0.9, raised=x == 2) for x in range(5)
    ]
    wheels.append(Wheel((0.8, 0.2, 0.9, 0.4), 0.5, "another vehicle's"))
    [shot] = (truck := passage(gate, 1, axles=five, vehicle_class="truck")).bestshots
    side = replace(shot, time_s=2, evidence=AxleEvidence(five, tuple(wheels)))
    put(store, gate, [replace(truck, bestshots=(shot, side)), passage(gate, 2)])

    page = console("viewer")
    page.get_by_label("Axles").select_option("5+")
    expect(page.locator(".card")).to_have_count(1)
    page.locator(".card a").press("Enter")
    sheet = page.get_by_role("dialog")
    expect(sheet.get_by_label("Axles", exact=True)).to_contain_text("FHWA class9")
    expect(sheet.locator(".wheel")).to_have_text([*"12345×"])  # noqa: RUF001
    expect(sheet.locator(".wheel.raised")).to_have_text("3")
    expect(sheet).to_contain_text("Another vehicle's")
    expect(sheet.locator(".marked img")).to_have_js_property("naturalWidth", 32)
    expect(sheet.get_by_role("button", name="Erase")).to_have_count(0)
    with page.expect_download() as download:
        press(sheet, "Evidence")
    assert download.value.suggested_filename == f"{truck.id}.jpg"
    page.keyboard.press("Escape")
    expect(page.locator(".card a")).to_be_focused()


def test_first_admin_lets_a_planner_in_and_out(console):
    admin = console(path=f"/#/welcome/{console.backend.guard.invitation()}")
    admin.get_by_label("Your name").fill(MARKUP)
    press(admin, "Make my key")
    press(admin, "Open the console")
    expect(admin.locator("main")).to_contain_text("nothing to search yet")
    go(admin, "Add a camera")
    press(admin, "Add the first camera")
    admin.get_by_label("Name").fill("gate")
    admin.get_by_label("Address of its stream").fill("clip.mp4")
    press(admin, "Add camera")
    expect(admin.get_by_role("alert")).to_contain_text("cannot be a file")
    press(admin, "Cancel")
    go(admin, "Access")
    press(admin, "Make a key")
    admin.get_by_label("Name", exact=True).fill("Planner")
    press(admin, "Make key")
    key = admin.get_by_label("The new key").input_value()
    press(admin, "Close")
    expect(admin.get_by_label("Audit log")).to_contain_text(f"name: {MARKUP}")

    planner = console()
    sign_in(planner, "rs_wrong")
    expect(planner.get_by_role("alert")).to_contain_text("no key of this store")
    sign_in(planner, key)
    expect(planner.locator("main")).to_contain_text("Nothing has been counted")
    expect(planner.get_by_role("link", name="Search")).to_have_count(0)
    planner.context.set_offline(True)
    go(planner, "Cameras")
    expect(planner.get_by_role("alert")).to_contain_text("does not answer")
    planner.context.set_offline(False)
    press(admin, "Revoke the key of Planner")
    press(admin, "Revoke")
    expect(admin.get_by_label("Keys")).to_contain_text("Revoked")
    press(planner, "Try again")
    expect(planner.locator("main")).to_contain_text("This key is revoked")


def test_new_passages_are_offered_and_a_bin_can_be_watched(console, store, monkeypatch):
    live = {"gate": Feed({}, "live")}
    monkeypatch.setattr(console.backend.feeds, "listed", lambda: live)
    writer = put(store, gate := recording(duration_s=4), [first := passage(gate, 1)])
    page = console("viewer")
    expect(page.locator(".card")).to_have_count(1)
    writer.save(gate, [replace(first, revision=2), passage(gate, 2)], None)
    press(page, "Show 1 new passage")
    expect(page.locator(".card")).to_have_count(2)
    go(page, "Counts")
    page.locator(".bar").first.click()
    press(page, "Watch")
    expect(page.get_by_role("dialog").locator("video")).to_be_visible()


def test_api_reference_needs_no_other_site(console):
    expect(console(path="/docs").locator("#reference")).to_contain_text("/v1/search")
