libravine_a_SOURCES += \
	src/sets/data_sets.c src/sets/data_sets.h \
	src/sets/groups.c src/sets/groups.h
