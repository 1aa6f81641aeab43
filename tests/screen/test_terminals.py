"""Terminals of every kind, and leaving them sound."""

import os
import re
import signal

import pytest
from tmux import until


def test_a_resize_fills_the_new_size(running):
    for columns, rows in [(200, 50), (80, 24)]:
        running.resize(columns, rows)
        running.wait_for(rf"\A(.*\n){{{rows - 2}}} ravine>")
        running.wait_for(rf"^─{{{columns}}}$")
    running.wait_for_steps()


def test_a_tiny_terminal_gets_a_message_and_recovers(running):
    running.type("say kept")
    running.resize(20, 5)
    running.wait_for("Too small")
    running.resize(1, 1)
    running.resize(100, 30)
    running.wait_for_prompt("say kept")
    running.wait_for_steps()


@pytest.mark.parametrize(
    "env, wanted, unwanted",
    [
        ({"TERM": "xterm-256color"}, r"48;5;", None),
        ({"TERM": "xterm-16color"}, r"\[4[0-7]m", r"[34]8;5;"),
        ({"TERM": "xterm"}, r"\[4[0-7]m", r"[34]8;5;|\[9[0-7]m"),
        ({"TERM": "linux"}, r"\[4[0-7]m", "[⠁-⣿]"),
        ({"TERM": "vt100"}, "ravine>", r"\[[34][0-8][m;]"),
        ({"NO_COLOR": "1"}, "[⠁-⣿]", r"\[[34][0-8][m;]"),
        ({"LC_ALL": "C"}, r"48;5;", r"[^\x00-\x7f]"),
    ],
)
def test_each_terminal_gets_only_what_it_can_show(terminal, env, wanted, unwanted):
    terminal.start("dose.csv", "-i", "-e", "set speed 1e6; run; say é × done", env=env)
    terminal.wait_for(r"\A.*converged(.*\n)*.* done$")
    shown = terminal.text(colours=True)
    assert re.search(wanted, shown)
    assert not (unwanted and re.search(unwanted, shown))
    terminal.quit()
    terminal.assert_sound()


def test_the_ascii_option(terminal):
    terminal.start("--ascii")
    terminal.wait_for_steps()
    assert terminal.text().isascii()


def test_an_unknown_terminal_is_refused(terminal):
    terminal.start(env={"TERM": "no-such-terminal"}, ready="")
    assert terminal.exit_status() == 1
    assert "--plain" in terminal.read(".errors")


def test_keys_come_from_the_terminal_when_the_data_is_piped(terminal):
    terminal.start("-", redirect="< dose.csv 2> .errors")
    terminal.wait_for("60 rows")
    terminal.settle()
    terminal.quit()
    terminal.assert_sound()


def test_escape_codes_in_a_name_never_reach_the_terminal(terminal, ravine):
    ravine.table("bad.csv", **{"a\x1b]2;owned\x07\x1b[?1049l": [1, 2, 4], "ab": [2, 5, 7]})
    terminal.start("bad.csv", "-i", "-e", "data; step")
    terminal.wait_for("owned")
    terminal.type("model ab ~ \t")
    terminal.press("C-u")
    terminal.paste("say \x1b]2;owned\x07")
    terminal.press("Enter")
    terminal.settle()
    assert terminal.ask("pane_title") != "owned" and terminal.ask("alternate_on") == "1"


def test_what_was_typed_before_ctrl_d_is_carried_out(running):
    running.type("pause; save last.rv\r\x04")
    assert running.exit_status() == 0
    assert "dose.csv" in running.read("last.rv")
    running.assert_sound()


def test_quit_leaves_in_mid_run(running):
    running.enter("quit")
    assert (running.exit_status(), running.read(".errors")) == (0, "")
    running.assert_sound()


