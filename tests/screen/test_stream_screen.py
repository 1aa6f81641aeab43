"""`stream` on the screen, with a source that is slow or silent."""

import os


def rows(first, count):
    return "".join(f"{i % 17},{3 + 2 * (i % 17) + i % 3}\n" for i in range(first, first + count))


def test_the_prompt_steers_while_the_source_is_silent(terminal):
    fifo = terminal.folder / "fifo"
    os.mkfifo(fifo)
    terminal.start("-i", "-e", "stream fifo")
    terminal.wait_for("waiting for the first rows")
    terminal.enter("optimizer sgd")
    terminal.settle()
    with open(fifo, "w", buffering=1) as source:
        source.write("x,y\n" + rows(0, 150))
        terminal.until(lambda: terminal.step == 150)
        terminal.enter("optimizer adam lr=0.0125")
        terminal.settle()
        source.write(rows(150, 10))
        terminal.until(lambda: terminal.step == 160)
        terminal.wait_for(r"adam.*0\.0125")

        terminal.enter("pause")
        terminal.settle()
        source.write(rows(160, 5))
        terminal.settle()
        assert terminal.step == 160
        terminal.enter("run")
        terminal.until(lambda: terminal.step == 165)
    terminal.wait_for("the stream has ended")
    terminal.quit()


def test_ctrl_c_closes_a_stream_that_never_began(terminal):
    os.mkfifo(terminal.folder / "fifo")
    terminal.start("-i", "-e", "load dose.csv; step 3; stream fifo")
    terminal.wait_for("waiting for the first rows")
    terminal.press("C-c")
    terminal.wait_for("interrupted")
    assert terminal.step == 3
    terminal.quit()


def test_a_file_plays_to_the_numbers_of_a_script(terminal, ravine):
    (terminal.folder / "rows.csv").write_text("x,y\n" + rows(0, 400))
    ravine.json("stream rows.csv; export params script.json")
    terminal.start("-i", "-e", "set speed 900; stream rows.csv; export params screen.json")
    assert terminal.until(lambda: terminal.read("screen.json")) == terminal.read("script.json")
    terminal.quit()


def test_a_diverged_stream_is_held_open_and_learns_again_after_reset(terminal):
    fifo = terminal.folder / "fifo"
    os.mkfifo(fifo)
    terminal.start()
    terminal.wait_for("dose.csv")
    terminal.enter("stream fifo")
    terminal.wait_for("waiting for the first rows")
    terminal.enter("optimizer sgd lr=50")
    terminal.settle()
    with open(fifo, "w", buffering=1) as source:
        source.write("x,y\n" + rows(0, 100))
        terminal.wait_for("held open")
        terminal.enter("reset; set lr=0.01")
        terminal.enter("run")
        terminal.settle()
        source.write(rows(100, 2000))
    terminal.wait_for("the stream has ended")
    terminal.wait_for(r"sgd +lr 0\.01 .*\n.* x (1\.9|2\.0)")
    terminal.quit()
