// The steps that make a problem. Private to src/problem.
#pragma once

#include "problem/optimum/reference.h"

// Adds a sentence to a list of notes.
#define add_note(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

// Makes `view` the same problem under another scale, with no start and no rows held out. It shares
// all else, and must not outlive the original. A sum of squares keeps only its quadratic.
bool problem_view(Problem *view, const Problem *problem, ScaleKind scale, const Job *job,
                  GError **error);
// Frees what depends on the scale.
void problem_view_clear(Problem *view);

// Whether a formula's anchor still has values that a search must find.
bool problem_lacks_start(const Problem *problem);
// Sets `start`, unless it is lacking. Fails, naming the line, if the loss is not finite there.
bool problem_choose_start(Problem *problem, GError **error);

typedef struct ReferenceSlot {
    GMutex lock;
    atomic_bool is_known;
    Reference reference;
} ReferenceSlot;

// Works out the reference in the problem's slot, but for its theta. Where the loss has a size that
// is left to the data, that is found with it.
bool reference_work_out(const Problem *problem, double *loss_option, const Job *job,
                        GError **error);
void reference_clear(Reference *reference);
