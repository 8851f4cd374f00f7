"""The classic ways from a result to its source lines, with a real pointer and keys."""

import pytest
from driver import build, line_of, record, wait_until
from harness import RIGHT, WHEEL_UP

DECOY = "decoy.c"


@pytest.fixture(scope="module")
def decoy(tmp_path_factory):
    return record(tmp_path_factory.mktemp("decoy"), build(DECOY))


def expect_lines(window, *markers):
    wanted = [line_of(DECOY, marker) for marker in markers]

    def shown():
        return [view.caret_line for view in window.all(role="text box")] == wanted

    wait_until(shown, f"the source views to show lines {wanted}")


def group_by(window, *keys):
    window.click("Group by", role="combo box")
    window.keys(*keys, "Return")


def row(window, name):
    return window.find(name, role="row", part=True)


def point_until(window, places, text):
    """Moves over the timeline until the caption below it says text."""
    canvas = window.find("Timeline", role="image", part=True)
    for across, down in places:
        canvas.point(across, down)
        if any(window.all(text, role="label", part=True)):
            return canvas, across, down
    raise AssertionError(f"nothing on the timeline is described as {text!r}")


def test_two_clicks_to_the_guilty_line(start_window, decoy):
    window = start_window(decoy)
    window.click("Show the Lines", role="button")
    expect_lines(window, "SIGNAL LINE", "WAIT LINE")


def test_creation_from_the_profile(start_window, decoy):
    window = start_window(decoy)
    window.click("Profile", role="tab")
    group_by(window, "Home", "Down")
    row(window, "teller (2)\t").click(RIGHT)
    window.choose("Creation Source View")
    expect_lines(window, "CREATE LINE")
    for stop, marker in ("Entry", "ENTRY LINE"), ("Close", "JOIN LINE"):
        list(window.all(stop, role="button"))[-1].click()
        expect_lines(window, marker)

    window.click("Profile", role="tab")
    group_by(window, "Home", "Down", "Down", "Down")
    row(window, "(no object)").click(RIGHT)
    assert not window.find("Creation Source View", role="menu item").has("sensitive")
    window.keys("Escape")
    row(window, "ledger_lock").click(RIGHT)
    window.choose("Creation Source View")
    expect_lines(window, "INIT LINE")


def test_transition_from_an_impact_bar(start_window, decoy):
    window = start_window(decoy)
    window.click("Profile", role="tab")
    row(window, "ledger_lock").click(RIGHT)
    window.choose("Filter and Show Source Locations")
    window.find("Object: ledger_lock", part=True)
    row(window, f"decoy.c:{line_of(DECOY, 'SIGNAL LINE')}").click(RIGHT, across=0.3)
    window.choose("Transition Source View")
    expect_lines(window, "SIGNAL LINE", "WAIT LINE")
    window.keys("alt+Left")
    window.find("Object: ledger_lock", part=True)


def test_creation_from_an_objects_lane(start_window, decoy):
    window = start_window(decoy)
    window.click("Timeline", role="tab")
    window.click("Objects", role="button")
    canvas, *place = point_until(window, [(0.06, y / 50) for y in range(12, 25)], "ledger_lock")
    canvas.click(RIGHT, *place)
    window.choose("Creation Source View")
    expect_lines(window, "INIT LINE")


def test_from_the_wizard_through_a_zoom_to_both_source_views(start_window):
    window = start_window()
    window.click("New Activity", role="button", part=True)
    window.click("Program", role="text box")
    window.type(str(build(DECOY)))
    window.click("Record", role="button")
    window.click("Timeline", role="tab")
    whole = window.find(" from 0 ns", part=True).name

    canvas, _, down = point_until(window, [(0.06, y / 50) for y in range(14, 30)], "teller (2)")
    canvas.point(0.6, down)
    window.xdotool("keydown", "ctrl", "click", "--repeat", 6, WHEEL_UP, "keyup", "ctrl")
    wait_until(lambda: not any(window.all(whole)), "the zoom")
    _, *place = point_until(window, [(x / 20, down) for x in range(5, 20)], "ledger_lock")
    canvas.click(RIGHT, *place)
    window.choose("Transition Source View")
    expect_lines(window, "SIGNAL LINE", "WAIT LINE")

    window.click("Timeline", role="tab")
    canvas.click(RIGHT, 0.06, down)
    window.choose("Creation Source View")
    expect_lines(window, "CREATE LINE")
