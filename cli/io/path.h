/* path.h - what the text of a path says, with no look at the disk. */
#ifndef SHALE_CLI_PATH_H
#define SHALE_CLI_PATH_H

#include <stdbool.h>
#include <stddef.h>

/* Whether it is "-", which stands for standard input or output. */
bool path_is_standard_stream(const char *path);

/* Case does not matter. */
bool path_has_suffix(const char *path, const char *suffix);

/* The length of the path's folder, with its slash; 0 if it names none. */
size_t path_folder_length(const char *path);

/* The path, or "<stdin>" for "-". */
const char *path_for_messages(const char *path);

#endif
