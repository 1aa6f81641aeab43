libravine_a_SOURCES += \
	src/problem/build.h \
	src/problem/covariance.c src/problem/covariance.h \
	src/problem/evaluate/curvature.c src/problem/evaluate/curvature.h \
	src/problem/evaluate/evaluate.c src/problem/evaluate/evaluate.h \
	src/problem/evaluate/evaluate_lanes.h \
	src/problem/evaluate/precision.c src/problem/evaluate/precision.h \
	src/problem/evaluate/precision_lanes.h \
	src/problem/evaluate/row_set.c src/problem/evaluate/row_set.h \
	src/problem/evaluate/rows.h \
	src/problem/evaluate/score_lanes.h \
	src/problem/evaluate/slice.c src/problem/evaluate/slice.h \
	src/problem/evaluate/tangent.c src/problem/evaluate/tangent.h \
	src/problem/loss/loss.c src/problem/loss/loss.h \
	src/problem/loss/loss_list.h \
	src/problem/loss/named/all.h \
	src/problem/loss/named/huber.h \
	src/problem/loss/named/logistic.h \
	src/problem/loss/named/mae.h \
	src/problem/loss/named/mse.h \
	src/problem/loss/named/quantile.h \
	src/problem/loss/named/squared.h \
	src/problem/loss/perfect_fit.c src/problem/loss/perfect_fit.h \
	src/problem/loss/shape.c src/problem/loss/shape.h \
	src/problem/optimum/baseline.c src/problem/optimum/baseline.h \
	src/problem/optimum/check.c src/problem/optimum/check.h \
	src/problem/optimum/direct.h \
	src/problem/optimum/landing.c src/problem/optimum/landing.h \
	src/problem/optimum/marquardt.c src/problem/optimum/marquardt.h \
	src/problem/optimum/newton.c src/problem/optimum/newton.h \
	src/problem/optimum/of_formula.c \
	src/problem/optimum/of_surface.c \
	src/problem/optimum/of_terms.c \
	src/problem/optimum/optimum.c \
	src/problem/optimum/outliers.c src/problem/optimum/outliers.h \
	src/problem/optimum/quality.c src/problem/optimum/quality.h \
	src/problem/optimum/reference.c src/problem/optimum/reference.h \
	src/problem/optimum/round_start.c src/problem/optimum/round_start.h \
	src/problem/optimum/sample.c src/problem/optimum/sample.h \
	src/problem/optimum/search.c src/problem/optimum/search.h \
	src/problem/optimum/smoothing.c src/problem/optimum/smoothing.h \
	src/problem/problem.c src/problem/problem.h \
	src/problem/scale/coordinates.c src/problem/scale/coordinates.h \
	src/problem/scale/departure.c src/problem/scale/departure.h \
	src/problem/scale/dependence.c src/problem/scale/dependence.h \
	src/problem/scale/scaling.c src/problem/scale/scaling.h \
	src/problem/scale/term_scan.c src/problem/scale/term_scan.h \
	src/problem/scale/term_summary.c src/problem/scale/term_summary.h \
	src/problem/start.c
kernel_sources += \
	src/problem/evaluate/evaluate_kernel.c \
	src/problem/evaluate/pack_kernel.c \
	src/problem/evaluate/precision_kernel.c
