#include "base/number.h"
#include "run/online.h"
#include "shell/report/standing.h"
#include "shell/session/feed.h"
#include "shell/session/task.h"
#include "shell/syntax/command.h"
#include "shell/syntax/paths.h"

#include <math.h>

static const double SLICE_AT_PROMPT = 0.6 * FRAME_SECONDS, SLICE_IN_SCRIPT = 0.2;
static const double SECONDS_BETWEEN_LOOKS = 0.05; // at a silent source

static bool is_at_prompt(const Session *session) {
    return session_has_screen(session) || session->frontend.interactive;
}

static void note_count(Session *session, size_t count, const char *noun, const char *fate) {
    if (count > 0) {
        session_note(session, "%s %s%s %s", number_count(count).text, noun, count == 1 ? "" : "s",
                     fate);
    }
}

static void report(Session *session, void *data) {
    const Feed *feed = data;
    if (!feed->design) {
        return;
    }
    const size_t skipped = table_stream_progress(feed->stream).skipped + feed->unfit;
    json_t *result = standing_new(session, "stream", false);
    if (feed_is_degenerate(feed) && !feed_has_diverged(feed, session)) {
        result_set_text(result, "state", run_state_name(RUN_DEGENERATE));
    }
    result_set_count(result, "skipped", (double)skipped);
    result_set_count(result, "missing", (double)feed->missing);
    standing_report_result(session, result);
    note_count(session, skipped, "line", "skipped");
    note_count(session, table_stream_progress(feed->stream).summaries, "summary row", "left out");
    note_count(session, feed->missing, "row", "left out for a missing value");
    g_autofree char *doubt = table_stream_doubt(feed->stream);
    if (doubt) {
        session_note(session, "%s", doubt);
    }
}

// A live source outlasts a divergence, since its rows cannot be had again.
static double finish(Session *session, Feed *feed) {
    const bool diverged = feed_has_diverged(feed, session);
    const bool is_held = is_at_prompt(session) && !feed_is_over(feed) &&
                         table_stream_progress(feed->stream).share <= 0;
    if (!diverged) {
        online_finish(session->solo.run);
    }
    if (is_at_prompt(session)) {
        session_note(session, "the stream %s",
                     is_held    ? "is held open; after `reset`, `run` learns from its next rows"
                     : diverged ? "is closed; `stream` reads it again"
                                : "has ended");
    }
    session->ending = feed_has_diverged(feed, session) ? STATUS_DIVERGED
                      : feed_is_degenerate(feed)       ? STATUS_UNFINISHED
                                                       : STATUS_FINE;
    report(session, feed);
    session_script(session)->activity.paused = is_held;
    return is_held ? 0 : ACTIVITY_OVER;
}

// A file is shown at `speed`. A live source sets its own pace, unless `speed` is a number.
static bool is_paced(const Session *session, const Feed *feed) {
    return session_has_screen(session) && feed->design &&
           (table_stream_progress(feed->stream).share > 0 || session->pace.speed.word < 0);
}

static size_t rows_due(Session *session, const Feed *feed, double now) {
    if (is_paced(session, feed)) {
        const uint64_t steps = pace_take(&session->pace, now);
        const size_t batch = run_glance(session->solo.run).batch_low;
        return MIN(steps, G_MAXINT32) * MAX(batch, 1);
    }
    return session_has_screen(session) && !feed->design ? 1 : SIZE_MAX;
}

static double work(Session *session, void *data, GError **error) {
    Feed *feed = data;
    const bool at_prompt = is_at_prompt(session);
    const double began = seconds_now();
    const double end = began + (at_prompt ? SLICE_AT_PROMPT : SLICE_IN_SCRIPT);
    const size_t due = rows_due(session, feed, began);
    size_t done = 0;
    while (done < due && seconds_now() < end && !job_cancelled(session_job(session))) {
        size_t count = 0;
        if (!feed_has_diverged(feed, session) &&
            !feed_rows(feed, session, due - done, &count, error)) {
            return ACTIVITY_OVER;
        }
        if (feed_is_over(feed) || feed_has_diverged(feed, session)) {
            return finish(session, feed);
        }
        done += count;
        if (count == 0) {
            table_stream_wait(feed->stream, (int)ceil(1000 * fmax(end - seconds_now(), 0)));
        }
    }
    const double share = table_stream_progress(feed->stream).share;
    if (!session_has_screen(session) && share > 0) {
        job_progress(session_job(session), "stream", share);
    }
    if (is_paced(session, feed) && done == due) {
        const double gap = fmax(pace_seconds_to_next(&session->pace), FRAME_SECONDS);
        return fmax(began + gap - seconds_now(), 0);
    }
    return at_prompt && done == 0 ? SECONDS_BETWEEN_LOOKS : 0;
}

static const ActivityKind STREAMING = {
    .work = work,
    .interrupt = report,
    .free = (GDestroyNotify)feed_free,
    .moves = true,
    .lasting = true,
};

static bool handle(Session *session, const Call *call, GError **error) {
    g_auto(TableOptions) options = {0};
    if (!task_table_options(&options, call->words + 1, error)) {
        return false;
    }
    g_autofree char *path = path_of_input(session, call->words[0], error);
    TableStream *stream = path ? table_stream_open(path, &options, error) : NULL;
    if (!stream) {
        return false;
    }
    if (is_at_prompt(session) && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        session_note(session, "waiting for the first rows, which fix the scaling");
    }
    session_drop_waiting(session);
    task_end_lesson(session);
    pace_begin(&session->pace, seconds_now());
    activity_begin(session, &STREAMING, feed_new(stream));
    return true;
}

const Command command_stream = {
    .name = "stream",
    .usage = "FILE [options of load]",
    .summary = "Learn from rows as they arrive",
    .help =
        "Scores each row of a file, pipe or serial port, learns from it and drops it, so memory "
        "stays constant. `-` is standard input. The loss is the mean cost of recent rows, each "
        "scored before it was learned from, and `batch auto` is one row.\n"
        "The columns, the scaling and `lr auto` are fixed from the first rows: ten a column, "
        "from 100 to 1,000. A garbled line is counted and skipped.\n"
        "On the screen the optimizer and its settings can change meanwhile; `pause` holds the "
        "stream and Ctrl-C closes it.",
    .least = 1,
    .most = ANY_NUMBER,
    .handle = handle,
    .complete = offer_table_file,
};
