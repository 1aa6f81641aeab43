// The results of `tune` and `survey`, as the commands, the exports and the panels take them.
#pragma once

#include "shell/report/result.h"
#include "shell/report/sheet.h"
#include "shell/syntax/offer.h"
#include "tune/survey.h"
#include "tune/tune.h"

struct Tuning {
    Search *search;
    Score *scores;
    Lasting *lasting;
    size_t winner; // or SIZE_MAX
};

void tuning_free(Tuning *tuning);

// A trial's optimizer and searched keys, as an object or as cells.
json_t *trial_to_json(const Search *search, size_t trial);
void trial_to_sheet(const Search *search, size_t trial, Sheet *sheet);

// The same keys of such an object as KEY=VALUE words.
void trial_describe(GString *text, json_t *trial);
char *trial_words(const Search *search, size_t trial);

// Has `apply` adopt this trial.
void trial_offer(Session *session, const Search *search, size_t trial);

// The words of `tune`, for completion.
void offer_search_words(Typing *typing);

// The best of a sweep's scores so far, over its two most varied keys.
HeatMap *heat_map_of(const Sweep *sweep, size_t winner);

// The judged files of a survey.
Listing *listing_of(const Survey *survey);
