/* files.h - reading and writing whole files.  The path "-" is standard input or output.
 *
 * A failure is reported, with the path and the cause, into `messages`: see report.h. */
#ifndef SHALE_CLI_FILES_H
#define SHALE_CLI_FILES_H

#include "io/path.h"
#include "io/report.h"

#include <stdint.h>

/* Replaces the buffer's contents with the file's. */
ExitStatus file_read(const char *path, Buffer *contents, Buffer *messages);

/* The same for text as editors save it: it becomes UTF-8, each kind of line break becomes '\n',
 * and a byte order mark and trailing NULs are dropped. */
ExitStatus file_read_text(const char *path, Buffer *contents, Buffer *messages);

/* Writes beside the path and then renames, so that a file is never half written, and a failure or
 * an interrupt leaves the old one whole.  A device or a pipe is written directly, and a terminal
 * gets control characters by number.  A file that this process has read is refused. */
ExitStatus file_write(const char *path, const void *bytes, size_t length, Buffer *messages);

/* The same, making the folders on the way if they are missing. */
ExitStatus file_write_with_folders(const char *path, const void *bytes, size_t length,
                                   Buffer *messages);

#define FILE_IS_INPUT "'%s' is an input, and will not be overwritten"

/* For a file that has been read in order to be brought up to date. */
void file_allow_replacing(const char *path);

/* As file_read() and file_write(), for a caller with messages of its own: these return NULL, or the
 * cause of the failure. */
const char *file_try_read(const char *path, Buffer *contents);
const char *file_try_write(const char *path, const void *bytes, size_t length);

/* From now on, `hear` is given each path just before it is read, and each that is announced: one
 * where a file is looked for. */
void files_listen(void (*hear)(const char *path));
void file_announce(const char *path);

/* Flushes standard output, and reports if any of it was lost. */
ExitStatus finish_standard_output(void);

/* Replaces each folder in the list with the files under it that are wanted, in sorted order. */
ExitStatus files_expand_folders(Strings *paths, bool (*is_wanted)(const char *path));

/* Equal for two paths to one file.  It has no padding, so it may be compared as bytes. */
typedef struct FileIdentity {
    uint64_t device;
    uint64_t inode;
} FileIdentity;

/* False unless the path leads to a plain file. */
bool file_identify(const char *path, FileIdentity *identity);

/* Whether both exist and are one plain file. */
bool files_are_same(const char *a, const char *b);

#endif
