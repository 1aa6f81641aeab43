#include "shell/syntax/claim.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

static const char WITHIN[] = "within=";
static const double USUAL_TOLERANCE = 1e-6;

// Which orders of the two sides an operator accepts.
typedef struct Comparison {
    const char *symbol;
    bool less, equal, greater;
} Comparison;

static const Comparison comparisons[] = {
    {"<", true, false, false}, {"<=", true, true, false},  {">", false, false, true},
    {">=", false, true, true}, {"==", false, true, false}, {"=", false, true, false},
    {"!=", true, false, true}, {"~", false, true, false},  {0},
};

bool claim_read(Claim *claim, char *const *words) {
    const guint count = g_strv_length((char **)words);
    if (count < 3 || count > 4) {
        return false;
    }
    *claim = (Claim){words[0], words[2], 0, comparisons,
                     g_str_equal(words[1], "~") ? USUAL_TOLERANCE : 0};
    if (!number_parse(claim->value, &claim->number)) {
        claim->number = NAN;
    }
    while (claim->comparison->symbol && !g_str_equal(claim->comparison->symbol, words[1])) {
        claim->comparison++;
    }
    return claim->comparison->symbol &&
           (!words[3] ||
            (g_str_has_prefix(words[3], WITHIN) &&
             number_parse(words[3] + strlen(WITHIN), &claim->tolerance) && claim->tolerance >= 0));
}

static Fact fact_of(const char *name, FactFinder *find, void *data) {
    Fact fact;
    return find(name, data, &fact) ? fact : (Fact){NAN, NULL};
}

bool claim_holds(const Claim *claim, FactFinder *find, void *data) {
    const Comparison *comparison = claim->comparison;
    const Fact found = fact_of(claim->key, find, data);
    const double wanted =
        isnan(claim->number) ? fact_of(claim->value, find, data).number : claim->number;
    if (isnan(found.number) || isnan(wanted)) {
        g_autofree char *text = fact_text(found);
        const bool is_equality = comparison->less == comparison->greater;
        return is_equality && g_str_equal(text, claim->value) == comparison->equal;
    }
    const double difference = found.number - wanted;
    if (fabs(difference) <= claim->tolerance * (wanted == 0 ? 1 : fabs(wanted))) {
        return comparison->equal;
    }
    return difference < 0 ? comparison->less : comparison->greater;
}

char *claim_text(const Claim *claim) {
    return g_strjoin(" ", claim->key, claim->comparison->symbol, claim->value, NULL);
}

char *fact_text(Fact fact) {
    return g_strdup(fact.text            ? fact.text
                    : isnan(fact.number) ? "null"
                                         : number_exact(fact.number).text);
}
