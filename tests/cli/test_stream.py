"""`stream`: learning from rows that are seen once."""

import json
import os
import select
import signal
import subprocess
import termios
import time
import tty

import numpy as np
import pytest


def noisy_lines(count):
    """A header, then rows near y = 3 + 2a - 0.01b."""
    random = np.random.default_rng(1)
    a, b = random.normal(5, 2, count), random.normal(-3000, 500, count)
    y = 3 + 2 * a - 0.01 * b + random.normal(0, 0.1, count)
    return ["a,b,y\n", *(f"{row[0]},{row[1]},{row[2]}\n" for row in zip(a, b, y))]


def stream(ravine, lines, before="", after=""):
    outcome = ravine("--json", "-e", f"{before}; stream - {after}", stdin="".join(lines))
    assert outcome.status == 0, outcome.err
    return outcome.objects[-1], outcome.err


def start(ravine, commands):
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    call = [ravine.path, "--json", "-e", commands]
    return subprocess.Popen(call, **pipes, text=True, cwd=ravine.folder, env=ravine.env)


def test_defaults_learn_the_line(ravine):
    result, _ = stream(ravine, noisy_lines(20000))
    assert (result["command"], result["rows"], result["step"]) == ("stream", 20000, 20000)
    assert result["skipped"] == 0
    assert result["params"] == pytest.approx({"intercept": 3, "a": 2, "b": -0.01}, rel=0.05)
    assert result["loss"] == pytest.approx(0.5 * 0.1**2, rel=0.3)


@pytest.mark.parametrize("batch", [1, 7])
def test_steps_are_the_textbook_ones(ravine, batch):
    lines = noisy_lines(5000)
    rows = np.loadtxt(lines[1:], delimiter=",")
    theta = np.zeros(2)
    for first in range(0, len(rows), batch):
        a, _, y = rows[first:][:batch].T
        inputs = np.column_stack([np.ones_like(a), a])
        theta -= 0.001 * inputs.T @ (inputs @ theta - y) / len(y)
    settings = f"model y ~ a; optimizer sgd; set scale=none lr=0.001 batch={batch}"
    result, _ = stream(ravine, lines, settings)
    assert list(result["params"].values()) == pytest.approx(theta, rel=1e-10)


@pytest.mark.parametrize("settings", ["", "optimizer adam; set batch=3..9"])
def test_a_trickle_gives_the_numbers_of_a_file(ravine, settings):
    text = "".join(noisy_lines(3000))
    (ravine.folder / "rows.csv").write_text(text)
    with start(ravine, f"{settings}; stream -") as process:
        for first in range(0, len(text), 37):
            os.write(process.stdin.fileno(), text[first:][:37].encode())
        out, _ = process.communicate()
    assert json.loads(out) == ravine.last(f"{settings}; stream rows.csv")


def test_garbled_lines_are_counted_and_change_nothing(ravine):
    lines = noisy_lines(1000)
    clean, _ = stream(ravine, lines)
    for place, line in [(900, '1,"2,3\n'), (500, "1,2,3,4\n"), (300, "\0?\n"), (5, "1,x,3\n")]:
        lines.insert(place, line)
    result, said = stream(ravine, [*lines, "1,NA,3\n"])
    assert (result["rows"], result["skipped"], result["missing"]) == (1000, 4, 1)
    assert result["params"] == clean["params"]
    assert "line 6: 'x' in column b" in said


def test_rows_that_the_model_cannot_take_are_skipped(ravine):
    rows = [f"{1 + i % 7},{'pq'[i % 2]},{i % 5}\n" for i in range(400)]
    lines = ["x,kind,y\n", *rows[:300], "-1,p,1\n", "1,r,1\n", *rows[300:]]
    result, said = stream(ravine, lines, "model y ~ log(x) + kind")
    assert (result["rows"], result["skipped"]) == (400, 2)
    assert "line 302" in said


def test_it_reads_the_dialects_and_options_of_load(ravine):
    lines = noisy_lines(300)
    saved = [line.replace(",", ";").replace(".", ",") for line in lines[1:]]
    result, _ = stream(ravine, ["0;0;0\n", *saved], after="skip=1 names=a,b,y")
    assert result == stream(ravine, lines)[0]


