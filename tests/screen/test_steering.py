"""Watching a run and changing it, by command, key and mouse."""

import json
import re

import numpy as np
import pytest
from tmux import CLICK, WHEEL_UP


def exported_params(terminal):
    terminal.enter("export params shown.csv")
    return terminal.until(lambda: terminal.read("shown.csv"))


def test_the_demo_moves_by_itself_and_tells_what_to_press(terminal):
    terminal.start(size=(80, 24))
    terminal.wait_for_steps()
    terminal.wait_for("Your turn")
    terminal.wait_for("converged")
    assert "? help" in terminal.text().splitlines()[-1]
    terminal.quit()
    terminal.assert_sound()


def test_a_file_descends_to_the_least_squares_line(terminal, ravine):
    terminal.start("dose.csv")
    terminal.wait_for(r"\A.*converged")
    dose, response = np.loadtxt(ravine.data / "dose.csv", delimiter=",", skiprows=3, unpack=True)
    slope, intercept = np.polyfit(dose, response, 1)
    shown = terminal.wait_for(r"intercept ([\d.]+) +dose ([\d.]+)")
    assert [float(shown[1]), float(shown[2])] == pytest.approx([intercept, slope], rel=1e-4)


def test_a_command_changes_the_run_without_stopping_it(running):
    running.enter("optimizer adam lr=3e-6")
    running.wait_for(r"^ adam +lr 3e-6")
    running.wait_for_steps()


def test_keys_change_rate_decay_and_optimizer(running):
    for key, shown in [("]", "lr 2e-6"), ("[", "lr 1e-6"), ("}", "decay 0.001"), (")", "^ sgd ")]:
        running.type(key)
        running.wait_for(shown)
    running.wait_for_steps()


def test_space_pauses_and_the_step_keys_move_one_step(running):
    running.type(" ")
    running.wait_for(r"\A.*paused")
    step = running.step
    running.type("..")
    running.until(lambda: running.step == step + 2)
    running.type(",")
    running.until(lambda: running.step == step + 1)
    running.type(" ")
    running.wait_for_steps()


def test_keys_are_only_text_once_a_line_is_begun(running):
    running.type("say [ ] ? .")
    running.wait_for_prompt("say [ ] ? .")
    assert "running" in running.text() and "lr 1e-6" in running.text()


def test_the_screen_and_a_script_give_the_same_numbers(terminal, ravine):
    commands = "set batch=3..9 speed=500; optimizer adam; step 150; lr 0.01; step 100"
    terminal.start("dose.csv", "-i", "-e", commands)
    terminal.until(lambda: terminal.step == 250)
    ravine("dose.csv", "-e", f"{commands}; export params scripted.csv")
    assert exported_params(terminal) == terminal.read("scripted.csv")


def test_keys_pressed_in_mid_run_are_saved_and_replayed(running, ravine):
    for key in "]]}))[":
        running.type(key)
        running.wait_for_steps()
    running.enter("pause; save keys.rv")
    shown = exported_params(running)
    assert ravine("-e", "source keys.rv; export params replayed.csv").status == 0
    assert running.read("replayed.csv") == shown
    assert len(re.findall(r"^step \d+", running.read("keys.rv"), re.MULTILINE)) >= 6


def test_a_click_starts_from_there_and_the_wheel_zooms(idle):
    idle.mouse(CLICK, 20, 8)
    idle.wait_for(r"> start .*intercept=")
    idle.settle()
    panels = idle.text().splitlines()[:20]
    idle.mouse(WHEEL_UP, 20, 8)
    idle.until(lambda: idle.text().splitlines()[:20] != panels)
    idle.wait_for_prompt("")


def test_arrows_and_enter_pick_a_cell_of_the_heat_map(idle):
    idle.enter("tune steps=200")
    idle.wait_for("Enter picks the winner")
    idle.press("Up", "Left", "Enter")
    idle.wait_for("> view open")
    idle.wait_for_steps(0)
    idle.wait_for_prompt("")


def test_ctrl_c_pauses_the_run_and_drops_the_line(running):
    running.type("half a comm")
    running.press("C-c")
    running.wait_for(r"\A.*paused")
    running.wait_for_prompt("")
    running.enter("run")
    running.wait_for_steps()


def test_a_long_job_shows_progress_leaves_the_prompt_live_and_stops(idle):
    idle.enter("loss huber; tune all steps=1000000")
    idle.wait_for(r"\d+%  Ctrl-C stops")
    idle.type("still here")
    idle.wait_for_prompt("still here")
    idle.press("C-c")
    idle.wait_until_gone("Ctrl-C stops")
    idle.settle()


