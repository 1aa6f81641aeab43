#include "base/parallel.h"

#include <glib.h>
#include <semaphore.h>
#include <stdatomic.h>

// The caller waits for the work, not for the assistants, who may be busy with another thread's
// loop. So a loop lives on until the last of them has looked at it.
typedef struct {
    void (*work)(size_t index, void *data);
    void *data;
    size_t count;
    atomic_size_t next, done, users;
    sem_t all_done;
} Loop;

static unsigned job_limit;
static _Thread_local bool in_loop, is_assistant;

void parallel_set_jobs(unsigned jobs) {
    job_limit = jobs;
}

bool parallel_is_assistant(void) {
    return is_assistant;
}

static void take_turns(Loop *loop) {
    in_loop = true;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->work(index, loop->data);
        if (++loop->done == loop->count) {
            sem_post(&loop->all_done);
        }
    }
    in_loop = false;
}

static void leave(Loop *loop) {
    if (--loop->users == 0) {
        sem_destroy(&loop->all_done);
        g_free(loop);
    }
}

static void assist(void *loop, G_GNUC_UNUSED void *unused) {
    is_assistant = true;
    take_turns(loop);
    leave(loop);
}

static void *new_pool(G_GNUC_UNUSED void *unused) {
    const unsigned jobs = job_limit ? job_limit : g_get_num_processors();
    return g_thread_pool_new(assist, NULL, (int)jobs - 1, TRUE, NULL);
}

void parallel_for(size_t count, void (*work)(size_t index, void *data), void *data) {
    if (count <= 1 || in_loop) {
        for (size_t index = 0; index < count; index++) {
            work(index, data);
        }
        return;
    }
    static GOnce once = G_ONCE_INIT;
    GThreadPool *pool = g_once(&once, new_pool, NULL);
    const size_t assistants = pool ? MIN(count - 1, g_thread_pool_get_num_threads(pool)) : 0;
    Loop *loop = g_new(Loop, 1);
    *loop = (Loop){.work = work, .data = data, .count = count, .users = assistants + 1};
    sem_init(&loop->all_done, 0, 0);
    // An atomic store, by which ThreadSanitizer sees the hand-over that GLib's own locks hide.
    loop->next = 0;
    for (size_t i = 0; i < assistants; i++) {
        g_thread_pool_push(pool, loop, NULL);
    }
    take_turns(loop);
    while (sem_wait(&loop->all_done) != 0) {
    }
    leave(loop);
}
