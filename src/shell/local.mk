libravine_a_SOURCES += \
	src/shell/activity.c src/shell/activity.h \
	src/shell/change.c src/shell/change.h \
	src/shell/command.c src/shell/command.h \
	src/shell/complete.c src/shell/complete.h \
	src/shell/console.c src/shell/console.h \
	src/shell/display.c src/shell/display.h \
	src/shell/export.h \
	src/shell/feed.c src/shell/feed.h \
	src/shell/keys.c src/shell/keys.h \
	src/shell/layout.c src/shell/layout.h \
	src/shell/lessons.c src/shell/lessons.h \
	src/shell/manual.c src/shell/manual.h \
	src/shell/manual_tables.c src/shell/manual_tables.h \
	src/shell/offer.c src/shell/offer.h \
	src/shell/output.c src/shell/output.h \
	src/shell/pace.c src/shell/pace.h \
	src/shell/paths.c src/shell/paths.h \
	src/shell/prediction.c src/shell/prediction.h \
	src/shell/racers.c src/shell/racers.h \
	src/shell/result.c src/shell/result.h \
	src/shell/script.c src/shell/script.h \
	src/shell/session.c src/shell/session.h \
	src/shell/sheet.c src/shell/sheet.h \
	src/shell/standing.c src/shell/standing.h \
	src/shell/state.h \
	src/shell/survey_lines.c src/shell/survey_lines.h src/shell/survey_merge.c \
	src/shell/tuning.c src/shell/tuning.h src/shell/tuning_panels.c \
	src/shell/task.c src/shell/task.h \
	src/shell/words.c src/shell/words.h \
	src/shell/commands/back.c \
	src/shell/commands/data.c \
	src/shell/commands/expect.c \
	src/shell/commands/export.c \
	src/shell/commands/help.c \
	src/shell/commands/list.h \
	src/shell/commands/load.c \
	src/shell/commands/loss.c \
	src/shell/commands/model.c \
	src/shell/commands/optimizer.c \
	src/shell/commands/params.c \
	src/shell/commands/predict.c \
	src/shell/commands/race.c \
	src/shell/commands/reset.c \
	src/shell/commands/run.c \
	src/shell/commands/save.c \
	src/shell/commands/say.c \
	src/shell/commands/set.c \
	src/shell/commands/source.c \
	src/shell/commands/start.c \
	src/shell/commands/status.c \
	src/shell/commands/stream.c \
	src/shell/commands/survey.c \
	src/shell/commands/tune.c \
	src/shell/commands/why.c \
	src/shell/commands/surface.c \
	src/shell/commands/view.c \
	src/shell/exports/list.h \
	src/shell/exports/params.c \
	src/shell/exports/picture.c \
	src/shell/exports/predictions.c \
	src/shell/exports/survey.c \
	src/shell/exports/tune.c \
	src/shell/exports/trace.c

# By this link the program finds its data before it is installed.
EXTRA_src_ravine_DEPENDENCIES = src/uninstalled-data
CLEANFILES += src/uninstalled-data
src/uninstalled-data:
	$(AM_V_at)$(MKDIR_P) src && ln -sfn '$(abs_srcdir)/data' $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/shell/bash-completion/ravine

check_PROGRAMS += tests/unit/test_session
tests_unit_test_session_SOURCES = tests/unit/test_session.c
