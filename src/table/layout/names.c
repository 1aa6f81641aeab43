#include "table/layout/names.h"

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

static const char *text_at(const GPtrArray *texts, size_t index) {
    return texts && index < texts->len ? texts->pdata[index] : "";
}

// Without its brackets; "" for a dash.
static char *bare_unit(const char *text) {
    const size_t length = strlen(text);
    const size_t edge = length > 1 && strchr("([", *text) && strchr(")]", text[length - 1]);
    const size_t kept = length - 2 * edge;
    return g_utf8_make_valid(text + edge, kept == 1 && text[edge] == '-' ? 0 : (gssize)kept);
}

// The first column to be given a name keeps it; the others are named afterwards.
static void make_unique(Dialect *dialect, const char *const *given, bool is_stamped) {
    g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t j = 0; j < dialect->width; j++) {
        if (given[j][0] && g_hash_table_insert(used, g_strdup(given[j]), NULL)) {
            dialect->names[j] = g_strdup(given[j]);
        }
    }
    bool noted = false;
    for (size_t j = 0; j < dialect->width; j++) {
        if (dialect->names[j]) {
            continue;
        }
        g_autofree char *name = given[j][0]            ? g_strdup(given[j])
                                : is_stamped && j == 0 ? g_strdup("time")
                                                       : g_strdup_printf("c%zu", j + !is_stamped);
        dialect->names[j] =
            g_hash_table_contains(used, name) ? with_suffix(name, used) : g_strdup(name);
        g_hash_table_insert(used, g_strdup(dialect->names[j]), NULL);
        if (given[j][0] && !noted) {
            dialect_note(dialect, "names repeat, so column %zu is %s", j + 1, dialect->names[j]);
            noted = true;
        }
    }
}

void names_give(Dialect *dialect, const Layout *layout, char *const *chosen) {
    const Header *header = &layout->header;
    const RowShape *shape = &layout->shape;
    const size_t count = chosen ? g_strv_length((char **)chosen) : dialect->width;
    const size_t passed = count < shape->width; // a time stamp needs no name
    dialect->width = count + passed;
    dialect->names = g_new0(char *, dialect->width + 1);
    dialect->units = g_new0(char *, dialect->width + 1);
    dialect->is_spare = g_new0(bool, dialect->width);
    g_autofree const char **given = g_new(const char *, dialect->width);
    for (size_t j = 0; j < dialect->width; j++) {
        given[j] = !chosen ? text_at(header->names, j) : j < passed ? "" : chosen[j - passed];
        dialect->units[j] = bare_unit(j < shape->width ? text_at(header->units, j) : "");
        dialect->is_spare[j] =
            header->names && !chosen &&
            (!given[j][0] || (j >= shape->width && dialect->width > shape->typical->count));
    }
    make_unique(dialect, given, shape->is_stamped);
    dialect->has_index = header->names && !given[0][0] && !shape->is_stamped;
    const bool is_sentence = dialect->separator == SEPARATOR_BLANKS && dialect->width > 1 &&
                             g_ascii_isupper(*given[0]) && g_ascii_islower(*given[1]);
    if (!chosen && header->names && (header->may_be_title || is_sentence)) {
        dialect->first_numbered = 1 + shape->is_stamped;
    }
}
