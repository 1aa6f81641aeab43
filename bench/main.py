"""Runs the benchmarks named on the command line, or all of them. Installs nothing."""

import importlib
import sys
import tempfile
from pathlib import Path


def main():
    modules = sorted(Path(__file__).parent.glob("bench_*.py"))
    for name in sys.argv[1:] or [module.stem.removeprefix("bench_") for module in modules]:
        print(f"\n== {name}")
        try:
            with tempfile.TemporaryDirectory() as folder:
                importlib.import_module(f"bench_{name}").run(Path(folder))
        except ModuleNotFoundError as missing:
            print(f"skipped: needs {missing.name}; doc/speed.md says how to install the peers")


if __name__ == "__main__":
    main()