def test_divergence_ends_it_with_status_3(ravine):
    outcome = ravine(
        "--json", "-e", "set scale=none lr=1; stream -", stdin="".join(noisy_lines(500))
    )
    assert (outcome.status, outcome.objects[-1]["state"]) == (3, "diverged")


def test_a_failed_stream_keeps_what_was_learned(ravine):
    name = ravine.table(x=[1, 2, 3], y=[2, 4, 7])
    outcome = ravine("--json", "-k", name, "-e", "run; stream -; params", stdin="x,y\n")
    assert outcome.status == 1 and "no rows" in outcome.err
    assert outcome.objects[-1]["params"] == outcome.objects[1]["params"]


def test_an_interrupt_reports_what_a_silent_source_taught(ravine):
    with start(ravine, "stream -") as process:
        process.stdin.write("".join(noisy_lines(200)) + "garbled\n")
        process.stdin.flush()
        assert any("garbled" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert json.loads(process.stdout.read())["skipped"] == 1


@pytest.mark.parametrize("optimizer", ["momentum", "gd", "nesterov"])
def test_an_input_that_drifts_far_from_the_first_rows_is_followed(ravine, optimizer):
    lines = ["x,y\n", *(f"{1000 + i},{3 * (1000 + i) + 500}\n" for i in range(20000))]
    params = stream(ravine, lines, f"optimizer {optimizer}")[0]["params"]
    assert params["intercept"] + 21000 * params["x"] == pytest.approx(63500, rel=1e-3)


def test_a_penalty_cannot_be_summed_over_a_stream(ravine):
    outcome = ravine("-e", f"set reduce=sum l2=100; stream {ravine.data}/houses.csv")
    assert outcome.status == 1 and "reduce mean" in outcome.err


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_bad_code_unit_loses_only_its_line(ravine, encoding):
    lines = ["\ufeff", *noisy_lines(2000)]
    lines[900] = "1,2\ud800,3\n"
    (ravine.folder / "wide.csv").write_bytes("".join(lines).encode(encoding, "surrogatepass"))
    result = ravine.last("stream wide.csv encoding=utf-16")
    assert (result["rows"], result["skipped"]) == (1999, 1)


def test_a_letter_that_waits_for_an_accent_is_kept(ravine):
    text = "y,kind\n1,la\n2,le\n3,la\n4,le"
    (ravine.folder / "last.csv").write_bytes(text.encode("windows-1258"))
    result = ravine.last("model y ~ kind; stream last.csv encoding=windows-1258")
    assert (result["rows"], len(result["params"])) == (4, 2)


def test_a_serial_port_reads_like_a_pipe_and_shows_its_first_rows(ravine):
    lines = [line.replace("\n", "\r\n") for line in noisy_lines(150)] + ["\x04noise\x13\r\n"]
    device, port = os.openpty()
    with start(ravine, f"stream {os.ttyname(port)}") as process:
        while termios.tcgetattr(port)[tty.LFLAG] & termios.ECHO:
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        os.write(device, "".join(lines[:3]).encode())
        assert any("3 of the first 100 rows have come" in line for line in process.stderr)
        for line in lines[3:]:
            os.write(device, line.encode())
        assert any("garbled" in line for line in process.stderr)
        assert not select.select([device], [], [], 0)[0], "rows were echoed to the device"
        os.close(device)
        result = json.loads(process.stdout.read())
    os.close(port)
    assert (process.returncode, result) == (0, stream(ravine, lines)[0])


@pytest.mark.parametrize("level", [1e-4, 1, 5000])
@pytest.mark.parametrize("copies", [0, 1], ids=["constant", "copy"])
def test_an_input_that_wakes_late_joins_the_fit(ravine, level, copies):
    random = np.random.default_rng(1)
    warmth = random.uniform(20, 30, 20000) * level
    heater = copies * warmth + level * (random.random(20000) < 0.5) * (np.arange(20000) > 1500)
    y = (2 * warmth + 30 * heater) / level + random.normal(0, 0.1, 20000)
    end = ravine.last(f"stream {ravine.table(warmth=warmth, heater=heater, y=y)}")
    assert end["params"]["heater"] * level == pytest.approx(30, rel=0.03)
