libravine_a_SOURCES += \
	src/problem/core.h \
	src/problem/curvature.c src/problem/curvature.h \
	src/problem/dependence.c src/problem/dependence.h \
	src/problem/evaluate.c src/problem/evaluate.h \
	src/problem/evaluate_lanes.h \
	src/problem/formula_fit.c src/problem/formula_fit.h \
	src/problem/loss.c src/problem/loss.h \
	src/problem/loss_list.h \
	src/problem/loss_shape.c src/problem/loss_shape.h \
	src/problem/losses/all.h \
	src/problem/losses/huber.h \
	src/problem/losses/logistic.h \
	src/problem/losses/mae.h \
	src/problem/losses/mse.h \
	src/problem/losses/quantile.h \
	src/problem/losses/squared.h \
	src/problem/matrix.c src/problem/matrix.h \
	src/problem/matrix_lanes.h \
	src/problem/newton.c src/problem/newton.h \
	src/problem/optimum.c src/problem/optimum.h \
	src/problem/outliers.c src/problem/outliers.h \
	src/problem/perfect_fit.c src/problem/perfect_fit.h \
	src/problem/precision.c src/problem/precision.h \
	src/problem/problem.c src/problem/problem.h \
	src/problem/quality.c src/problem/quality.h \
	src/problem/rows.c src/problem/rows.h \
	src/problem/scaling.c src/problem/scaling.h \
	src/problem/score_lanes.h \
	src/problem/slice.c src/problem/slice.h \
	src/problem/smoothing.c src/problem/smoothing.h \
	src/problem/surface.c src/problem/surface.h \
	src/problem/surface_optimum.c \
	src/problem/tangent.c src/problem/tangent.h \
	src/problem/term_scan.c src/problem/term_scan.h \
	src/problem/term_summary.c src/problem/term_summary.h
kernel_sources += \
	src/problem/evaluate_kernel.c \
	src/problem/matrix_kernel.c \
	src/problem/pack_kernel.c \
	src/problem/precision_kernel.c
