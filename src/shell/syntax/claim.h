// The claim of an `expect`: read once, and then judged against any number of sets of facts.
// Private to src/shell.
#pragma once

#include "model/clauses.h"

// What a name stands for: text, or else a number, which is NaN for null.
typedef struct {
    double number;
    const char *text;
} Fact;

// False if there is no fact of that name.
typedef bool FactFinder(const char *name, void *data, Fact *fact);

typedef struct Claim Claim;

// NULL if the text is not two sides with a comparison between them.
Claim *claim_read(const char *text);
void claim_free(Claim *claim);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Claim, claim_free)

// Settles what each side is: the name of a fact, a word to compare text with, or an expression of
// facts and lets. `names` are those of all the facts, NULL-terminated.
bool claim_bind(Claim *claim, const char *const *names, const Clauses *clauses, GError **error);

// Whether the left side names this fact, as typed.
bool claim_is_about(const Claim *claim, const char *name);

// Once it is bound. Neither allocates.
Fact claim_subject(Claim *claim, FactFinder *find, void *data); // the left side
bool claim_holds(Claim *claim, FactFinder *find, void *data);

// The left side: the name of its fact, or else as typed.
const char *claim_key(const Claim *claim);
char *claim_text(const Claim *claim);
// "x is 3", and the same of the right side unless that is as typed.
char *claim_findings(Claim *claim, FactFinder *find, void *data);
