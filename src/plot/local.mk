libravine_a_SOURCES += \
	src/plot/canvas/canvas.c src/plot/canvas/canvas.h \
	src/plot/canvas/cell_canvas.c src/plot/canvas/cell_canvas.h \
	src/plot/canvas/cells.c src/plot/canvas/cells.h \
	src/plot/canvas/chart.c src/plot/canvas/chart.h \
	src/plot/canvas/glyphs.c src/plot/canvas/glyphs.h \
	src/plot/canvas/ink.c src/plot/canvas/ink.h \
	src/plot/painter.c src/plot/painter.h \
	src/plot/panels/arrangement.c src/plot/panels/arrangement.h \
	src/plot/panels/bars.h \
	src/plot/panels/fit.c \
	src/plot/panels/fits.c \
	src/plot/panels/loss.c \
	src/plot/panels/panel.c src/plot/panels/panel.h \
	src/plot/panels/params.c \
	src/plot/panels/race.c \
	src/plot/panels/rate.c \
	src/plot/panels/residuals.c \
	src/plot/panels/sets.c \
	src/plot/panels/shape.c src/plot/panels/shape.h \
	src/plot/panels/solid.c \
	src/plot/panels/status_lines.c \
	src/plot/panels/step.c \
	src/plot/panels/surface.c \
	src/plot/panels/survey.c \
	src/plot/panels/timeline.c src/plot/panels/timeline.h \
	src/plot/panels/title_bar.c \
	src/plot/panels/tune.c \
	src/plot/picture/film.c src/plot/picture/film.h \
	src/plot/picture/picture.c src/plot/picture/picture.h \
	src/plot/picture/picture_canvas.c src/plot/picture/picture_canvas.h \
	src/plot/picture/quantise.c src/plot/picture/quantise.h \
	src/plot/scene/fit_table.c src/plot/scene/fit_table.h \
	src/plot/scene/results.c \
	src/plot/scene/row_sample.c src/plot/scene/row_sample.h \
	src/plot/scene/scene.c src/plot/scene/scene.h \
	src/plot/scene/scene_parts.h \
	src/plot/scene/track.c src/plot/scene/track.h \
	src/plot/surface/contour.c src/plot/surface/contour.h \
	src/plot/surface/fence.c src/plot/surface/fence.h \
	src/plot/surface/framing.c src/plot/surface/framing.h \
	src/plot/surface/landscape.c src/plot/surface/landscape.h \
	src/plot/surface/paths.c src/plot/surface/paths.h \
	src/plot/surface/plane.c src/plot/surface/plane.h \
	src/plot/surface/relief.c src/plot/surface/relief.h \
	src/plot/surface/solid.c src/plot/surface/solid.h \
	src/plot/surface/step_arrows.c src/plot/surface/step_arrows.h \
	src/plot/surface/terrain.c src/plot/surface/terrain.h \
	src/plot/view/view.c src/plot/view/view.h \
	src/plot/view/view_request.h \
	src/plot/view/view_verbs.c src/plot/view/view_verbs.h \
	src/plot/view/view_verbs_plots.c \
	src/plot/view/view_verbs_results.c

plot_fixture = tests/unit/plot_fixture.c tests/unit/plot_fixture.h
check_PROGRAMS += tests/unit/test_painter tests/unit/test_screens
tests_unit_test_painter_SOURCES = tests/unit/test_painter.c $(plot_fixture)
tests_unit_test_screens_SOURCES = tests/unit/test_screens.c $(plot_fixture)
tests_unit_test_screens_CPPFLAGS = $(AM_CPPFLAGS) -DSCREENS='"$(abs_srcdir)/tests/unit/screens"'
EXTRA_DIST += tests/unit/screens
