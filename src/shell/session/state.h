// What a session holds. Private to src/shell.
#pragma once

#include "sets/fits.h"
#include "shell/session/pace.h"
#include "shell/syntax/script.h"
#include "tune/survey.h"

typedef enum {
    STATUS_FINE,
    STATUS_FAILED,
    STATUS_USAGE,
    STATUS_DIVERGED,
    STATUS_UNFINISHED,
} ExitStatus;

// One run, and what it is made from.
typedef struct {
    Settings next_settings; // for the run to come; read racer_settings, since a run has its own
    Loss *loss;
    Design *design;   // NULL on a surface, with no data, or where the model does not fit the data
    Problem *problem; // the last that it had, which may serve again; or NULL
    Run *run;         // NULL until it is needed
    double *solution; // of a `solve` since its run began or last changed; or NULL
    char *name;       // given by `racer K name`, until its settings change; or NULL
    bool stopped;     // it has come to its end in the present `run` or `step`
} Racer;

// The user's own choices, put aside while the demo or a lesson makes its own.
typedef struct {
    Settings settings;
    Model *model;
    Loss *loss;
    View view;
    SettingValue speed;
} Choices;

typedef struct Tuning Tuning;

struct Session {
    Frontend frontend;
    GQueue scripts; // the head is at work, and each waits for the one before it
    GQueue typed;   // lines not yet begun
    bool failed, quit;
    ExitStatus ending; // of the last run

    Table *table;           // or NULL
    char **load_options;    // KEY=VALUE, as the table was read
    Model *model;           // NULL for the default one
    Surface *surface;       // if there is one, it is minimised in place of the model
    double *start;          // coefficients, or NULL for the problem's own
    bool start_chosen;      // by `start`; else any start is one that a race shares
    Table *predicted;       // the file of the last `predict`, or NULL
    Choices *users_choices; // put aside by a lesson; or NULL

    Racer solo; // in a race it has no run, and holds what the racers began from
    Racer racers[MOST_RUNS];
    size_t racer_count; // 0 outside a race
    GArray *race_log;   // see race_clock.h
    Pace pace;

    Tuning *tuning;         // of the last `tune`, or NULL
    Survey *survey;         // or NULL
    Fits *fits;             // of the last `solve` of many sets, or NULL
    struct json_t *summary; // the counts of the last such `solve` or `survey`, or NULL
    char *offered;          // the KEY=VALUE words that `apply` adopts, or NULL
    bool offered_by_merge;  // so perhaps under another model, loss and settings

    View view;
    GPtrArray *ghosts;
    bool path_is_ghost; // the runs have not moved since they left a ghost
    HeatMap *heat_map;  // or NULL
    Listing *listing;   // or NULL
    bool scene_is_stale;
    bool cannot_run; // making runs for the screen has failed since the last command
    double shown_at;

    GHashTable *noted; // the notes that have been printed about this task
};

// The script whose command is at work.
static inline Script *session_script(const Session *session) {
    return session->scripts.head->data;
}

static inline const Job *session_job(const Session *session) {
    return session->frontend.job;
}

static inline bool session_has_screen(const Session *session) {
    return session->frontend.show != NULL;
}

// Whether what happens is being watched as it happens.
static inline bool session_is_watched(const Session *session) {
    return session_has_screen(session) &&
           !(session->scripts.head && script_is_replaying(session_script(session)));
}

// Plays a script, and takes it over. The one at work goes on afterwards.
void session_play(Session *session, Script *script);

// For a typed command that replaces everything: drops the scripts that it went ahead of.
void session_drop_waiting(Session *session);
