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

typedef enum {
    OUTCOME_UNTRIED,
    OUTCOME_SERVES, // it reaches the target, and lasts
    OUTCOME_LAPSES, // it reaches the target, but does not last
    OUTCOME_MISSES,
    OUTCOME_DIVERGES,
} Outcome;

// What one trial does for one file. There is one for each pair, so it is kept small.
typedef struct {
    double excess;       // at the budget, or NaN where that is not known
    uint64_t steps : 56; // from which it stays on target, if it serves
    uint64_t outcome : 8;
} TrialResult;

static inline TrialResult trial_result_that_serves(uint64_t steps, double excess) {
    return (TrialResult){excess, steps & ((UINT64_C(1) << 56) - 1), OUTCOME_SERVES};
}

// In weighted operations: see arithmetic_operations.
typedef struct {
    double setup, step;
} GroupCost;

typedef struct {
    char *path;
    char *group; // the label of its rows within the file, or NULL
    size_t set;  // its place among the data sets, while the survey runs
    atomic_bool finished;
    size_t rows;
    char *model;      // in full, as it was fitted; NULL where that is not known
    GPtrArray *notes; // on its rows and terms, as a single fit would give them
    bool unconfirmed; // it comes from a release that did not check that settings last

    TrialResult *results; // for each trial of the survey's `grid`; NULL after an error
    GroupCost *costs;     // for each group of that grid; NULL where that is not known
    // The same grid with other rates, where the file needs some that it lacks; else NULL.
    Search *further;
    TrialResult *further_results;

    char *fault;         // why it could not be surveyed, or why no trial serves it; else NULL
    char *diagnosis;     // of the closest trial, if none serves it; or NULL
    size_t closest;      // the trial that ends nearest the target, of `further` if it has that
    GPtrArray *remedies; // commands after which an unreachable file gets there, the least first

    // From survey_judge.
    bool judged;
    Verdict verdict;
    size_t best;       // the trial that is recommended
    SettingMask moves; // the keys in which it differs from the current setting
} SurveyFile;

// What a setting does for a list of files.
typedef struct {
    size_t trial;
    size_t files;       // that it serves
    size_t with_margin; // of those, served by the rates on both sides of it too
    double worst_steps, worst_operations;
} Coverage;

typedef enum { RANK_BY_STEPS, RANK_BY_ARITHMETIC } Ranking;
extern const char *const ranking_names[];

typedef struct {
    Search *grid;       // that every file is tried on
    char *model, *loss; // as typed; the model is NULL for the default one
    Clauses clauses;
    char **load_options;
    Ranking ranking;
    GPtrArray *files;      // SurveyFile
    GPtrArray *unfinished; // the names of those that an interrupted survey did not get to

    // From survey_judge. All trials here, and a file's `best`, are those of `search`.
    Search *search;      // the grid, with the further rates of every file
    size_t *in_grid;     // for each of its trials, the same of `grid`, or SIZE_MAX
    size_t current;      // the trial that is judged
    bool no_rate_serves; // under `lr auto`: no rate serves any file with the other settings as they
                         // are
    size_t counts[VERDICT_COUNT];
    // Coverage: first the setting that serves most, then each for the files that are left.
    GArray *cover;
    GArray *by_optimizer; // Coverage: each optimizer's best setting, the best first
    size_t unseen_served; // the files that the best setting for all the others would serve
} Survey;

// Takes over the search, which must be complete.
Survey *survey_new(Search *grid, const char *model, const char *loss, char *const *load_options);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)

SurveyFile *survey_add_file(Survey *survey, const char *path, const char *group);
// Forgets all that was found out about it.
void survey_file_reset(SurveyFile *file);
// Makes its verdict `error`, and takes over the reason.
void survey_file_fail(SurveyFile *file, char *reason);
// Its path, with its group if it has one.
char *survey_file_name(const SurveyFile *file);
// The same, or its group alone where all are of one file.
char *survey_file_label(const Survey *survey, const SurveyFile *file);

// Room for a search's results, all untried.
TrialResult *trial_results_new(const Search *search, GError **error);

// Makes `search` hold the further rates of the files that are being judged.
void survey_gather_rates(Survey *survey);
// For a trial of `search`.
TrialResult survey_result(const Survey *survey, const SurveyFile *file, size_t trial);
// Of a file that no trial serves, as a trial of `search`.
size_t survey_closest(const Survey *survey, const SurveyFile *file);
// NaN unless the trial serves the file.
double survey_steps(const Survey *survey, const SurveyFile *file, size_t trial);
double survey_operations(const Survey *survey, const SurveyFile *file, size_t trial);

// The model that most files were fitted with; of two such, the one with more terms. Or NULL.
const char *survey_shared_model(const Survey *survey);
// Whether it was fitted with other terms than this model's, or to another target.
bool survey_file_has_other_model(const SurveyFile *file, const char *model);
