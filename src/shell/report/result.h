// What commands say. A result is built once, as JSON, and its text is made from that.
// Private to src/shell.
#pragma once

#include "shell/session/state.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// An object with its `command`.
json_t *result_new(const char *command);

// A number that is not finite is null, and so is a NULL string.
json_t *result_from_number(double number);
json_t *result_from_text(const char *text);
json_t *result_from_words(const char *const *words);
json_t *result_from_setting(const Settings *settings, SettingKey key); // a number, or else text
json_t *result_from_values(const char *const *names, const double *values); // NULL ends the names
json_t *result_from_coefficients(const Problem *problem, const double *coefficients);

void result_set_number(json_t *object, const char *key, double number);
void result_set_count(json_t *object, const char *key, double count);
void result_set_text(json_t *object, const char *key, const char *text);

// NaN and NULL where there is none.
double result_value(const json_t *value);
double result_number(const json_t *object, const char *key);
const char *result_text(const json_t *object, const char *key);

typedef void Describe(GString *text, json_t *result);

// Prints the result as JSON or as `describe` words it, and takes it over.
void session_report(Session *session, json_t *result, Describe *describe);

// Has `expect` find the counts in the `summary` of this result, which it takes over.
void session_keep_summary(Session *session, json_t *result);

// Prints text, made safe for a terminal.
void session_print(Session *session, Channel channel, const char *text);
void session_note(Session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

// A note for someone at the prompt that a command took effect. A script stays quiet.
void session_confirm(Session *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints those of a table's, design's or problem's notes that have not been printed yet.
void session_note_once(Session *session, const GPtrArray *notes);
