#include "shell/session/tuning.h"

#include "base/number.h"
#include "tune/search_words.h"

void tuning_free(Tuning *tuning) {
    search_free(tuning->search);
    g_free(tuning->scores);
    g_free(tuning->lasting);
    g_free(tuning);
}

static bool is_shown(const Search *search, SettingKey key) {
    return key == SETTING_OPTIMIZER || search_axis(search, key);
}

json_t *trial_to_json(const Search *search, size_t trial) {
    const Settings settings = search_settings(search, trial);
    json_t *object = json_object();
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (is_shown(search, key)) {
            json_object_set_new(object, setting_table[key].name,
                                result_from_setting(&settings, key));
        }
    }
    return object;
}

void trial_to_sheet(const Search *search, size_t trial, Sheet *sheet) {
    const Settings settings = search_settings(search, trial == SIZE_MAX ? 0 : trial);
    for (SettingKey key = 0; key < SETTING_COUNT; key++) {
        if (!is_shown(search, key)) {
            continue;
        }
        g_autofree char *text = trial == SIZE_MAX ? NULL : settings_text(&settings, key);
        double number = 0;
        if (text && number_parse(text, &number)) {
            sheet_number(sheet, setting_table[key].name, number);
        } else {
            sheet_text(sheet, setting_table[key].name, text);
        }
    }
}

void trial_describe(GString *text, json_t *trial) {
    g_string_append(text, result_text(trial, setting_table[SETTING_OPTIMIZER].name));
    for (SettingKey key = SETTING_LR; key < SETTING_COUNT; key++) {
        const json_t *value = json_object_get(trial, setting_table[key].name);
        if (value) {
            g_string_append_printf(text, " %s=%s", setting_table[key].name,
                                   json_is_string(value) ? json_string_value(value)
                                                         : number_exact(result_value(value)).text);
        }
    }
}

char *trial_words(const Search *search, size_t trial) {
    g_autoptr(json_t) object = trial_to_json(search, trial);
    GString *words = g_string_new("optimizer=");
    trial_describe(words, object);
    return g_string_free(words, FALSE);
}

void trial_offer(Session *session, const Search *search, size_t trial) {
    g_free(session->offered);
    session->offered = trial_words(search, trial);
    session->offered_by_merge = false;
}

void offer_search_words(Typing *typing) {
    offer(typing, "all");
    offer_optimizers(typing);
    offer_assignments(typing);
    for (size_t i = 0; search_budget_names[i]; i++) {
        offer_key(typing, search_budget_names[i]);
    }
}
