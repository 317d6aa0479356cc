/* path.c - the parts of a path. */
#include "io/path.h"

#include <string.h>
#include <strings.h>

bool path_is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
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

const char *path_for_messages(const char *path)
{
    return path_is_standard_stream(path) ? "<stdin>" : path;
}
