#include "shell/session/race_clock.h"

typedef struct {
    uint64_t time;
    Racer *racer;
    size_t change_count; // of its run before the change; 0 if it had not moved
    Racer before;
} LoggedChange;

static void logged_change_clear(void *logged) {
    racer_clear(&((LoggedChange *)logged)->before);
}

GArray *race_log_new(void) {
    GArray *log = g_array_new(FALSE, FALSE, sizeof(LoggedChange));
    g_array_set_clear_func(log, logged_change_clear);
    return log;
}

static void log_if_behind(Session *session, Racer *racer, uint64_t time) {
    const uint64_t step = racer->run ? run_step(racer->run) : 0;
    if (step < time) {
        const size_t change_count = step > 0 ? run_change_count(racer->run) : 0;
        const LoggedChange logged = {time, racer, change_count, racer_copy(racer)};
        g_array_append_val(session->race_log, logged);
    }
}

void race_clock_record(Session *session) {
    const uint64_t time = racers_furthest_step(racers_all(session));
    const Racers racers = racers_addressed(session);
    for (size_t i = 0; i < racers.count; i++) {
        log_if_behind(session, &racers.at[i], time);
    }
    log_if_behind(session, &session->solo, time);
}

void race_clock_rewind(Session *session, uint64_t time) {
    for (guint i = session->race_log->len; i-- > 0;) {
        const LoggedChange *logged = &g_array_index(session->race_log, LoggedChange, i);
        if (logged->time <= time) {
            continue;
        }
        if (logged->change_count > 0 && logged->racer->run) {
            run_undo_changes(logged->racer->run, logged->change_count);
            racer_follow_run(logged->racer);
        } else {
            racer_clear(logged->racer);
            *logged->racer = racer_copy(&logged->before);
        }
        g_array_remove_index(session->race_log, i);
    }
}
