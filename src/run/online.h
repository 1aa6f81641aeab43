// Learning from rows that are seen once.
#pragma once

#include "run/run.h"

// Fails for settings that have no meaning without a count of rows.
bool online_accepts(const Settings *settings, GError **error);

// A run whose scaling and `lr auto` come from `problem`, made of a stream's first rows. It moves
// only by online_learn and cannot be rewound or replayed. Its loss is the mean cost of recent
// rows, each scored before it was learned from, and it has no best. `batch auto` is one row.
Run *online_new(Problem *problem, const Settings *settings, const double *start);
// Forgets what it has learned; the scaling stays that of the first rows.
void online_restart(Run *run);
bool run_is_online(const Run *run);
uint64_t online_rows(const Run *run);

// Learns from the usable rows of `design`, a design_rebind of the problem's. Rows short of a
// whole batch wait for the next call, so how a stream is divided never changes a number.
void online_learn(Run *run, Design *design);

// Learns from the rows still waiting, as one short batch.
void online_finish(Run *run);
