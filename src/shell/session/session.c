#include "shell/session/session.h"

#include "shell/session/display.h"
#include "shell/session/race_clock.h"
#include "shell/session/task.h"
#include "shell/session/tuning.h"
#include "shell/syntax/command.h"
#include "shell/syntax/words.h"

#include <math.h>

Session *session_new(const Frontend *frontend) {
    Session *session = g_new0(Session, 1);
    session->frontend = *frontend;
    session->solo.next_settings = settings_default();
    session->solo.loss = loss_parse(loss_kinds[0].name, NULL);
    session->pace.speed = settings_default().values[SETTING_SPEED];
    session->race_log = race_log_new();
    session->view = view_default();
    session->ghosts = g_ptr_array_new_with_free_func((GDestroyNotify)ghost_unref);
    session->noted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    session->scene_is_stale = true;
    return session;
}

static void drop_all_commands(Session *session) {
    g_queue_clear_full(&session->scripts, (GDestroyNotify)script_free);
    g_queue_clear_full(&session->typed, g_free);
}

void session_free(Session *session) {
    drop_all_commands(session);
    racers_end_race(session);
    task_replace(session, NULL, NULL, NULL, NULL);
    racer_clear(&session->solo);
    g_clear_pointer(&session->users_choices, choices_free);
    g_clear_pointer(&session->listing, listing_unref);
    g_clear_pointer(&session->tuning, tuning_free);
    g_clear_pointer(&session->survey, survey_free);
    fits_unref(session->fits);
    json_decref(session->summary);
    g_free(session->offered);
    g_strfreev(session->load_options);
    g_array_unref(session->race_log);
    g_ptr_array_unref(session->ghosts);
    g_hash_table_unref(session->noted);
    g_free(session);
}

void session_play(Session *session, Script *script) {
    g_queue_push_head(&session->scripts, script);
}

void session_drop_waiting(Session *session) {
    while (session_script(session)->typed && session->scripts.length > 1) {
        Script *dropped = g_queue_pop_tail(&session->scripts);
        if (dropped->paged) {
            session_note(session, "you have left the lesson");
        }
        script_free(dropped);
    }
}

// Plays `COMMAND PATH REST` as if it came from the command line.
static void play_with_path(Session *session, const char *command, const char *path,
                           const char *rest) {
    g_autofree char *quoted = words_quote(path);
    g_autofree char *line = g_strjoin(" ", command, quoted, rest, NULL);
    session_play(session, script_from_text(NULL, line));
}

void session_open(Session *session, const Opening *opening) {
    const bool scripted = opening->commands || opening->script_path;
    if (opening->commands) {
        session_play(session, script_from_text("-e", opening->commands));
    }
    if (opening->script_path) {
        play_with_path(session, "source", opening->script_path, "");
    }
    if (opening->data_path) {
        play_with_path(session, "load", opening->data_path, scripted ? "" : "; run");
    } else if (!scripted && session_has_screen(session)) {
        session_play(session, script_from_text(NULL, "lesson demo"));
    }
}

void session_submit(Session *session, const char *line) {
    g_queue_push_tail(&session->typed, g_strdup(line));
}

// Says what went wrong and where, and drops the commands that depended on it.
static void stop_at_error(Session *session, const GError *error) {
    const Script *script = session_script(session);
    g_autofree char *place = script->name
                                 ? g_strdup_printf("%s:%zu: ", script->name, script->line_number)
                                 : g_strdup(session->frontend.interactive ? "" : "ravine: ");
    g_autofree char *message = g_strconcat(place, error->message, NULL);
    session_print(session, CHANNEL_ERROR, message);
    session->failed = true;
    for (bool stopped = session->frontend.keep_going; !stopped && session->scripts.head;) {
        stopped = session_script(session)->typed;
        script_free(g_queue_pop_head(&session->scripts));
    }
}

static void stop_at_interrupt(Session *session) {
    atomic_store(&session->frontend.job->cancelled, false);
    bool was_at_work = false;
    while (session->scripts.head) {
        Script *script = session_script(session);
        const Activity activity = script->activity;
        script->activity.paused = true;
        if (activity.kind && activity.kind->interrupt && !activity.paused) {
            activity.kind->interrupt(session, activity.data);
        }
        script_free(g_queue_pop_head(&session->scripts));
        was_at_work = true;
    }
    drop_all_commands(session);
    if (was_at_work) {
        session_note(session, "interrupted");
        session->failed = true;
    }
    session->scene_is_stale = true;
}

