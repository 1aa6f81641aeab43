libravine_a_SOURCES += \
	src/shell/commands/back.c \
	src/shell/commands/bound.c \
	src/shell/commands/data.c \
	src/shell/commands/expect.c \
	src/shell/commands/export.c \
	src/shell/commands/help.c \
	src/shell/commands/let.c \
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
	src/shell/commands/solve.c \
	src/shell/commands/source.c \
	src/shell/commands/start.c \
	src/shell/commands/status.c \
	src/shell/commands/stream.c \
	src/shell/commands/surface.c \
	src/shell/commands/survey.c \
	src/shell/commands/tune.c \
	src/shell/commands/view.c \
	src/shell/commands/where.c \
	src/shell/commands/why.c \
	src/shell/console.c src/shell/console.h \
	src/shell/exports/c.c \
	src/shell/exports/export.h \
	src/shell/exports/fits.c \
	src/shell/exports/list.h \
	src/shell/exports/params.c \
	src/shell/exports/picture.c \
	src/shell/exports/predictions.c \
	src/shell/exports/survey.c \
	src/shell/exports/trace.c \
	src/shell/exports/tune.c \
	src/shell/help/lessons.c src/shell/help/lessons.h \
	src/shell/help/manual.c src/shell/help/manual.h \
	src/shell/help/manual_tables.c src/shell/help/manual_tables.h \
	src/shell/report/fit_result.c src/shell/report/fit_result.h \
	src/shell/report/fits_merge.c \
	src/shell/report/fits_text.c \
	src/shell/report/layout.c src/shell/report/layout.h \
	src/shell/report/output.c src/shell/report/output.h \
	src/shell/report/result.c src/shell/report/result.h \
	src/shell/report/shards.c src/shell/report/shards.h \
	src/shell/report/sheet.c src/shell/report/sheet.h \
	src/shell/report/standing.c src/shell/report/standing.h \
	src/shell/report/survey_lines.c src/shell/report/survey_lines.h \
	src/shell/report/survey_merge.c \
	src/shell/report/survey_text.c src/shell/report/survey_text.h \
	src/shell/report/tuning_panels.c \
	src/shell/session/activity.c src/shell/session/activity.h \
	src/shell/session/change.c src/shell/session/change.h \
	src/shell/session/clause_edit.c src/shell/session/clause_edit.h \
	src/shell/session/display.c src/shell/session/display.h \
	src/shell/session/feed.c src/shell/session/feed.h \
	src/shell/session/many_sets.c src/shell/session/many_sets.h \
	src/shell/session/pace.c src/shell/session/pace.h \
	src/shell/session/prediction.c src/shell/session/prediction.h \
	src/shell/session/race_clock.c src/shell/session/race_clock.h \
	src/shell/session/racers.c src/shell/session/racers.h \
	src/shell/session/session.c src/shell/session/session.h \
	src/shell/session/state.h \
	src/shell/session/task.c src/shell/session/task.h \
	src/shell/session/tuning.c src/shell/session/tuning.h \
	src/shell/syntax/claim.c src/shell/syntax/claim.h \
	src/shell/syntax/command.c src/shell/syntax/command.h \
	src/shell/syntax/complete.c src/shell/syntax/complete.h \
	src/shell/syntax/keys.c src/shell/syntax/keys.h \
	src/shell/syntax/offer.c src/shell/syntax/offer.h \
	src/shell/syntax/paths.c src/shell/syntax/paths.h \
	src/shell/syntax/script.c src/shell/syntax/script.h \
	src/shell/syntax/words.c src/shell/syntax/words.h

# By this link the program finds its data before it is installed.
EXTRA_src_ravine_DEPENDENCIES = src/uninstalled-data
CLEANFILES += src/uninstalled-data
src/uninstalled-data:
	$(AM_V_at)$(MKDIR_P) src && ln -sfn '$(abs_srcdir)/data' $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/shell/bash-completion/ravine

check_PROGRAMS += tests/unit/test_session
tests_unit_test_session_SOURCES = tests/unit/test_session.c
