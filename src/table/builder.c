#include "table/builder.h"

#include "base/parallel.h"
#include "table/column.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_PARALLEL_CELLS = 1 << 15,
    LEAST_HUGE_COLUMN = 8 << 20,
    HEADROOM = 16 << 20, // left free, since GLib aborts if one of its small allocations fails
};

void builder_init(Builder *builder, const Dialect *dialect, const char *path) {
    *builder = (Builder){.dialect = dialect,
                         .stored = stored_table_new(path, dialect->width),
                         .levels = g_new0(Levels, dialect->width)};
    builder->stored->guessed_names = dialect->guessed_names;
    for (size_t j = 0; j < dialect->width; j++) {
        builder->stored->table.columns[j].name = g_strdup(dialect->names[j]);
    }
}

void builder_clear(Builder *builder) {
    for (size_t j = 0; builder->levels && j < builder->dialect->width; j++) {
        levels_clear(&builder->levels[j]);
    }
    g_free(builder->levels);
    if (builder->stored) {
        table_unref(&builder->stored->table);
    }
    *builder = (Builder){0};
}

// Page faults are otherwise a third of the time that a large file takes.
static void prefer_huge_pages(G_GNUC_UNUSED double *values, G_GNUC_UNUSED size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (bytes >= LEAST_HUGE_COLUMN) {
        const size_t into_page = (uintptr_t)values % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)values - into_page, bytes + into_page, MADV_HUGEPAGE);
    }
#endif
}

