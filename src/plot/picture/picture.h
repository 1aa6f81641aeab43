// A scene as a picture, drawn by the same panels as the screen.
#pragma once

#include "plot/scene/scene.h"

#include <stdio.h>

#define PICTURE_FORMATS "png svg pdf gif"

// `format` is one of those. A GIF plays the runs from their start. The caller checks `file` for
// errors in writing.
bool picture_write(Scene *scene, const char *format, FILE *file, const Job *job, GError **error);
