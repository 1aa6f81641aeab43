#include "table/layout/dialect.h"

#include "base/number.h"
#include "table/layout/layout.h"
#include "table/layout/names.h"
#include "table/layout/style.h"

char *dialect_encoding_complaint(const Dialect *dialect) {
    return g_strdup_printf("is not %s text; give the file's encoding, such as %s",
                           dialect->encoding ? dialect->encoding : "UTF-8",
                           dialect->encoding ? "encoding=utf-8" : "encoding=windows-1252");
}

static void note_layout(Dialect *dialect, const Layout *layout, const TableOptions *options,
                        size_t first_line) {
    const Header *header = &layout->header;
    const Record *records = layout->shape.sample.records;
    const char separator = dialect->separator;
    const char *name = separator == ';'                ? "semicolons"
                       : separator == '\t'             ? "tabs"
                       : separator_is_blank(separator) ? "spaces"
                       : separator == '|'              ? "bars"
                                                       : NULL;
    if (separator_is_mixed(separator)) {
        g_autofree char *row = line_quote(layout->shape.first->text.begin);
        dialect_note(dialect, "read the values in lines like %s", row);
    } else if (name && dialect->width > 1 && !options->separator) {
        dialect_note(dialect, "separated by %s", name);
    }
    if (header->top > records) {
        g_autofree char *first = line_quote(records->text.begin);
        dialect_note(dialect, "the table begins on line %zu; skipped %td line%s above it, from %s",
                     first_line + header->top->line, header->top - records,
                     header->top - records == 1 ? "" : "s", first);
    }
    const bool in_comment = header->text.begin && header->top->line != header->line;
    const ptrdiff_t block = header->rows - header->top - 1;
    const bool has_units = header->units_line > 0;
    if (has_units) {
        dialect_note(dialect, "took the units on line %zu", first_line + header->units_line);
    }
    if (block > has_units && !in_comment) {
        const Record *first = header->top + 1 + has_units;
        g_autofree char *text = line_quote(first->text.begin);
        dialect_warn(dialect, "left out %td line%s below the header, from line %zu: %s",
                     block - has_units, block - has_units == 1 ? "" : "s", first_line + first->line,
                     text);
    }
    if (!options->names && in_comment) {
        dialect_note(dialect, "names taken from the comment on line %zu",
                     first_line + header->line);
    } else if (!options->names && !header->names) {
        const size_t count = dialect->width - layout->shape.is_stamped;
        dialect_note(dialect, "no header, so the column%s %sc1%s%.0zu",
                     dialect->width == 1 ? " is" : "s are",
                     layout->shape.is_stamped ? "time and " : "", count > 1 ? " to c" : "",
                     count > 1 ? count : 0);
    }
}

// Bare names right above the rows are meant as a header, even if their count is wrong.
static bool is_failed_header(const TextSample *sample, const Record *record) {
    return !separator_is_blank(sample->separator) && record->values == 0 && record->filled > 1 &&
           record[1].line == record->line + record->line_count &&
           !span_holds_any(record->text, " :");
}