static bool has_headroom(size_t cells) {
    if (cells < LEAST_PARALLEL_CELLS) {
        return true;
    }
    void *room = mmap(NULL, HEADROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return room != MAP_FAILED && munmap(room, HEADROOM) == 0;
}

static bool resize(Builder *builder, size_t rows) {
    Table *table = &builder->stored->table;
    for (size_t j = 0; j < table->column_count; j++) {
        double *values = g_try_renew(double, table->columns[j].values, MAX(rows, 1));
        if (!values) {
            return false;
        }
        table->columns[j].values = values;
        prefer_huge_pages(values, rows * sizeof(double));
    }
    builder->capacity = rows;
    return true;
}

bool builder_reserve(Builder *builder, size_t rows) {
    return rows <= builder->capacity ||
           (resize(builder, rows) && has_headroom(rows * builder->dialect->width));
}

static bool mark_line(Builder *builder, size_t row, size_t line) {
    StoredTable *stored = builder->stored;
    if (stored->mark_count > 0) {
        const LineMark *last = &stored->marks[stored->mark_count - 1];
        if (line - last->line == row - last->row) {
            return true;
        }
    }
    if (stored->mark_count == builder->mark_capacity) {
        builder->mark_capacity = 2 * builder->mark_capacity + 1;
        LineMark *marks = g_try_renew(LineMark, stored->marks, builder->mark_capacity);
        if (!marks) {
            return false;
        }
        stored->marks = marks;
    }
    stored->marks[stored->mark_count++] = (LineMark){row, line};
    return true;
}

// Accents are composed, so that a word typed on two systems is one level.
static bool add_word(Levels *levels, Field field, size_t *level) {
    const char *text = field.text.begin;
    size_t length = span_length(field.text);
    g_autofree char *unescaped = NULL, *composed = NULL;
    if (field.quoted && memchr(text, '"', length)) {
        text = unescaped = g_strndup(text, length);
        length = field_unescape(unescaped, length);
    }
    if (memchr(text, '\xcc', length)) {
        text = composed = g_utf8_normalize(text, (gssize)length, G_NORMALIZE_NFC);
        length = strlen(composed);
    }
    return levels_add(levels, (Span){text, text + length}, level);
}

typedef struct {
    Builder *builder;
    const Rows *parts;
    size_t part_count;
    atomic_bool failed;
} Batch;

static void append_column(size_t index, void *data) {
    Batch *batch = data;
    Table *table = &batch->builder->stored->table;
    Column *column = &table->columns[index];
    double *out = column->values + table->rows;
    size_t missing = 0;
    for (const Rows *part = batch->parts; part < batch->parts + batch->part_count; part++) {
        const double *cells = part->cells + index * part->capacity;
        for (size_t i = 0; i < part->count; i++, out++) {
            *out = cells[i];
            if (!isnan(cells[i])) {
                continue;
            }
            uint64_t word;
            size_t level;
            if (!cell_holds_word(cells[i], &word)) {
                missing++;
            } else if (add_word(&batch->builder->levels[index], rows_word(part, word), &level)) {
                *out = word_cell(level);
            } else {
                batch->failed = true;
                return;
            }
        }
    }
    column->missing += missing;
}

static void settle_column(size_t index, void *data) {
    Batch *batch = data;
    Builder *builder = batch->builder;
    if (!column_settle(&builder->stored->table, index, &builder->levels[index], builder->dialect)) {
        batch->failed = true;
    }
}

static bool for_each_column(Batch *batch, size_t rows, void (*work)(size_t, void *)) {
    const size_t width = batch->builder->dialect->width;
    if (rows * width >= LEAST_PARALLEL_CELLS && !batch->builder->dialect->streams) {
        parallel_for(width, work, batch);
        return !batch->failed && has_headroom(rows * width);
    }
    for (size_t j = 0; j < width; j++) {
        work(j, batch);
    }
    return !batch->failed;
}

bool builder_append(Builder *builder, const Rows *parts, size_t count, size_t first_line) {
    Table *table = &builder->stored->table;
    size_t rows = table->rows;
    for (const Rows *part = parts; part < parts + count; part++) {
        const size_t marked = part->line_count == part->count ? MIN(part->count, 1) : part->count;
        for (size_t i = 0; i < marked; i++) {
            if (!mark_line(builder, rows + i, first_line + part->lines[i])) {
                return false;
            }
        }
        rows += part->count;
        first_line += part->line_count;
    }
    if (rows == table->rows) {
        return true;
    }
    if (rows > builder->capacity && !builder_reserve(builder, rows + table->rows / 4)) {
        return false;
    }
    Batch batch = {.builder = builder, .parts = parts, .part_count = count};
    const bool appended = for_each_column(&batch, rows - table->rows, append_column);
    table->rows = rows;
    return appended;
}

size_t builder_drop_totals(Builder *builder) {
    static const char *const labels[] = {"total",   "totals", "total:", "grand total",
                                         "average", "sum",    "mean",   NULL};
    Table *table = &builder->stored->table;
    const double *first = table->columns[0].values;
    uint64_t level, other;
    if (table->rows < 3 || !cell_holds_word(first[table->rows - 1], &level) ||
        !span_is_among(levels_word(&builder->levels[0], level), labels)) {
        return 0;
    }
    for (size_t i = 0; i + 1 < table->rows; i++) {
        if (cell_holds_word(first[i], &other) && other == level) {
            return 0;
        }
    }
    table->rows--;
    builder->levels[0].count--;
    for (Column *column = table->columns; column < table->columns + table->column_count; column++) {
        const double cell = column->values[table->rows];
        column->missing -= isnan(cell) && !cell_holds_word(cell, &other);
    }
    return table_line(table, table->rows);
}

// Drops the columns that have neither a name nor a value, and marks an index.
static void tidy_columns(Table *table, const Dialect *dialect) {
    static const char *const index_names[] = {"rownames", "id", "index", "Unnamed: 0", NULL};
    size_t kept = 0;
    for (size_t j = 0; j < dialect->width; j++) {
        Column *column = &table->columns[j];
        const bool is_only_one = kept == 0 && j + 1 == dialect->width;
        if (dialect->unnamed[j] && column->missing == table->rows && !dialect->streams &&
            !is_only_one) {
            column_clear(column);
            continue;
        }
        const char *name = column->name;
        column->unit = dialect->styles[j].unit[0] ? g_strdup(dialect->styles[j].unit) : NULL;
        column->is_index =
            kept == 0 &&
            (dialect->unnamed[j] || span_is_among((Span){name, name + strlen(name)}, index_names));
        table->columns[kept++] = *column;
    }
    table->column_count = kept;
}

Table *builder_finish(Builder *builder) {
    Table *table = &builder->stored->table;
    Batch batch = {.builder = builder};
    if (!resize(builder, table->rows) || !for_each_column(&batch, table->rows, settle_column)) {
        return NULL;
    }
    tidy_columns(table, builder->dialect);
    return &((StoredTable *)g_steal_pointer(&builder->stored))->table;
}
