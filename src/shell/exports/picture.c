#include "plot/picture/picture.h"
#include "shell/exports/export.h"
#include "shell/session/display.h"
#include "shell/session/racers.h"

static bool write_picture(Session *session, Output *output, GError **error) {
    // A table of results is worth a picture even with no file loaded.
    const bool only_results =
        (session->listing || session->fits) && !session->table && !session->surface;
    if (!only_results && !racers_prepare(session, error)) {
        return false;
    }
    g_autoptr(Scene) scene = session_scene(session);
    return picture_write(scene, output->extension, output->file, session_job(session), error);
}

const Export export_picture = {
    .name = "picture",
    .summary = "The present `view`, for a slide; a GIF plays the run from its start",
    .formats = PICTURE_FORMATS,
    .write = write_picture,
};
