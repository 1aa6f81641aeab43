libravine_a_SOURCES += \
	src/run/advance.c \
	src/run/arithmetic.c src/run/arithmetic.h \
	src/run/auto_rate.c src/run/auto_rate.h \
	src/run/change.c \
	src/run/checkpoint.c src/run/checkpoint.h \
	src/run/ending.c src/run/ending.h \
	src/run/history.c src/run/history.h \
	src/run/online.c src/run/online.h \
	src/run/plan.c src/run/plan.h \
	src/run/preview.c src/run/preview.h \
	src/run/rehearsal.c src/run/rehearsal.h \
	src/run/replay.c \
	src/run/run.c src/run/run.h \
	src/run/sampler.c src/run/sampler.h \
	src/run/sampling.c src/run/sampling.h \
	src/run/settings.c src/run/settings.h \
	src/run/state.h \
	src/run/status.c
kernel_sources += \
	src/run/step_kernel.c
