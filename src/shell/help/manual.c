#include "shell/help/manual.h"

#include "shell/help/manual_tables.h"
#include "shell/report/layout.h"
#include "shell/syntax/command.h"

static void write_command(GString *text, const Command *command, bool markdown) {
    const char *gap = *command->usage ? " " : "";
    if (markdown) {
        g_string_append_printf(text, "\n### %s\n\n`%s%s%s`\n", command->name, command->name, gap,
                               command->usage);
    } else {
        g_autofree char *usage = g_strconcat(command->name, gap, command->usage, NULL);
        layout_wrap(text, usage, 0);
    }
    g_auto(GStrv) paragraphs = g_strsplit(command->help, "\n", -1);
    for (char **paragraph = paragraphs; *paragraph; paragraph++) {
        if (markdown) {
            g_string_append_printf(text, "\n%s\n", *paragraph);
        } else {
            layout_wrap(g_string_append(text, "  "), *paragraph, 2);
        }
    }
    if (command->explain) {
        command->explain(g_string_append(text, "\n"), markdown);
    }
}

static void write_overview(GString *text) {
    g_autoptr(Grid) grid = grid_new("llll");
    size_t count = 0;
    while (commands[count]) {
        count++;
    }
    const size_t rows = (count + 1) / 2;
    for (size_t i = 0; i < 2 * rows; i++) {
        const Command *command = commands[i / 2 + i % 2 * rows];
        grid_add(grid, command ? command->name : "");
        grid_add(grid, command ? command->summary : "");
    }
    grid_write(grid, text);
    g_string_append(text, "For more: help COMMAND");
    for (const ManualTable *table = manual_tables; table->name; table++) {
        g_string_append_printf(text, ", %s", table->name);
    }
}

const char **manual_topics(void) {
    GPtrArray *topics = g_ptr_array_new();
    g_ptr_array_add(topics, (gpointer) "commands");
    for (const Command *const *command = commands; *command; command++) {
        g_ptr_array_add(topics, (gpointer)(*command)->name);
    }
    for (const ManualTable *table = manual_tables; table->name; table++) {
        g_ptr_array_add(topics, (gpointer)table->name);
        for (size_t i = 0; table->entry_name && table->entry_name(i); i++) {
            g_ptr_array_add(topics, (gpointer)table->entry_name(i));
        }
    }
    g_ptr_array_add(topics, NULL);
    return (const char **)g_ptr_array_free(topics, FALSE);
}

// A word may name several things, as `momentum` does.
static void write_topic(GString *text, const char *topic) {
    for (const Command *const *command = commands; *command; command++) {
        if (g_str_equal((*command)->name, topic)) {
            write_command(text, *command, false);
        }
    }
    for (const ManualTable *table = manual_tables; table->name; table++) {
        if (g_str_equal(table->name, topic)) {
            table->write(text, false);
        }
        for (size_t i = 0; table->entry_name && table->entry_name(i); i++) {
            if (g_str_equal(table->entry_name(i), topic)) {
                table->write_entry(g_string_append(text, text->len ? "\n" : ""), i);
            }
        }
    }
}

char *manual_page(const char *topic, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    if (!topic || g_str_equal(topic, "commands")) {
        write_overview(text);
    } else {
        write_topic(text, topic);
    }
    if (text->len == 0) {
        g_autofree const char **topics = manual_topics();
        (void)fail_unknown(error, "topic", topic, topics);
        return NULL;
    }
    return g_strdup(text->str);
}

char *manual_reference(void) {
    GString *text = g_string_new(
        "# Reference\n\n"
        "`ravine --reference` makes this page from the program's own tables, and `help` shows the "
        "same text. A command may be shortened to any prefix that is unique.\n\n"
        "## Commands\n\n");
    g_autoptr(Grid) grid = grid_new("ll");
    grid_add_all(grid, (const char *[]){"Command", "Purpose", NULL});
    for (const Command *const *command = commands; *command; command++) {
        g_autofree char *link = g_strdup_printf("[`%s`](#%s)", (*command)->name, (*command)->name);
        grid_add_all(grid, (const char *[]){link, (*command)->summary, NULL});
    }
    grid_write_markdown(grid, text);
    for (const Command *const *command = commands; *command; command++) {
        write_command(text, *command, true);
    }
    for (const ManualTable *table = manual_tables; table->name; table++) {
        g_string_append_printf(text, "\n## %c%s\n\n", g_ascii_toupper(*table->name),
                               table->name + 1);
        table->write(text, true);
    }
    return g_string_free(text, FALSE);
}
