/* files.c - whole files in and out, through POSIX calls: stdio's buffers would only add a copy. */
#include "io/files.h"

#include "io/encoding.h"
#include "io/originals.h"
#include "io/replace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The bound ends a read of something endless, such as a device. */
enum { LARGEST_FILE = 1 << 28, READ_SIZE = 1 << 16 };

/* Stands among the values of errno, which are positive. */
enum { ERROR_IS_INPUT = -1 };

bool file_identify(const char *path, FileIdentity *identity)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode)) return false;
    *identity = (FileIdentity){info.st_dev, info.st_ino};
    return true;
}

bool files_are_same(const char *a, const char *b)
{
    FileIdentity first;
    FileIdentity second;
    return file_identify(a, &first) && file_identify(b, &second) &&
           memcmp(&first, &second, sizeof first) == 0;
}

/* Here and below, an int result is 0 or an errno. */
static int read_all(int file, Buffer *contents)
{
    struct stat info;
    if (fstat(file, &info) == 0 && S_ISREG(info.st_mode)) {
        if (info.st_size > LARGEST_FILE) return EFBIG;
        /* One more byte, to find the end. */
        if (!originals_add(&info) || !buffer_try_reserve(contents, (size_t)info.st_size + 1))
            return ENOMEM;
    }
    for (;;) {
        if (contents->length > LARGEST_FILE) return EFBIG;
        if (contents->capacity - contents->length < 2 && !buffer_try_reserve(contents, READ_SIZE))
            return ENOMEM;
        size_t room = contents->capacity - contents->length - 1;
        ssize_t got = read(file, contents->bytes + contents->length, room);
        if (got == 0) return 0;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) buffer_truncate(contents, contents->length + (size_t)got);
    }
}

static void (*listener)(const char *path);

void files_listen(void (*hear)(const char *path))
{
    listener = hear;
}

void file_announce(const char *path)
{
    if (listener) listener(path);
}

const char *file_try_read(const char *path, Buffer *contents)
{
    file_announce(path);
    buffer_truncate(contents, 0);
    int file = path_is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    int error = file < 0 ? errno : read_all(file, contents);
    if (file >= 0 && !path_is_standard_stream(path)) close(file);
    if (error == ENOMEM) memory_run_out();
    return error ? strerror(error) : NULL;
}

ExitStatus file_read(const char *path, Buffer *contents, Buffer *messages)
{
    const char *problem = file_try_read(path, contents);
    if (!problem) return EXIT_OK;
    Buffer hint = {0};
    if (access(path, F_OK) != 0) encoding_name_lookalike(&hint, path, strlen(path));
    report_error(messages, "cannot read '%s': %s%s", path_for_messages(path), problem,
                 buffer_string(&hint));
    buffer_free(&hint);
    return EXIT_TROUBLE;
}

ExitStatus file_read_text(const char *path, Buffer *contents, Buffer *messages)
{
    ExitStatus status = file_read(path, contents, messages);
    if (status == EXIT_OK) encoding_normalize(contents);
    return status;
}

void file_allow_replacing(const char *path)
{
    struct stat info;
    if (stat(path, &info) == 0) originals_remove(&info);
}

/* A shader's control characters may be in the text, as in a `#pragma` or under -E. */
static int write_directly(int file, const char *bytes, size_t length)
{
    if (!isatty(file)) return write_all(file, bytes, length);
    Buffer shown = {0};
    add_printable_lines(&shown, bytes, length);
    int error = write_all(file, shown.bytes, shown.length);
    buffer_free(&shown);
    return error;
}

static int write_standard_output(const void *bytes, size_t length)
{
    return fflush(stdout) == 0 ? write_directly(STDOUT_FILENO, bytes, length) : errno;
}

