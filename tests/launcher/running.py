"""Start the real command, look at what it opens, and stop it."""

import ipaddress
import json
import os
import re
import shutil
import signal
import subprocess
import sysconfig
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from websocket import create_connection

COMMAND = shutil.which("regression-course", path=sysconfig.get_path("scripts"))
ADDRESS = re.compile(r"(http://(?:localhost|127\.0\.0\.1):\d+/\S*)\?token=(\w+)")
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def wait_for(condition, seconds=120):
    """Return the first true value of `condition()`. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {condition.__qualname__}")
        time.sleep(0.05)
    return result


def private_jupyter(scratch, **config):
    """Return variables that keep Jupyter's files in `scratch`, and let a test drive JupyterLab."""
    scratch.mkdir(parents=True, exist_ok=True)
    config = {"LabApp": {"expose_app_in_browser": True}, **config}
    (scratch / "jupyter_server_config.json").write_text(json.dumps(config))
    return {
        "JUPYTER_CONFIG_DIR": str(scratch),
        "JUPYTER_DATA_DIR": str(scratch / "data"),
        "IPYTHONDIR": str(scratch / "ipython"),
    }


class RunningCourse:
    """A command that serves JupyterLab, from the moment that it prints its address."""

    def __init__(self, command, scratch, cwd=None, env=None, config=None, seconds=120):
        env = {**(env or os.environ), **private_jupyter(scratch, **config or {})}
        self._log = scratch / "output.txt"
        with self._log.open("wb") as log:
            self.process = psutil.Popen(
                command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        try:
            self.page, self.token = wait_for(self._printed_address, seconds).groups()
        except BaseException:
            self.stop()
            raise
        self.port = urlsplit(self.page).port
        self.url = f"http://{urlsplit(self.page).netloc}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def _printed_address(self):
        assert self.process.poll() is None, self.output
        return ADDRESS.search(self.output)

    def api(self, path, body=None, method=None):
        request = urllib.request.Request(
            f"{self.url}/api/{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"token {self.token}"},
            method=method,
        )
        with DIRECT.open(request) as response:
            return json.loads(response.read() or "null")

    @contextmanager
    def tensorboard(self, options=""):
        """Type lesson 05's command in a JupyterLab terminal, and yield the port that it prints."""
        name = self.api("terminals", {})["name"]
        address = f"ws://127.0.0.1:{self.port}/terminals/websocket/{name}?token={self.token}"
        terminal = create_connection(address, timeout=120, http_no_proxy=["127.0.0.1"])
        try:
            terminal.send(json.dumps(["stdin", f"tensorboard --logdir logs {options}\r"]))
            screen = ""
            while not (started := re.search(r"TensorBoard \S+ at http://\S+:(\d+)/", screen)):
                screen += terminal.recv()
                assert "not found" not in screen, screen
            yield int(started[1])
        finally:
            terminal.close()
            self.api(f"terminals/{name}", method="DELETE")

    def processes(self):
        return [self.process, *self.process.children(recursive=True)]

    def listeners(self):
        """Return (address, port) for each TCP port that the command or a descendant has open."""
        found = set()
        for process in self.processes():
            with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has just ended
                connections = process.net_connections("tcp")
                found |= {tuple(c.laddr) for c in connections if c.status == psutil.CONN_LISTEN}
        return found

    def stop(self, how=signal.SIGTERM):
        """Send one signal, and return the exit code."""
        if self.process.poll() is None:
            self.process.send_signal(how)
        try:
            wait_for(lambda: self.process.poll() is not None, 60)
        except TimeoutError:
            for process in self.processes():
                process.kill()
            raise
        return self.process.poll()


@contextmanager
def new_course(**options):
    """Run this environment's command on a temporary folder, with an awkward name."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [COMMAND, Path(scratch, "mes leçons"), "--port", "0", "--no-browser"]
        with RunningCourse(command, Path(scratch, "jupyter"), **options) as course:
            yield course


def beyond_loopback(listeners):
    def is_loopback(text):
        return ipaddress.ip_address(text.removeprefix("::ffff:")).is_loopback

    return {(address, port) for address, port in listeners if not is_loopback(address)}
