"""Time each slider in Chromium, from a key press to the new picture being ready to paint."""

import argparse
from statistics import median

from tests.browser.chromium import chromium
from tests.browser.lab import Lesson, Slider, lesson_names, open_lesson
from tests.launcher.running import new_course

# Both moments are read inside the page, so the time taken to drive the browser isn't counted.
STOPWATCH = """() => {
    document.addEventListener("keydown", () => window.pressed = performance.now(), true);
    document.addEventListener("load", ({target}) => {
        if (target.matches?.("img.widget-image")) window.waited = performance.now() - pressed;
    }, true);
}"""


def redraw_times(lesson: Lesson, slider: Slider, presses: int) -> list[float]:
    """Step the slider right and left in turn, and return each redraw's milliseconds."""
    times = []
    for key in ["ArrowRight", "ArrowLeft"] * (presses // 2):
        lesson.page.evaluate("window.waited = null")
        if slider.press(key):
            times.append(lesson.page.wait_for_function("waited").json_value())
        lesson.page.wait_for_timeout(100)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="numbers, such as 01 (default: all)")
    parser.add_argument("--presses", type=int, default=12)
    options = parser.parse_args()
    print("| Lesson | Slider | Median, ms | Slowest, ms |\n|---|---|---:|---:|")
    with chromium() as browser, new_course() as course:
        for name in lesson_names(*options.lessons):
            with open_lesson(browser, course, name) as lesson:
                lesson.run_all()
                lesson.page.evaluate(STOPWATCH)
                for slider in lesson.sliders():
                    times = redraw_times(lesson, slider, options.presses)
                    print(
                        f"| {name[:2]} | {slider.label} | {median(times):.0f} | {max(times):.0f} |"
                    )


if __name__ == "__main__":
    main()
