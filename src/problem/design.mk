libravine_a_SOURCES += \
	src/problem/design.c src/problem/design.h \
	src/problem/design_checks.c \
	src/problem/design_coefficients.c \
	src/problem/design_plan.c src/problem/design_plan.h \
	src/problem/design_reader.c \
	src/problem/design_rows.c src/problem/design_rows.h \
	src/problem/design_terms.c src/problem/design_terms.h \
	src/problem/model.c src/problem/model.h src/problem/model_parts.h

check_PROGRAMS += tests/unit/test_design
tests_unit_test_design_SOURCES = tests/unit/test_design.c
