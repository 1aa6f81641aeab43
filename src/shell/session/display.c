#include "shell/session/display.h"

#include "shell/session/racers.h"
#include "shell/syntax/words.h"

Scene *session_scene(Session *session) {
    const Racers all = racers_all(session);
    Run *runs[MOST_RUNS] = {0};
    g_auto(GStrv) labels = g_new0(char *, MOST_RUNS + 1);
    size_t count = 0;
    for (; count < all.count && all.at[count].run; count++) {
        runs[count] = all.at[count].run;
        labels[count] = racer_label(session, &all.at[count]);
    }
    const Design *design = all.at->design;
    return scene_new(&(SceneSource){
        .table = design ? design->table : session->table,
        .runs = runs,
        .run_labels = session->racer_count ? (const char *const *)labels : NULL,
        .run_count = count,
        .running = activity_is_moving(session),
        .ghosts = session->ghosts,
        .view = &session->view,
        .heat_map = session->heat_map,
        .listing = session->listing,
        .fits = session->fits,
        .group = session->table ? words_value(session->load_options, "group") : NULL,
    });
}

bool display_is_due(const Session *session) {
    return session_has_screen(session) && seconds_now() >= session->shown_at + FRAME_SECONDS;
}

void display_refresh(Session *session) {
    if (display_is_due(session)) {
        session->shown_at = seconds_now();
        session->scene_is_stale = false;
        session->frontend.show(session->frontend.owner, session_scene(session));
    }
}
