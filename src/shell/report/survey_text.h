// A survey for a person to read: the summary, then the files grouped by their reasons.
#pragma once

#include "shell/session/tuning.h"

// Words the line that survey_summary_to_json makes.
void survey_describe_summary(GString *text, json_t *line);
// The same in fewer lines, for the screen.
void survey_describe_beside_panel(GString *text, json_t *line);

// The files that share a verdict and a reason, or a note, each list under its heading.
json_t *survey_reasons_to_json(const Survey *survey);
void survey_describe_reasons(GString *text, json_t *reasons);
