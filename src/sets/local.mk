libravine_a_SOURCES += \
	src/sets/data_sets.c src/sets/data_sets.h \
	src/sets/fit.c src/sets/fit.h \
	src/sets/fits.c src/sets/fits.h \
	src/sets/groups.c src/sets/groups.h \
	src/sets/pattern.c src/sets/pattern.h \
	src/sets/quick_fit.c src/sets/quick_fit.h \
	src/sets/solve_each.c src/sets/solve_each.h