def test_ctrl_z_hands_the_terminal_back_until_fg(terminal):
    terminal.open("PS1='shell$ ' ENV= exec sh -i")
    terminal.wait_for(r"shell\$")
    command = terminal.command("dose.csv", "-i", "-e", "set lr=1e-7 speed=100; run")
    terminal.enter(f"stty -g > .before; {command} 2> .errors")
    terminal.wait_for("running")
    terminal.type("say kept")
    terminal.wait_for_prompt("say kept")
    terminal.press("C-z")
    terminal.wait_for("Stopped")
    terminal.enter("stty -g > .after")
    terminal.until(lambda: terminal.read(".after"))
    terminal.assert_sound()
    terminal.resize(90, 26)
    terminal.type("\x15fg\r")
    terminal.wait_for("^─{90}$")
    terminal.wait_for_steps()
    terminal.paste("]")
    terminal.wait_for_prompt("say kept]")
    assert terminal.ask("mouse_any_flag") == "1"


@pytest.fixture
def job(terminal):
    """ravine as a job of an interactive shell."""
    terminal.open("PS1='shell$ ' ENV= exec sh -i")
    terminal.wait_for(r"shell\$")
    terminal.enter(f"sh -c 'echo $$ > .pid; exec \"$@\"' sh {terminal.command()} 2> .errors")
    terminal.wait_for("ravine>")
    return terminal


def suspend(job):
    job.press("C-z")
    job.wait_for("Stopped")


def send_to_the_background(job):
    suspend(job)
    job.enter("bg; echo resumed > .bg")
    job.until(lambda: job.read(".bg"))


def stop_unawares(job):
    job.signal(signal.SIGSTOP)
    job.wait_for("Stopped")


@pytest.mark.parametrize("stop", [suspend, send_to_the_background, stop_unawares])
def test_a_stopped_ravine_can_be_killed(job, stop):
    stop(job)
    job.signal(signal.SIGTERM)
    job.signal(signal.SIGCONT)
    job.until(lambda: not job.process_state())
    job.until(lambda: job.ask("alternate_on") == job.ask("mouse_any_flag") == "0")


def test_in_the_background_the_work_goes_on_and_the_terminal_is_left_alone(job):
    os.mkfifo(job.folder / "later")
    job.enter("source later")
    job.wait_for("> source later")
    send_to_the_background(job)
    (job.folder / "later").write_text(
        "load dose.csv; step; export params done.csv; say All done.\n"
    )
    job.until(lambda: job.read("done.csv"))
    assert job.ask("alternate_on") == job.ask("mouse_any_flag") == "0"
    job.enter("fg")
    job.wait_for("All done")
    job.settle()


@pytest.mark.parametrize("name", ["TERM", "HUP", "QUIT", "ABRT", "SEGV"])
def test_a_fatal_signal_leaves_the_terminal_sound(terminal, name):
    number = signal.Signals[f"SIG{name}"]
    terminal.start(env={"ASAN_OPTIONS": "handle_segv=0"})
    terminal.wait_for_steps()
    terminal.signal(number)
    assert terminal.exit_status() == 128 + number
    terminal.assert_sound()


def test_sigint_stops_the_run_and_not_the_program(running):
    running.signal(signal.SIGINT)
    running.wait_for(r"\A.*paused")
    running.settle()


@pytest.mark.parametrize("trap", ["", "trap '' HUP;"])
def test_a_lost_terminal_ends_the_process(terminal, trap):
    command = terminal.command("dose.csv", "-i", "-e", "set lr=1e-7 speed=100; run")
    terminal.open(f"{trap} echo $$ > .pid; exec {command} 2> .errors")
    terminal.wait_for("running")
    terminal.hang_up()
    until(lambda: not terminal.process_state())


def test_ctrl_c_and_ctrl_d_get_past_a_silent_pipe(idle):
    os.mkfifo(idle.folder / "silent")
    idle.enter("source silent")
    idle.wait_for("> source silent")
    idle.press("C-c")
    idle.settle()
    idle.enter("source silent")
    idle.press("C-d")
    assert idle.exit_status() == 0
    idle.assert_sound()


@pytest.mark.parametrize("colorterm, form", [("truecolor", "48;2;"), ("", "48;5;")])
def test_direct_colour_is_used_where_it_is_announced(terminal, colorterm, form):
    terminal.start("dose.csv", env={"COLORTERM": colorterm})
    terminal.wait_for("converged")
    assert set(re.findall(r"48;[25];", terminal.text(colours=True))) == {form}
