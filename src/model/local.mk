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
	src/model/design/starts.c src/model/design/starts.h \
	src/model/design/terms.c src/model/design/terms.h \
	src/model/design/usable_rows.c src/model/design/usable_rows.h \
	src/model/hypothesis.c src/model/hypothesis.h \
	src/model/kinds/formula.c \
	src/model/kinds/kinds.h \
	src/model/kinds/terms.c \
	src/model/model.c src/model/model.h \
	src/model/model_parts.h \
	src/model/shapes/calibration.h \
	src/model/shapes/cloud.h \
	src/model/shapes/cloud_fit.c src/model/shapes/cloud_fit.h \
	src/model/shapes/flaw.c \
	src/model/shapes/quadric.h \
	src/model/shapes/shape.c src/model/shapes/shape.h \
	src/model/shapes/shape_parts.h \
	src/model/shapes/strays.c src/model/shapes/strays.h \
	src/model/shapes/syntax.c src/model/shapes/syntax.h \
	src/model/shapes/values.c \
	src/model/surface.c src/model/surface.h
kernel_sources += \
	src/model/shapes/cloud_kernel.c

check_PROGRAMS += tests/unit/test_design
tests_unit_test_design_SOURCES = tests/unit/test_design.c
