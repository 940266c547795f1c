import os
import shlex
import shutil
import socket
import subprocess
import sys

import pytest

from course_utils.launcher import main, server
from course_utils.launcher.folder import VERSIONS
from tests.launcher.running import COMMAND


@pytest.fixture
def served(monkeypatch, tmp_path):
    """Work in an empty folder, and record what would be served. test_server.py really serves."""
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(server, "serve", lambda *arguments: calls.append(arguments))
    return calls


@pytest.fixture
def busy_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


def test_the_defaults_are_my_course_lesson_00_loopback_and_a_browser(served, tmp_path):
    main(["--port", "0"])
    [(folder, lesson, host, _, open_browser)] = served
    assert (folder, lesson) == (tmp_path / "my-course", "00_start_here.ipynb")
    assert (host, open_browser) == ("localhost", True)
    assert (folder / lesson).is_file()


def test_inside_a_course_folder_the_default_is_that_folder(served, tmp_path, monkeypatch):
    main(["work", "--port", "0"])
    monkeypatch.chdir(tmp_path / "work")
    main(["--port", "0"])
    assert served[1][0] == tmp_path / "work"


def test_the_usual_port_gives_way_when_busy(served, busy_port, monkeypatch, capsys):
    monkeypatch.setattr(server, "USUAL_PORT", busy_port)
    main([])
    port = served[0][3]
    assert port > busy_port
    assert f"Port {busy_port} is busy, so the course is on port {port}." in capsys.readouterr().out


def test_a_busy_port_that_was_asked_for_is_refused(served, busy_port, tmp_path):
    with pytest.raises(SystemExit, match=f"port {busy_port}.*Choose another with --port"):
        main(["--port", str(busy_port)])
    assert not served
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("option", ["--port=-1", "--port=65536", "--host="])
def test_an_impossible_address_names_its_option(served, option):
    with pytest.raises(SystemExit, match=option.split("=")[0]):
        main([option])


def test_a_missing_tensorflow_is_mentioned_and_the_course_starts(served, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    main(["--port", "0"])
    assert "TensorFlow is not installed, and lesson 05 needs it" in capsys.readouterr().out
    assert served


@pytest.mark.skipif(os.name == "nt", reason="reads the printed command as a Unix shell would")
def test_the_command_printed_for_a_newer_version_works(served, tmp_path, capsys):
    folder = tmp_path / "Zoë's $work"
    main([str(folder), "--port", "0"])
    lesson = folder / served[0][1]
    lesson.write_text("my answers")
    (folder / VERSIONS / lesson.name).write_text("an earlier version")
    capsys.readouterr()

    main([str(folder), "--port", "0"])
    notice, command = capsys.readouterr().out.split("beside it:\n")
    assert f"{lesson.name} has a newer version" in notice
    main(shlex.split(command.splitlines()[0])[1:])
    kept = lesson.with_suffix(".mine-1.ipynb")
    assert kept.name in capsys.readouterr().out
    assert kept.read_text() == "my answers"
    assert len(served) == 2  # --fresh starts no server


@pytest.mark.skipif(os.name == "nt", reason="a folder's mode does not stop writing on Windows")
@pytest.mark.parametrize("filled", [False, True])
def test_a_read_only_folder_is_refused_before_any_work_is_done_in_it(served, tmp_path, filled):
    command = [COMMAND, tmp_path, "--port", "0", "--no-browser"]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root writes anywhere, and setpriv is not here to give that right up")
        command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all", *command]
    if filled:
        main([".", "--port", "0"])
    tmp_path.chmod(0o555)
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    tmp_path.chmod(0o755)
    assert result.returncode == 1
    assert result.stderr.startswith(f"regression-course: can't write in {tmp_path}")
    assert "name another" in result.stderr


def test_starting_imports_no_numerical_library():
    script = "import sys, course_utils.launcher.save_hook; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "course_utils.launcher.command" in imported
    assert not {"numba", "tensorflow", "pandas", "matplotlib"} & set(imported)
