#include "shell/report/result.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>

json_t *result_new(const char *command) {
    return json_pack("{ss}", "command", command);
}

json_t *result_from_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *result_from_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *result_from_words(const char *const *words) {
    json_t *array = json_array();
    for (; *words; words++) {
        json_array_append_new(array, result_from_text(*words));
    }
    return array;
}

json_t *result_from_setting(const Settings *settings, SettingKey key) {
    g_autofree char *text = settings_text(settings, key);
    double number = 0;
    if (!number_parse(text, &number)) {
        return result_from_text(text);
    }
    return setting_table[key].whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *result_from_values(const char *const *names, const double *values) {
    json_t *object = json_object();
    for (size_t i = 0; names[i]; i++) {
        g_autofree char *name = g_utf8_make_valid(names[i], -1);
        result_set_number(object, name, values[i]);
    }
    return object;
}

json_t *result_from_coefficients(const Problem *problem, const double *coefficients) {
    return result_from_values(problem->names, coefficients);
}

void result_set_number(json_t *object, const char *key, double number) {
    json_object_set_new(object, key, result_from_number(number));
}

void result_set_count(json_t *object, const char *key, double count) {
    json_object_set_new(object, key,
                        isfinite(count) ? json_integer((json_int_t)count) : json_null());
}

void result_set_text(json_t *object, const char *key, const char *text) {
    json_object_set_new(object, key, result_from_text(text));
}

double result_value(const json_t *value) {
    return json_is_number(value) ? json_number_value(value) : NAN;
}

double result_number(const json_t *object, const char *key) {
    return result_value(json_object_get(object, key));
}

const char *result_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

void session_print(Session *session, Channel channel, const char *text) {
    if (session_has_screen(session) && !session_is_watched(session) && channel != CHANNEL_ERROR) {
        return;
    }
    g_autofree char *safe = g_strchomp(text_printable(text));
    session->frontend.print(session->frontend.owner, channel, safe);
}

void session_report(Session *session, json_t *result, Describe *describe) {
    if (session->frontend.json) {
        char *line = json_dumps(result, JSON_ENSURE_ASCII);
        g_autoptr(GString) safe = g_string_new(line);
        free(line);
        // The one control character that Jansson leaves as it is.
        g_string_replace(safe, "\x7f", "\\u007f", 0);
        session->frontend.print(session->frontend.owner, CHANNEL_RESULT, safe->str);
    } else {
        g_autoptr(GString) text = g_string_new(NULL);
        describe(text, result);
        if (text->len > 0) {
            session_print(session, CHANNEL_RESULT, text->str);
        }
    }
    json_decref(result);
}

void session_keep_summary(Session *session, json_t *result) {
    json_decref(session->summary);
    session->summary = json_incref(json_object_get(result, "summary"));
    json_decref(result);
}

G_GNUC_PRINTF(2, 0)
static void print_note(Session *session, const char *format, va_list arguments) {
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    session_print(session, CHANNEL_NOTE, note);
}

void session_note(Session *session, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_note(session, format, arguments);
    va_end(arguments);
}

void session_confirm(Session *session, const char *format, ...) {
    if (!session_script(session)->typed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    print_note(session, format, arguments);
    va_end(arguments);
}

void session_note_once(Session *session, const GPtrArray *notes) {
    for (guint i = 0; notes && i < notes->len; i++) {
        if (g_hash_table_add(session->noted, g_strdup(notes->pdata[i]))) {
            session_print(session, CHANNEL_NOTE, notes->pdata[i]);
        }
    }
}
