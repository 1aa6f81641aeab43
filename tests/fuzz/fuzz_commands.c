// The command interpreter and its completion, with a screen and without, in a scratch folder.
#include "shell/session/session.h"
#include "shell/syntax/complete.h"

#include <glib/gstdio.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MICROSECONDS_AN_INPUT = 60000, SLICES_A_LINE = 12 };

static const char TABLE[] = "a,b,kind,y\n1,5,p,0\n2,3,q,1\n3,NA,p,0\n4,4,r,1\n5,1,q,1\n6,2,p,0\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char *scratch;

static void empty_scratch(void) {
    g_autoptr(GDir) folder = g_dir_open(scratch, 0, NULL);
    for (const char *name = NULL; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(scratch, name, NULL);
        g_remove(path);
    }
}

static void remove_scratch(void) {
    empty_scratch();
    g_rmdir(scratch);
}

static void make_scratch(void) {
    scratch = g_dir_make_tmp("ravine-fuzz-XXXXXX", NULL);
    g_assert_true(scratch && freopen("/dev/null", "r", stdin) && atexit(remove_scratch) == 0);
    g_setenv("RAVINE_DATA", scratch, TRUE);
}

// A slash may only halve something at the end of a line, and no escape may spell one.
static bool could_leave_scratch(const char *text) {
    return g_regex_match_simple("/(?!2\n)|\\\\[0-9]", text, G_REGEX_RAW, 0);
}

static void check_text(G_GNUC_UNUSED void *owner, G_GNUC_UNUSED Channel channel, const char *text) {
    g_assert_true(g_utf8_validate(text, -1, NULL) && !strchr(text, '\x1b'));
}

static void drop_scene(G_GNUC_UNUSED void *owner, Scene *scene) {
    scene_unref(scene);
}

typedef struct {
    Job job;
    GAsyncQueue *finished;
} Watch;

// Bounds the steps: once the time is up, it cancels whatever is begun.
static void *keep_watch(void *data) {
    Watch *watch = data;
    for (guint64 wait = MICROSECONDS_AN_INPUT; !g_async_queue_timeout_pop(watch->finished, wait);
         wait = 1000) {
        watch->job.cancelled = true;
    }
    return NULL;
}

static void type_lines(Session *session, const char *text, bool screen) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line && !session_has_quit(session); line++) {
        g_autoptr(Scene) scene = session_scene(session);
        g_strfreev(complete_word(scene, *line, "").words);
        session_submit(session, *line);
        for (int slice = 0;
             (!screen || slice < SLICES_A_LINE) && isfinite(session_work(session));) {
            slice++;
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    if (could_leave_scratch(text)) {
        return -1;
    }
    if (!scratch) {
        make_scratch();
    }
    g_autofree char *home = g_get_current_dir();
    g_assert_true(g_chdir(scratch) == 0);
    g_file_set_contents_full("t.csv", TABLE, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);

    const bool screen = size % 2;
    Watch watch = {.finished = g_async_queue_new()};
    GThread *watcher = g_thread_new("watch", keep_watch, &watch);
    Session *session = session_new(&(Frontend){
        .print = check_text,
        .show = screen ? drop_scene : NULL,
        .job = &watch.job,
        .json = size % 4 == 2,
        .interactive = screen,
    });
    type_lines(session, "load t.csv", screen);
    type_lines(session, text, screen);
    session_free(session);
    g_async_queue_push(watch.finished, &watch);
    g_thread_join(watcher);
    g_async_queue_unref(watch.finished);

    empty_scratch();
    g_assert_true(g_chdir(home) == 0);
    return 0;
}
