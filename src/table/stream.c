#include "table/stream.h"

#include "table/summary.h"

enum {
    SAMPLE_LINES = 100,
    SAMPLE_BYTES = TABLE_LONGEST_LINE * 3 / 2, // which a full source is sure to hold
    LEAST_FIRST_ROWS = 100,
    MOST_FIRST_ROWS = 1000,
    FIRST_ROWS_A_COLUMN = 10,
    MOST_SKIPPED_AT_FIRST = 1000,
    MOST_AWAITED_CELLS = 1 << 20,
    READ_BYTES = 1 << 16,
    MOST_CELLS = 1 << 16, // in any table but the first
};

struct TableStream {
    char *path;
    TableOptions options;
    TextSource source;
    Dialect dialect;
    Builder builder;
    ParsedRows rows;
    Summaries *summaries;
    size_t undecided;    // rows in the builder that wait for the next to show what they are
    size_t lines_come;   // before the dialect is decided
    char *latest;        // of those
    RowsTest *need_more; // or NULL
    void *test_data;
    size_t extra_rows; // that the first table waits for on that account
    bool decided, begun;
    bool starved;      // what is held cannot be parsed until more arrives
    bool in_long_line; // which is being dropped as it comes
    size_t skipped;
    char *first_skipped;
};

TableStream *table_stream_open(const char *path, const TableOptions *options, GError **error) {
    g_autoptr(TableStream) stream = g_new0(TableStream, 1);
    stream->path = g_strdup(path);
    stream->options = *options;
    stream->options.names = g_strdupv(options->names);
    stream->options.encoding = g_strdup(options->encoding);
    stream->dialect.streams = stream->starved = true;
    return source_open(&stream->source, path, options, error) ? g_steal_pointer(&stream) : NULL;
}

void table_stream_free(TableStream *stream) {
    rows_clear(&stream->rows);
    g_clear_pointer(&stream->summaries, summaries_free);
    g_free(stream->latest);
    builder_clear(&stream->builder);
    dialect_clear(&stream->dialect);
    source_close(&stream->source);
    table_options_clear(&stream->options);
    g_free(stream->first_skipped);
    g_free(stream->path);
    g_free(stream);
}

// Decides the dialect once a fixed number of lines is there, however many more have come.
static bool decide(TableStream *stream, GError **error) {
    TextSource *source = &stream->source;
    const Span lines = source_lines(source);
    Span sample = {lines.begin, lines.begin};
    size_t count = 0;
    while (count < SAMPLE_LINES && sample.end < lines.end) {
        const char *next = line_next(sample.end, lines.end);
        if (next - sample.begin > SAMPLE_BYTES) {
            break;
        }
        if (line_kind(sample.end, ',', false) == LINE_FIELDS && ++count > stream->lines_come) {
            stream->lines_come = count;
            g_free(stream->latest);
            stream->latest = line_quote(sample.end);
        }
        sample.end = next;
    }
    if (count < SAMPLE_LINES && !source->ended && !source_is_full(source)) {
        return true;
    }
    if (!dialect_decide(&stream->dialect, source, sample, &stream->options, error)) {
        return false;
    }
    // To skip such lines as garbled would be to skip every large value.
    if (stream->dialect.doubt) {
        return fail(error, "%s: %s", source->name, stream->dialect.doubt);
    }
    stream->decided = true;
    stream->summaries = summaries_new(&stream->dialect);
    builder_init(&stream->builder, &stream->dialect, stream->path);
    return true;
}

static void count_skipped(TableStream *stream, const Flaw *flaw) {
    if (stream->skipped++ == 0) {
        stream->first_skipped = flaw_describe(flaw, &stream->dialect, stream->source.line);
    }
}

static void drop_line(TextSource *source) {
    const Span lines = source_lines(source);
    source_consume(source, line_next(lines.begin, lines.end), 1);
}

// False if no whole line is held.
static bool reaches_line(TableStream *stream) {
    TextSource *source = &stream->source;
    if (stream->in_long_line && span_length(source_lines(source)) > 0) {
        drop_line(source);
        stream->in_long_line = false;
    }
    if (span_length(source_lines(source)) > 0) {
        return true;
    }
    if (source_is_full(source)) {
        if (!stream->in_long_line) {
            count_skipped(stream, &(Flaw){.kind = FLAW_TOO_LONG});
        }
        stream->in_long_line = true;
        // The last bytes stay, since they may be the start of the line end.
        source_consume(source, source_held(source).end - 3, 0);
    }
    return false;
}

static bool is_hopeless(const TableStream *stream) {
    return !stream->begun && stream->skipped > MOST_SKIPPED_AT_FIRST;
}

