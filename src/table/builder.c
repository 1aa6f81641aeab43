#include "table/builder.h"

#include "base/parallel.h"
#include "table/column.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    LEAST_PARALLEL_CELLS = 1 << 15,
    LEAST_HUGE_COLUMN = 4 << 20,
    HEADROOM = 16 << 20, // left free, since GLib aborts if one of its small allocations fails
};

void builder_init(Builder *builder, const Dialect *dialect, const char *path) {
    *builder = (Builder){.dialect = dialect,
                         .stored = stored_table_new(path, dialect->width),
                         .levels = g_new0(Levels, dialect->width)};
    builder->stored->first_numbered = dialect->first_numbered;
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
    const ParsedRows *parts;
    size_t part_count;
    atomic_bool failed;
} Appending;

static void append_column(size_t index, void *data) {
    Appending *batch = data;
    Table *table = &batch->builder->stored->table;
    Column *column = &table->columns[index];
    double *out = column->values + table->rows;
    size_t missing = 0;
    for (const ParsedRows *part = batch->parts; part < batch->parts + batch->part_count; part++) {
        const double *cells = part->cells + index * part->capacity;
        uint64_t last_word = UINT64_MAX;
        for (size_t i = 0; i < part->count; i++, out++) {
            *out = cells[i];
            if (!isnan(cells[i])) {
                continue;
            }
            uint64_t word;
            size_t level;
            if (!cell_holds_word(cells[i], &word)) {
                missing++;
            } else if (word == last_word) {
                *out = out[-1];
            } else if (add_word(&batch->builder->levels[index], rows_word(part, word), &level)) {
                *out = word_cell(level);
            } else {
                batch->failed = true;
                return;
            }
            last_word = word;
        }
    }
    column->missing += missing;
}

static void settle_column(size_t index, void *data) {
    Appending *batch = data;
    Builder *builder = batch->builder;
    if (!column_settle(&builder->stored->table, index, &builder->levels[index], builder->dialect)) {
        batch->failed = true;
    }
}

static bool for_each_column(Appending *batch, size_t rows, void (*work)(size_t, void *)) {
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

bool builder_append(Builder *builder, const ParsedRows *parts, size_t count, size_t first_line) {
    Table *table = &builder->stored->table;
    size_t rows = table->rows;
    for (const ParsedRows *part = parts; part < parts + count; part++) {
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
    Appending batch = {.builder = builder, .parts = parts, .part_count = count};
    const bool appended = for_each_column(&batch, rows - table->rows, append_column);
    table->rows = rows;
    return appended;
}

static bool is_missing(double cell) {
    uint64_t level;
    return isnan(cell) && !cell_holds_word(cell, &level);
}

// Words are numbered in order of appearance, so they are numbered again when rows have gone.
static bool copy_cell(Builder *builder, const Levels *words, size_t column, double cell,
                      size_t row) {
    Column *to = &builder->stored->table.columns[column];
    uint64_t word;
    size_t level = 0;
    const bool is_word = cell_holds_word(cell, &word);
    const bool copied =
        !is_word || levels_add(&builder->levels[column], levels_word(words, word), &level);
    to->values[row] = is_word ? word_cell(level) : cell;
    to->missing += is_missing(cell);
    return copied;
}

bool builder_drop_rows(Builder *builder, const size_t *rows, size_t count) {
    if (count == 0) {
        return true;
    }
    StoredTable *stored = builder->stored;
    const StoredTable before = *stored;
    stored->marks = NULL;
    stored->mark_count = builder->mark_capacity = 0;
    bool sound = true;
    for (size_t j = 0; j < before.table.column_count; j++) {
        Levels words = builder->levels[j];
        builder->levels[j] = (Levels){0};
        Column *column = &stored->table.columns[j];
        column->missing = 0;
        for (size_t row = 0, gone = 0; row < before.table.rows && sound; row++) {
            if (gone < count && rows[gone] == row) {
                gone++;
                continue;
            }
            sound = copy_cell(builder, &words, j, column->values[row], row - gone) &&
                    (j > 0 || mark_line(builder, row - gone, table_line(&before.table, row)));
        }
        levels_clear(&words);
    }
    stored->table.rows -= count;
    g_free(before.marks);
    return sound;
}

bool builder_copy_rows(Builder *builder, const Builder *from, size_t count) {
    Table *table = &builder->stored->table;
    const Table *source = &from->stored->table;
    bool sound = builder_reserve(builder, table->rows + count);
    for (size_t i = 0; i < count && sound; i++, table->rows++) {
        const size_t row = source->rows - count + i;
        sound = mark_line(builder, table->rows, table_line(source, row));
        for (size_t j = 0; j < table->column_count && sound; j++) {
            sound = copy_cell(builder, &from->levels[j], j, source->columns[j].values[row],
                              table->rows);
        }
    }
    return sound;
}

bool builder_take_rows(Builder *builder, Builder *from, size_t count) {
    g_autofree size_t *taken = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        taken[i] = from->stored->table.rows - count + i;
    }
    return builder_copy_rows(builder, from, count) && builder_drop_rows(from, taken, count);
}

static char *unit_of(const Dialect *dialect, size_t column) {
    const CellStyle *style = &dialect->styles[column];
    const char *unit =
        style->kind != CELL_TIME
            ? style->unit[0] && style->unit[0] != ';' ? style->unit : dialect->units[column]
        : !style->has_date ? "seconds since 0:00"
        : style->has_clock ? "seconds since 1970"
                           : "days since 1970";
    return *unit ? g_strdup(unit) : NULL;
}

// Names the columns, drops the spare ones that are empty, and marks an index.
static void tidy_columns(Table *table, const Dialect *dialect) {
    static const char *const index_names[] = {"rownames", "id", "index", "#", "Unnamed: 0", NULL};
    size_t kept = 0;
    for (size_t j = 0; j < dialect->width; j++) {
        Column *column = &table->columns[j];
        const bool is_only_one = kept == 0 && j + 1 == dialect->width;
        if (dialect->is_spare[j] && column->missing == table->rows && !dialect->streams &&
            !is_only_one) {
            column_clear(column);
            continue;
        }

        column->unit = column->levels ? NULL : unit_of(dialect, j);
        column->is_time = !column->levels && dialect->styles[j].kind == CELL_TIME;
        column->is_index = kept == 0 && !column->is_time &&
                           ((dialect->has_index && dialect->is_spare[j]) ||
                            span_is_among(span_of(column->name), index_names));
        column->is_aside = column_is_aside(table, j, dialect);
        table->columns[kept++] = *column;
    }
    table->column_count = kept;
}

Table *builder_finish(Builder *builder) {
    Table *table = &builder->stored->table;
    Appending batch = {.builder = builder};
    if (!resize(builder, table->rows) || !for_each_column(&batch, table->rows, settle_column)) {
        return NULL;
    }
    tidy_columns(table, builder->dialect);
    return &((StoredTable *)g_steal_pointer(&builder->stored))->table;
}

void builder_add_notes(Table *table, Dialect *dialect) {
    for (size_t j = 0; j < table->column_count; j++) {
        const Column *column = &table->columns[j];
        if (column->levels && !column->is_index && !column->is_aside) {
            column_warn_of_text(table, column, dialect);
        } else if (column->is_aside && !column->levels) {
            dialect_note(dialect,
                         "column %s looks like no measurement, and stays out of the default model",
                         column->name);
        }
    }
    g_ptr_array_extend(table->warnings, dialect->warnings, NULL, NULL);
    g_ptr_array_extend_and_steal(table->notes, g_steal_pointer(&dialect->notes));
}
