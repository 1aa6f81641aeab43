#include "shell/report/shards.h"

typedef struct {
    const char *command;
    ShardLineReader *read;
    void *data;
    bool is_closed; // by a summary, which is written last
} Shard;

static bool read_line(Shard *shard, const char *text, GError **error) {
    g_autoptr(json_t) line = json_loads(text, 0, NULL);
    if (!json_is_object(line)) {
        return fail(error,
                    "this is not a whole line of JSON; a shard is the output of "
                    "`ravine --json -e '%s ...'`",
                    shard->command);
    }
    if (g_strcmp0(result_text(line, "command"), shard->command) != 0) {
        return true;
    }
    shard->is_closed = json_object_get(line, "summary") != NULL;
    return shard->read(line, shard->data, error);
}

static bool read_shard(Shard shard, const char *path, const Job *job, GError **error) {
    g_autoptr(GIOChannel) channel =
        g_io_channel_new_file(g_str_equal(path, "-") ? "/dev/stdin" : path, "r", error);
    if (!channel) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t number = 1; job_continues(job, error); number++) {
        const GIOStatus status = g_io_channel_read_line_string(channel, text, NULL, error);
        if (status == G_IO_STATUS_EOF) {
            return shard.is_closed ||
                   fail(error,
                        "%s does not end in a %s's summary, so it is empty or cut short; "
                        "%s that shard again",
                        path, shard.command, shard.command);
        }
        if (status != G_IO_STATUS_NORMAL ||
            (*g_strstrip(text->str) && !read_line(&shard, text->str, error))) {
            g_prefix_error(error, "%s:%zu: ", path, number);
            break;
        }
    }
    return false;
}

bool shards_read(const GPtrArray *paths, const char *command, ShardLineReader *read, void *data,
                 const Job *job, GError **error) {
    bool whole = true;
    for (guint i = 0; whole && i < paths->len; i++) {
        whole = read_shard((Shard){command, read, data, false}, paths->pdata[i], job, error);
    }
    return whole;
}
