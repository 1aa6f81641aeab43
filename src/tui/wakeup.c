#include "tui/wakeup.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <unistd.h>

static int ends[2];

bool wakeup_open(GError **error) {
    return g_unix_open_pipe(ends, FD_CLOEXEC, error) &&
           g_unix_set_fd_nonblocking(ends[0], TRUE, error) &&
           g_unix_set_fd_nonblocking(ends[1], TRUE, error);
}

int wakeup_descriptor(void) {
    return ends[0];
}

// A full pipe wakes its reader too, so a failed write loses nothing.
void wakeup_send(void) {
    const int interrupted_errno = errno;
    G_GNUC_UNUSED const ssize_t sent = write(ends[1], "", 1);
    errno = interrupted_errno;
}

void wakeup_clear(void) {
    char bytes[256];
    while (read(ends[0], bytes, sizeof bytes) == sizeof bytes) {
    }
}
