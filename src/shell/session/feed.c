#include "shell/session/feed.h"

#include "base/number.h"
#include "model/shapes/shape.h"
#include "problem/scale/departure.h"
#include "run/online.h"
#include "shell/report/result.h"
#include "shell/session/racers.h"
#include "shell/session/task.h"

static const double SECONDS_BEFORE_TELLING = 0.5, SECONDS_BETWEEN_TELLINGS = 2;

static const double LEAST_FIRST_COVERAGE = 0.6;
enum { FEWEST_FIRST_ROWS = 100 };

Feed *feed_new(TableStream *stream) {
    return g_memdup2(
        &(Feed){.stream = stream, .next_telling = seconds_now() + SECONDS_BEFORE_TELLING},
        sizeof(Feed));
}

void feed_free(Feed *feed) {
    table_stream_free(feed->stream);
    g_clear_pointer(&feed->design, design_unref);
    g_clear_pointer(&feed->first, problem_unref);
    g_free(feed->spreads);
    g_clear_pointer(&feed->arrived, table_unref);
    g_free(feed);
}

// Adopting a run ends every stream, so this one stands aside meanwhile.
static void adopt(Session *session, Run *run) {
    Script *script = session_script(session);
    const Activity own = script->activity;
    script->activity = (Activity){0};
    task_adopt_online(session, run);
    script->activity = own;
}

static bool begin_run(Feed *feed, Session *session, GError **error) {
    const Choices choices = task_choices(session);
    const Job *job = session_job(session);
    g_autoptr(Design) design =
        design_new(choices.model, feed->arrived, loss_needs(choices.loss), job, error);
    const Task task = {.design = design, .loss = choices.loss};
    g_autoptr(Problem) problem =
        design ? settings_problem(&choices.settings, &task, NULL, job, error) : NULL;
    if (!problem || !online_accepts(&choices.settings, error)) {
        return false;
    }
    // A shape has waited for its first rows, and few may follow them.
    const double *start = design->shape ? problem_known_reference(problem)->coefficients : NULL;
    adopt(session, online_new(problem, &choices.settings, start));
    feed->design = design_ref(design);
    feed->first = problem_ref(problem);
    feed->spreads = g_new0(double, problem->coefficient_count);
    session_note_once(session, feed->arrived->notes);
    if (!model_text(choices.model)) {
        session_note(session, "model %s", design->text);
    }
    if (design->shape) {
        session_note(session,
                     "the first %s rows fix the scaling, and measure `spread` and `coverage`",
                     number_count(feed->arrived->rows).text);
    }
    session_note_once(session, problem->notes);
    session_note_once(session, problem_known_reference(problem)->notes);
    if (problem->holdout_rows > 0) {
        session_note(session,
                     "a stream holds no rows out; each is scored before it is learned from");
    }
    return true;
}

static void take_in_term(Feed *feed, Session *session, size_t term, size_t line) {
    Run *run = session->solo.run;
    const Settings settings = *run_settings(run);
    Task task = run_problem(run)->task;
    const bool is_new = !task.spreads || task.spreads[term] == 0;
    task.spreads = feed->spreads;
    g_autoptr(Problem) problem = settings_problem(&settings, &task, NULL, NULL, NULL);
    if (problem) {
        online_finish(run);
        run_change(run, problem, &settings, 0);
        racer_follow_run(&session->solo);
    }
    if (problem && is_new) {
        session_note(session, "%s begins to vary on line %zu, so it joins the fit",
                     problem->names[term], line);
    }
}

