libravine_a_SOURCES += \
	src/table/builder.c src/table/builder.h \
	src/table/cell.c src/table/cell.h \
	src/table/column.c src/table/column.h \
	src/table/decimal.c src/table/decimal.h \
	src/table/dialect.c src/table/dialect.h \
	src/table/field.c src/table/field.h \
	src/table/header.c src/table/header.h \
	src/table/layout.c src/table/layout.h \
	src/table/levels.c src/table/levels.h \
	src/table/numeral.c src/table/numeral.h \
	src/table/options.c \
	src/table/read.c \
	src/table/rows.c src/table/rows.h \
	src/table/sample.c src/table/sample.h \
	src/table/separator.c src/table/separator.h \
	src/table/source.c src/table/source.h \
	src/table/storage.h \
	src/table/stream.c src/table/stream.h \
	src/table/style.c src/table/style.h \
	src/table/table.c src/table/table.h

check_PROGRAMS += tests/unit/test_table_dialects tests/unit/test_table_large \
	tests/unit/test_table_stream
tests_unit_test_table_dialects_SOURCES = tests/unit/test_table_dialects.c tests/unit/table_fixture.h
tests_unit_test_table_large_SOURCES = tests/unit/test_table_large.c tests/unit/table_fixture.h
tests_unit_test_table_stream_SOURCES = tests/unit/test_table_stream.c tests/unit/table_fixture.h
