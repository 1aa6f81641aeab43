libravine_a_SOURCES += \
	src/plot/arrangement.c src/plot/arrangement.h \
	src/plot/bars.h \
	src/plot/canvas.c src/plot/canvas.h \
	src/plot/cell_canvas.c src/plot/cell_canvas.h \
	src/plot/cells.c src/plot/cells.h \
	src/plot/chart.c src/plot/chart.h \
	src/plot/contour.c src/plot/contour.h \
	src/plot/film.c src/plot/film.h \
	src/plot/framing.c src/plot/framing.h \
	src/plot/glyphs.c src/plot/glyphs.h \
	src/plot/ink.c src/plot/ink.h \
	src/plot/landscape.c src/plot/landscape.h \
	src/plot/painter.c src/plot/painter.h \
	src/plot/panel.c src/plot/panel.h \
	src/plot/panel_fit.c \
	src/plot/panel_loss.c \
	src/plot/panel_params.c \
	src/plot/panel_race.c \
	src/plot/panel_rate.c \
	src/plot/panel_residuals.c \
	src/plot/panel_solid.c \
	src/plot/panel_step.c \
	src/plot/panel_surface.c \
	src/plot/panel_survey.c \
	src/plot/panel_tune.c \
	src/plot/paths.c src/plot/paths.h \
	src/plot/picture.c src/plot/picture.h \
	src/plot/picture_canvas.c src/plot/picture_canvas.h \
	src/plot/plane.c src/plot/plane.h \
	src/plot/quantise.c src/plot/quantise.h \
	src/plot/relief.c src/plot/relief.h \
	src/plot/results.c \
	src/plot/rows.c src/plot/rows.h \
	src/plot/scene.c src/plot/scene.h \
	src/plot/scene_parts.h \
	src/plot/solid.c src/plot/solid.h \
	src/plot/status_lines.c \
	src/plot/step_arrows.c src/plot/step_arrows.h \
	src/plot/terrain.c src/plot/terrain.h \
	src/plot/timeline.c src/plot/timeline.h \
	src/plot/title_bar.c \
	src/plot/track.c src/plot/track.h \
	src/plot/view.c src/plot/view.h \
	src/plot/view_request.h \
	src/plot/view_verbs.c src/plot/view_verbs.h \
	src/plot/view_verbs_plots.c \
	src/plot/view_verbs_results.c

plot_fixture = tests/unit/plot_fixture.c tests/unit/plot_fixture.h
check_PROGRAMS += tests/unit/test_painter tests/unit/test_screens
tests_unit_test_painter_SOURCES = tests/unit/test_painter.c $(plot_fixture)
tests_unit_test_screens_SOURCES = tests/unit/test_screens.c $(plot_fixture)
tests_unit_test_screens_CPPFLAGS = $(AM_CPPFLAGS) -DSCREENS='"$(abs_srcdir)/tests/unit/screens"'
EXTRA_DIST += tests/unit/screens
