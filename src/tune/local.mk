libravine_a_SOURCES += \
	src/tune/best_rate.h \
	src/tune/miss.c src/tune/miss.h \
	src/tune/pack.c src/tune/pack.h \
	src/tune/search.c src/tune/search.h \
	src/tune/search_words.c src/tune/search_words.h \
	src/tune/survey.c src/tune/survey.h \
	src/tune/sweep.c src/tune/sweep.h \
	src/tune/trial.c src/tune/trial.h \
	src/tune/tune.c src/tune/tune.h \
	src/tune/usual_axes.c src/tune/usual_axes.h \
	src/tune/verdict.c src/tune/verdict.h
kernel_sources += \
	src/tune/trials_kernel.c
