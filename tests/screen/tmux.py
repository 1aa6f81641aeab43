"""A real terminal for ravine to run in: a tmux server of its own."""

import os
import re
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

PATIENCE = float(os.environ.get("RAVINE_PATIENCE", 120))  # seconds
CLICK, WHEEL_UP, WHEEL_DOWN = 0, 64, 65

# The shell outlives ravine, to record its status and the terminal's modes before and after.
WATCHER = """
trap : INT
stty -g > .before
sh -c 'echo $$ > .pid; exec "$@" {redirect}' sh {command}
status=$?
stty -g > .after
echo $status > .status
exec cat
"""


def until(condition, describe=lambda: ""):
    """Waits for the condition to give something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{describe()}"
        time.sleep(0.01)
    return found


class Terminal:
    def __init__(self, program, folder, env):
        self.program, self.folder = program, Path(folder)
        dropped = ("TMUX", "NO_COLOR", "INPUTRC", "XDG_STATE_HOME", "LINES", "COLUMNS")
        self.env = {key: value for key, value in env.items() if key not in dropped}
        self.env["SHELL"] = "/bin/sh"
        # A socket's path must be short, which a test's folder may not be.
        self.sockets = tempfile.TemporaryDirectory()
        self.servers = self.marks = 0

    def tmux(self, *arguments, check=True, stdin=None):
        socket = f"{self.sockets.name}/{self.servers}"
        call = ["tmux", "-u", "-f", "/dev/null", "-S", socket, *map(str, arguments)]
        options = {"capture_output": True, "encoding": "utf-8", "input": stdin}
        return subprocess.run(call, env=self.env, cwd=self.folder, check=check, **options).stdout

    def open(self, script, size=(100, 30)):
        self.hang_up()
        self.servers += 1
        for name in (".pid", ".status"):
            (self.folder / name).unlink(missing_ok=True)
        self.tmux("new-session", "-d", "-x", size[0], "-y", size[1], script)

    def command(self, *arguments, env=None):
        settings = {"TERM": "xterm-256color", "COLORTERM": "", **(env or {})}
        words = ["env", *(f"{key}={value}" for key, value in settings.items()), self.program]
        return shlex.join([*words, *map(str, arguments)])

    def start(self, *arguments, size=(100, 30), env=None, redirect="2> .errors", ready="ravine>"):
        command = self.command(*arguments, env=env)
        self.open(WATCHER.format(command=command, redirect=redirect), size)
        self.wait_for(ready)
        return self

    def hang_up(self):
        if self.servers:
            self.tmux("kill-server", check=False)

    def close(self):
        self.hang_up()
        self.sockets.cleanup()

    def read(self, name):
        path = self.folder / name
        return path.read_text().strip() if path.exists() else ""

    @property
    def pid(self):
        return int(until(lambda: self.read(".pid")))

    def process_state(self):
        """As ps gives it: T is stopped. Empty once the process has ended."""
        call = ["ps", "-o", "stat=", "-p", str(self.pid)]
        return subprocess.run(call, capture_output=True, text=True).stdout[:1].replace("Z", "")

    def signal(self, number):
        os.kill(self.pid, number)

    def text(self, colours=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if colours else []))

    def ask(self, name):
        return self.tmux("display-message", "-p", f"#{{{name}}}").strip()

    def until(self, condition):
        return until(condition, lambda: self.text() + self.read(".errors"))

    def wait_for(self, pattern):
        return self.until(lambda: re.search(pattern, self.text(), re.MULTILINE))

    def wait_until_gone(self, pattern):
        self.until(lambda: not re.search(pattern, self.text(), re.MULTILINE))

    def wait_for_prompt(self, line):
        self.wait_for(rf"^ ?ravine> ?{re.escape(line)} *$")

    @property
    def step(self):
        return int(self.wait_for(r"\A.* step ([\d,]+) *$")[1].replace(",", ""))

    def wait_for_steps(self, count=3):
        goal = self.step + count
        self.until(lambda: self.step >= goal)

    def settle(self):
        """Waits until everything typed so far has been carried out."""
        self.marks += 1
        self.enter(f"say mark {self.marks}.")
        self.wait_for(rf"[▌|] mark {self.marks}\.")

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def enter(self, line):
        self.type(line + "\r")

    def paste(self, text):
        self.tmux("load-buffer", "-", stdin=text)
        self.tmux("paste-buffer", "-p")

    def mouse(self, button, column, row):
        report = f"\x1b[<{button};{column + 1};{row + 1}"
        self.type(f"{report}M{report}m" if button == CLICK else f"{report}M")

    def resize(self, columns, rows):
        self.tmux("resize-window", "-x", columns, "-y", rows)

    def exit_status(self):
        return int(self.until(lambda: self.read(".status")))

    def assert_sound(self):
        """The terminal is as ravine found it."""
        assert self.read(".after") == self.read(".before")
        self.until(lambda: self.ask("alternate_on") == self.ask("mouse_any_flag") == "0")
        assert self.ask("cursor_flag") == "1"
        self.paste("pasted")
        self.wait_for("pasted")
        assert "200~" not in self.text()

    def quit(self):
        self.press("C-c", "C-d")
        status, errors = self.exit_status(), self.read(".errors")
        assert status == 0 and not errors, f"status {status}\n{errors}"
