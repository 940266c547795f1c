"""JupyterLab, run in the command's own process so that it cannot outlive the command."""

import os
import secrets
import signal
import socket
import sysconfig
from pathlib import Path

from tornado.netutil import bind_sockets

USUAL_PORT = 8888


def choose_port(host: str, wanted: int | None) -> int:
    """Return the wanted port, or with none the first free one from 8888. Port 0 means any."""
    if wanted is not None and not 0 <= wanted <= 65535:
        raise ValueError(f"there is no port {wanted}. Give --port a number from 1024 to 65535.")
    if not host:
        raise ValueError("--host is empty. Give it an address, or leave it out.")
    for port in range(USUAL_PORT, USUAL_PORT + 100) if wanted is None else [wanted]:
        try:
            listeners = bind_sockets(port, host)
        except socket.gaierror as error:
            raise ValueError(f"{host!r} is not an address. Correct --host.") from error
        except OSError as error:
            reason = error.strerror
            continue
        free_port: int = listeners[0].getsockname()[1]
        for listener in listeners:
            listener.close()
        return free_port
    raise ValueError(
        f"can't listen on port {port} of {host} ({reason}). "
        "Choose another with --port N, or leave --port out to get a free one."
    )


def serve(folder: Path, lesson: str, host: str, port: int, open_browser: bool) -> None:
    """Serve `folder`, starting on `lesson`, until a signal or File > Shut Down stops it."""
    _prefer_this_environment()
    os.chdir(folder)  # A terminal opens here, and lesson 05 expects it beside the notebooks.
    from jupyterlab.labapp import LabApp  # slow to import, and --help and --fresh don't need it

    token = secrets.token_hex(24)
    page = f"/lab/tree/{lesson}"
    # Passed as arguments, these outrank a configuration file that drops the token or opens up.
    settings = {
        "ServerApp.ip": host,
        "ServerApp.port": port,
        "ServerApp.port_retries": 0,
        "ServerApp.root_dir": folder,
        "ServerApp.base_url": "/",
        "ServerApp.open_browser": open_browser,
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "IdentityProvider.token": token,
        "MappingKernelManager.transport_encryption": "auto",
        "LabApp.open_browser": open_browser,
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": page,
        "LabApp.extension_manager": "readonly",  # the usual one fetches a catalogue
    }
    if os.name != "nt":
        # Jupyter may otherwise choose a login shell, which resets PATH and loses tensorboard.
        settings["ServerApp.terminado_settings"] = {"shell_command": [os.getenv("SHELL") or "sh"]}
    app = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])

    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):  # Windows has no SIGHUP
            signal.signal(getattr(signal, name), lambda *_: app.stop(from_signal=True))

    address = f"http://{_name_in_browser(host)}:{port}{page}?token={token}"
    welcome = f"\nThe course is at\n\n    {address}\n\nTo stop, save your work and press Ctrl+C."
    app.io_loop.add_callback(print, welcome, flush=True)  # runs once the port is open
    app.start()


def _prefer_this_environment() -> None:
    """Give lessons this installation's kernel, and terminals its commands, activated or not."""
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    commands = sysconfig.get_path("scripts")
    if commands not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([commands, *os.get_exec_path()])


def _name_in_browser(host: str) -> str:
    if host in ("0.0.0.0", "::"):
        return "localhost"
    return f"[{host}]" if ":" in host else host
