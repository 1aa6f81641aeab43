// One search over many files. What is kept of each file is enough to judge it against any current
// setting, so surveys of different files on one grid can be joined.
#pragma once

#include "tune/search.h"

typedef enum {
    VERDICT_KEEP,
    VERDICT_CHANGE,
    VERDICT_UNREACHABLE,
    VERDICT_ERROR,
    VERDICT_COUNT
} Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

typedef struct {
    char *path;
    atomic_bool finished;
    size_t rows;
    char *fault;      // why it could not be surveyed, or why no trial reached the target; else NULL
    char *advice;     // a command after which an unreachable file gets there, or NULL
    GPtrArray *notes; // on its rows and terms, as a single fit would give them
    // For each trial: the step from which it stays on target, NaN if it misses, infinite if it
    // diverges. NULL after an error.
    double *steps;
    double *excess; // each trial's at the end, or NaN where that is not known
    size_t closest; // the trial that ends nearest the target

    // From survey_judge.
    bool judged;
    Verdict verdict;
    size_t best;       // the trial that is recommended
    SettingMask moves; // the keys in which it differs from the current setting
} SurveyFile;

typedef struct {
    size_t trial;
    size_t files; // that it serves, and that no setting before it in its list does
} Coverage;

typedef struct {
    Search *search;
    char *model, *loss; // as typed; the model is NULL for each file's default
    char **load_options;
    GPtrArray *files;      // SurveyFile
    GPtrArray *unfinished; // the paths that an interrupted survey did not get to

    // From survey_judge.
    size_t current; // the trial that is judged
    size_t counts[VERDICT_COUNT];
    GArray *cover; // Coverage: first the setting that serves most, then more until all are served
} Survey;

// Takes over the search, which must be complete.
Survey *survey_new(Search *search, const char *model, const char *loss, char *const *load_options);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

// Adds the usual axes, and the base's own values so that the current setting is a trial.
bool survey_complete_search(Search *search, const Loss *loss, GError **error);

SurveyFile *survey_add_file(Survey *survey, const char *path);
// Gives it room for its trials' results, all NaN.
bool survey_file_make_room(SurveyFile *file, size_t trials, GError **error);

typedef struct {
    const Model *model; // or NULL
    Loss *loss;
    const TableOptions *reading;
    void (*on_file)(Survey *survey, void *data); // now and then, on the calling thread
    void *data;
} SurveyWork;

// Surveys every file. If the job is cancelled, those that are not finished move to `unfinished`.
bool survey_run(Survey *survey, const SurveyWork *work, const Job *job, GError **error);
