// A survey as JSON Lines: what `--json` prints, and `survey merge` reads.
#pragma once

#include "shell/session/tuning.h"

// Every later release must read every earlier format. A line has the lowest that holds it: 2 adds
// groups, clauses and further rates, which a reader of 1 would get wrong.
enum { NEWEST_SURVEY_FORMAT = 2 };

// What the files' lines share: the model, the loss, the settings, the grid and the budget.
json_t *survey_terms_to_json(const Survey *survey);

json_t *survey_file_to_json(const Survey *survey, const SurveyFile *file, json_t *terms);
json_t *survey_summary_to_json(const Survey *survey);

// Joins the files' lines in `paths`. A file that was surveyed twice counts once, as it was last.
Survey *survey_merge(const GPtrArray *paths, const Job *job, GError **error);
