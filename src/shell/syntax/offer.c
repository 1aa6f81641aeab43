#include "shell/syntax/offer.h"

#include "expr/scanner.h"
#include "shell/syntax/words.h"

#include <string.h>

void offer(Typing *typing, const char *candidate) {
    if (g_str_has_prefix(candidate, typing->word)) {
        g_ptr_array_add(typing->offers, g_strdup(candidate));
    }
}

// Offers the candidate in place of what follows the word's first `kept` bytes.
static void offer_after(Typing *typing, size_t kept, const char *candidate) {
    g_autofree char *whole = g_strdup_printf("%.*s%s", (int)kept, typing->word, candidate);
    offer(typing, whole);
}

void offer_all(Typing *typing, const char *const *candidates) {
    for (; *candidates; candidates++) {
        offer(typing, *candidates);
    }
}

void offer_key(Typing *typing, const char *key) {
    g_autofree char *assignment = g_strconcat(key, "=", NULL);
    offer(typing, assignment);
}

void offer_coefficients(Typing *typing) {
    const Problem *problem = typing->scene ? scene_problem(typing->scene) : NULL;
    for (size_t i = 0; problem && i < problem->coefficient_count; i++) {
        offer_key(typing, problem->names[i]);
    }
}

void offer_optimizers(Typing *typing) {
    for (const Optimizer *optimizer = optimizers; optimizer->name; optimizer++) {
        offer(typing, optimizer->name);
    }
}

void offer_assignments(Typing *typing) {
    const char *value = NULL;
    g_autofree char *name = words_key(typing->word, &value);
    SettingKey key = 0;
    if (!name) {
        for (key = 0; key < SETTING_COUNT; key++) {
            offer_key(typing, setting_table[key].name);
        }
    } else if (setting_find(name, &key, NULL)) {
        g_auto(GStrv) words = setting_words(key);
        for (char **word = words; word && *word; word++) {
            offer_after(typing, strlen(name) + 1, *word);
        }
    }
}

void offer_columns(Typing *typing) {
    const Table *table = typing->scene ? scene_table(typing->scene) : NULL;
    size_t kept = strlen(typing->word);
    while (kept > 0 && !strchr("~=+-*/^(,<>", typing->word[kept - 1])) {
        kept--;
    }
    for (size_t i = 0; table && i < table->column_count; i++) {
        const char *name = table->columns[i].name;
        g_autofree char *written =
            typing->word[kept] == '`' ? g_strdup_printf("`%s`", name) : expr_quote(name);
        offer_after(typing, kept, written);
    }
    // With nothing typed, the functions would crowd out the columns.
    g_autofree const char **functions = expr_function_names();
    for (size_t i = 0; functions[i] && typing->word[kept]; i++) {
        offer_after(typing, kept, functions[i]);
    }
}

void offer_table_file(Typing *typing) {
    typing->files = typing->count == 0;
    for (const char *const *key = table_option_names; typing->count > 0 && *key; key++) {
        offer_key(typing, *key);
    }
}
