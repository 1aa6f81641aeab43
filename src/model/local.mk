libravine_a_SOURCES += \
	src/model/clauses.c src/model/clauses.h \
	src/model/derived.c src/model/derived.h \
	src/model/design/arithmetic.c \
	src/model/design/checks.c \
	src/model/design/coefficients.c \
	src/model/design/design.c src/model/design/design.h \
	src/model/design/plan.c src/model/design/plan.h \
	src/model/design/reader.c \
	src/model/design/row_choice.c src/model/design/row_choice.h \
	src/model/design/row_formula.c src/model/design/row_formula.h \
	src/model/design/terms.c src/model/design/terms.h \
	src/model/design/usable_rows.c src/model/design/usable_rows.h \
	src/model/hypothesis.c src/model/hypothesis.h \
	src/model/kinds/formula.c \
	src/model/kinds/kinds.h \
	src/model/kinds/terms.c \
	src/model/model.c src/model/model.h \
	src/model/model_parts.h \
	src/model/surface.c src/model/surface.h

check_PROGRAMS += tests/unit/test_design
tests_unit_test_design_SOURCES = tests/unit/test_design.c
