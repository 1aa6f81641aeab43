// Why no trial of a sweep lasts on target, and what would.
#pragma once

#include "tune/survey.h"
#include "tune/sweep.h"

// Fills in the file's fault, diagnosis and remedies, and the excess of its closest trial.
void miss_explain(const Sweep *sweep, SurveyFile *file, bool rates_given, const Job *job);
