libravine_a_SOURCES += \
	src/tui/controls.c src/tui/controls.h \
	src/tui/window.c src/tui/window.h \
	src/tui/editor.c src/tui/editor.h \
	src/tui/footer.c src/tui/footer.h \
	src/tui/text_pen.c src/tui/text_pen.h \
	src/tui/input.c src/tui/input.h \
	src/tui/log.c src/tui/log.h \
	src/tui/prompt.c src/tui/prompt.h \
	src/tui/signals.c src/tui/signals.h \
	src/tui/terminal.c src/tui/terminal.h \
	src/tui/wakeup.c src/tui/wakeup.h \
	src/tui/worker.c src/tui/worker.h \
	src/tui/plain.c src/tui/screen.c src/tui/tui.h

check_PROGRAMS += tests/unit/test_input
tests_unit_test_input_SOURCES = tests/unit/test_input.c
