#include "tui/worker.h"

#include "tui/wakeup.h"

#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

// Work shorter than this shows no progress bar, which would only flicker.
enum { QUIET_MICROSECONDS = 100000 };
// A line is answered when the session next rests, or this long after, if a run never lets it.
enum { ANSWER_MICROSECONDS = 50000 };
enum { SECONDS_TO_FINISH = 1, SECONDS_TO_STOP = 5 };

// Breaks into a read or an open that would wait for ever, as on a silent FIFO.
enum { NUDGE = SIGURG };

struct Worker {
    Opening opening;
    Job job;
    pthread_t thread;
    gint64 work_began, line_began;
    int status;

    // pthread's rather than GLib's, whose futexes ThreadSanitizer cannot see.
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue lines;
    Mail mail;
    atomic_bool stopping;
    bool stopped;
};

static void clear_message(void *message) {
    g_free(((Message *)message)->text);
}

static void post_text(void *owner, Channel channel, const char *text) {
    Worker *worker = owner;
    const Message message = {channel, g_strdup(text)};
    pthread_mutex_lock(&worker->lock);
    if (!worker->mail.messages) {
        worker->mail.messages = g_array_new(FALSE, FALSE, sizeof(Message));
        g_array_set_clear_func(worker->mail.messages, clear_message);
    }
    g_array_append_val(worker->mail.messages, message);
    pthread_mutex_unlock(&worker->lock);
    wakeup_send();
}

static void post_scene(void *owner, Scene *scene) {
    Worker *worker = owner;
    pthread_mutex_lock(&worker->lock);
    G_GNUC_UNUSED g_autoptr(Scene) unseen = worker->mail.scene;
    worker->mail.scene = scene;
    pthread_mutex_unlock(&worker->lock);
    wakeup_send();
}

// Only this thread writes the progress, so it may read it without the lock.
static void post_progress(void *listener, const char *activity, double share) {
    Worker *worker = listener;
    Mail *mail = &worker->mail;
    const int percent = (int)(100 * fmin(fmax(share, 0), 1));
    const bool shown = percent == mail->percent &&
                       strncmp(activity, mail->activity, sizeof mail->activity - 1) == 0;
    if (shown || g_get_monotonic_time() - worker->work_began < QUIET_MICROSECONDS) {
        return;
    }
    pthread_mutex_lock(&worker->lock);
    g_strlcpy(mail->activity, activity, sizeof mail->activity);
    mail->percent = percent;
    pthread_mutex_unlock(&worker->lock);
    wakeup_send();
}

// With the lock held.
static void post_standing(Worker *worker, const Session *session, bool resting) {
    Mail *mail = &worker->mail;
    const bool answered =
        worker->lines.length == 0 &&
        (resting || g_get_monotonic_time() - worker->line_began > ANSWER_MICROSECONDS);
    const bool waiting = session_is_waiting(session);
    const bool quit = session_has_quit(session);
    if (*mail->activity || answered != mail->answered || waiting != mail->waiting || quit) {
        *mail->activity = '\0';
        mail->answered = answered;
        mail->waiting = waiting;
        mail->quit = quit;
        pthread_cond_broadcast(&worker->changed);
        wakeup_send();
    }
}

static struct timespec from_now(double seconds) {
    const gint64 then = g_get_monotonic_time() + (gint64)(fmin(seconds, 1e6) * G_USEC_PER_SEC);
    return (struct timespec){then / G_USEC_PER_SEC, then % G_USEC_PER_SEC * 1000};
}

// With the lock held.
static void rest(Worker *worker, double seconds) {
    const struct timespec due = from_now(seconds);
    while (seconds > 0 && !worker->stopping && worker->lines.length == 0 &&
           !job_cancelled(&worker->job) &&
           pthread_cond_timedwait(&worker->changed, &worker->lock, &due) == 0) {
    }
}

