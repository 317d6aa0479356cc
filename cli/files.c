/* files.c - whole files in and out, through POSIX calls: stdio's buffers would only add a copy. */
#include "files.h"

#include "encoding.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

/* The bound ends a read of something endless, such as a device. */
enum { LARGEST_FILE = 1 << 28, READ_SIZE = 1 << 16 };

static bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *path_for_messages(const char *path)
{
    return is_standard_stream(path) ? "<stdin>" : path;
}

bool path_has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    return length >= strlen(suffix) && strcasecmp(path + length - strlen(suffix), suffix) == 0;
}

size_t path_folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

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
    for (;;) {
        if (contents->length > LARGEST_FILE) return EFBIG;
        buffer_reserve(contents, READ_SIZE);
        size_t room = contents->capacity - contents->length - 1;
        ssize_t got = read(file, contents->bytes + contents->length, room);
        if (got == 0) return 0;
        if (got < 0 && errno != EINTR) return errno;
        if (got > 0) buffer_truncate(contents, contents->length + (size_t)got);
    }
}

ExitStatus file_read(const char *path, Buffer *contents, Buffer *messages)
{
    buffer_truncate(contents, 0);
    int file = is_standard_stream(path) ? STDIN_FILENO : open(path, O_RDONLY);
    int error = file < 0 ? errno : read_all(file, contents);
    if (file >= 0 && !is_standard_stream(path)) close(file);
    if (!error) return EXIT_OK;
    return report_error(messages, "cannot read '%s': %s", path_for_messages(path), strerror(error));
}

ExitStatus file_read_text(const char *path, Buffer *contents, Buffer *messages)
{
    ExitStatus status = file_read(path, contents, messages);
    if (status == EXIT_OK) encoding_normalize(contents);
    return status;
}

static int write_and_close(int file, const char *bytes, size_t length)
{
    int error = 0;
    while (length && !error) {
        ssize_t written = write(file, bytes, length);
        if (written < 0) {
            error = errno == EINTR ? 0 : errno;
        } else {
            bytes += written;
            length -= (size_t)written;
        }
    }
    return close(file) == 0 || error ? error : errno;
}

/* `old` is the file that is replaced, if there is one: its permissions are kept. */
static int write_and_rename(const char *path, const struct stat *old, const void *bytes,
                            size_t length)
{
    static atomic_uint serial;
    Buffer temporary = {0};
    int file;
    do {
        buffer_truncate(&temporary, 0);
        buffer_format(&temporary, "%.*s.shale-%ld-%u.tmp", (int)path_folder_length(path), path,
                      (long)getpid(), atomic_fetch_add(&serial, 1));
        file = open(temporary.bytes, O_WRONLY | O_CREAT | O_EXCL, 0666);
    } while (file < 0 && errno == EEXIST);

    int error = file < 0 ? errno : 0;
    if (!error) {
        if (old) fchmod(file, old->st_mode & 0777);
        error = write_and_close(file, bytes, length);
        if (!error && rename(temporary.bytes, path) != 0) error = errno;
        if (error) unlink(temporary.bytes);
    }
    buffer_free(&temporary);
    return error;
}

static int write_standard_output(const void *bytes, size_t length)
{
    int error = fwrite(bytes, 1, length, stdout) == length && fflush(stdout) == 0 ? 0 : errno;
    clearerr(stdout);
    return error;
}

/* As /dev/stdout is.  If that leads to a file, it must be added to and not replaced. */
static bool is_standard_output(const struct stat *file)
{
    struct stat output;
    return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
           output.st_ino == file->st_ino;
}

static int write_file(const char *path, const void *bytes, size_t length)
{
    if (is_standard_stream(path)) return write_standard_output(bytes, length);
    struct stat old;
    if (stat(path, &old) != 0) return write_and_rename(path, NULL, bytes, length);
    if (is_standard_output(&old)) return write_standard_output(bytes, length);
    if (!S_ISREG(old.st_mode)) {
        int file = open(path, O_WRONLY);
        return file < 0 ? errno : write_and_close(file, bytes, length);
    }
    /* A rename would replace a read-only file, and a symbolic link instead of its target. */
    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    int error = target ? write_and_rename(target, &old, bytes, length) : errno;
    free(target);
    return error;
}

static ExitStatus report_write(const char *path, int error, Buffer *messages)
{
    if (!error) return EXIT_OK;
    if (!is_standard_stream(path))
        return report_error(messages, "cannot write '%s': %s", path, strerror(error));
    return report_error(messages, "cannot write to standard output: %s", strerror(error));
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
