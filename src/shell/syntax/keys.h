// The keys that act on an empty line. Each stands for a command.
#pragma once

typedef struct {
    char key;
    const char *command;
    const char *help;
    const char *hint; // for the bar at the foot of the screen, such as "[ ] rate"; or NULL
} Key;

// Ended by a row with no key.
extern const Key keys[];
