/* replace.c - a temporary file must not outlive the process, and several threads may have one.
 *
 * So a signal that would end the process is held back while any exists.  The writers see it, give
 * up and remove their files, and the last of them raises it again.  The handler touches no file,
 * and the process still dies of the signal, as its parent expects. */
#include "io/replace.h"

#include "io/buffer.h"
#include "io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* A signal is seen after each piece. */
enum { PIECE_SIZE = 1 << 22, MOST_LINKS = 40 };

static atomic_int writers;
static atomic_int held_signal;

static void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

static void hold_signal(int number)
{
    held_signal = number;
    if (!writers) die_of(number);
}

/* One that is ignored, as under nohup, or that has a handler already, is left alone. */
static void catch_signals(void)
{
    static const int FATAL[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU};
    struct sigaction action = {.sa_handler = hold_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < LENGTH_OF(FATAL); i++) {
        struct sigaction old;
        if (sigaction(FATAL[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(FATAL[i], &action, NULL);
    }
    /* A write past the file size limit then fails like any other. */
    signal(SIGXFSZ, SIG_IGN);
}

static void begin_writing(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_signals);
    writers++;
}

/* Does not return if a signal was held. */
static void end_writing(void)
{
    if (--writers == 0 && held_signal) die_of(held_signal);
    while (held_signal)
        pause();
}

int write_all(int file, const void *bytes, size_t length)
{
    for (const char *at = bytes; length;) {
        if (held_signal) return EINTR;
        ssize_t written = write(file, at, length < PIECE_SIZE ? length : PIECE_SIZE);
        if (written < 0 && errno != EINTR) return errno;
        if (written < 0) continue;
        at += written;
        length -= (size_t)written;
    }
    return 0;
}

/* Unlike realpath(), this also follows a link to a file that is yet to be made. */
static int follow_links(Buffer *path)
{
    for (int i = 0; i < MOST_LINKS; i++) {
        char target[PATH_MAX];
        ssize_t length = readlink(path->bytes, target, sizeof target);
        if (length <= 0) return 0;
        buffer_truncate(path, *target == '/' ? 0 : path_folder_length(path->bytes));
        buffer_add(path, target, (size_t)length);
    }
    return ELOOP;
}

/* `name` holds a folder, and has room for a name after it. */
static int create_temporary(Buffer *name, mode_t mode)
{
    static atomic_uint serial;
    int file;
    do {
        snprintf(name->bytes + name->length, name->capacity - name->length, ".shale-%ld-%u.tmp",
                 (long)getpid(), serial++);
        file = open(name->bytes, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (file < 0 && errno == EEXIST);
    return file;
}

/* As far as this user and this file system allow. */
static void copy_ownership(int file, const struct stat *old)
{
    bool keeps_group =
        fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    /* Another group gets no more than everyone does. */
    mode_t group_mask = keeps_group ? S_IRWXG : (old->st_mode & S_IRWXO) << 3;
    fchmod(file, old->st_mode & (S_IRWXU | group_mask | S_IRWXO));
}

static int write_and_rename(Buffer *temporary, const char *path, const struct stat *old,
                            const void *bytes, size_t length)
{
    if (held_signal) return EINTR;
    int file = create_temporary(temporary, old ? S_IRUSR | S_IWUSR : 0666);
    if (file < 0) return errno;
    if (old) copy_ownership(file, old);
    int error = write_all(file, bytes, length);
    if (close(file) != 0 && !error) error = errno;
    if (!error && rename(temporary->bytes, path) != 0) error = errno;
    if (error) unlink(temporary->bytes);
    return error;
}

int replace_file(const char *path, const struct stat *old, const void *bytes, size_t length)
{
    /* A rename would not ask whether the file itself may be written. */
    if (old && access(path, W_OK) != 0) return errno;
    Buffer target = {0};
    buffer_add_string(&target, path);
    int error = follow_links(&target);
    Buffer temporary = {0};
    buffer_add(&temporary, target.bytes, path_folder_length(target.bytes));
    buffer_reserve(&temporary, sizeof ".shale-9223372036854775807-4294967295.tmp");
    if (!error) {
        begin_writing();
        error = write_and_rename(&temporary, target.bytes, old, bytes, length);
        end_writing();
    }
    buffer_free(&temporary);
    buffer_free(&target);
    return error;
}
