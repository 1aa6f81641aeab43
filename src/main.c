#include "config.h"

#include "base/parallel.h"
#include "base/text.h"
#include "shell/console.h"
#include "shell/help/manual.h"
#include "tui/tui.h"

#include <fcntl.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, MOST_JOBS = 1024 };

static const char HELP[] =
    "Usage: ravine [OPTION...] [DATA] [SCRIPT.rv]\n"
    "Watch, steer and tune gradient descent on your own data.\n"
    "\n"
    "  ravine                     open the screen on a demo\n"
    "  ravine DATA                load DATA and descend, on the screen\n"
    "  ravine DATA -e 'CMD; CMD'  carry out the commands with no screen\n"
    "  ravine SCRIPT.rv           the same, from a file or from standard input\n"
    "\n"
    "  -e, --execute=COMMANDS  commands to carry out; may be given several times\n"
    "  -i, --interactive       play them on the screen, then stay at the prompt\n"
    "  -k, --keep-going        go on after a command has failed\n"
    "  -j, --jobs=N            use at most N threads (default: one for each core)\n"
    "      --json              print each result as a line of JSON\n"
    "      --plain             a prompt with no panels\n"
    "      --ascii             draw with ASCII only\n"
    "      --reference         print the reference to every command, as Markdown\n"
    "  -h, --help              print this\n"
    "      --version           print the version\n"
    "\n"
    "Exit status: 0 fine, 1 a command failed, 2 usage, 3 the last run diverged,\n"
    "4 it stalled, was degenerate or used up its steps.\n`ravine -e help` lists the commands.\n";

typedef struct {
    Opening opening;
    GString *commands;
    bool interactive, keep_going, json, plain, ascii;
} Options;

static _Noreturn void print_and_exit(const char *text) {
    if (fputs(text, stdout) == EOF || fflush(stdout) != 0) {
        perror("ravine: cannot write the output");
        exit(EXIT_FAILURE);
    }
    exit(EXIT_SUCCESS);
}

// With no complaint, getopt has made its own.
static _Noreturn void refuse(const char *complaint, const char *argument) {
    if (complaint) {
        char *safe = text_printable(argument);
        (void)fprintf(stderr, "ravine: %s: %s\n", complaint, safe);
        g_free(safe);
    }
    (void)fputs("Try 'ravine --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static void take_option(Options *options, int letter) {
    guint64 jobs = 0;
    switch (letter) {
    case 'e':
        g_string_append_printf(options->commands, "%s\n", optarg);
        options->opening.commands = options->commands->str;
        break;
    case 'j':
        if (!g_ascii_string_to_unsigned(optarg, 10, 1, MOST_JOBS, &jobs, NULL)) {
            refuse("--jobs takes a number from 1 to 1024", optarg);
        }
        parallel_set_jobs((unsigned)jobs);
        break;
    case 'i':
        options->interactive = true;
        break;
    case 'k':
        options->keep_going = true;
        break;
    case 'J':
        options->json = true;
        break;
    case 'P':
        options->plain = true;
        break;
    case 'A':
        options->ascii = true;
        break;
    case 'R':
        print_and_exit(manual_reference());
    case 'h':
        print_and_exit(HELP);
    case 'V':
        print_and_exit(PACKAGE_STRING "\n");
    default:
        refuse(NULL, NULL);
    }
}

static void read_arguments(Options *options, int count, char **arguments) {
    static const struct option known[] = {
        {"execute", required_argument, NULL, 'e'},
        {"jobs", required_argument, NULL, 'j'},
        {"interactive", no_argument, NULL, 'i'},
        {"keep-going", no_argument, NULL, 'k'},
        {"json", no_argument, NULL, 'J'},
        {"plain", no_argument, NULL, 'P'},
        {"ascii", no_argument, NULL, 'A'},
        {"reference", no_argument, NULL, 'R'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    for (int letter = 0; (letter = getopt_long(count, arguments, "e:j:ikh", known, NULL)) != -1;) {
        take_option(options, letter);
    }
    for (int i = optind; i < count; i++) {
        const char **path = g_str_has_suffix(arguments[i], ".rv") ? &options->opening.script_path
                                                                  : &options->opening.data_path;
        if (*path) {
            refuse("give one data file and one script at most (`survey` takes many files)",
                   arguments[i]);
        }
        *path = arguments[i];
    }
}

static void guard_output(void) {
    // Else the next file to be opened would take a closed stream's place, and get its text.
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0) {
            exit(EXIT_FAILURE);
        }
    }
    // A write then fails with an error, which leaves no temporary file behind.
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

static bool can_draw(void) {
    const char *terminal = g_getenv("TERM");
    return isatty(STDOUT_FILENO) && terminal && *terminal && !g_str_equal(terminal, "dumb");
}

static int open_front_end(Options *options) {
    Opening *opening = &options->opening;
    const bool piped = !isatty(STDIN_FILENO);
    const bool data_is_piped = g_strcmp0(opening->data_path, "-") == 0;
    if (piped && !data_is_piped && !opening->commands && !opening->script_path) {
        opening->script_path = "-";
    }
    const bool scripted = opening->commands || opening->script_path;
    const bool prompts =
        options->interactive ||
        (!scripted && (!piped || (can_draw() && !options->json && !options->plain)));
    if (prompts && can_draw() && !options->plain && !options->json) {
        return tui_screen(opening, options->ascii);
    }
    const Frontend frontend = console_frontend(options->json, options->keep_going, prompts);
    return prompts ? tui_plain(opening, &frontend) : console_run(opening, &frontend);
}

int main(int count, char **arguments) {
    guard_output();
    g_autoptr(GString) commands = g_string_new(NULL);
    Options options = {.commands = commands};
    read_arguments(&options, count, arguments);
    return open_front_end(&options);
}
