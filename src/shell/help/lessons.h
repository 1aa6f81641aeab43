// The scripts NAME.rv in the data folder. Private to src/shell.
#pragma once

// Their names in order, without the demo.
char **lessons_list(void);

char *lesson_path(const char *name);

// Its first comment.
char *lesson_title(const char *name);
