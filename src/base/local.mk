libravine_a_SOURCES += \
	src/base/arithmetic.h \
	src/base/error.c src/base/error.h \
	src/base/isa.c src/base/isa.h \
	src/base/job.c src/base/job.h \
	src/base/lanes.h \
	src/base/lanes_exp.h \
	src/base/number.c src/base/number.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/random.h \
	src/base/scalar.h \
	src/base/text.c src/base/text.h

check_PROGRAMS += tests/unit/test_number
tests_unit_test_number_SOURCES = tests/unit/test_number.c
