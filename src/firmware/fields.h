// The fields of descent.c.in.
#pragma once

#include "firmware/form.h"
#include "run/plan.h"
#include "run/run.h"

// The model, its scaling, the loss and the penalties.
void fields_of_problem(Form *form, const Problem *problem);

// The start, the optimizer, the batches and the rate.
bool fields_of_run(Form *form, const Run *run, const Job *job, GError **error);
