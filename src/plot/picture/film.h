// The runs of a scene, played from their start as an animated GIF. Private to src/plot/picture.
#pragma once

#include "plot/scene/scene.h"

#include <stdio.h>

bool film_write(Scene *scene, FILE *file, const Job *job, GError **error);