static int open_and_write(const char *path, const void *bytes, size_t length)
{
    int file = open(path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    if (file < 0) return errno;
    int error = write_directly(file, bytes, length);
    return close(file) == 0 || error ? error : errno;
}

static bool is_open_as(int descriptor, const struct stat *file)
{
    struct stat open_file;
    return fstat(descriptor, &open_file) == 0 && open_file.st_dev == file->st_dev &&
           open_file.st_ino == file->st_ino;
}

static bool names_descriptor(const char *path)
{
    return strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           strncmp(path, "/proc/self/fd/", strlen("/proc/self/fd/")) == 0;
}

/* A plain file that the shell has opened for this process is added to, and not replaced. */
static int write_file(const char *path, const void *bytes, size_t length)
{
    if (path_is_standard_stream(path)) return write_standard_output(bytes, length);
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace_file(path, NULL, bytes, length) : errno;
    if (originals_hold(&old)) return ERROR_IS_INPUT;
    if (is_open_as(STDOUT_FILENO, &old)) return write_standard_output(bytes, length);
    if (is_open_as(STDERR_FILENO, &old)) return write_directly(STDERR_FILENO, bytes, length);
    if (!S_ISREG(old.st_mode) || names_descriptor(path)) return open_and_write(path, bytes, length);
    return replace_file(path, &old, bytes, length);
}

static const char *describe_error(int error)
{
    return error == ERROR_IS_INPUT ? "it is an input" : error ? strerror(error) : NULL;
}

static ExitStatus report_write(const char *path, int error, Buffer *messages)
{
    if (!error) return EXIT_OK;
    if (error == ERROR_IS_INPUT) return report_error(messages, FILE_IS_INPUT, path);
    if (!path_is_standard_stream(path))
        return report_error(messages, "cannot write '%s': %s", path, strerror(error));
    return report_error(messages, "cannot write to standard output: %s", strerror(error));
}

const char *file_try_write(const char *path, const void *bytes, size_t length)
{
    return describe_error(write_file(path, bytes, length));
}

ExitStatus file_write(const char *path, const void *bytes, size_t length, Buffer *messages)
{
    return report_write(path, write_file(path, bytes, length), messages);
}

static int make_folders(const char *path)
{
    Buffer folder = {0};
    int error = 0;
    for (const char *slash = path; !error && (slash = strchr(slash + 1, '/')) != NULL;) {
        buffer_truncate(&folder, 0);
        buffer_add(&folder, path, (size_t)(slash - path));
        if (mkdir(folder.bytes, 0777) != 0 && errno != EEXIST) error = errno;
    }
    buffer_free(&folder);
    return error;
}

ExitStatus file_write_with_folders(const char *path, const void *bytes, size_t length,
                                   Buffer *messages)
{
    int error = write_file(path, bytes, length);
    if (error == ENOENT) {
        error = make_folders(path);
        if (!error) error = write_file(path, bytes, length);
    }
    return report_write(path, error, messages);
}

ExitStatus finish_standard_output(void)
{
    int error = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    return report_write("-", error, NULL);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* Links to folders are not followed, so the walk ends. */
static ExitStatus walk(const char *folder, bool (*is_wanted)(const char *path), Strings *found)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) return report_error(NULL, "cannot read '%s': %s", folder, strerror(errno));

    ExitStatus status = EXIT_OK;
    for (int i = 0; i < count; i++) {
        Buffer path = {0};
        const char *slash = path_has_suffix(folder, "/") ? "" : "/";
        buffer_format(&path, "%s%s%s", folder, slash, entries[i]->d_name);
        struct stat info;
        if (lstat(buffer_string(&path), &info) == 0 && S_ISDIR(info.st_mode))
            status = exit_worse(status, walk(buffer_string(&path), is_wanted, found));
        else if (is_wanted(buffer_string(&path)))
            strings_add(found, path.bytes, path.length);
        buffer_free(&path);
        free(entries[i]);
    }
    free(entries);
    return status;
}

ExitStatus files_expand_folders(Strings *paths, bool (*is_wanted)(const char *path))
{
    Strings files = {0};
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        struct stat info;
        if (stat(path, &info) == 0 && S_ISDIR(info.st_mode))
            status = exit_worse(status, walk(path, is_wanted, &files));
        else
            strings_add(&files, path, strlen(path));
    }
    strings_free(paths);
    *paths = files;
    return status;
}