static void *work(void *data) {
    Worker *worker = data;
    const Frontend frontend = {.print = post_text,
                               .show = post_scene,
                               .owner = worker,
                               .job = &worker->job,
                               .interactive = true};
    Session *session = session_new(&frontend);
    worker->work_began = g_get_monotonic_time();
    session_open(session, &worker->opening);
    pthread_mutex_lock(&worker->lock);
    while (!worker->stopping && !worker->mail.quit) {
        // A line typed after Ctrl-C waits until the session has dealt with that.
        g_autofree char *line =
            job_cancelled(&worker->job) ? NULL : g_queue_pop_head(&worker->lines);
        pthread_mutex_unlock(&worker->lock);
        worker->work_began = g_get_monotonic_time();
        if (line) {
            worker->line_began = worker->work_began;
            session_submit(session, line);
        }
        const double seconds = session_work(session);
        pthread_mutex_lock(&worker->lock);
        post_standing(worker, session, seconds > 0);
        rest(worker, worker->mail.quit ? 0 : seconds);
    }
    worker->stopped = true;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
    worker->status = session_exit_status(session);
    session_free(session);
    return NULL;
}

static void feel_nudge(G_GNUC_UNUSED int number) {
}

Worker *worker_start(const Opening *opening) {
    sigaction(NUDGE, &(struct sigaction){.sa_handler = feel_nudge}, NULL);
    Worker *worker = g_new0(Worker, 1);
    worker->opening = *opening;
    worker->job.on_progress = post_progress;
    worker->job.listener = worker;
    pthread_mutex_init(&worker->lock, NULL);
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&worker->changed, &steady);
    pthread_condattr_destroy(&steady);
    const int failure = pthread_create(&worker->thread, NULL, work, worker);
    if (failure) {
        g_error("cannot start a thread: %s", g_strerror(failure));
    }
    return worker;
}

// False if the flag is still down after that long, and the thread still at work.
static bool await_flag(Worker *worker, const bool *flag, double seconds) {
    const struct timespec due = from_now(seconds);
    pthread_mutex_lock(&worker->lock);
    while (!*flag && !worker->stopped &&
           pthread_cond_timedwait(&worker->changed, &worker->lock, &due) == 0) {
    }
    const bool raised = *flag || worker->stopped;
    pthread_mutex_unlock(&worker->lock);
    return raised;
}

int worker_stop(Worker *worker) {
    await_flag(worker, &worker->mail.answered, SECONDS_TO_FINISH);
    worker->stopping = true;
    worker_cancel(worker);
    // Work that cannot be cancelled, such as a library's factorisation, is not waited for.
    if (!await_flag(worker, &worker->stopped, SECONDS_TO_STOP)) {
        _exit(EXIT_FAILURE);
    }
    pthread_join(worker->thread, NULL);

    const int status = worker->status;
    g_clear_pointer(&worker->mail.messages, g_array_unref);
    g_clear_pointer(&worker->mail.scene, scene_unref);
    pthread_cond_destroy(&worker->changed);
    pthread_mutex_destroy(&worker->lock);
    g_free(worker);
    return status;
}

void worker_submit(Worker *worker, const char *line) {
    pthread_mutex_lock(&worker->lock);
    g_queue_push_tail(&worker->lines, g_strdup(line));
    worker->mail.answered = false;
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

void worker_cancel(Worker *worker) {
    pthread_mutex_lock(&worker->lock);
    g_queue_clear_full(&worker->lines, g_free);
    worker->job.cancelled = true;
    if (!worker->stopped) {
        pthread_kill(worker->thread, NUDGE);
    }
    pthread_cond_broadcast(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

Mail worker_take_mail(Worker *worker) {
    pthread_mutex_lock(&worker->lock);
    const Mail mail = worker->mail;
    worker->mail.messages = NULL;
    worker->mail.scene = NULL;
    pthread_mutex_unlock(&worker->lock);
    return mail;
}
