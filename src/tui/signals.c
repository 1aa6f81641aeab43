#include "tui/signals.h"

#include "tui/terminal.h"
#include "tui/wakeup.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SECONDS_TO_END = 3 };

static struct sigaction earlier[NSIG];
static atomic_bool arrived[NSIG];
static atomic_int ending;

static void note(int number) {
    arrived[number] = true;
    wakeup_send();
}

// The worker gets time to clear up, in case it is writing a file.
static void end_soon(int number) {
    // In the background a touch of the terminal would stop the process, and its alarm with it.
    signal(SIGTTIN, SIG_IGN);
    signal(SIGTTOU, SIG_IGN);
    if (atomic_exchange(&ending, number) == 0) {
        alarm(SECONDS_TO_END);
    }
    wakeup_send();
}

static void end_now(int number) {
    terminal_rescue();
    const int cause = number == SIGALRM && ending ? ending : number;
    sigaction(cause, &earlier[cause], NULL);
    raise(cause);
}

static const struct {
    int number;
    void (*handler)(int);
} caught[] = {
    {SIGINT, note},     {SIGWINCH, note},    {SIGTSTP, note},    {SIGCONT, note},
    {SIGHUP, end_soon}, {SIGTERM, end_soon}, {SIGQUIT, end_now}, {SIGABRT, end_now},
    {SIGSEGV, end_now}, {SIGBUS, end_now},   {SIGFPE, end_now},  {SIGILL, end_now},
    {SIGTRAP, end_now}, {SIGALRM, end_now},  {SIGUSR1, end_now}, {SIGUSR2, end_now},
    {SIGXCPU, end_now},
};

void signals_catch(void) {
    for (size_t i = 0; i < G_N_ELEMENTS(caught); i++) {
        const int number = caught[i].number;
        const struct sigaction ours = {.sa_handler = caught[i].handler,
                                       .sa_flags = SA_RESTART | SA_ONSTACK};
        sigaction(number, NULL, &earlier[number]);
        if (earlier[number].sa_handler != SIG_IGN) {
            sigaction(number, &ours, NULL);
        }
    }
}

void signals_release(void) {
    alarm(0);
    for (size_t i = 0; i < G_N_ELEMENTS(caught); i++) {
        sigaction(caught[i].number, &earlier[caught[i].number], NULL);
    }
    if (ending) {
        raise(ending);
    }
}

bool signals_take(int number) {
    return atomic_exchange(&arrived[number], false);
}

bool signals_ask_to_end(void) {
    return ending != 0;
}

void signals_suspend(void) {
    struct sigaction ours;
    sigaction(SIGTSTP, &earlier[SIGTSTP], &ours);
    raise(SIGTSTP);
    sigaction(SIGTSTP, &ours, NULL);
}