// A row that the model cannot take, such as one with a new label, is found by halving.
static void learn(Feed *feed, Session *session, size_t first, size_t count) {
    if (feed_has_diverged(feed, session)) {
        return;
    }
    g_autoptr(Table) rows = table_slice(feed->arrived, first, count);
    g_autoptr(GError) misfit = NULL;
    g_autoptr(Design) design = design_continue(feed->design, rows, &misfit);
    size_t term = 0;
    const size_t departure = design ? departure_find(feed->first, design, feed->spreads, &term) : 0;
    if (design && departure < design->rows) {
        const size_t row = design_table_row(design, departure);
        if (row > 0) {
            learn(feed, session, first, row);
        }
        take_in_term(feed, session, term, table_line(rows, row));
        learn(feed, session, first + row, count - row);
    } else if (design) {
        const size_t strays = design->shape ? design->shape->stray_count : 0;
        if (strays > 0 && feed->unfit == 0) {
            session_note(session, "%s", (char *)design->notes->pdata[design->notes->len - 1]);
        }
        feed->unfit += strays;
        feed->missing += count - design->rows - design->excluded - strays;
        online_learn(session->solo.run, design);
    } else if (count > 1) {
        learn(feed, session, first, count / 2);
        learn(feed, session, first + count / 2, count - count / 2);
    } else if (feed->unfit++ == 0) {
        session_note(session, "skipping rows that the model cannot take; the first: %s",
                     misfit->message);
    }
}

// A slow source would otherwise look dead until learning begins.
static void tell_of_first_rows(Feed *feed, Session *session) {
    const StreamProgress progress = table_stream_progress(feed->stream);
    if (progress.awaited == 0 || progress.share > 0 || progress.come == feed->rows_told ||
        seconds_now() < feed->next_telling) {
        return;
    }
    session_note(session, "%zu of the first %zu rows %s come%s%s", progress.come, progress.awaited,
                 progress.come == 1 ? "has" : "have", progress.latest ? "; the latest is " : "",
                 progress.latest ? progress.latest : "");
    feed->rows_told = progress.come;
    feed->next_telling = seconds_now() + SECONDS_BETWEEN_TELLINGS;
}

static bool wait_for(Session *session, const char *note) {
    g_autoptr(GPtrArray) notes = g_ptr_array_new();
    g_ptr_array_add(notes, (char *)note);
    session_note_once(session, notes);
    return true;
}

// A scaling suits no later row if it comes from a few, or from a sensor that is lying still.
static bool needs_more_rows(Table *rows, void *data) {
    Session *session = data;
    const Choices choices = task_choices(session);
    g_autoptr(GError) misfit = NULL;
    g_autoptr(Design) design =
        design_new(choices.model, rows, loss_needs(choices.loss), session_job(session), &misfit);
    if (design ? design->excluded > 0 && design->rows < FEWEST_FIRST_ROWS
               : misfit->code == ERROR_NO_ROWS) {
        return wait_for(session, "learning waits until `where` and `weights` have kept 100 rows");
    }
    return design && design->shape && shape_points_coverage(design->shape) < LEAST_FIRST_COVERAGE &&
           wait_for(session, "learning waits until the sensor has been turned most ways");
}

static bool receive(Feed *feed, Session *session, GError **error) {
    feed->taken = 0;
    table_stream_await(feed->stream, needs_more_rows, session);
    if (!table_stream_read(feed->stream, &feed->arrived, error) ||
        (feed->arrived && !feed->design && !begin_run(feed, session, error))) {
        return false;
    }
    tell_of_first_rows(feed, session);
    const char *garbled = table_stream_progress(feed->stream).first_skipped;
    if (garbled && feed->design && !feed->told_of_garbled) {
        session_note(session, "skipping garbled lines; the first: %s", garbled);
        feed->told_of_garbled = true;
    }
    return true;
}

bool feed_rows(Feed *feed, Session *session, size_t most, size_t *count, GError **error) {
    *count = 0;
    if (!feed->arrived && !receive(feed, session, error)) {
        return false;
    }
    if (feed->arrived) {
        *count = MIN(most, feed->arrived->rows - feed->taken);
        learn(feed, session, feed->taken, *count);
        feed->taken += *count;
        if (feed->taken == feed->arrived->rows) {
            g_clear_pointer(&feed->arrived, table_unref);
        }
        session->path_is_ghost = false;
    }
    return true;
}

bool feed_is_degenerate(const Feed *feed) {
    return shape_flaw(feed->design, NULL) != NULL;
}

bool feed_is_over(const Feed *feed) {
    return !feed->arrived && table_stream_progress(feed->stream).ended;
}

bool feed_has_diverged(const Feed *feed, const Session *session) {
    return feed->design && run_glance(session->solo.run).state == RUN_DIVERGED;
}
