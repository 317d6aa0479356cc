/* watch.c - each round is a child process, which tells its parent of every path that it tries.
 *
 * So a round may fail or exit in any way and leave nothing behind, and a slow one can be cut short
 * by the next save.  The parent polls the paths, not the files: that sees an editor which saves by
 * renaming, a link that is pointed elsewhere, and an include that was missing and now is not, on
 * any file system. */
#include "run/watch.h"

#include "host/progress.h"
#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { POLL_NANOSECONDS = 40000000, QUIET_POLLS = 2, READ_SIZE = 4096 };

/* What a path leads to; all zeroes if nothing.  It has no padding. */
typedef struct Stamp {
    uint64_t device, inode, size, modified, changed;
} Stamp;

typedef struct Round {
    pid_t child; /* 0 once it has ended */
    int pipe;
    Buffer notes; /* for each path, its Stamp and then its text with a NUL */
    double started;
} Round;

static int notes_descriptor; /* in the child */
static volatile sig_atomic_t is_interrupted;

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static Stamp stamp_of(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0) return (Stamp){0};
    return (Stamp){info.st_dev, info.st_ino, (uint64_t)info.st_size, nanoseconds(info.st_mtim),
                   nanoseconds(info.st_ctim)};
}

static void tell_parent(const char *path)
{
    Stamp stamp = stamp_of(path);
    Buffer note = {0};
    buffer_add(&note, &stamp, sizeof stamp);
    buffer_add(&note, path, strlen(path) + 1);
    if (write(notes_descriptor, note.bytes, note.length) < 0) files_listen(NULL);
    buffer_free(&note);
}

static void on_interrupt(int number)
{
    (void)number;
    is_interrupted = true;
}

static void handle_interrupts(void (*handler)(int number))
{
    static const int SIGNALS[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < LENGTH_OF(SIGNALS); i++) {
        struct sigaction action;
        if (sigaction(SIGNALS[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(SIGNALS[i], &(struct sigaction){.sa_handler = handler}, NULL);
    }
}

static Round round_start(ExitStatus (*job)(void *data), void *data)
{
    int ends[2];
    fflush(NULL);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child < 0) report_usage("cannot start a process to draw in: %s", strerror(errno));
    if (child == 0) {
        handle_interrupts(SIG_DFL);
        close(ends[0]);
        notes_descriptor = ends[1];
        files_listen(tell_parent);
        ExitStatus status = job(data);
        _exit((int)exit_worse(status, finish_standard_output()));
    }
    close(ends[1]);
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    return (Round){child, ends[0], .started = clock_seconds()};
}

/* Takes in what the child has said, and tells the user once it has ended. */
static void round_follow(Round *round)
{
    int status = 0;
    bool has_ended = round->child && waitpid(round->child, &status, WNOHANG) == round->child;
    char bytes[READ_SIZE];
    for (ssize_t count; (count = read(round->pipe, bytes, sizeof bytes)) > 0;)
        buffer_add(&round->notes, bytes, (size_t)count);
    if (!has_ended) return;
    round->child = 0;
    fprintf(stderr, "shale: %s after %.1f s; watching for changes\n", status ? "failed" : "done",
            clock_seconds() - round->started);
}

/* Brings the stamps up to date, and returns whether any was not. */
static bool round_sees_change(Round *round)
{
    bool has_changed = false;
    for (size_t at = 0; at + sizeof(Stamp) < round->notes.length;) {
        char *noted = round->notes.bytes + at;
        const char *path = noted + sizeof(Stamp);
        at += sizeof(Stamp) + strlen(path) + 1;
        if (at > round->notes.length) break;
        Stamp stamp = stamp_of(path);
        has_changed |= memcmp(noted, &stamp, sizeof stamp) != 0;
        memcpy(noted, &stamp, sizeof stamp);
    }
    return has_changed;
}

static void round_end(Round *round)
{
    if (round->child) kill(round->child, SIGTERM);
    while (round->child && waitpid(round->child, NULL, 0) < 0 && errno == EINTR) {
    }
    close(round->pipe);
    buffer_free(&round->notes);
}

ExitStatus watch_files(ExitStatus (*job)(void *data), void *data)
{
    handle_interrupts(on_interrupt);
    while (!is_interrupted) {
        Round round = round_start(job, data);
        /* A save may take several steps, so the next round waits until all has been quiet. */
        for (int polls_left = -1; polls_left && !is_interrupted;) {
            nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
            round_follow(&round);
            if (round_sees_change(&round))
                polls_left = QUIET_POLLS;
            else if (polls_left > 0)
                polls_left--;
        }
        round_end(&round);
    }
    return EXIT_OK;
}
