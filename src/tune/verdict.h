// Judges a survey's files against the current setting.
#pragma once

#include "tune/survey.h"

// Fills in the verdicts of the finished files, and the summary. Under `lr auto` the rate that is
// judged is the one that serves most of them.
void survey_judge(Survey *survey);

bool survey_picked_rate(const Survey *survey);

// One line on a judged file: what must move and to where, or what stands in the way.
char *survey_reason(const Survey *survey, const SurveyFile *file, bool with_notes);