static bool check_layout(const Dialect *dialect, const TextSource *source, const Layout *layout,
                         const TableOptions *options, GError **error) {
    const Header *header = &layout->header;
    const Record *first = layout->shape.sample.records;
    for (const Record *record = first; record < header->rows; record++) {
        if (span_length(record->text) > TABLE_LONGEST_LINE) {
            return fail_for_long_line(source, source->line + record->line, error);
        }
    }
    if (header->rival) {
        const size_t line = source->line + header->rival->line;
        return fail(
            error,
            "%s: line %zu may be the header, or a remark among the rows; say which with skip=%zu or header=no",
            source->name, line, line - 1);
    }
    if (!header->names && header->top == first + 1 && options->header != HEADER_NO &&
        !options->names && is_failed_header(&layout->shape.sample, first)) {
        return fail(
            error,
            "%s: line %zu has %zu names, but line %zu has %zu fields; correct that, or give names=a,b,... or header=no",
            source->name, source->line + first->line, first->filled, source->line + first[1].line,
            dialect->width);
    }
    if (dialect->width > TABLE_MOST_COLUMNS) {
        return fail(error, "%s has more columns than the limit of %s", source->name,
                    number_count(TABLE_MOST_COLUMNS).text);
    }
    const size_t count = options->names ? g_strv_length(options->names) : dialect->width;
    if (count + layout->shape.is_stamped < layout->shape.width ||
        count > MAX(dialect->width, layout->shape.typical->count)) {
        return fail(error, "%s has %zu columns, but names= gives %zu", source->name,
                    layout->shape.width, count);
    }
    if (!options->names && header->text.begin &&
        !g_utf8_validate_len(header->text.begin, span_length(header->text), NULL)) {
        g_autofree char *complaint = dialect_encoding_complaint(dialect);
        return fail(error, "%s: line %zu %s", source->name, source->line + header->line, complaint);
    }
    return true;
}

// In a stream, a garbled quote must not swallow the lines after it.
static bool has_single_lines(const RowShape *shape) {
    for (const Record *record = shape->sample.records; record < shape_end(shape); record++) {
        if (record->line_count > 1 && record->format == shape->typical->format) {
            return false;
        }
    }
    return true;
}

bool dialect_decide(Dialect *dialect, TextSource *source, Span text, const TableOptions *options,
                    GError **error) {
    dialect->notes = g_ptr_array_new_with_free_func(g_free);
    dialect->warnings = g_ptr_array_new();
    dialect->encoding = g_intern_string(options->encoding);
    if (span_length(text) == 0 && span_length(source_held(source)) > 0) {
        return fail_for_long_line(source, source->line, error);
    }
    g_auto(Layout) layout = {0};
    if (!layout_choose(&layout, text, options, error)) {
        g_prefix_error(error, "%s ", source->name);
        return false;
    }
    const RowShape *shape = &layout.shape;
    const Header *header = &layout.header;
    if (shape->width == 0) {
        return fail(error, "%s %s", source->name,
                    source->bytes_read == 0 ? "is empty"
                    : options->skip > 0     ? "has no rows after the lines that skip= passes"
                                            : "has no rows, only blank lines or # comments");
    }
    if (strncmp(text.begin, "{\"", 2) == 0 &&
        (layout.rows < 2 || !separator_is_mixed(shape->sample.separator))) {
        return fail(error, "%s is JSON, not a text table; save it as CSV", source->name);
    }
    dialect->separator = shape->sample.separator;
    dialect->has_values = shape->value_columns > 0;
    dialect->keeps_summaries = options->keeps_summaries;
    dialect->format = shape->typical->format;
    dialect->single_line = dialect->streams && has_single_lines(shape);
    dialect->width = MAX(shape->width, header->names ? header->names->len : 0);
    if (!check_layout(dialect, source, &layout, options, error)) {
        return false;
    }
    names_give(dialect, &layout, options->names);
    note_layout(dialect, &layout, options, source->line);
    style_columns(dialect, shape, header->rows, options);
    if (header->text.begin && header->top->values < header->top->filled) {
        dialect->header = g_strchomp(g_strndup(header->text.begin, span_length(header->text)));
    }
    const Record *last = header->rows - (header->rows > header->top);
    source_consume(source, last < header->rows ? last->text.end : last->text.begin,
                   last->line + (last < header->rows ? last->line_count : 0));
    return true;
}

void dialect_clear(Dialect *dialect) {
    g_strfreev(dialect->names);
    g_strfreev(dialect->units);
    g_free(dialect->is_spare);
    g_free(dialect->header);
    g_free(dialect->styles);
    g_free(dialect->doubt);
    g_clear_pointer(&dialect->notes, g_ptr_array_unref);
    g_clear_pointer(&dialect->warnings, g_ptr_array_unref);
    *dialect = (Dialect){0};
}
