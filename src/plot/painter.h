// Draws scenes: the title bar, the panels and the status lines. It remembers what keeps the
// picture steady and quick, such as the framing and the heights of the surface.
#pragma once

#include "plot/canvas/cells.h"
#include "plot/scene/scene.h"

typedef struct Painter Painter;

Painter *painter_new(void);
void painter_free(Painter *painter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Painter, painter_free)

// Fills the grid, in a few milliseconds whatever the problem. `seconds` is a steady clock.
// True if another frame should follow with no new scene: a surface is filling in or turning.
bool painter_draw(Painter *painter, Scene *scene, CellGrid *grid, double seconds);

// Draws on any canvas, and waits until the surface is whole or the job is cancelled.
typedef struct Canvas Canvas;
void painter_draw_whole(Painter *painter, Scene *scene, Canvas *canvas, double seconds,
                        const Job *job);

typedef enum { POINTER_CLICK, POINTER_WHEEL_UP, POINTER_WHEEL_DOWN } PointerAction;

// The command that the mouse means at a cell of the last frame, or NULL.
char *painter_pointer_command(const Painter *painter, PointerAction action, int column, int row);

typedef enum { ARROW_LEFT, ARROW_RIGHT, ARROW_UP, ARROW_DOWN, ARROW_ENTER } ArrowKey;

// The command that an arrow or Enter on an empty line means in the last frame, or NULL: it moves
// the cursor of a heat map, a listing or a curve, or turns the 3D surface.
char *painter_arrow_command(const Painter *painter, ArrowKey key);
