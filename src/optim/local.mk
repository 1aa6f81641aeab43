libravine_a_SOURCES += \
	src/optim/descent.h \
	src/optim/methods/auto.c \
	src/optim/methods/lbfgs.c src/optim/methods/lbfgs.h \
	src/optim/methods/newton.c src/optim/methods/newton.h \
	src/optim/methods/newton_step.h \
	src/optim/methods/newton_sums.c src/optim/methods/newton_sums.h \
	src/optim/methods/reweight.h \
	src/optim/optimizer.c src/optim/optimizer.h \
	src/optim/optimizer_list.h \
	src/optim/rule_lanes.h \
	src/optim/rules/adabelief.h \
	src/optim/rules/adadelta.h \
	src/optim/rules/adagrad.h \
	src/optim/rules/adam.h \
	src/optim/rules/adamax.h \
	src/optim/rules/adamw.h \
	src/optim/rules/all.h \
	src/optim/rules/amsgrad.h \
	src/optim/rules/asgd.h \
	src/optim/rules/factors.h \
	src/optim/rules/gd.h \
	src/optim/rules/lion.h \
	src/optim/rules/momentum.h \
	src/optim/rules/nadam.h \
	src/optim/rules/nesterov.h \
	src/optim/rules/order.h \
	src/optim/rules/radam.h \
	src/optim/rules/rmsprop.h \
	src/optim/rules/schedules.h \
	src/optim/schedule.h \
	src/optim/stepper_lanes.h
kernel_sources += \
	src/optim/rule_kernel.c
