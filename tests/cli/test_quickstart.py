"""The quickstart script, on a make-believe system where every tool only records its call."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

QUICKSTART = Path(__file__).resolve().parents[2] / "quickstart"
PACKAGES = " ".join(re.findall(r'^\w+_packages="([^"]*)"', QUICKSTART.read_text(), re.M)).split()


class System:
    def __init__(self, root):
        self.root, self.project = root, root / "my project"
        self.tool("../my project/build/src/ravine", 'echo "$PWD" "$#" "$@"')
        self.tool("../my project/configure")
        shutil.copy(QUICKSTART, self.project)
        for name in ("apt-get", "make"):
            self.tool(name)
        self.tool("sudo", 'exec "$@"')
        for name in "cat dirname env getconf grep mkdir rm tr".split():
            (root / "bin" / name).symlink_to(shutil.which(name))

    def tool(self, name, body=""):
        path = (self.root / "bin" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'#!/bin/sh\necho "{path.name} $*" >> "{self.root}/calls"\n{body}\n')
        path.chmod(0o755)

    def run(self, *arguments, missing=(), user=1000):
        states = [("not-installed" if name in missing else "installed", name) for name in PACKAGES]
        self.tool("dpkg-query", "".join(f"echo '{state} {name}  '\n" for state, name in states))
        self.tool("id", f"echo {user}")
        call, env = [self.project / "quickstart", *arguments], {"PATH": str(self.root / "bin")}
        done = subprocess.run(call, cwd=self.root, env=env, capture_output=True, text=True)
        self.calls = (self.root / "calls").read_text()
        return done


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_arguments_reach_ravine_in_the_callers_folder(system):
    done = system.run("a b.csv", "-i", missing=["tmux"])
    assert done.stdout == f"{system.root} 2 a b.csv -i\n"
    assert "apt-get" not in system.calls


@pytest.mark.parametrize("user", [0, 1000])
def test_check_names_and_installs_only_what_is_missing(system, user):
    done = system.run("check", missing=["libgsl-dev", "tmux"], user=user)
    assert done.returncode == 0 and "installing libgsl-dev tmux\n" in done.stderr
    assert re.search(r"^apt-get install( -\S+)* libgsl-dev tmux$", system.calls, re.M)
    assert ("sudo" in system.calls) == (user != 0)
    assert system.calls.endswith("build check\n")


def test_elsewhere_it_lists_what_to_install(system):
    (system.root / "bin/apt-get").unlink()
    system.tool("../my project/configure", "exit 1")
    done = system.run()
    assert done.returncode == 1 and "GSL" in done.stderr and "make " not in system.calls
