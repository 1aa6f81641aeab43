libravine_a_SOURCES += \
	src/expr/compile.c src/expr/program.h \
	src/expr/derivative.c \
	src/expr/machine.c src/expr/machine.h \
	src/expr/operations.c src/expr/operations.h \
	src/expr/parser.c \
	src/expr/pool.c src/expr/expr.h src/expr/node.h \
	src/expr/scanner.c src/expr/scanner.h \
	src/expr/simplify.c \
	src/expr/walk.c
kernel_sources += src/expr/machine_kernel.c
