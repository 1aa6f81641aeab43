"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "doc").glob("*.md"))]


def blocks_of(page):
    blocks = re.findall(r"^```(sh|ravine)\n(.*?)^```", page.read_text(), re.M | re.S)
    return [
        (kind, text)
        for kind, text in blocks
        if kind == "ravine" or re.search("^ravine ", text, re.M)
    ]


@pytest.mark.parametrize("page", filter(blocks_of, PAGES), ids=lambda page: page.name)
def test_examples_run_in_order(ravine, page):
    (ravine.folder / "data").symlink_to(ravine.data)
    env = {**ravine.env, "PATH": f"{Path(ravine.path).parent}{os.pathsep}{os.environ['PATH']}"}
    for kind, text in blocks_of(page):
        call, script = (["ravine"], text) if kind == "ravine" else (["sh", "-ec", text], "")
        done = subprocess.run(
            call, input=script, cwd=ravine.folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{text}\n{done.stderr}"


def test_the_tutorial_works_as_one_session(ravine):
    (ravine.folder / "data").symlink_to(ravine.data)
    script = "".join(text for _, text in blocks_of(SOURCE / "doc/tutorial.md"))
    outcome = ravine("--json", stdin=script)
    assert outcome.status == 0, outcome.err
    ended = [line for line in outcome.objects if line["command"] == "run"]
    assert all(run["state"] == "converged" for line in ended for run in line.get("runs", [line]))
    assert [line["summary"]["keep"] for line in outcome.objects if "summary" in line][0] > 0


def test_links_lead_to_files():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []
