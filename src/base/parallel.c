#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    void (*work)(size_t index, void *data);
    void *data;
    size_t count;
    atomic_size_t next;
    GMutex lock;
    GCond all_done;
    size_t assistants;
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
    const bool was_in_loop = in_loop;
    in_loop = true;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++) {
        loop->work(index, loop->data);
    }
    in_loop = was_in_loop;
}

static void assist(void *task, G_GNUC_UNUSED void *unused) {
    Loop *loop = task;
    is_assistant = true;
    take_turns(loop);
    g_mutex_lock(&loop->lock);
    loop->assistants--;
    g_cond_signal(&loop->all_done);
    g_mutex_unlock(&loop->lock);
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
    Loop loop = {.work = work, .data = data, .count = count, .assistants = assistants};
    for (size_t i = 0; i < assistants; i++) {
        g_thread_pool_push(pool, &loop, NULL);
    }
    take_turns(&loop);
    g_mutex_lock(&loop.lock);
    while (loop.assistants > 0) {
        g_cond_wait(&loop.all_done, &loop.lock);
    }
    g_mutex_unlock(&loop.lock);
}
