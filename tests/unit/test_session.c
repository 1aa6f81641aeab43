// What only a screen brings out: typed lines among a script's, pausing, and starting again.
#include "shell/session/session.h"
#include "shell/syntax/complete.h"
#include "shell/syntax/keys.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

typedef struct {
    Session *session;
    Job job;
    json_t *result; // the last
    GString *errors;
    unsigned scenes;
} Screen;

static void keep_text(void *owner, Channel channel, const char *text) {
    Screen *screen = owner;
    if (channel == CHANNEL_RESULT) {
        json_decref(screen->result);
        screen->result = json_loads(text, 0, NULL);
    } else if (channel == CHANNEL_ERROR) {
        g_string_append(screen->errors, text);
    }
}

static void count_scene(void *owner, Scene *scene) {
    ((Screen *)owner)->scenes++;
    scene_unref(scene);
}

static void open_screen(Screen *screen, const void *commands) {
    screen->errors = g_string_new(NULL);
    screen->session = session_new(&(Frontend){.print = keep_text,
                                              .show = count_scene,
                                              .owner = screen,
                                              .job = &screen->job,
                                              .json = true,
                                              .interactive = true});
    session_open(screen->session, &(Opening){.commands = commands});
    while (session_work(screen->session) == 0) {
    }
}

static void close_screen(Screen *screen, G_GNUC_UNUSED const void *commands) {
    g_assert_cmpstr(screen->errors->str, ==, "");
    session_free(screen->session);
    json_decref(screen->result);
    g_string_free(screen->errors, TRUE);
}

static void type(Screen *screen, const char *line) {
    session_submit(screen->session, line);
    while (session_work(screen->session) == 0) {
    }
}

static void work_until_idle(Screen *screen) {
    while (isfinite(session_work(screen->session))) {
    }
}

static const char *said(const Screen *screen, const char *key) {
    return json_string_value(json_object_get(screen->result, key));
}

static json_int_t step_now(Screen *screen) {
    type(screen, "status");
    return json_integer_value(json_object_get(screen->result, "step"));
}

#define SLOWLY "surface bowl; optimizer gd lr=0.01; speed 0.1;"

static void typed_lines_go_ahead_of_a_script(Screen *screen, G_GNUC_UNUSED const void *commands) {
    g_assert_cmpint(step_now(screen), ==, 1);
    g_assert_cmpstr(said(screen, "state"), ==, "running");
    type(screen, "speed 1e6");
    work_until_idle(screen);
    g_assert_cmpstr(said(screen, "text"), ==, "over");
    g_assert_cmpint(step_now(screen), ==, 40);
    g_assert_cmpuint(screen->scenes, >, 0);
}

static void a_pause_holds_the_script(Screen *screen, G_GNUC_UNUSED const void *commands) {
    type(screen, "pause toggle");
    type(screen, "speed 1e6");
    type(screen, "step");
    work_until_idle(screen);
    g_assert_cmpint(step_now(screen), ==, 2);
    g_assert_cmpstr(said(screen, "state"), ==, "paused");
    type(screen, "pause toggle");
    work_until_idle(screen);
    g_assert_cmpint(step_now(screen), ==, 41);
}

static void an_interrupt_drops_the_script(Screen *screen, G_GNUC_UNUSED const void *commands) {
    screen->job.cancelled = true;
    work_until_idle(screen);
    g_assert_false(screen->job.cancelled);
    g_assert_null(screen->result);
    g_assert_cmpint(step_now(screen), ==, 1);
    g_assert_cmpstr(said(screen, "state"), ==, "paused");
}

static void enter_ends_a_wait(Screen *screen, G_GNUC_UNUSED const void *commands) {
    work_until_idle(screen);
    g_assert_true(session_is_waiting(screen->session));
    type(screen, "");
    g_assert_false(session_is_waiting(screen->session));
    g_assert_cmpstr(said(screen, "text"), ==, "over");
}

static void only_a_typed_change_starts_again(Screen *screen, G_GNUC_UNUSED const void *commands) {
    work_until_idle(screen);
    type(screen, "speed 0.1");
    g_assert_cmpint(step_now(screen), >, 100);
    g_assert_cmpstr(said(screen, "state"), ==, "converged");
    type(screen, "lr /2");
    g_assert_cmpint(step_now(screen), ==, 1);
    g_assert_cmpstr(said(screen, "state"), ==, "running");
    g_assert_cmpfloat(json_real_value(json_object_get(screen->result, "lr")), ==, 0.1);
}

static void a_new_task_drops_the_script(Screen *screen, G_GNUC_UNUSED const void *commands) {
    type(screen, "surface booth; speed 1e6");
    work_until_idle(screen);
    g_assert_cmpstr(said(screen, "command"), ==, "run");
    g_assert_cmpstr(said(screen, "state"), ==, "converged");
}

static void every_key_is_a_command(Screen *screen, G_GNUC_UNUSED const void *commands) {
    for (const Key *key = keys; key->key; key++) {
        g_assert_false(g_ascii_isalnum(key->key));
        type(screen, key->command);
    }
}

static void test_completion(void) {
    static const char *const cases[][3] = {
        {"", "sol", "solve"},
        {"run; ", "bet", "beta1 beta2"},
        {"set ", "sche", "schedule"},
        {"scale ", "wh", "whiten"},
        {"set lr=1 ", "scale=wh", "scale=whiten"},
        {"set scale=", "wh", "whiten"},
        {"racer 2 opt ", "nest", "nesterov"},
        {"race gd, ", "rms", "rmsprop"},
        {"race gd ", "mom", "momentum="},
        {"loss huber ", "", "delta="},
        {"model y ~ ", "a+sq", "a+sqrt"},
        {"export ", "tr", "trace"},
        {"load 'my file.csv' ", "se", "sep="},
        {"help ", "rosen", "rosenbrock"},
        {"nonsense ", "", ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Completions found = complete_word(NULL, cases[i][0], cases[i][1]);
        g_auto(GStrv) words = found.words;
        g_autofree char *joined = g_strjoinv(" ", words);
        g_assert_cmpstr(joined, ==, cases[i][2]);
        g_assert_false(found.files);
    }
    const Completions found = complete_word(NULL, "export trace ", "");
    g_strfreev(found.words);
    g_assert_true(found.files);
}

#define ADD(test, commands)                                                                        \
    g_test_add("/session/" #test, Screen, commands, open_screen, test, close_screen)

int main(int count, char **arguments) {
    g_test_init(&count, &arguments, NULL);
    ADD(typed_lines_go_ahead_of_a_script, SLOWLY "step 40; say over");
    ADD(a_pause_holds_the_script, SLOWLY "step 40; say over");
    ADD(an_interrupt_drops_the_script, SLOWLY "step 40; say over");
    ADD(a_new_task_drops_the_script, SLOWLY "step 40; say over");
    ADD(enter_ends_a_wait, "wait; say over");
    ADD(only_a_typed_change_starts_again, SLOWLY "speed 1e6; run; lr 0.2; step");
    ADD(every_key_is_a_command, SLOWLY "step");
    g_test_add_func("/session/completion", test_completion);
    return g_test_run();
}
