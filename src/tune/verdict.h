// Judges a survey's files against the current setting.
#pragma once

#include "tune/survey.h"

// Fills in the verdicts of the finished files, and the summary. Under `lr auto` the rate that is
// judged is the one that serves most of them.
void survey_judge(Survey *survey);

bool survey_picked_rate(const Survey *survey);

// One line on a judged file: what must move and to where, or what stands in the way.
char *survey_reason(const Survey *survey, const SurveyFile *file, bool with_notes);

// The same without the file's own figures, so that files which share it can be listed together.
char *survey_shared_reason(const Survey *survey, const SurveyFile *file);

// The least change after which an unreachable file gets there, as a command; or NULL.
const char *survey_advice(const SurveyFile *file);

// The remedy that serves most of the unreachable files, and how many; NULL if there is none.
const char *survey_best_remedy(const Survey *survey, size_t *files);
