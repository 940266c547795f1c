import os
import signal
import urllib.error

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

from course_utils.notebook_files import WIDGET_VIEW
from tests.launcher.running import (
    COMMAND,
    DIRECT,
    RunningCourse,
    beyond_loopback,
    new_course,
    wait_for,
)

unix_only = pytest.mark.skipif(os.name == "nt", reason="uses Unix signals or a Unix shell")


@pytest.fixture(scope="module")
def course():
    """The command, not activated, for someone whose own Jupyter settings switch the token off."""
    careless = {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "127.0.0.2", "token": ""}}
    env = {**os.environ, "PATH": os.defpath, "SHELL": "sh"}
    with new_course(env=env, config=careless) as running:
        yield running


def test_it_opens_on_lesson_00(course):
    assert course.page == f"http://localhost:{course.port}/lab/tree/00_start_here.ipynb"
    with DIRECT.open(f"{course.url}/?token={course.token}") as response:
        assert "/lab/tree/00_start_here.ipynb" in response.url
    assert course.api("contents/00_start_here.ipynb")["type"] == "notebook"


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong"])
def test_nothing_is_served_without_the_token(course, query):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        DIRECT.open(f"{course.url}/api/contents{query}")


@unix_only
@pytest.mark.parametrize("options", [[], ["--no-browser"]])
def test_a_browser_is_sent_to_the_course_unless_declined(tmp_path, options):
    opened = tmp_path / "opened"
    env = {**os.environ, "BROWSER": f"sh -c 'echo \"$0\" > {opened}' %s"}
    command = [COMMAND, tmp_path / "work", "--port", "0", *options]
    with RunningCourse(command, tmp_path / "jupyter", env=env) as course:
        course.api("contents")
        if not options:
            redirect = wait_for(lambda: opened.exists() and opened.read_text().strip())
            with DIRECT.open(redirect) as page:
                assert f"{course.page}?token={course.token}" in page.read().decode()
    assert opened.exists() == (not options)
    assert "App]" not in course.output  # no line of Jupyter's own log


def test_beyond_loopback_tells_addresses_apart():
    inside = {("127.0.0.1", 1), ("::1", 1), ("::ffff:127.0.0.1", 1)}
    outside = {("0.0.0.0", 1), ("::", 1), ("192.0.2.1", 1)}
    assert beyond_loopback(inside | outside) == outside


@unix_only
def test_a_terminal_opens_beside_the_lessons(course):
    before = course.processes()
    name = course.api("terminals", {"cwd": ""})["name"]
    shell = wait_for(lambda: set(course.processes()) - set(before)).pop()
    assert os.path.exists(os.path.join(shell.cwd(), "05_tensorflow.ipynb"))
    course.api(f"terminals/{name}", method="DELETE")


@unix_only
def test_jupyterlab_and_a_terminals_tensorboard_listen_on_loopback_only(course):
    with course.tensorboard("--port 0") as tensorboard_port:
        listeners = course.listeners()
    assert {course.port, tensorboard_port} <= {port for _, port in listeners}
    assert not beyond_loopback(listeners)


@pytest.mark.parametrize(
    ("code", "kept"),
    [("import course_utils as cu", {"text/plain"}), ("other_work()", {"text/plain", WIDGET_VIEW})],
)
def test_saving_strips_widgets_from_the_courses_notebooks_only(course, code, kept):
    bar = new_output("display_data", {"text/plain": "50%", WIDGET_VIEW: {"model_id": "1f"}})
    notebook = new_notebook(cells=[new_code_cell(code, outputs=[bar])])
    course.api("contents/saved.ipynb", {"type": "notebook", "content": notebook}, "PUT")
    [cell] = course.api("contents/saved.ipynb")["content"]["cells"]
    assert set(cell["outputs"][0]["data"]) == kept


@unix_only
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_one_signal_stops_jupyterlab_and_its_kernels(how):
    with new_course() as course:
        course.api("kernels", {})
        wait_for(lambda: len(course.listeners()) > 5)  # a kernel opens five ports
        children = course.processes()[1:]
        assert course.stop(getattr(signal, how)) == 0
        assert "Traceback" not in course.output
    assert children
    assert not psutil.wait_procs(children, timeout=30)[1]
