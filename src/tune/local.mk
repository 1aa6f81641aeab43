libravine_a_SOURCES += \
	src/tune/best_rate.h \
	src/tune/coverage.c src/tune/coverage.h \
	src/tune/lasting.c src/tune/lasting.h \
	src/tune/miss.c src/tune/miss.h \
	src/tune/pack.c src/tune/pack.h \
	src/tune/search.c src/tune/search.h \
	src/tune/search_words.c src/tune/search_words.h \
	src/tune/stability.c src/tune/stability.h \
	src/tune/survey.c src/tune/survey.h \
	src/tune/survey_run.c src/tune/survey_run.h \
	src/tune/sweep.c src/tune/sweep.h \
	src/tune/trial.c src/tune/trial.h \
	src/tune/tune.c src/tune/tune.h \
	src/tune/usual_axes.c src/tune/usual_axes.h \
	src/tune/verdict.c src/tune/verdict.h
kernel_sources += \
	src/tune/trials_kernel.c
