libravine_a_SOURCES += \
	src/expr/arithmetic.c \
	src/expr/c_text.c src/expr/c_text.h \
	src/expr/compile.c \
	src/expr/derivative.c \
	src/expr/expr.h \
	src/expr/guess.c src/expr/guess.h \
	src/expr/machine.c src/expr/machine.h \
	src/expr/node.h \
	src/expr/operations.c src/expr/operations.h \
	src/expr/parser.c \
	src/expr/pool.c \
	src/expr/program.h \
	src/expr/routine.c src/expr/routine.h \
	src/expr/scanner.c src/expr/scanner.h \
	src/expr/simplify.c \
	src/expr/walk.c
kernel_sources += \
	src/expr/machine_kernel.c

check_PROGRAMS += tests/unit/test_expr tests/unit/test_derivatives
tests_unit_test_expr_SOURCES = tests/unit/test_expr.c tests/unit/evaluate.h
tests_unit_test_derivatives_SOURCES = tests/unit/test_derivatives.c tests/unit/evaluate.h
