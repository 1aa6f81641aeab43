#include "shell/session/activity.h"

#include "shell/report/result.h"

void activity_begin(Session *session, const ActivityKind *kind, void *data) {
    if (kind->moves) {
        activity_pause(session);
    }
    session_script(session)->activity = (Activity){.kind = kind, .data = data};
}

bool activity_is_moving(const Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        const Script *script = link->data;
        if (script_moves(script) && !script->activity.paused) {
            return true;
        }
    }
    return false;
}

void activity_pause(Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        Script *script = link->data;
        script->then_run = false;
        if (!script_moves(script)) {
            continue;
        }
        script->activity.paused = true;
        if (script_is_spent(script) && !script->activity.kind->lasting) {
            script_end_activity(script);
        }
    }
}

bool activity_resume(Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        Script *script = link->data;
        if (script->activity.kind) {
            script->activity.paused = false;
            return script_moves(script);
        }
    }
    return false;
}

Script *activity_waiting_script(const Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        Script *script = link->data;
        if (script->activity.kind &&
            (!script_moves(script) || (script->paged && script->activity.paused))) {
            return script;
        }
    }
    return NULL;
}

void activity_end_lasting(Session *session) {
    for (const GList *link = session->scripts.head; link; link = link->next) {
        Script *script = link->data;
        if (script->activity.kind && script->activity.kind->lasting) {
            script_end_activity(script);
            session_note(session, "the stream is closed");
        }
    }
}

double seconds_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}
