// The help and the reference page, both made from the tables.
#pragma once

#include "base/error.h"

// The help on a topic, or the list of commands for NULL.
char *manual_page(const char *topic, GError **error);

// Every topic, NULL-terminated. Free only the array.
const char **manual_topics(void);

// All of it, as Markdown.
char *manual_reference(void);
