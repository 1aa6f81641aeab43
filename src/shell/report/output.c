#include "shell/report/output.h"

#include "shell/syntax/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const Output *output, GError **error) {
    return fail(error, "cannot write %s: %s", output->path, g_strerror(errno));
}

static bool fail_to_replace(const Output *output, GError **error) {
    return fail(error, "%s exists; add `force` to replace it", output->path);
}

static bool open_temporary(Output *output, GError **error) {
    struct stat old;
    const bool exists = lstat(output->target, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return fail(error, "%s is %s; choose another name", output->path,
                    S_ISLNK(old.st_mode) ? "a link that leads nowhere" : "not an ordinary file");
    }
    if (exists && !output->force) {
        return fail_to_replace(output, error);
    }
    // GLib's atomic write needs all the bytes at once, and a trace may not fit in memory.
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *temporary = g_build_filename(folder, ".ravine-XXXXXX", NULL);
    const int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return fail_to_write(output, error);
    }
    output->temporary = g_steal_pointer(&temporary);
    output->file = fdopen(descriptor, "w");
    return (output->file && (!exists || fchmod(descriptor, old.st_mode & ACCESSPERMS) == 0)) ||
           fail_to_write(output, error);
}

static bool check_words(const Output *output, const char *force, const char *formats,
                        GError **error) {
    if (force && !g_str_equal(force, "force")) {
        return fail(error, "'%s' is not `force`; put a file name with spaces in quotes", force);
    }
    g_auto(GStrv) extensions = g_strsplit(formats, " ", -1);
    g_autofree char *choices = g_strjoinv(" or .", extensions);
    return g_strv_contains((const char *const *)extensions, output->extension) ||
           fail(error, "the name '%s' must end in .%s", output->path, choices);
}

Output *output_open(char *const *words, const char *formats, GError **error) {
    const char *path = words[0];
    g_autoptr(Output) output = g_new0(Output, 1);
    const char *dot = strrchr(path, '.');
    output->path = g_strdup(path);
    output->force = words[1] != NULL;
    output->extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    // A link stays a link, and the file behind it is replaced.
    g_autofree char *expanded = path_expand(path);
    char *real = realpath(expanded, NULL);
    output->target = g_strdup(real ? real : expanded);
    free(real);
    const bool opened =
        check_words(output, words[1], formats, error) && open_temporary(output, error);
    return opened ? g_steal_pointer(&output) : NULL;
}

bool output_continues(const Output *output, const Job *job, GError **error) {
    return ferror(output->file) ? fail_to_write(output, error) : job_continues(job, error);
}

// Without `force`, a file that has appeared meanwhile is kept.
static bool move_into_place(const Output *output) {
    const char *from = output->temporary, *to = output->target;
    // NFS does not take the flag, but there a link does the same.
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, output->force ? 0 : RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && link(from, to) == 0 && unlink(from) == 0);
}

bool output_commit(Output *output, const Job *job, GError **error) {
    if (!output_continues(output, job, error)) {
        return false;
    }
    if (fflush(output->file) != 0 || fsync(fileno(output->file)) != 0 ||
        fclose(g_steal_pointer(&output->file)) != 0 || !move_into_place(output)) {
        return errno == EEXIST ? fail_to_replace(output, error) : fail_to_write(output, error);
    }
    g_clear_pointer(&output->temporary, g_free);
    return true;
}

void output_free(Output *output) {
    if (output->file) {
        (void)fclose(output->file);
    }
    if (output->temporary) {
        (void)unlink(output->temporary);
    }
    g_free(output->path);
    g_free(output->extension);
    g_free(output->target);
    g_free(output->temporary);
    g_free(output);
}
