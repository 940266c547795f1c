"""Use a lesson in JupyterLab, through a browser, as a learner would."""

import time
from contextlib import contextmanager, suppress

from playwright.sync_api import TimeoutError as BrowserTimeout

from course_utils.launcher.folder import LESSONS
from course_utils.resources import bundled
from tests.launcher.running import wait_for

PANEL = "jupyterapp.shell.currentWidget"
HANDLE = ".noUi-handle"

# An error in a slider's callback reaches no cell, so listen to the kernel itself.
RECORD_COMPLAINTS = f"""() => {{
    window.complaints = [];
    {PANEL}.sessionContext.iopubMessage.connect((_, {{header, content}}) => {{
        if (header.msg_type === "error") complaints.push(content.ename + ": " + content.evalue);
        if (content.name === "stderr") complaints.push(content.text);
    }});
}}"""


def lesson_names(*numbers):
    """Name the lessons with these numbers, such as "01", or else all of them."""
    names = sorted(lesson.name for lesson in bundled("notebooks").glob(LESSONS))
    by_number = {name[:2]: name for name in names}
    return [by_number[number] for number in numbers] or names


@contextmanager
def open_lesson(browser, course, name):
    """Open a notebook alone in a new tab, and shut its kernel down afterwards."""
    page = browser.new_page(viewport={"width": 1280, "height": 1000})
    page.set_default_timeout(120_000)
    try:
        page.goto(f"{course.url}/lab/tree/{name}?token={course.token}&reset")
        yield Lesson(page, name)
    finally:
        page.close()
        for session in course.api("sessions"):
            course.api(f"sessions/{session['id']}", method="DELETE")


class Lesson:
    def __init__(self, page, name):
        self.page = page
        page.wait_for_function(
            f"""name => window.jupyterapp && {PANEL}?.context?.path === name
                && {PANEL}.sessionContext.session?.kernel?.status === "idle" """,
            arg=name,
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate(RECORD_COMPLAINTS)
        self.cells = page.locator(".jp-Notebook .jp-Cell")

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cell_data(self):
        """Return the cells as they would be saved."""
        return self.page.evaluate(f"{PANEL}.context.model.toJSON().cells")

    def run_all(self, meanwhile=lambda: None):
        """Choose Run All, and call `meanwhile` every so often until it ends."""
        self.page.evaluate(
            """() => {
                window.finished = false;
                const running = jupyterapp.commands.execute("notebook:run-all-cells");
                running.finally(() => finished = true);
            }"""
        )

        def finished():
            meanwhile()
            time.sleep(0.2)
            return self.page.evaluate("finished")

        wait_for(finished, seconds=900)

    def problems(self):
        """List the errors and warnings so far, and any cell that Run All did not reach."""
        return self.page.evaluate("complaints") + [
            f"not run: {cell['source']}"
            for cell in self.cell_data()
            if cell["cell_type"] == "code" and cell["source"] and not cell["execution_count"]
        ]

    def show(self, index):
        """Scroll to a cell. JupyterLab draws only those that are in view."""
        self.page.evaluate(f"index => {PANEL}.content.scrollToItem(index, 'center')", index)
        return self.cells.nth(index)

    def type_and_run(self, index, code):
        """Replace a cell's code from the keyboard, and run it."""
        self.show(index).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)
        self.page.keyboard.press("Shift+Enter")

    def explorer_places(self):
        """Return (cell, output) numbers for each output that is both a widget and a picture."""
        return [
            (index, number)
            for index, cell in enumerate(self.cell_data())
            for number, output in enumerate(cell.get("outputs", []))
            if "image/png" in (forms := output.get("data", {}))
            and any("widget-view" in form for form in forms)
        ]

    def output(self, index, number):
        return self.show(index).locator(".jp-OutputArea-output").nth(number)

    def sliders(self):
        for place in self.explorer_places():
            explorer = self.output(*place)
            explorer.locator("img.widget-image, .jupyter-widgets-error-widget").first.wait_for()
            assert explorer.locator("img.widget-image").count() == 1, explorer.inner_text()
            explorer.locator(HANDLE).first.wait_for()
            for control in explorer.locator(".widget-slider").all():
                yield Slider(control, explorer.locator("img.widget-image"))


class Slider:
    def __init__(self, control, picture):
        self.label = control.locator(".widget-label").inner_text()
        self._page, self._handle = control.page, control.locator(HANDLE)
        self._picture = picture.element_handle()

    def position(self):
        return self._handle.evaluate("handle => handle.parentElement.style.transform")

    def press(self, key):
        """Press a key. Returns whether the picture changed, or None if the handle stayed put."""
        return self._redraws(lambda: self._handle.press(key))

    def visit_both_ends(self):
        """Go to each end and back to the start. Returns whether each move changed the picture."""
        self._handle.scroll_into_view_if_needed()
        box = self._handle.bounding_box()
        start = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        changes = [self.press("Home"), self.press("End")]
        # Left at an end, one slider could hide what the next one does.
        changes.append(self._redraws(lambda: self._page.mouse.click(*start)))
        return [changed for changed in changes if changed is not None]

    def _redraws(self, move):
        position, source = self.position(), self._picture.get_attribute("src")
        move()
        if self.position() == position:
            return None
        # The widget makes a new address for its picture only when the picture's bytes differ.
        with suppress(BrowserTimeout):
            self._page.wait_for_function(
                "([image, old]) => image.src !== old && image.complete && image.naturalWidth > 0",
                arg=[self._picture, source],
                timeout=30_000,
            )
            return True
        return False
