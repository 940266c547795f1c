"""Each lesson is run once, in Chromium, against the real command."""

import os

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import MISSING, chromium, find_chromium
from tests.browser.lab import lesson_names, open_lesson
from tests.launcher.running import beyond_loopback, new_course

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        (pytest.fail if os.getenv("REQUIRE_BROWSER") else pytest.skip)(MISSING)
    with chromium() as started:
        yield started


@pytest.fixture(scope="module")
def course(browser):
    with new_course() as running:
        yield running


@pytest.mark.parametrize("name", lesson_names())
def test_lesson(browser, course, name):
    with open_lesson(browser, course, name) as lesson:
        run_all_cleanly_and_on_loopback(lesson, course)
        move_every_slider(lesson)
        assert lesson.page.locator(".Toastify__toast, .jp-Dialog").all_inner_texts() == []
        if name.startswith("00"):
            see_money_as_text(lesson)
        explorers = lesson.explorer_places()
        if name.startswith("01"):
            assert explorers
            answer_wrongly_then_rightly(lesson)
            lesson.command("docmanager:save")
    if name.startswith("01"):
        with open_lesson(browser, course, name) as reopened:
            see_pictures_not_widgets(reopened, explorers)


def run_all_cleanly_and_on_loopback(lesson, course):
    listeners = set()
    lesson.run_all(meanwhile=lambda: listeners.update(course.listeners()))
    assert lesson.problems() == []
    assert len(listeners) > 5  # JupyterLab's port, and the kernel's five
    assert not beyond_loopback(listeners)


def see_money_as_text(lesson):
    sources = [cell["source"] for cell in lesson.cell_data()]
    maths, money = (next(i for i, s in enumerate(sources) if t in s) for t in ("y hat", "A café"))
    expect(lesson.show(maths).locator("mjx-container").first).to_be_visible()
    expect(lesson.show(money)).to_contain_text("charges $3 a cup, plus $2 for delivery")
    expect(lesson.show(money).locator("mjx-container")).to_have_count(0)


def move_every_slider(lesson):
    for slider in lesson.sliders():
        changes = slider.visit_both_ends()
        assert lesson.problems() == [], slider.label
        assert changes and all(changes), slider.label


def answer_wrongly_then_rightly(lesson):
    check = 'cu.check("1.1"'
    [index] = [
        index
        for index, cell in enumerate(lesson.cell_data())
        if cell["cell_type"] == "code" and check in cell["source"]
    ]
    expect(lesson.output(index, 0)).to_contain_text("Exercise 1.1: not attempted yet")
    for answer, verdict in [("1234.5", "not yet"), ("0.4 * 25 + 5 - 18", "correct")]:
        lesson.type_and_run(index, f"{check}, {answer})")
        expect(lesson.output(index, 0)).to_contain_text(f"Exercise 1.1: {verdict}")


def see_pictures_not_widgets(lesson, explorers):
    for place in explorers:
        output = lesson.output(*place)
        expect(output.locator("img[src^='data:image/png']")).to_be_visible()
        expect(output).not_to_contain_text("widget")
