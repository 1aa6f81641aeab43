#!/usr/bin/env python3
"""Plays seeded random keys, commands, mouse and resizes at ravine, in a scratch folder.

It fails if ravine crashes, stops answering, prints to stderr (as sanitizers do) or leaves the
terminal unsound.
"""

import argparse
import os
import random
import re
import shutil
import tempfile
import time
from pathlib import Path

from tmux import CLICK, WHEEL_DOWN, WHEEL_UP, Terminal

DATA = Path(__file__).resolve().parents[2] / "data"

# Each {a|b} is a choice. Nothing typed holds a slash, so no edit names a file in another folder.
COMMANDS = """
load {dose|sensor|outliers|houses|charge|classes|spring|absent}.csv; run
load sensor.csv; model 1 ~ x^2 + y^2 + z^2 + x + y + z; run
load charge.csv; model volts = a*(1-exp(-b*seconds)) with a=1 b=1; run
load classes.csv; loss logistic; run
surface {bowl|ravine|saddle|plateau|rosenbrock|beale|himmelblau|rastrigin|= x^2 - log(y)}; run
loss {squared|mae|huber|quantile tau=0.8|logistic|= abs(r)^1.5|= log(r)}
optimizer {gd|sgd|minibatch|momentum|nesterov|asgd|adagrad|rmsprop|adam|lion|auto}
set lr {auto|0.01|0.3|5|1e300|-1|*2}
set {decay 0.01|schedule cosine|batch 5|batch 2..9|batch auto|holdout 0.3|holdout 0|l1 0.1|l2 0.1}
set {scale none|scale whiten|scale standard|precision f16|precision q8.8|precision f64|clip 1}
set speed {auto|5|1000|1e9}
{run|run 50|step|step 300|pause|reset|back|back 40|back good|start best}
{status|params|solve|why|data|set|help|help tune|help keys|lesson|apply}
race {all|tuned|off|gd, adam lr=0.1|gd scale=none, sgd}; run
tune {steps=100|all steps=50|adam batch=1,full steps=50}
survey unit*.csv steps=100
stream {dose|sensor}.csv
view {surface|loss|fit|3d|params|rate|residuals|step|race|tune|survey|usual|next|3d loss fit}
view {log|linear|excess|passes|steps|contours|spin|braille|plane path|zoom in|zoom off|pan left}
view {cursor 5|cursor off|turn up|cell left|row down|open}
lesson {demo|rate|bowl|outliers|batches|decay|momentum|adaptive|scaling}
{save soak.rv force|source soak.rv|export params soak.csv force|export picture soak.png force}
{say 宽 é `words` and a tail|wait 0.2|wait|expect loss < 0}
""".strip().splitlines()

KEYS = """Space [ ] { } ( ) , . < > ? + - ^ ! Enter Enter Escape Tab BSpace DC Home End Up Down Left
Right PPage NPage C-a C-e C-k C-u C-w C-y C-r C-s C-g C-l C-c C-t C-v C-_ M-b M-f M-3 F5 s e t é 宽
""".split()


def command(dice):
    return re.sub(r"{(.*?)}", lambda group: dice.choice(group[1].split("|")), dice.choice(COMMANDS))


def act(terminal, dice):
    roll = dice.random()
    if roll < 0.35:
        terminal.type(f"\x07\x05\x15{command(dice)}\r")
    elif roll < 0.75:
        terminal.press("--", *dice.choices(KEYS, k=dice.randint(1, 6)))
    elif roll < 0.88:
        button = dice.choice([CLICK, WHEEL_UP, WHEEL_DOWN])
        terminal.mouse(button, dice.randrange(130), dice.randrange(45))
    elif roll < 0.93:
        terminal.paste("\n".join(command(dice) for _ in range(dice.randint(1, 3))))
    else:
        terminal.resize(dice.randint(1, 220), dice.randint(1, 60))


def assert_answers(terminal, number):
    terminal.resize(100, 30)
    # The first Ctrl-C may only finish a half-typed escape sequence.
    terminal.type(f"\x03\x03say {number} and counting\r")
    terminal.wait_for(rf"[▌|] {number} and counting")


def soak(program, folder, seconds, seed):
    for table in DATA.rglob("*.csv"):
        shutil.copyfile(table, Path(folder, table.name))
    env = {**os.environ, "HOME": str(folder), "LC_ALL": "C.UTF-8", "RAVINE_DATA": str(DATA)}
    # The slow unwinder sees through libraries, which their leaks are told by.
    env["ASAN_OPTIONS"] = "fast_unwind_on_malloc=0:malloc_context_size=12"
    env["LSAN_OPTIONS"] = f"suppressions='{DATA.parent}/tests/leaks.supp':print_suppressions=0"
    terminal, dice = Terminal(program, folder, env), random.Random(seed)
    try:
        terminal.start()
        actions, end = 0, time.monotonic() + seconds
        while time.monotonic() < end:
            act(terminal, dice)
            actions += 1
            # Sooner or later: some actions should land in mid-run, and some after it.
            time.sleep(dice.choice([0, 0, 0.02, 0.1]))
            assert not terminal.read(".status"), f"action {actions}: {terminal.read('.errors')}"
            if actions % 100 == 0:
                assert_answers(terminal, actions)
        assert_answers(terminal, -actions)
        terminal.quit()
        terminal.assert_sound()
        return actions
    finally:
        terminal.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=os.path.abspath)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        print(soak(options.program, folder, options.seconds, options.seed), "actions, no fault")


if __name__ == "__main__":
    main()
