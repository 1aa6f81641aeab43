#include "shell/exports/export.h"

#include "shell/report/layout.h"
#include "shell/session/racers.h"
#include "shell/syntax/command.h"

static const Export *const exports[] = {
#define EXPORT(name) &export_##name,
#include "shell/exports/list.h"
#undef EXPORT
};

enum { EXPORT_COUNT = G_N_ELEMENTS(exports) };

static const Export *find(const char *name, GError **error) {
    const char *names[EXPORT_COUNT + 1] = {0};
    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        names[i] = exports[i]->name;
        if (g_str_equal(names[i], name)) {
            return exports[i];
        }
    }
    (void)fail_unknown(error, "export", name, names);
    return NULL;
}

static bool handle(Session *session, const Call *call, GError **error) {
    const Export *export = find(call->words[0], error);
    g_autoptr(Output) output = export ? output_open(call->words + 1, export->formats, error) : NULL;
    if (!output || !export->write(session, output, error) ||
        !output_commit(output, session_job(session), error)) {
        return false;
    }
    racers_confirm_written(session, output->path);
    return true;
}

static void complete(Typing *typing) {
    for (size_t i = 0; i < EXPORT_COUNT && typing->count == 0; i++) {
        offer(typing, exports[i]->name);
    }
    typing->files = typing->count == 1;
    if (typing->count == 2) {
        offer(typing, "force");
    }
}

static void explain(GString *text, bool markdown) {
    g_autoptr(Grid) grid = grid_new("llw");
    grid_add_all(grid, (const char *[]){"WHAT", "Formats", "Holds", NULL});
    for (size_t i = 0; i < EXPORT_COUNT; i++) {
        grid_add_code(grid, exports[i]->name, markdown);
        grid_add(grid, exports[i]->formats);
        grid_add(grid, exports[i]->summary);
    }
    (markdown ? grid_write_markdown : grid_write)(grid, text);
}

const Command command_export = {
    .name = "export",
    .usage = "WHAT FILE [force]",
    .summary = "Write a file",
    .help = "The file's extension picks the format. The file appears whole or not at all, and "
            "replaces another only with `force`. Diverged coefficients are not exported.",
    .least = 2,
    .most = 3,
    .per_racer = true,
    .handle = handle,
    .complete = complete,
    .explain = explain,
};
