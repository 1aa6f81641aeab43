#include "advice/advice.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static void describe_one(GString *text, const json_t *advice) {
    const char *name = result_text(advice, "name"), *command = result_text(advice, "advice");
    g_string_append_printf(text, "%s%s%s\n", name ? name : "", name ? ": " : "",
                           result_text(advice, "explanation"));
    if (command) {
        g_string_append_printf(text, "Try: %s\n", command);
    }
}

static void describe(GString *text, json_t *result) {
    const json_t *runs = json_object_get(result, "runs");
    for (size_t i = 0; i < json_array_size(runs); i++) {
        describe_one(text, json_array_get(runs, i));
    }
    if (!runs) {
        describe_one(text, result);
    }
}

static json_t *advice_to_json(Session *session, Run *run) {
    g_auto(Advice) advice = advice_for(run, session_job(session));
    json_t *object = json_object();
    result_set_text(object, "diagnosis", advice.diagnosis);
    result_set_text(object, "explanation", advice.explanation);
    g_autofree char *command = remedy_command(&advice.remedy);
    result_set_text(object, "advice", command);
    result_set_number(object, "stable_rate", advice.stable_rate);
    result_set_number(object, "condition", advice.condition);
    result_set_number(object, "steps_to_go", advice.steps_to_go);
    return object;
}

static bool handle(Session *session, G_GNUC_UNUSED const Call *call, GError **error) {
    Run *leader = session_run(session, error);
    if (!leader) {
        return false;
    }
    const Racers racers = racers_addressed(session);
    g_autoptr(json_t) result = result_new("why");
    g_autoptr(json_t) runs = json_array();
    for (const Racer *racer = racers.at; racer < racers.at + racers.count; racer++) {
        json_t *advice = advice_to_json(session, racer->run);
        if (racer->run == leader) {
            json_object_update(result, advice);
        }
        g_autofree char *label = racer_label(session, racer);
        result_set_text(advice, "name", label);
        json_array_append_new(runs, advice);
    }
    if (racers.count > 1) {
        json_object_set(result, "runs", runs);
    }
    if (!job_continues(session_job(session), error)) {
        return false;
    }
    session_report(session, g_steal_pointer(&result), describe);
    return true;
}

const Command command_why = {
    .name = "why",
    .usage = "",
    .summary = "Explain the run",
    .help = "Says whether the run is too slow, bouncing, diverging, at the noise floor of its "
            "batches, decayed too soon, on a plateau or saddle, overfitting, short of bits, or "
            "done. It gives the stable limit, the condition number, the steps to go, and one "
            "command that helps, which it has first tried on a copy of the run. The run is not "
            "moved.",
    .per_racer = true,
    .handle = handle,
};
