import shutil

import pytest
from tmux import Terminal


@pytest.fixture
def terminal(ravine):
    """A terminal in the scratch folder, which holds a copy of dose.csv."""
    shutil.copy(ravine.data / "dose.csv", ravine.folder)
    terminal = Terminal(ravine.path, ravine.folder, ravine.env)
    yield terminal
    errors = terminal.read(".errors")
    terminal.close()
    assert "Sanitizer" not in errors and "runtime error" not in errors, errors


@pytest.fixture
def running(terminal):
    """A run that is too slow ever to end."""
    terminal.start("dose.csv", "-i", "-e", "set scale=none speed=100; optimizer gd lr=1e-6; run")
    terminal.wait_for("running")
    return terminal


@pytest.fixture
def idle(terminal):
    terminal.start("dose.csv", "-i", "-e", "reset")
    terminal.wait_for("ready")
    return terminal
