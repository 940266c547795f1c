"""Run lessons in Chromium, and save each whole lesson in the light and the dark theme."""

import argparse
from pathlib import Path

from tests.browser.chromium import chromium
from tests.browser.lab import Lesson, lesson_names, open_lesson
from tests.launcher.running import new_course

WINDOW = {"width": 1280, "height": 2000}
OVERLAP = 80


def photograph(lesson: Lesson, stem: Path) -> None:
    """Save a window at a time, from the top to the last cell."""
    view = lesson.page.locator(".jp-NotebookPanel .jp-WindowedPanel-outer")
    view.evaluate("view => view.scrollTo(0, 0)")
    for number in range(1, 100):
        lesson.page.wait_for_timeout(700)  # maths is typeset as it comes into view
        view.screenshot(path=f"{stem}-{number:02}.png")
        last_cell = lesson.cells.last.bounding_box()
        if last_cell and last_cell["y"] + last_cell["height"] < WINDOW["height"] - OVERLAP:
            return
        view.evaluate(f"view => view.scrollBy(0, view.clientHeight - {OVERLAP})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers, such as 01 (default: all)")
    parser.add_argument("--into", type=Path, default=Path("screenshots"))
    options = parser.parse_args()
    with chromium() as browser, new_course() as course:
        for name in lesson_names(*options.lessons):
            with open_lesson(browser, course, name) as lesson:
                lesson.page.set_viewport_size(WINDOW)
                lesson.run_all()
                for theme in ("Light", "Dark"):
                    lesson.command("apputils:change-theme", theme=f"JupyterLab {theme}")
                    lesson.page.wait_for_function(
                        f"document.body.dataset.jpThemeName.endsWith('{theme}')"
                    )
                    lesson.page.locator("#jupyterlab-splash").wait_for(state="detached")
                    photograph(lesson, options.into / f"{name[:2]}-{theme.lower()}")
                print(name, *lesson.problems(), sep="\n    ")


if __name__ == "__main__":
    main()
