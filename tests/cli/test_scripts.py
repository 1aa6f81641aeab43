"""The command line, scripts and pipes, exit statuses, and signals."""

import json
import os
import pty
import signal
import subprocess

import pytest

DIVERGE = "optimizer gd lr=100; run"


def start(ravine, *arguments, **streams):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        [ravine.path, *arguments],
        cwd=ravine.folder,
        env={**ravine.env, "TERM": "xterm"},
        text=True,
        **{**pipes, **streams},
    )


def test_a_file_a_pipe_and_e_give_the_same_output(ravine, plane):
    script = f"# a comment\nload {plane} # another; run\n\n  step 3;; step 4\n"
    (ravine.folder / "unix.rv").write_text(script)
    (ravine.folder / "windows.rv").write_text("\ufeff" + script.replace("\n", "\r\n").rstrip())
    expected = ravine(plane, "-e", "step 3", "-e", "step 4")
    assert "step 7" in expected.out
    assert ravine("unix.rv") == ravine("windows.rv") == ravine(stdin=script) == expected
    assert ravine(plane, stdin="step 3; step 4") == expected


def test_data_may_be_piped(ravine):
    rows = "x,y\n1,3\n2,5\n3,7\n"
    for arguments in ["-"], ["-e", "load -; run"]:
        result = ravine("--json", *arguments, stdin=rows).objects[-1]
        assert result["params"] == pytest.approx({"intercept": 1, "x": 2})
    assert "where the commands come from" in ravine(stdin=f"load -\n{rows}").err


def test_piped_commands_are_carried_out_as_they_arrive(ravine):
    with start(ravine, "--json") as process:
        for step in 1, 2:
            print("surface bowl;" * (step == 1), "step", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["step"] == step
    assert process.returncode == 0


def test_a_script_stops_at_its_first_error_and_names_the_line(ravine):
    (ravine.folder / "inner.rv").write_text("say in\n\nlr -1; say no\n")
    (ravine.folder / "outer.rv").write_text("source inner.rv\nsay on\n")
    outcome = ravine("outer.rv")
    assert (outcome.status, outcome.out) == (1, "in\n") and outcome.err.startswith("inner.rv:3: ")
    going_on = ravine("-k", "outer.rv")
    assert (going_on.status, going_on.out) == (1, "in\nno\non\n")
    assert ravine(stdin="\noops").err.startswith("stdin:2: ")


def test_a_script_finds_its_inputs_beside_it(ravine):
    (ravine.folder / "sub").mkdir()
    ravine.table("sub/t.csv", x=[1, 2], y=[1, 3])
    ravine.table("t.csv", x=[1, 2, 3], y=[1, 3, 4])
    ravine.table("here.csv", x=[1, 2, 3, 4], y=[1, 3, 4, 4])
    (ravine.folder / "sub/s.rv").write_text("load t.csv; load here.csv")
    assert [load["rows"] for load in ravine("--json", "sub/s.rv").objects] == [2, 4]


@pytest.mark.parametrize(
    "script, message",
    [
        ("source s.rv; source s.rv", "nested more than 32 deep"),
        ("# ravine script, format 2\nsay no", "needs a newer ravine"),
        ("say " + "x" * 2**20, "limit of 1 MiB"),
        ("s\0a\0y\0", "not plain text"),
    ],
    ids=["depth", "format", "length", "binary"],
)
def test_scripts_past_a_limit_are_refused(ravine, script, message):
    (ravine.folder / "s.rv").write_text(script)
    outcome = ravine("-k", "s.rv")
    assert (outcome.status, outcome.out) == (1, "") and message in outcome.err


@pytest.mark.parametrize(
    "commands, status",
    [
        ("run", 0),
        ("run 2", 0),
        ("run; oops", 1),
        (f"{DIVERGE}; oops", 1),
        (DIVERGE, 3),
        (f"{DIVERGE}; params; quit", 3),
        ("optimizer gd lr=100; step 1000", 3),
        (f"{DIVERGE}; reset; lr auto; run", 0),
        ("optimizer gd lr=1e-12; run", 4),
        ("optimizer sgd lr=0.2; run", 4),
        ("race gd lr=100, momentum; run", 0),
        ("race gd lr=100, momentum lr=100; run", 3),
    ],
)
def test_exit_status(ravine, plane, commands, status):
    assert ravine(plane, "-e", commands).status == status


@pytest.mark.parametrize("commands", [DIVERGE, "optimizer gd lr=1e-12; run", "lr 1e-5; run 50"])
def test_a_bad_end_says_how_far_off_it_is_and_what_to_try(ravine, plane, commands):
    outcome = ravine(plane, "-e", commands)
    assert "excess" in outcome.out and "Try: " in outcome.err
    assert ravine("--json", plane, "-e", commands).objects[-1]["advice"]["command"]


@pytest.mark.parametrize(
    "arguments", [["--nonsense"], ["-e"], ["-j", "0"], ["-jx"], ["a.csv", "b.csv"]]
)
def test_usage_errors(ravine, arguments):
    outcome = ravine(*arguments)
    assert (outcome.status, outcome.out) == (2, "") and "--help" in outcome.err


def test_help_and_version(ravine):
    assert ravine("--help").out.startswith("Usage: ravine")
    assert ravine("--version").out.startswith("ravine ")


def test_numbers_that_are_not_finite_are_null(ravine, plane):
    outcome = ravine("--json", plane, "-e", "optimizer gd lr=1e300; step 3")
    result = json.loads(outcome.out.splitlines()[-1], parse_constant=pytest.fail)
    assert (result["state"], result["loss"]) == ("diverged", None)


def test_a_closed_pipe_stops_the_script(ravine, plane):
    reader, writer = os.pipe()
    os.close(reader)
    with start(ravine, plane, "-e", "export params p.csv", stdout=writer) as process:
        os.close(writer)
        assert "Broken pipe" in process.stderr.read()
    assert process.returncode == 1 and not (ravine.folder / "p.csv").exists()


@pytest.mark.parametrize("arguments", [["-e", "help"], ["--help"]])
def test_output_that_cannot_be_written_is_a_failure(ravine, arguments):
    with open("/dev/full", "w") as full, start(ravine, *arguments, stdout=full) as process:
        assert process.wait() == 1
    with start(ravine, *arguments, stdout=None, preexec_fn=lambda: os.close(1)) as process:
        assert process.wait() == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_run_and_the_script(ravine, plane, number):
    terminal, child = pty.openpty()
    with start(ravine, "--json", plane, "-e", "step 1e14; say no", stderr=child) as process:
        shown = b""
        while b"% step" not in shown:
            shown += os.read(terminal, 1024)
        process.send_signal(number)
        last = json.loads(process.stdout.readlines()[-1])
    os.close(terminal)
    os.close(child)
    assert process.returncode == -number
    assert last["command"] == "step" and last["step"] > 0


def test_an_interrupt_ends_the_wait_for_a_silent_pipe(ravine):
    with start(ravine) as process:
        print("say ready", file=process.stdin, flush=True)
        process.stdout.readline()
        while process.poll() is None:
            process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
