#include "table/moment.h"
#include "table/table.h"

#include <string.h>

typedef struct {
    const char *word;
    int value;
} Choice;

static bool choose(const Choice *choices, const char *word, int *value) {
    for (; choices->word; choices++) {
        if (g_ascii_strcasecmp(choices->word, word) == 0) {
            *value = choices->value;
            return true;
        }
    }
    return false;
}

static bool set_separator(TableOptions *options, const char *text, GError **error) {
    static const Choice choices[] = {
        {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'},
        {"\t", '\t'},   {"space", ' '},     {" ", ' '},    {"mixed", SEPARATOR_MIXED},
        {NULL, 0}};
    int separator = (unsigned char)text[0];
    const bool is_usable = strlen(text) == 1 && g_ascii_ispunct(*text) && !strchr("\"#.+-", *text);
    if (!choose(choices, text, &separator) && !is_usable) {
        return fail(
            error,
            "sep must be comma, semicolon, tab, space, mixed or one character such as |, not '%s'",
            text);
    }
    options->separator = (char)separator;
    return true;
}

static bool set_decimal(TableOptions *options, const char *text, GError **error) {
    static const Choice choices[] = {{"point", '.'}, {"dot", '.'}, {"period", '.'}, {".", '.'},
                                     {"comma", ','}, {",", ','},   {NULL, 0}};
    int mark;
    if (!choose(choices, text, &mark)) {
        return fail(error, "decimal must be point or comma, not '%s'", text);
    }
    options->decimal = (char)mark;
    return true;
}

static bool set_header(TableOptions *options, const char *text, GError **error) {
    static const Choice choices[] = {
        {"auto", HEADER_AUTO}, {"yes", HEADER_YES}, {"on", HEADER_YES}, {"true", HEADER_YES},
        {"1", HEADER_YES},     {"no", HEADER_NO},   {"off", HEADER_NO}, {"false", HEADER_NO},
        {"0", HEADER_NO},      {"none", HEADER_NO}, {NULL, 0}};
    int header;
    if (!choose(choices, text, &header)) {
        return fail(error, "header must be yes, no or auto, not '%s'", text);
    }
    options->header = (unsigned)header;
    return true;
}

static bool set_skip(TableOptions *options, const char *text, GError **error) {
    guint64 lines;
    if (!g_ascii_string_to_unsigned(text, 10, 0, TABLE_MOST_ROWS, &lines, NULL)) {
        return fail(error, "skip must be a count of lines, from 0 to %d, not '%s'", TABLE_MOST_ROWS,
                    text);
    }
    options->skip = lines;
    options->has_skip = true;
    return true;
}

static bool set_names(TableOptions *options, const char *text, GError **error) {
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    bool valid = names[0] && g_utf8_validate(text, -1, NULL);
    for (char **name = names; *name; name++) {
        valid &= *g_strstrip(*name) != '\0';
    }
    if (!valid) {
        return fail(error, "names must be a list such as names=x,y, not '%s'", text);
    }
    g_strfreev(options->names);
    options->names = g_steal_pointer(&names);
    return true;
}

static bool set_encoding(TableOptions *options, const char *text, GError **error) {
    g_autofree char *nothing = *text ? g_convert("", 0, "UTF-8", text, NULL, NULL, NULL) : NULL;
    if (!nothing) {
        return fail(error, "unknown encoding '%s'; try windows-1252, latin1 or utf-16", text);
    }
    g_free(options->encoding);
    options->encoding = g_strdup(text);
    return true;
}

static bool set_dates(TableOptions *options, const char *text, GError **error) {
    static const Choice choices[] = {
        {"dmy", DAY_FIRST}, {"mdy", MONTH_FIRST}, {"ymd", YEAR_FIRST}, {NULL, 0}};
    int order;
    if (!choose(choices, text, &order)) {
        return fail(error, "dates must be dmy, mdy or ymd, not '%s'", text);
    }
    options->date_order = (unsigned)order;
    return true;
}

static bool set_summaries(TableOptions *options, const char *text, GError **error) {
    static const Choice choices[] = {{"keep", true}, {"drop", false}, {NULL, 0}};
    int keeps;
    if (!choose(choices, text, &keeps)) {
        return fail(error, "summaries must be keep or drop, not '%s'", text);
    }
    options->keeps_summaries = keeps;
    return true;
}

const char *const table_option_names[] = {"sep",      "decimal", "header",    "skip", "names",
                                          "encoding", "dates",   "summaries", NULL};

bool table_options_set(TableOptions *options, const char *key, const char *value, GError **error) {
    static bool (*const setters[])(TableOptions *, const char *, GError **) = {
        set_separator, set_decimal,  set_header, set_skip,
        set_names,     set_encoding, set_dates,  set_summaries};
    G_STATIC_ASSERT(G_N_ELEMENTS(setters) + 1 == G_N_ELEMENTS(table_option_names));
    for (size_t i = 0; i < G_N_ELEMENTS(setters); i++) {
        if (strcmp(key, table_option_names[i]) == 0) {
            return setters[i](options, value, error);
        }
    }
    return fail_unknown(error, "option", key, table_option_names);
}

void table_options_clear(TableOptions *options) {
    g_strfreev(options->names);
    g_free(options->encoding);
    *options = (TableOptions){0};
}
