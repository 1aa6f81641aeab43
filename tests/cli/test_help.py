"""The help, the reference page, the man page and the shell's completion."""

import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]


def test_the_reference_page_is_current(ravine):
    committed = (SOURCE / "doc/reference.md").read_text()
    assert committed == ravine("--reference").out, "run: ravine --reference > doc/reference.md"


def test_every_topic_has_help_that_fits_80_columns(ravine):
    reference = ravine("--reference").out.split("## Keys")[0]
    commands = re.findall(r"^### (\w+)$", reference, re.M)
    entries = re.findall(r"^\| `(\w+)` \|", reference.split("## Settings")[1], re.M)
    lists = ["", "settings", "optimizers", "losses", "surfaces", "keys"]
    pages = ravine.json("; ".join(f"help {topic}" for topic in commands + entries + lists))
    for topic, page in zip(commands + entries, pages):
        assert page["text"].startswith(topic)
    assert set(commands) <= set(pages[-len(lists)]["text"].split())
    assert not [line for page in pages for line in page["text"].splitlines() if len(line) > 80]


def test_an_optimizers_help_has_its_rule_and_published_defaults(ravine):
    text = ravine("-e", "help rmsprop").out
    assert all(part in text for part in ("rule", "0.001", "0.9", "1e-8", "roots 1"))


def options(ravine):
    return set(re.findall(r"--[a-z-]+", ravine("--help").out))


def test_the_man_page_has_every_option(ravine):
    page = (SOURCE / "doc/ravine.1").read_text().replace("\\-", "-")
    assert set(re.findall(r"--[a-z-]+", page)) == options(ravine)


def test_bash_completes_every_option(ravine):
    script = (
        '. "$0"; COMP_WORDS=("$1" --); COMP_CWORD=1; _ravine "$1" -- "$1"; echo ${COMPREPLY[*]}'
    )
    call = ["bash", "-c", script, SOURCE / "src/shell/bash-completion/ravine", ravine.path]
    assert set(subprocess.check_output(call, text=True).split()) == options(ravine)
