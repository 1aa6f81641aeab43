libravine_a_SOURCES += \
	src/table/builder.c src/table/builder.h \
	src/table/cell.c src/table/cell.h \
	src/table/column.c src/table/column.h \
	src/table/decimal.c src/table/decimal.h \
	src/table/field.c src/table/field.h \
	src/table/labels.c src/table/labels.h \
	src/table/layout/dialect.c src/table/layout/dialect.h \
	src/table/layout/header.c src/table/layout/header.h \
	src/table/layout/layout.c src/table/layout/layout.h \
	src/table/layout/names.c src/table/layout/names.h \
	src/table/layout/sample.c src/table/layout/sample.h \
	src/table/layout/shape.c src/table/layout/shape.h \
	src/table/layout/style.c src/table/layout/style.h \
	src/table/levels.c src/table/levels.h \
	src/table/moment.c src/table/moment.h \
	src/table/numeral.c src/table/numeral.h \
	src/table/options.c \
	src/table/read.c \
	src/table/recoder.c src/table/recoder.h \
	src/table/rows.c src/table/rows.h \
	src/table/serial.c src/table/serial.h \
	src/table/source.c src/table/source.h \
	src/table/storage.h \
	src/table/stream.c src/table/stream.h \
	src/table/summary.c src/table/summary.h \
	src/table/table.c src/table/table.h \
	src/table/tally.c src/table/tally.h

check_PROGRAMS += tests/unit/test_table_dialects tests/unit/test_table_large \
	tests/unit/test_table_stream
tests_unit_test_table_dialects_SOURCES = tests/unit/test_table_dialects.c tests/unit/table_fixture.h
tests_unit_test_table_large_SOURCES = tests/unit/test_table_large.c tests/unit/table_fixture.h
tests_unit_test_table_stream_SOURCES = tests/unit/test_table_stream.c tests/unit/table_fixture.h
