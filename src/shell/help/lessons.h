// The scripts NAME.rv in the folder of lessons. Private to src/shell.
#pragma once

#include <stdbool.h>

// The names of those that are paged, in order.
char **lessons_list(void);

char *lesson_path(const char *name);

// Its first comment.
char *lesson_title(const char *name);

// False if it has the line "# unpaged", as the demo does: it then plays on whatever is typed.
bool lesson_is_paged(const char *name);
