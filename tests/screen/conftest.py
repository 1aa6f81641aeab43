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
