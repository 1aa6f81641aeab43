// Reads a whole file: a buffer at a time, each cut into parts that are parsed side by side.
#include "base/number.h"
#include "base/parallel.h"
#include "table/builder.h"
#include "table/summary.h"

#include <math.h>

enum {
    PART_BYTES = 1 << 17,
    MOST_PARTS = 2 * TABLE_LONGEST_LINE / PART_BYTES + 1,
    WAIT_MILLISECONDS = 20,
    BINARY_TEST_BYTES = 512,
    LONGEST_FOOTER = 20,
    REMARKS_ALLOWED = 3, // and one more for so many rows:
    ROWS_A_REMARK = 10,
    FEWEST_TO_COMPARE = 10,
};

typedef struct {
    TextSource source;
    Dialect dialect;
    Builder builder;
    ParsedRows parts[MOST_PARTS];
    size_t comments, repeated_headers;
    Remarks remarks;
    char *first_remark;
    const Job *job;
} Reader;

static void reader_clear(Reader *reader) {
    for (size_t i = 0; i < MOST_PARTS; i++) {
        rows_clear(&reader->parts[i]);
    }
    g_free(reader->first_remark);
    builder_clear(&reader->builder);
    dialect_clear(&reader->dialect);
    source_close(&reader->source);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static bool fill(Reader *reader, GError **error) {
    TextSource *source = &reader->source;
    while (job_continues(reader->job, error) && source_fill(source, SIZE_MAX, error)) {
        if (source->ended || source_is_full(source)) {
            return true;
        }
        source_wait(source, WAIT_MILLISECONDS);
        job_progress(reader->job, "reading", 0);
    }
    return false;
}

static bool check_text(const TextSource *source, GError **error) {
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
        ParsedRows *part = &reader->parts[count++];
        part->text = (Span){at, end};
        if (!rows_reserve(part, &reader->dialect, span_length(part->text))) {
            return 0;
        }
        at = end;
    } while (at < lines.end);
    parallel_for(count, parse_part, reader);

    // A cut may have fallen inside quotes. The part after it is then parsed again.
    for (size_t i = 1; i < count; i++) {
        const ParsedRows *before = &reader->parts[i - 1];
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
    const TextSource *source = &reader->source;
    if (reader->builder.capacity == 0 && rows > 0 && source->size > source->bytes_read) {
        const double expected = (double)rows * (double)source->size / (double)source->bytes_read;
        // If this fails, the rows themselves may still fit.
        builder_reserve(&reader->builder, (size_t)MIN(1.05 * expected, TABLE_MOST_ROWS));
    }
}

static void count_remarks(Reader *reader, const ParsedRows *part) {
    Remarks *remarks = &reader->remarks;
    if (remarks->count == 0 && part->remarks.count > 0) {
        reader->first_remark = line_quote(part->remarks.first);
        remarks->first_line = reader->source.line + part->remarks.first_line;
    }
    remarks->count += part->remarks.count;
    const bool ends_in_remarks = part->remarks.rows_above == part->count;
    remarks->below =
        (ends_in_remarks ? part->remarks.below : 0) + (part->count > 0 ? 0 : remarks->below);
}

static bool keep_parts(Reader *reader, size_t count, GError **error) {
    TextSource *source = &reader->source;
    foresee_rows(reader, count);
    if (count == 0 || !builder_append(&reader->builder, reader->parts, count, source->line)) {
        builder_clear(&reader->builder);
        return fail_for_memory(source, error);
    }
    for (const ParsedRows *part = reader->parts; part < reader->parts + count; part++) {
        count_remarks(reader, part);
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

// A logger that is stopped may leave its last row short.
static bool skips_cut_row(Reader *reader, const Flaw *flaw) {
    const TextSource *source = &reader->source;
    const Span rest = source_lines(source);
    const char *next = line_next(rest.begin, rest.end);
    if (flaw->kind != FLAW_TOO_FEW || !source->ended || reader->builder.stored->table.rows == 0 ||
        next + strspn(next, " \t\r\n") < rest.end) {
        return false;
    }
    dialect_warn(&reader->dialect, "left out line %zu, the last, which is cut short", source->line);
    return true;
}

static bool read_rows(Reader *reader, GError **error) {
    TextSource *source = &reader->source;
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
            if (skips_cut_row(reader, flaw)) {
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

// A few lines among the rows are a device's messages. Many mean that the layout is wrong.
static bool check_remarks(Reader *reader, GError **error) {
    const Remarks *remarks = &reader->remarks;
    const size_t rows = reader->builder.stored->table.rows;
    const size_t among = remarks->count - MIN(remarks->below, LONGEST_FOOTER);
    if (among > REMARKS_ALLOWED + rows / ROWS_A_REMARK || (among > 0 && among >= rows)) {
        return fail(
            error,
            "%s: %s of its lines are not like its %s rows, which is too many to leave out; the first is line %zu, %s. Remove them, or put # before each",
            reader->source.name, number_count(remarks->count).text, number_count(rows).text,
            remarks->first_line, reader->first_remark);
    }
    if (among > 0) {
        dialect_warn(&reader->dialect, "left out %s line%s unlike the rows, %s line %zu: %s",
                     number_count(remarks->count).text, remarks->count == 1 ? "" : "s",
                     remarks->count == 1 ? "on" : "the first on", remarks->first_line,
                     reader->first_remark);
    } else if (remarks->count > 0) {
        dialect_note(&reader->dialect, "skipped %zu line%s below the table, from line %zu, %s",
                     remarks->count, remarks->count == 1 ? "" : "s", remarks->first_line,
                     reader->first_remark);
    }
    return rows > 0 || fail(error, "%s has a header but no rows", reader->source.name);
}

static bool drop_summaries(Reader *reader) {
    Summaries *summaries = summaries_new(&reader->dialect);
    size_t undecided = 0, line = 0;
    const bool sound = summaries_drop(summaries, &reader->builder, true, &undecided);
    const size_t count = summaries_count(summaries, &line);
    if (sound && count > 0) {
        dialect_warn(&reader->dialect,
                     "left out %s row%s the %s, %s line %zu; summaries=keep keeps such rows",
                     number_count(count).text, count == 1 ? " that summarises" : "s that summarise",
                     line < table_line(&reader->builder.stored->table, 0) ? "others" : "rows above",
                     count == 1 ? "on" : "the first on", line);
    }
    g_autofree char *doubt = summaries_doubt(summaries);
    if (doubt) {
        dialect_warn(&reader->dialect, "%s", doubt);
    }
    summaries_free(summaries);
    return sound;
}

static void note_skipped(Reader *reader) {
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
        style->kind = CELL_WORD;
        style->is_label = true;
    }
    return column != NULL;
}

Table *table_read(const char *path, const TableOptions *options, const Job *job, GError **error) {
    const TableOptions defaults = {0};
    options = options ? options : &defaults;
    g_auto(Reader) reader = {.job = job};
    TextSource *source = &reader.source;
    if (!source_open(source, path, options, error) || !fill(&reader, error) ||
        !check_text(source, error) ||
        !dialect_decide(&reader.dialect, source, source_lines(source), options, error)) {
        return NULL;
    }
    builder_init(&reader.builder, &reader.dialect, path);
    if ((options->labels && !keep_labels(&reader, options->labels, error)) ||
        !read_rows(&reader, error) || !check_remarks(&reader, error)) {
        return NULL;
    }
    note_skipped(&reader);
    Table *table = drop_summaries(&reader) ? builder_finish(&reader.builder) : NULL;
    if (!table) {
        builder_clear(&reader.builder);
        fail_for_memory(source, error);
        return NULL;
    }
    doubt_last_number(&reader, table);
    builder_add_notes(table, &reader.dialect);
    return table;
}
