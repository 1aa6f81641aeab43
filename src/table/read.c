// Reads a whole file: a buffer at a time, each cut into parts that are parsed side by side.
#include "base/number.h"
#include "base/parallel.h"
#include "table/builder.h"
#include "table/sample.h"

#include <math.h>

enum {
    PART_BYTES = 1 << 17,
    MOST_PARTS = 2 * TABLE_LONGEST_LINE / PART_BYTES + 1,
    WAIT_MILLISECONDS = 20,
    BINARY_TEST_BYTES = 512,
    LONGEST_FOOTER = 20,
    FEWEST_TO_COMPARE = 10,
};

typedef struct {
    Source source;
    Dialect dialect;
    Builder builder;
    Rows parts[MOST_PARTS];
    size_t comments, repeated_headers;
    const Job *job;
} Reader;

static void reader_clear(Reader *reader) {
    for (size_t i = 0; i < MOST_PARTS; i++) {
        rows_clear(&reader->parts[i]);
    }
    builder_clear(&reader->builder);
    dialect_clear(&reader->dialect);
    source_close(&reader->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool fill(Reader *reader, GError **error) {
    Source *source = &reader->source;
    while (job_continues(reader->job, error) && source_fill(source, SIZE_MAX, error)) {
        if (source->ended || source_is_full(source)) {
            return true;
        }
        source_wait(source, WAIT_MILLISECONDS);
        job_progress(reader->job, "reading", 0);
    }
    return false;
}

static bool check_text(const Source *source, GError **error) {
    const Span held = source_held(source);
    const size_t length = MIN(span_length(held), BINARY_TEST_BYTES);
    size_t controls = 0;
    for (size_t i = 0; i < length; i++) {
        controls += (unsigned char)held.begin[i] < '\a';
    }
    return controls < 2 ||
           fail(error,
                "%s is binary, not a text table; save it as CSV, or if it is text, give its "
                "encoding, such as encoding=utf-16le",
                source->name);
}

static void parse_part(size_t index, void *data) {
    Reader *reader = data;
    rows_parse(&reader->parts[index], &reader->dialect, SIZE_MAX);
}

// Parses the lines that are held, and returns how many parts hold them; 0 if memory is short.
static size_t parse_parts(Reader *reader) {
    const Span lines = source_lines(&reader->source);
    size_t count = 0;
    const char *at = lines.begin;
    do {
        const char *end = lines.end;
        if (end - at > PART_BYTES) {
            end = line_next(at + PART_BYTES, end);
        }
        Rows *part = &reader->parts[count++];
        part->text = (Span){at, end};
        if (!rows_reserve(part, &reader->dialect, span_length(part->text))) {
            return 0;
        }
        at = end;
    } while (at < lines.end);
    parallel_for(count, parse_part, reader);

    // A cut may have fallen inside quotes. The part after it is then parsed again.
    for (size_t i = 1; i < count; i++) {
        const Rows *before = &reader->parts[i - 1];
        if (before->flaw.kind != FLAW_NONE && before->flaw.kind != FLAW_UNCLOSED) {
            return i;
        }
        if (before->stop != reader->parts[i].text.begin) {
            reader->parts[i].text.begin = before->stop;
            parse_part(i, reader);
        }
    }
    return count;
}

// Growing a column would copy it, so the first rows are used to foresee them all.
static void foresee_rows(Reader *reader, size_t count) {
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        rows += reader->parts[i].count;
    }
    const Source *source = &reader->source;
    if (reader->builder.capacity == 0 && rows > 0 && source->size > source->bytes_read) {
        const double expected = (double)rows * (double)source->size / (double)source->bytes_read;
        // If this fails, the rows themselves may still fit.
        builder_reserve(&reader->builder, (size_t)MIN(1.05 * expected, TABLE_MOST_ROWS));
    }
}

static bool keep_parts(Reader *reader, size_t count, GError **error) {
    Source *source = &reader->source;
    foresee_rows(reader, count);
    if (count == 0 || !builder_append(&reader->builder, reader->parts, count, source->line)) {
        builder_clear(&reader->builder);
        return fail_for_memory(source, error);
    }
    for (const Rows *part = reader->parts; part < reader->parts + count; part++) {
        source_consume(source, part->stop, part->line_count);
        reader->comments += part->comments;
        reader->repeated_headers += part->repeated_headers;
    }
    if (source->size > source->bytes_read) {
        job_progress(reader->job, "reading", (double)source->bytes_read / (double)source->size);
    }
    return reader->builder.stored->table.rows <= TABLE_MOST_ROWS ||
           fail(error, "%s has more rows than the limit of %s; `stream` takes any number",
                source->name, number_count(TABLE_MOST_ROWS).text);
}

// Whether all that is left is a few lines of remarks, or one row that was cut off in writing.
static bool skips_footer(Reader *reader) {
    const Source *source = &reader->source;
    g_autoptr(Sample) rest = sample_new(source_lines(source), reader->dialect.separator);
    const size_t count = rest->records->len;
    if (!source->ended || count > LONGEST_FOOTER || reader->builder.stored->table.rows == 0) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const Record *record = sample_record(rest, i);
        if (count == 1 && record->numbers > 0 && record->count < reader->dialect.least_fields) {
            dialect_warn(&reader->dialect, "left out line %zu, the last, which is cut short",
                         source->line);
            return true;
        }
        const bool is_prose = separator_is_blank(rest->separator) && record->words > 0 &&
                              record->words > record->numbers && !reader->dialect.styles[0].is_text;
        if (record->numbers > 0 && !is_prose) {
            return false;
        }
    }
    dialect_note(&reader->dialect, "skipped the text below the table, from line %zu", source->line);
    return true;
}

