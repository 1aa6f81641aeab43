// The claim of an `expect`: read once, and then judged against any number of sets of facts.
// Private to src/shell.
#pragma once

#include "base/error.h"

// What a name stands for: text, or else a number, which is NaN for null.
typedef struct {
    double number;
    const char *text;
} Fact;

// False if there is no fact of that name.
typedef bool FactFinder(const char *name, void *data, Fact *fact);

typedef struct {
    const char *key, *value; // as typed
    double number;           // the value, if it is one; else NaN
    const struct Comparison *comparison;
    double tolerance;
} Claim;

// The words must outlive the claim. False if they are not one.
bool claim_read(Claim *claim, char *const *words);

// A key that has no fact is null.
bool claim_holds(const Claim *claim, FactFinder *find, void *data);

char *claim_text(const Claim *claim);
char *fact_text(Fact fact);
