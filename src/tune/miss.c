#include "tune/miss.h"

#include "advice/advice.h"
#include "base/number.h"
#include "tune/lasting.h"
#include "tune/verdict.h"

#include <math.h>

enum { LONGER_BUDGET = 10 };

// A survey judges runs from the start, so that is where a remedy must last.
static bool lasts(const Sweep *sweep, const Settings *settings, double *first_rate,
                  const Job *job) {
    Search alone = *sweep->search;
    alone.base = *settings;
    alone.axis_count = 0;
    alone.size = alone.group_size = 1;
    Problem *known = sweep->groups[0].problem;
    g_autoptr(Sweep) single = sweep_new(&alone, &known->task, known, NULL, job, NULL);
    if (single && sweep->groups[0].best_is_lowest_trial) {
        single->groups[0].best = fmin(single->groups[0].best, sweep->groups[0].best);
    }
    if (!single || !sweep_run(single, job, NULL)) {
        return false;
    }
    lasting_confirm_all(single, job);
    if (single->lasting[0] != LASTING_YES) {
        return false;
    }
    g_autoptr(Run) run = run_new_unrecorded(single->groups[0].problem, settings, NULL);
    *first_rate = run_rate(run);
    return true;
}

static void find_remedies(const Sweep *sweep, SurveyFile *file, GString *reason, const Job *job) {
    // The least change first. Each goes with the automatic rate.
    const SettingChange changes[] = {
        {0},
        SETTING_CHANGE(TO_WORD(SETTING_SCALE, SCALE_STANDARD)),
        SETTING_CHANGE(TO_WORD(SETTING_SCALE, SCALE_WHITEN)),
        SETTING_CHANGE(TO_WORD(SETTING_BATCH, BATCH_WORD_FULL)),
        SETTING_CHANGE(TO_WORD(SETTING_PRECISION, PRECISION_F32)),
        SETTING_CHANGE(TO_WORD(SETTING_SCALE, SCALE_WHITEN),
                       TO_WORD(SETTING_BATCH, BATCH_WORD_FULL)),
        SETTING_CHANGE(TO_WORD(SETTING_OPTIMIZER, OPTIMIZER_auto)),
    };
    const Settings *present = &sweep->search->base;
    const bool is_narrow = settings_precision(present)->bytes < sizeof(float);
    const bool is_full = plan_of(sweep->groups[0].problem, present).full;
    const SettingMask needless = (is_narrow ? 0 : SETTING_BIT(SETTING_PRECISION)) |
                                 (is_full ? SETTING_BIT(SETTING_BATCH) : 0);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        SettingChange change = changes[i];
        Settings settings = *present;
        const SettingMask keys = settings_change(&settings, &change);
        if (keys != settings_difference(&settings, present) || (keys & needless)) {
            continue;
        }
        change.assignments[change.count++] = (Assignment)TO_AUTO_RATE;
        change.assignments[change.count++] = (Assignment)TO_NUMBER(SETTING_DECAY, 0);
        settings_change(&settings, &change);
        double rate = NAN;
        if (!lasts(sweep, &settings, &rate, job)) {
            continue;
        }
        if (keys == 0) {
            g_string_append_printf(reason, " The automatic rate begins at %s and gets there.",
                                   number_brief(rate, 3).text);
        }
        g_autofree char *words = setting_change_text(&change);
        g_ptr_array_add(file->remedies, g_strconcat("set ", words, NULL));
    }
}

static void try_longer(const Sweep *sweep, size_t trial, GString *reason, const Job *job) {
    Search longer = *sweep->search;
    longer.steps *= LONGER_BUDGET;
    longer.epochs *= LONGER_BUDGET;
    TrialGroup group = *sweep_group(sweep, trial);
    group.search = &longer;
    const Score score = trial_run(&group, trial, (Replicate){0}, job);
    if (!isnan(score.steps)) {
        g_string_append_printf(reason, " The closest gets there at step %s.",
                               number_count((uint64_t)score.steps).text);
    }
}

// For a trial whose own run is on target at the budget.
static const char *cause_of_lapse(const TrialGroup *group, size_t trial, const Plan *plan,
                                  const Job *job) {
    const Score own = trial_run(group, trial, (Replicate){.extent = TO_TWICE_BUDGET}, job);
    return isnan(own.steps)      ? "leaves the target again within as many steps"
           : plan_is_noisy(plan) ? "cannot be trusted under other seeds"
                                 : "cannot be trusted to round the same way, as in float";
}

void miss_explain(const Sweep *sweep, SurveyFile *file, bool rates_given, const Job *job) {
    const size_t closest = file->closest;
    const TrialGroup *group = sweep_group(sweep, closest);
    const Settings settings = search_settings(sweep->search, closest);
    const Plan plan = plan_of(group->problem, &settings);
    const uint64_t steps = trial_steps(group, &plan);
    g_autoptr(Run) run = run_new(group->problem, &settings, NULL);
    run_advance(run, steps, UNTIL_DIVERGED, job);
    const RunStatus status = run_status(run);
    const double excess =
        status.state == RUN_DIVERGED ? INFINITY : group_excess(group, status.loss);
    (file->further ? file->further_results : file->results)[closest].excess = excess;

    GString *reason = g_string_new(NULL);
    if (excess <= sweep->search->target) {
        file->diagnosis = g_strdup("does not last");
        g_string_printf(reason,
                        "no setting lasts. The closest is at an excess of %s after %s "
                        "steps, but %s.",
                        number_brief(excess, 3).text, number_count(steps).text,
                        cause_of_lapse(group, closest, &plan, job));
    } else {
        g_auto(Advice) advice = advice_diagnosis(run, job);
        file->diagnosis = g_strdup(advice.diagnosis);
        g_string_printf(reason, "no setting gets there in %s steps. %s", number_count(steps).text,
                        advice.explanation);
        try_longer(sweep, closest, reason, job);
    }
    if (rates_given && search_is_at_end_of_rates(sweep->search, closest)) {
        g_string_append(reason, " Its rate is at the end of those given; leave out lr= to go on.");
    }
    find_remedies(sweep, file, reason, job);
    if (survey_advice(file)) {
        g_string_append_printf(reason, " Try: %s", survey_advice(file));
    } else {
        g_string_append(reason, " Allow more steps, with steps=");
    }
    file->fault = g_string_free(reason, FALSE);
}