def test_a_lesson_waits_for_enter(terminal):
    terminal.start("-i", "-e", "lesson rate", size=(80, 24))
    terminal.wait_for("Press Enter to go on")
    assert terminal.step == 0
    terminal.press("Enter")
    terminal.until(lambda: terminal.step == 40)


def test_the_plain_prompt_completes_runs_and_survives_ctrl_c(terminal):
    terminal.start("--plain", "--json", "dose.csv", redirect="> out.json")
    terminal.type("model response ~ do\t")
    terminal.wait_for_prompt("model response ~ dose")
    terminal.press("C-c")
    terminal.wait_for_prompt("")
    terminal.enter("loss huber; step 1000000000000")
    terminal.wait_for(r"\d+% step")
    terminal.press("C-c")
    terminal.wait_for(r"interrupted\nravine>")
    assert terminal.ask("alternate_on") == "0"
    terminal.press("C-d")
    assert terminal.exit_status() == 0
    terminal.assert_sound()
    results = [json.loads(line) for line in terminal.read("out.json").splitlines()]
    assert [result["command"] for result in results] == ["load", "run", "step"]


def test_a_dumb_terminal_gets_the_plain_prompt(terminal):
    terminal.start("dose.csv", env={"TERM": "dumb"}, redirect="")
    assert "converged" in terminal.text() and terminal.ask("alternate_on") == "0"


def test_a_lesson_goes_on_from_its_own_state_after_an_experiment(terminal):
    terminal.start("-i", "-e", "lesson rate")
    terminal.wait_for("Press Enter to go on")
    terminal.enter("set lr=0.5 speed=1000; step 7")
    terminal.until(lambda: terminal.step == 7)
    terminal.press("Enter")
    terminal.wait_for("covers only 2%")
    terminal.until(lambda: terminal.step == 40)
    terminal.wait_for(r"lr 0\.02 ")


@pytest.fixture
def slow_lesson(terminal):
    """In the middle of a page whose steps would take hours."""
    (terminal.folder / "slow.rv").write_text(
        "load dose.csv; set scale=none speed=100; optimizer gd lr=1e-7\n"
        "step 1000000\nsay A timid rate.\nwait\nsay The end.\n"
    )
    terminal.start("-i", "-e", "lesson slow", env={"RAVINE_DATA": str(terminal.folder)})
    terminal.wait_for("running")
    return terminal


def test_a_lesson_says_nothing_of_a_run_that_was_steered(slow_lesson):
    slow_lesson.enter("set lr=0.125 speed=1e9")
    slow_lesson.wait_for(r"\A.* step 1,000,000 *\n(.*\n)*.*lr 0\.125 (.*\n)*.*Press Enter to go on")
    assert "timid" not in slow_lesson.text()
    slow_lesson.press("Enter")
    slow_lesson.wait_for(r"\A.* step 1,000,000 *\n(.*\n)*.*lr 1e-7 (.*\n)*.*A timid rate")


def test_enter_goes_on_with_a_paused_lesson(slow_lesson):
    slow_lesson.press("Space")
    slow_lesson.wait_for(r"\A.*(paused|ready)(.*\n)*.*Press Enter to go on")
    slow_lesson.press("Enter")
    slow_lesson.wait_for(r"\A.*running")
    slow_lesson.wait_for_steps()


def test_a_lesson_says_when_it_has_been_left(slow_lesson):
    slow_lesson.enter("surface bowl")
    slow_lesson.wait_for("you have left the lesson")


def test_a_lone_escape_swallows_nothing(idle):
    idle.press("Escape", "C-l")
    idle.type("view")
    idle.wait_for_prompt("view")


def test_a_heat_map_points_to_the_rows_that_do_not_fit(terminal):
    terminal.start("dose.csv", "-i", "-e", "tune decay=0.001..1:40; view cell 1 1", size=(80, 24))
    terminal.wait_for("best: momentum")
    terminal.wait_for(r"^│ +0\.001\[")
    terminal.wait_for("^│↑")
    assert "│↓" not in terminal.text()
    terminal.enter("view cell 1 40")
    terminal.wait_for("^│↓")
    terminal.wait_until_gone("^│↑")


def test_panels_show_a_column_by_its_own_name(terminal, ravine):
    ravine.table("marks.csv", **{"hours a week": [1, 2, 4, 5], "mark": [2, 5, 7, 8]})
    terminal.start("marks.csv", "-i", "-e", "solve", size=(140, 36))
    terminal.wait_for(r"hours a week ↑(.*\n)*.*intercept .* hours a week 0")
