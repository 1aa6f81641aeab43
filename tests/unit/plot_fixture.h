// Scenes made by commands, and frames as text.
#pragma once

#include "plot/painter.h"
#include "shell/session/session.h"

typedef struct {
    Session *session;
    Painter *painter;
    Job job;
    CellGrid *grid; // the last frame
    GString *errors;
} Stage;

// Runs the tests in a scratch folder that holds a few small tables.
int stage_main(void);

Stage *stage_new(const char *commands);
void stage_free(Stage *stage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stage, stage_free)

// Carries out the commands, which must succeed.
void stage_do(Stage *stage, const char *commands);

// Draws until the surface is whole, and returns the frame's text.
char *stage_draw(Stage *stage, int columns, int rows, TerminalStyle style);
char *stage_draw_scene(Stage *stage, Scene *scene, int columns, int rows, TerminalStyle style);

// Where a glyph first stands in the last frame. False if it is not there.
bool stage_find(const Stage *stage, gunichar glyph, int *column, int *row);

#define FULL_COLOUR ((TerminalStyle){.colours = 256})
#define PLAIN_ASCII ((TerminalStyle){.ascii = true})