// Parses what is held, until the next table has `most` rows.
static bool gather(TableStream *stream, size_t most, GError **error) {
    TextSource *source = &stream->source;
    ParsedRows *rows = &stream->rows;
    const Table *table = &stream->builder.stored->table;
    stream->starved = false;
    while (table->rows < most && !stream->starved && !is_hopeless(stream)) {
        if (!reaches_line(stream)) {
            stream->starved = true;
            break;
        }
        rows->text = source_lines(source);
        if (!rows_reserve(rows, &stream->dialect, span_length(rows->text))) {
            return fail_for_memory(source, error);
        }
        rows_parse(rows, &stream->dialect, most - table->rows);
        if (!builder_append(&stream->builder, rows, 1, source->line)) {
            return fail_for_memory(source, error);
        }
        source_consume(source, rows->stop, rows->line_count);
        if (rows->flaw.kind == FLAW_UNCLOSED && !source->ended && !source_is_full(source)) {
            stream->starved = true;
        } else if (rows->flaw.kind != FLAW_NONE) {
            count_skipped(stream, &rows->flaw);
            drop_line(source);
        }
    }
    return true;
}

static size_t first_rows(const TableStream *stream) {
    return CLAMP(FIRST_ROWS_A_COLUMN * stream->dialect.width, LEAST_FIRST_ROWS, MOST_FIRST_ROWS) +
           stream->extra_rows;
}

void table_stream_await(TableStream *stream, RowsTest *need_more, void *data) {
    stream->need_more = need_more;
    stream->test_data = data;
}

// The wait grows by a quarter each time, so the copies take linear time in all.
static bool extends_wait(TableStream *stream, size_t count) {
    if (!stream->need_more || count * stream->dialect.width > MOST_AWAITED_CELLS) {
        return false;
    }
    g_auto(Builder) copy = {0};
    builder_init(&copy, &stream->dialect, stream->path);
    g_autoptr(Table) rows =
        builder_copy_rows(&copy, &stream->builder, count) ? builder_finish(&copy) : NULL;
    const bool needs_more = rows && stream->need_more(rows, stream->test_data);
    stream->extra_rows += needs_more ? count / 4 : 0;
    return needs_more;
}

static bool hand_over(TableStream *stream, bool is_last, Table **rows, GError **error) {
    g_auto(Builder) full = stream->builder;
    builder_init(&stream->builder, &stream->dialect, stream->path);
    if (!summaries_drop(stream->summaries, &full, is_last, &stream->undecided) ||
        !builder_take_rows(&stream->builder, &full, stream->undecided)) {
        return fail_for_memory(&stream->source, error);
    }
    if (full.stored->table.rows == 0) {
        return true;
    }
    *rows = builder_finish(&full);
    if (!*rows) {
        return fail_for_memory(&stream->source, error);
    }
    if (!stream->begun) {
        builder_add_notes(*rows, &stream->dialect);
    }
    stream->begun = true;
    return true;
}

bool table_stream_read(TableStream *stream, Table **rows, GError **error) {
    TextSource *source = &stream->source;
    *rows = NULL;
    if (stream->starved &&
        !source_fill(source, span_length(source_held(source)) + READ_BYTES, error)) {
        return false;
    }
    if (!stream->decided && !decide(stream, error)) {
        return false;
    }
    if (!stream->decided) {
        return true;
    }
    const size_t most =
        stream->begun ? stream->undecided + MOST_CELLS / stream->dialect.width : first_rows(stream);
    if (!gather(stream, most, error)) {
        return false;
    }
    const size_t count = stream->builder.stored->table.rows;
    const bool is_spent = source->ended && stream->starved;
    if (is_hopeless(stream) || (!stream->begun && is_spent && count == 0)) {
        return stream->skipped > 0 ? fail(error, "%s: its first lines are mostly garbled; %s",
                                          source->name, stream->first_skipped)
                                   : fail(error, "%s has a header but no rows", source->name);
    }
    const bool is_ready = is_spent        ? count > 0
                          : stream->begun ? count > stream->undecided
                                          : count == most && !extends_wait(stream, count);
    return !is_ready || hand_over(stream, is_spent, rows, error);
}

void table_stream_wait(const TableStream *stream, int milliseconds) {
    if (stream->starved && !stream->source.ended) {
        source_wait(&stream->source, milliseconds);
    }
}

char *table_stream_doubt(const TableStream *stream) {
    return stream->decided ? summaries_doubt(stream->summaries) : NULL;
}

StreamProgress table_stream_progress(const TableStream *stream) {
    const TextSource *source = &stream->source;
    size_t line = 0;
    const size_t summaries = stream->decided ? summaries_count(stream->summaries, &line) : 0;
    return (StreamProgress){
        .come = stream->decided ? stream->builder.stored->table.rows : stream->lines_come,
        .awaited = stream->begun     ? 0
                   : stream->decided ? first_rows(stream)
                                     : SAMPLE_LINES,
        .latest = stream->decided ? NULL : stream->latest,
        .summaries = summaries,
        .ended = source->ended && stream->starved,
        .skipped = stream->skipped,
        .first_skipped = stream->first_skipped,
        .share = source->size > 0 ? (double)source->bytes_read / (double)source->size : 0,
    };
}
