#pragma once

#include <stdbool.h>
#include <stddef.h>

// The most threads that work at once; 0, the default, is one for each core.
void parallel_set_jobs(unsigned jobs);

// Calls work(index, data) for each index below `count` and returns when all are done. The caller
// works too. A nested call runs in order on its own thread. To get the same numbers from any
// number of threads, split work by its size alone and combine the parts in index order.
void parallel_for(size_t count, void (*work)(size_t index, void *data), void *data);

// True on a thread that is working for another thread's parallel_for.
bool parallel_is_assistant(void);
