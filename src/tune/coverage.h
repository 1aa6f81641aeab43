// Which shared settings serve a survey's files best. More files count first. Then comes margin:
// the rates on either side should serve too. Then comes the cost of the worst file.
#pragma once

#include "tune/survey.h"

// The trial whose rate is `places` further along the rising rates, or SIZE_MAX.
size_t trial_at_nearby_rate(const Search *search, size_t trial, int places);

// Of the trials that differ from this one in their rate alone, the best.
Coverage coverage_of_best_rate(const Survey *survey, size_t trial);

// Fills in `cover`, `by_optimizer` and `unseen_served`.
void coverage_find(Survey *survey);
