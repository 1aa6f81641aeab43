#include "table/dialect.h"

#include "base/number.h"
#include "table/layout.h"
#include "table/separator.h"
#include "table/style.h"

#include <string.h>

void dialect_note(Dialect *dialect, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(dialect->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

char *dialect_encoding_complaint(const Dialect *dialect) {
    return g_strdup_printf("is not %s text; give the file's encoding, such as %s",
                           dialect->encoding ? dialect->encoding : "UTF-8",
                           dialect->encoding ? "encoding=utf-8" : "encoding=windows-1252");
}

static void note_separator(Dialect *dialect) {
    const char separator = dialect->separator;
    const char *name = separator == ';'                ? "semicolons"
                       : separator == '\t'             ? "tabs"
                       : separator_is_blank(separator) ? "spaces"
                       : separator == '|'              ? "bars"
                                                       : NULL;
    if (name && dialect->width > 1) {
        dialect_note(dialect, "separated by %s", name);
    }
}

static void note_layout(Dialect *dialect, const Sample *sample, const Layout *layout,
                        const TableOptions *options, size_t first_line) {
    const size_t top = first_line + sample_record(sample, layout->top)->line;
    if (layout->top > 0) {
        dialect_note(dialect, "the table begins on line %zu; what stands above is skipped", top);
    }
    if (layout->has_units) {
        dialect_note(dialect, "skipped the units on line %zu",
                     first_line + sample_record(sample, layout->first_row - 1)->line);
    }
    if (options->names) {
        return;
    }
    if (layout->from_comment) {
        dialect_note(dialect, "names taken from the comment on line %zu", top - 1);
    } else if (!layout->names && dialect->width == 1) {
        dialect_note(dialect, "no header, so the column is c1");
    } else if (!layout->names) {
        dialect_note(dialect, "no header, so the columns are c1 to c%zu", dialect->width);
    }
}

// name_2, name_3 and so on. `used` maps each name to the last suffix that it was given.
static char *with_suffix(const char *name, GHashTable *used) {
    size_t suffix = MAX(GPOINTER_TO_SIZE(g_hash_table_lookup(used, name)), 1);
    char *unique = NULL;
    do {
        g_free(unique);
        unique = g_strdup_printf("%s_%zu", name, ++suffix);
    } while (g_hash_table_contains(used, unique));
    g_hash_table_insert(used, g_strdup(name), GSIZE_TO_POINTER(suffix));
    return unique;
}

// The first column to be given a name keeps it; the others are named afterwards.
static void name_columns(Dialect *dialect, char *const *given, size_t count) {
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t j = 0; j < count; j++) {
        if (given[j][0] && g_hash_table_insert(used, g_strdup(given[j]), NULL)) {
            dialect->names[j] = g_strdup(given[j]);
        }
    }
    bool noted = false;
    for (size_t j = 0; j < dialect->width; j++) {
        if (dialect->names[j]) {
            continue;
        }
        const bool repeats = j < count && given[j][0];
        g_autofree char *name = repeats ? g_strdup(given[j]) : g_strdup_printf("c%zu", j + 1);
        dialect->names[j] =
            g_hash_table_contains(used, name) ? with_suffix(name, used) : g_strdup(name);
        g_hash_table_insert(used, g_strdup(dialect->names[j]), NULL);
        dialect->unnamed[j] = given && !repeats;
        if (repeats && !noted) {
            dialect_note(dialect, "names repeat, so column %zu is %s", j + 1, dialect->names[j]);
            noted = true;
        }
    }
}

static bool check_layout(const Dialect *dialect, const Source *source, const Sample *sample,
                         const Layout *layout, const TableOptions *options, GError **error) {
    for (size_t i = 0; i < layout->first_row; i++) {
        const Record *record = sample_record(sample, i);
        if (span_length(record->text) > TABLE_LONGEST_LINE) {
            return fail_for_long_line(source, source->line + record->line, error);
        }
    }
    if (layout->width > TABLE_MOST_COLUMNS) {
        return fail(error, "%s has more columns than the limit of %s", source->name,
                    number_count(TABLE_MOST_COLUMNS).text);
    }
    const size_t count = options->names ? g_strv_length(options->names) : layout->width;
    if (count < layout->width || count > MAX(layout->width, sample_width(sample))) {
        return fail(error, "%s has %zu columns, but names= gives %zu", source->name, layout->width,
                    count);
    }
    for (size_t j = 0; !options->names && layout->names && j < layout->names->len; j++) {
        if (!g_utf8_validate(layout->names->pdata[j], -1, NULL)) {
            g_autofree char *complaint = dialect_encoding_complaint(dialect);
            const size_t line = sample_record(sample, layout->top)->line - layout->from_comment;
            return fail(error, "%s: line %zu %s", source->name, source->line + line, complaint);
        }
    }
    return true;
}

// In a stream, a garbled quote must not swallow the lines after it.
static bool has_single_lines(const Sample *sample) {
    for (size_t i = 0; i < sample->records->len; i++) {
        const Record *record = sample_record(sample, i);
        if (record->line_count > 1 && record->count == sample_width(sample)) {
            return false;
        }
    }
    return true;
}

// A comment, or a sentence of as many words as there are columns, is taken for the header.
static bool may_be_title(const Layout *layout, char separator) {
    if (layout->from_comment || !layout->names || layout->names->len < 2) {
        return layout->from_comment;
    }
    const char *first = layout->names->pdata[0], *second = layout->names->pdata[1];
    return separator == SEPARATOR_BLANKS && g_ascii_isupper(*first) && g_ascii_islower(*second);
}

static void describe_columns(Dialect *dialect, const Sample *sample, const Layout *layout,
                             const TableOptions *options) {
    dialect->names = g_new0(char *, dialect->width + 1);
    dialect->unnamed = g_new0(bool, dialect->width);
    dialect->styles = g_new0(CellStyle, dialect->width);
    dialect->guessed_names = !options->names && may_be_title(layout, dialect->separator);
    if (options->names) {
        name_columns(dialect, options->names, dialect->width);
    } else if (layout->names) {
        name_columns(dialect, (char **)layout->names->pdata, layout->names->len);
    } else {
        name_columns(dialect, NULL, 0);
    }
    style_columns(dialect, sample, layout->first_row, options->decimal);
    // Between blanks, nothing shows which field is the one left out.
    if (separator_is_blank(dialect->separator) || dialect->least_fields == 0) {
        dialect->least_fields = MIN(dialect->width, sample_width(sample));
    }
}

static void consume_head(Dialect *dialect, Source *source, const Sample *sample,
                         const Layout *layout) {
    const Record *top = sample_record(sample, layout->top);
    if (layout->first_row == layout->top) {
        source_consume(source, top->text.begin, top->line);
        return;
    }
    if (top->words > 0) {
        dialect->header = g_strchomp(g_strndup(top->text.begin, span_length(top->text)));
    }
    const Record *last = sample_record(sample, layout->first_row - 1);
    source_consume(source, last->text.end, last->line + last->line_count);
}

bool dialect_decide(Dialect *dialect, Source *source, Span text, const TableOptions *options,
                    GError **error) {
    dialect->notes = g_ptr_array_new_with_free_func(g_free);
    dialect->warnings = g_ptr_array_new();
    dialect->encoding = g_intern_string(options->encoding);
    if (span_length(text) == 0 && span_length(source_held(source)) > 0) {
        return fail_for_long_line(source, source->line, error);
    }
    g_autoptr(Sample) sample = separator_choose(text, options);
    if (!sample) {
        return fail(error,
                    "%s may be one column with decimal commas, or two columns; say which with "
                    "decimal=comma or sep=comma",
                    source->name);
    }
    if (sample->records->len == 0) {
        return fail(error, "%s %s", source->name,
                    source->bytes_read == 0 ? "is empty"
                    : options->skip > 0     ? "has no rows after the lines that skip= passes"
                                            : "has no rows, only blank lines or # comments");
    }
    g_auto(Layout) layout = {0};
    if (!layout_find(&layout, sample, options, source->line, error)) {
        g_prefix_error(error, "%s: ", source->name);
        return false;
    }
    if (!check_layout(dialect, source, sample, &layout, options, error)) {
        return false;
    }
    dialect->separator = sample->separator;
    dialect->single_line = dialect->streams && has_single_lines(sample);
    dialect->width = options->names ? g_strv_length(options->names) : layout.width;
    if (!options->separator) {
        note_separator(dialect);
    }
    note_layout(dialect, sample, &layout, options, source->line);
    describe_columns(dialect, sample, &layout, options);
    consume_head(dialect, source, sample, &layout);
    return true;
}

void dialect_clear(Dialect *dialect) {
    g_strfreev(dialect->names);
    g_free(dialect->unnamed);
    g_free(dialect->header);
    g_free(dialect->styles);
    g_free(dialect->doubt);
    g_clear_pointer(&dialect->notes, g_ptr_array_unref);
    g_clear_pointer(&dialect->warnings, g_ptr_array_unref);
    *dialect = (Dialect){0};
}
