// Runs a survey's search on each of its files.
#pragma once

#include "sets/data_sets.h"
#include "tune/survey.h"

// Adds the usual axes, and the base's own values so that the current setting is a trial.
bool survey_complete_search(Search *search, const Loss *loss, GError **error);

typedef struct {
    const Model *model; // or NULL
    Loss *loss;
    const DataSets *sets;
    bool rates_given;                            // by the user, so that no file gets further ones
    void (*on_file)(Survey *survey, void *data); // now and then, on the calling thread
    void *data;
} SurveyWork;

// Adds the sets as files, and surveys them. With no model, all are fitted with the default model of
// most of them. If the job is cancelled, those that are not finished move to `unfinished`.
bool survey_run(Survey *survey, const SurveyWork *work, const Job *job, GError **error);
