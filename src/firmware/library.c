// In these sources a definition is a paragraph, and a file's first paragraph describes the file.
#include "firmware/library.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static const char *const lines[] = {
#include "firmware_sources.inc"
    NULL};

static const char LICENCE_LINE[] = "// SPDX-License-Identifier: 0BSD\n";

typedef struct {
    GRegex *words;        // comments, to be passed over, and identifiers
    GHashTable *by_name;  // a defined name to its paragraph
    GHashTable *headings; // a paragraph to its file's description
    GHashTable *written;  // paragraphs and descriptions
    GString *text;
} Library;

static void index_paragraphs(Library *library, char **paragraphs) {
    g_autoptr(GRegex) defined = g_regex_new(
        "^(?|static inline \\w+ \\*?(\\w+)|#define (\\w+)|typedef \\w+ (\\w+);|} (\\w+);)",
        G_REGEX_MULTILINE, 0, NULL);
    char *heading = NULL;
    for (; *paragraphs; paragraphs++) {
        char *paragraph = g_strstrip(*paragraphs);
        if (g_str_has_prefix(paragraph, LICENCE_LINE)) {
            heading = paragraph + strlen(LICENCE_LINE);
            heading[strcspn(heading, "#")] = '\0';
        }
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(defined, paragraph, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_hash_table_insert(library->by_name, g_match_info_fetch(match, 1), paragraph);
            g_hash_table_insert(library->headings, paragraph, heading);
        }
    }
}

static void write_what_is_used(Library *library, const char *code) {
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(library->words, code, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 0);
        char *paragraph = g_hash_table_lookup(library->by_name, word);
        if (paragraph && g_hash_table_add(library->written, paragraph)) {
            write_what_is_used(library, paragraph);
            char *heading = g_hash_table_lookup(library->headings, paragraph);
            const bool is_first = g_hash_table_add(library->written, heading);
            g_string_append_printf(library->text, "%s%s\n\n", is_first ? heading : "", paragraph);
        }
    }
}

char *library_definitions(const char *code) {
    g_autofree char *sources = g_strjoinv("\n", (char **)lines);
    g_auto(GStrv) paragraphs = g_strsplit(sources, "\n\n", -1);
    // Raw, as PCRE would check all of the UTF-8 again at each word.
    g_autoptr(GRegex) words = g_regex_new("//[^\\n]*|\\w+", G_REGEX_RAW, 0, NULL);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) headings = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    Library library = {words, by_name, headings, written, g_string_new(NULL)};
    index_paragraphs(&library, paragraphs);
    write_what_is_used(&library, code);
    return g_strchomp(g_string_free(library.text, FALSE));
}