static void go_on_with(Session *session, Script *waiting) {
    activity_pause(session);
    session->scene_is_stale = true;
    if (waiting->activity.paused && !waiting->steered) {
        waiting->activity.paused = false;
        return;
    }
    script_end_activity(waiting);
    // The next page counts on what the lesson did, not on what was tried meanwhile.
    if (waiting->steered && script_replay(waiting)) {
        waiting->steered = false;
        task_begin_lesson(session);
    }
}

static void begin_typed_line(Session *session) {
    g_autofree char *line = g_queue_pop_head(&session->typed);
    if (*g_strstrip(line) == '\0') {
        Script *waiting = activity_waiting_script(session);
        if (waiting) {
            go_on_with(session, waiting);
        }
        return;
    }
    session_play(session, script_from_text(NULL, line));
    session_script(session)->typed = true;
}

static double do_slice(Session *session, GError **error) {
    Script *script = session_script(session);
    const double due = script->activity.kind->work(session, script->activity.data, error);
    session->scene_is_stale |= script->activity.kind->moves;
    // What a lesson says next would not be true of a run that someone has steered.
    if (due == ACTIVITY_OVER && script->paged && script->steered && script->activity.kind->moves) {
        script->activity.paused = true;
    } else if (due == ACTIVITY_OVER) {
        script_end_activity(script);
    }
    return fmax(due, 0);
}

// A typed command takes any lesson that is playing off its course.
static void steer_lessons(Session *session, const char *line) {
    const char *rest = NULL;
    const Command *command = command_find(line, &rest, NULL);
    for (const GList *link = session->scripts.head; command && link; link = link->next) {
        Script *script = link->data;
        script->steered |= script->in_lesson && !(command->only_holds && script_moves(script));
    }
}

static double do_command(Session *session, GError **error) {
    Script *script = session_script(session);
    g_autofree char *line = script_next(script, error);
    if (!line && !*error && script->then_run) {
        script->then_run = false;
        line = g_strdup("run");
    }
    if (!line) {
        if (!*error) {
            script_free(g_queue_pop_head(&session->scripts));
        }
        return 0;
    }
    if (script->typed) {
        steer_lessons(session, line);
    }
    script->racer = 0;
    session->cannot_run = false;
    command_execute(session, line, error);
    session->scene_is_stale = true;
    // The first slice comes before any other typed line, so that no `step` is overtaken.
    return script->activity.kind ? do_slice(session, error) : 0;
}

// Returns the seconds until there is more to do.
static double do_next(Session *session) {
    const Script *script = g_queue_peek_head(&session->scripts);
    const bool line_is_unfinished = script && script->typed && !script->activity.kind;
    if (session->typed.head && !line_is_unfinished) {
        begin_typed_line(session);
        return 0;
    }
    if (!script || script->activity.paused) {
        return INFINITY;
    }
    g_autoptr(GError) error = NULL;
    const double due =
        script->activity.kind ? do_slice(session, &error) : do_command(session, &error);
    if (error && !job_cancelled(session_job(session))) {
        stop_at_error(session, error);
    }
    return session->typed.head ? 0 : due;
}

// The screen shows the problem as soon as there is one, though nothing has moved.
static void prepare_for_screen(Session *session) {
    g_autoptr(GError) error = NULL;
    const bool has_task = session->surface || racers_all(session).at->design;
    if (has_task && !session->cannot_run && !racers_prepare(session, &error)) {
        session->cannot_run = true;
        session_print(session, CHANNEL_ERROR, error->message);
    }
}

double session_work(Session *session) {
    double due = session->quit || job_cancelled(session_job(session)) ? 0 : do_next(session);
    if (job_cancelled(session_job(session))) {
        stop_at_interrupt(session);
        due = INFINITY;
    }
    if (session->quit) {
        return INFINITY;
    }
    // Between a script's quick commands nothing is shown, so no problem is made only to be dropped.
    if (session_is_watched(session) && session->scene_is_stale &&
        (due > 0 || activity_is_moving(session))) {
        prepare_for_screen(session);
        display_refresh(session);
        if (session->scene_is_stale) {
            due = fmin(due, fmax(session->shown_at + FRAME_SECONDS - seconds_now(), 0));
        }
    }
    return due;
}

bool session_is_waiting(const Session *session) {
    return activity_waiting_script(session) != NULL;
}

bool session_has_quit(const Session *session) {
    return session->quit;
}

int session_exit_status(const Session *session) {
    if (session->frontend.interactive) {
        return STATUS_FINE;
    }
    return (int)(session->failed ? STATUS_FAILED : session->ending);
}