static bool read_rows(Reader *reader, GError **error) {
    Source *source = &reader->source;
    while (span_length(source_held(source)) > 0 || !source->ended) {
        const char *begin = source_held(source).begin;
        const bool has_all_it_can = source->ended || source_is_full(source);
        const size_t count = parse_parts(reader);
        if (!keep_parts(reader, count, error)) {
            return false;
        }
        // A flaw counts only once it leads the buffer, with as much as can be read behind it.
        if (source_held(source).begin == begin && has_all_it_can) {
            const Flaw *flaw = &reader->parts[count - 1].flaw;
            if (flaw->kind == FLAW_NONE) {
                return fail_for_long_line(source, source->line, error);
            }
            if ((flaw->kind == FLAW_TOO_FEW || flaw->kind == FLAW_TOO_MANY) &&
                skips_footer(reader)) {
                return true;
            }
            g_autofree char *reason = flaw_describe(flaw, &reader->dialect, source->line);
            return fail(error, "%s: %s", source->name, reason);
        }
        if (!fill(reader, error)) {
            return false;
        }
    }
    return true;
}

static void note_skipped(Reader *reader) {
    const size_t totals = builder_drop_totals(&reader->builder);
    if (totals > 0) {
        dialect_warn(&reader->dialect, "left out the totals on line %zu", totals);
    }
    if (reader->comments > 0) {
        dialect_note(&reader->dialect, "skipped %s # comment%s among the rows",
                     number_count(reader->comments).text, reader->comments == 1 ? "" : "s");
    }
    if (reader->repeated_headers > 0) {
        dialect_note(&reader->dialect, "skipped the header where it repeats");
    }
}

// A log that was stopped in the middle of a number has lost that number's last digits.
static void doubt_last_number(Reader *reader, const Table *table) {
    const Column *column = &table->columns[table->column_count - 1];
    const size_t last = table->rows - 1;
    if (!reader->source.ends_in_mid_line || column->levels || table->rows < FEWEST_TO_COMPARE ||
        table_line(table, last) + 1 != reader->source.line) {
        return;
    }
    const double size = fabs(column->values[last]);
    for (size_t row = 0; row < last; row++) {
        if (isnan(size) || fabs(column->values[row]) <= 2 * size) {
            return;
        }
    }
    dialect_warn(
        &reader->dialect,
        "the file ends in mid-line with a %s of %s, far below the rest; if that number was cut short, remove line %zu",
        column->name, number_exact(column->values[last]).text, table_line(table, last));
}

static bool keep_labels(Reader *reader, const char *name, GError **error) {
    const Table *table = &reader->builder.stored->table;
    const Column *column = table_require(table, name, error);
    if (column) {
        CellStyle *style = &reader->dialect.styles[column - table->columns];
        style->is_text = style->is_label = true;
    }
    return column != NULL;
}

Table *table_read(const char *path, const TableOptions *options, const Job *job, GError **error) {
    const TableOptions defaults = {0};
    options = options ? options : &defaults;
    g_auto(Reader) reader = {.job = job};
    Source *source = &reader.source;
    if (!source_open(source, path, options, error) || !fill(&reader, error) ||
        !check_text(source, error) ||
        !dialect_decide(&reader.dialect, source, source_lines(source), options, error)) {
        return NULL;
    }
    builder_init(&reader.builder, &reader.dialect, path);
    if ((options->labels && !keep_labels(&reader, options->labels, error)) ||
        !read_rows(&reader, error)) {
        return NULL;
    }
    if (reader.builder.stored->table.rows == 0) {
        fail(error, "%s has a header but no rows", source->name);
        return NULL;
    }
    note_skipped(&reader);
    Table *table = builder_finish(&reader.builder);
    if (!table) {
        builder_clear(&reader.builder);
        fail_for_memory(source, error);
        return NULL;
    }
    doubt_last_number(&reader, table);
    g_ptr_array_extend(table->warnings, reader.dialect.warnings, NULL, NULL);
    g_ptr_array_extend_and_steal(table->notes, g_steal_pointer(&reader.dialect.notes));
    return table;
}
