"""Fixtures that run the built program as a user would."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parent.parent

os.environ["LSAN_OPTIONS"] = f"suppressions='{SOURCE}/tests/leaks.supp':print_suppressions=0"

# A background job or nohup ignores these, and would hand that on to the tests that send them.
signal.signal(signal.SIGINT, signal.default_int_handler)
for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP:
    signal.signal(number, signal.SIG_DFL)


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Ravine:
    """Runs ravine in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder
        self.path = os.environ["RAVINE"]
        self.data = SOURCE / "data"
        self.env = {
            **os.environ,
            "HOME": str(folder),
            "LC_ALL": "C.UTF-8",
            "RAVINE_DATA": str(self.data),
        }

    def __call__(self, *arguments, stdin="", env=None):
        done = subprocess.run(
            [self.path, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env={**self.env, **(env or {})},
            timeout=600,
        )
        assert 0 <= done.returncode <= 4 and "Sanitizer" not in done.stderr, done.stderr
        return Outcome(done.returncode, done.stdout, done.stderr)

    def json(self, commands, *arguments, status=0):
        """The JSON objects that the commands print."""
        outcome = self("--json", *arguments, "-e", commands)
        assert outcome.status == status, outcome.err
        return outcome.objects

    def last(self, commands, *arguments, status=0):
        return self.json(commands, *arguments, status=status)[-1]

    def table(self, name="table.csv", /, **columns):
        """Writes the columns as a CSV file and returns its name."""
        rows = [columns, *zip(*columns.values())]
        (self.folder / name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        return name


@pytest.fixture
def ravine(tmp_path):
    return Ravine(tmp_path)


@pytest.fixture
def plane(ravine):
    """A file of 24 rows near y = 5 + 2a - 3b."""
    a = [i * 7 % 24 / 4 for i in range(24)]
    b = [i * 5 % 13 / 2 + i / 8 for i in range(24)]
    y = [5 + 2 * a[i] - 3 * b[i] + (i * i % 7 - 2) / 4 for i in range(24)]
    return ravine.table("plane.csv", a=a, b=b, y=y)


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets; a test that needs it is skipped without it."""
    folder = os.environ.get("RAVINE_REFERENCE_DATA")
    if not folder:
        pytest.skip("RAVINE_REFERENCE_DATA is not set")
    return Path(folder).resolve()
