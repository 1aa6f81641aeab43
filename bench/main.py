"""Runs the benchmarks named on the command line, or all of them. Installs nothing."""

import importlib
import multiprocessing
import sys
import tempfile
from pathlib import Path


def run(name):
    print(f"\n== {name}", flush=True)
    try:
        with tempfile.TemporaryDirectory() as folder:
            importlib.import_module(f"bench_{name}").run(Path(folder))
    except ModuleNotFoundError as missing:
        print(f"skipped: needs {missing.name}; doc/speed.md says how to install the peers")


def main():
    modules = sorted(Path(__file__).parent.glob("bench_*.py"))
    for name in sys.argv[1:] or [module.stem.removeprefix("bench_") for module in modules]:
        # A process each, so that one peer's idle threads do not weigh on the next benchmark.
        process = multiprocessing.Process(target=run, args=(name,))
        process.start()
        process.join()
        if process.exitcode != 0:
            sys.exit(1)


if __name__ == "__main__":
    main()
