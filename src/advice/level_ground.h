// Diagnoses of a run that lies on level ground, far above the best. Private to src/advice.
#pragma once

#include "advice/diagnosis.h"

bool is_in_local_minimum(const Evidence *evidence, Finding *finding);
bool is_on_saddle(const Evidence *evidence, Finding *finding);
bool is_on_plateau(const Evidence *evidence, Finding *finding);
