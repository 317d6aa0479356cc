/* replace.h - replaces a file's contents in one step. */
#ifndef SHALE_CLI_REPLACE_H
#define SHALE_CLI_REPLACE_H

#include <stddef.h>
#include <sys/stat.h>

/* Writes a file beside `path`, and renames it.  Whatever fails, and whenever a signal that can be
 * caught ends the process, the old file is whole and nothing is left beside it.  `old` describes
 * that file, whose owner and permissions are kept; it is null if there is none.  A symbolic link
 * stays, and what it leads to is replaced.  Returns 0 or an errno. */
int replace_file(const char *path, const struct stat *old, const void *bytes, size_t length);

/* Writes all the bytes to a descriptor.  Returns 0 or an errno. */
int write_all(int file, const void *bytes, size_t length);

#endif
