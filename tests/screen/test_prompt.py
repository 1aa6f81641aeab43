"""Line editing, and the log above the prompt."""

import pytest
from tmux import WHEEL_UP


@pytest.mark.parametrize(
    "typed, completed",
    [
        ("optimi", "optimizer"),
        ("set sched", "set schedule"),
        ("set scale=wh", "set scale=whiten"),
        ("model response ~ 2*do", "model response ~ 2*dose"),
        ("reset; load do", "reset; load dose.csv"),
        ("load my", 'load "my data+1.csv"'),
    ],
)
def test_completion(idle, typed, completed):
    (idle.folder / "my data+1.csv").touch()
    idle.type(typed + "\t")
    idle.wait_for(rf"ravine> {completed.replace('*', '[*]').replace('+', '[+]')}=? *$")


def test_several_matches_are_listed_until_the_next_key(idle):
    idle.type("optimizer ada\t")
    idle.wait_for(r"adagrad +adam +adamax")
    idle.type("g")
    idle.wait_until_gone("adamax")


def test_history_is_kept_and_searched(idle):
    idle.enter("say größe 宽")
    idle.settle()
    idle.quit()
    idle.start("-i", "-e", "say again")
    idle.press("Up")
    idle.wait_for_prompt("say mark 1.")
    idle.press("C-u", "C-r")
    idle.type("öß")
    idle.wait_for(r"reverse-i-search\)`öß': say größe 宽")
    idle.press("Left")
    idle.wait_for_prompt("say größe 宽")


@pytest.mark.parametrize("keys", [["C-r", "x"], ["C-v"], ["C-x"], ["M-3"]])
def test_ctrl_c_leaves_any_half_typed_command(running, keys):
    running.press(*keys)
    running.wait_for_steps()
    running.press("C-c")
    running.settle()
    running.quit()


def test_a_dropped_line_is_not_remembered(idle):
    idle.settle()
    idle.type("say dropped")
    idle.press("C-c", "Up")
    idle.wait_for_prompt("say mark 1.")


def test_editing_keys_count_characters_not_bytes(idle):
    idle.type("xsay é宽z")
    idle.press("Home", "DC", "F5", "End", "Left", "BSpace")
    idle.type("!")
    idle.wait_for_prompt("say é!z")
    idle.until(lambda: idle.ask("cursor_x") == str(len(" ravine> say é!")))


def test_a_long_line_wraps(idle):
    idle.type("say " + "word " * 40 + "end")
    idle.wait_for(r"ravine> say word.*\n.*\n.*word end$")


def test_a_paste_is_never_keys_and_waits_for_enter(running):
    running.paste(" ]]?")
    running.wait_for_prompt(" ]]?")
    running.press("C-u")
    running.paste("lr 5e-6\ndecay 1e-9\n")
    running.wait_for(r"ravine> lr 5e-6\n decay 1e-9")
    running.wait_for(r"^ gd +lr 1e-6")
    running.press("Enter")
    running.wait_for(r"^ gd +lr 5e-6.*decay 1e-9")


def test_a_paste_goes_into_a_search(idle):
    idle.settle()
    idle.press("C-r")
    idle.paste("mark")
    idle.wait_for("`mark': say mark 1")


def test_inputrc_gives_vi_mode_and_macros(terminal):
    (terminal.folder / ".inputrc").write_text(
        'set editing-mode vi\n$if ravine\n"\\C-o": "say from inputrc"\n$endif\n'
    )
    terminal.start("-i", "-e", "say ready")
    terminal.press("C-o", "Escape")
    terminal.type("0wcwby")
    terminal.wait_for_prompt("say by inputrc")


def test_long_output_is_paged_from_its_top_and_closes(terminal, ravine):
    lines = [
        line.split()[0] for line in ravine("-e", "help settings").out.splitlines() if line.strip()
    ]
    terminal.start("dose.csv", "-i", "-e", "reset", size=(80, 24))
    terminal.wait_for("intercept")
    terminal.enter("help settings")
    terminal.wait_for("more lines")
    seen = terminal.text()
    while "more line" in (page := terminal.text()):
        terminal.press("Space")
        terminal.until(lambda: terminal.text() != page)
        seen += terminal.text()
    assert all(word in seen for word in lines)
    terminal.press("Escape")
    terminal.wait_for("^ loss .*intercept")


def test_the_log_scrolls_back(idle):
    for _ in range(8):
        idle.settle()
    assert "mark 1." not in idle.text()
    idle.press("PPage")
    idle.wait_for(r"mark 1\.")
    idle.press("NPage")
    idle.wait_until_gone(r"mark 1\.")
    idle.mouse(WHEEL_UP, 5, 26)
    idle.wait_for(r"mark 1\.")
