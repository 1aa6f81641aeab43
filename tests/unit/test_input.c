#include "tui/input.h"

#include <string.h>

// However a slow line cuts a key, no part of it is taken, and nothing of the next one is.
static void test_whole_inputs(void) {
    static const struct {
        const char *bytes;
        InputKind kind;
    } inputs[] = {
        {"a", INPUT_KEY},
        {"宽", INPUT_KEY},
        {"\033b", INPUT_KEY},
        {"\033OA", INPUT_KEY},
        {"\033[1;5D", INPUT_KEY},
        {"\033[[A", INPUT_KEY},
        {"\033[200~]\003\033[A\033[201~", INPUT_PASTE},
        {"\033[<0;12;7M", INPUT_POINTER},
        {"\033[<0;12;7m", INPUT_IGNORED},
        {"\033[<2;12;7M", INPUT_IGNORED},
        {"\033[M ,'", INPUT_POINTER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++) {
        g_autofree char *followed = g_strconcat(inputs[i].bytes, "x", NULL);
        const size_t length = strlen(inputs[i].bytes);
        TerminalInput input;
        for (size_t part = 0; part < length; part++) {
            g_assert_cmpuint(input_parse(followed, part, false, &input), ==, 0);
        }
        g_assert_cmpuint(input_parse(followed, length + 1, false, &input), ==, length);
        g_assert_cmpint(input.kind, ==, inputs[i].kind);
    }
}

static void test_both_mouse_forms(void) {
    static const char *const wheel_down[] = {"\033[<65;12;7M", "\033[<81;12;7M", "\033[Ma,'"};
    for (size_t i = 0; i < G_N_ELEMENTS(wheel_down); i++) {
        TerminalInput input;
        input_parse(wheel_down[i], strlen(wheel_down[i]), false, &input);
        g_assert_cmpint(input.action, ==, POINTER_WHEEL_DOWN);
        g_assert_cmpint(input.column, ==, 11);
        g_assert_cmpint(input.row, ==, 6);
    }
}

static void test_broken_inputs(void) {
    TerminalInput input;
    g_assert_cmpuint(input_parse("\033", 1, true, &input), ==, 1);
    g_assert_cmpuint(input_parse("\033[1\003", 4, false, &input), ==, 3);
    g_assert_cmpuint(input_parse("\xe9x", 2, false, &input), ==, 1);
    g_assert_cmpuint(input_parse("\0x", 2, false, &input), ==, 1);
    g_assert_cmpuint(input_parse("\033[200~cut", 9, true, &input), ==, 9);
    g_assert_true(input.text_length == 3 && g_str_has_prefix(input.text, "cut"));
}

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    g_test_add_func("/input/whole", test_whole_inputs);
    g_test_add_func("/input/mouse", test_both_mouse_forms);
    g_test_add_func("/input/broken", test_broken_inputs);
    return g_test_run();
}
