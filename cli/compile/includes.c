/* includes.c - the library tells files apart by name, for `#pragma once` and for cycles, so a file
 * that is reached by two paths is always given the first. */
#include "compile/includes.h"

#include <stdlib.h>
#include <string.h>

static const char *known_name(const Includes *includes, FileIdentity identity)
{
    for (size_t i = 0; i < includes->found.count; i++) {
        if (memcmp(&includes->identities[i], &identity, sizeof identity) == 0)
            return includes->found.items[i];
    }
    return NULL;
}

static const char *first_name(Includes *includes, const Buffer *path, FileIdentity identity)
{
    const char *name = known_name(includes, identity);
    if (name) return name;
    size_t count = includes->found.count;
    includes->identities = memory_grow(includes->identities, count, sizeof identity);
    includes->identities[count] = identity;
    return strings_add(&includes->found, path->bytes, path->length);
}

/* A shader from Windows may part its folders with them.  False if there are none. */
static bool turn_backslashes(char *path)
{
    char *first = strchr(path, '\\');
    for (char *at = first; at; at = strchr(at, '\\'))
        *at = '/';
    return first != NULL;
}

/* Only plain files are taken: a device or a pipe might never end. */
static bool try_folder(Includes *includes, const char *folder, size_t folder_length,
                       ShaleInclude *include)
{
    Buffer path = {0};
    buffer_add(&path, folder, folder_length);
    if (folder_length && folder[folder_length - 1] != '/' && include->path[0] != '/')
        buffer_add_string(&path, "/");
    if (!folder_length && strcmp(include->path, "-") == 0) buffer_add_string(&path, "./");
    size_t start = path.length;
    buffer_add_string(&path, include->path);

    file_announce(path.bytes);
    FileIdentity identity;
    Buffer ignored = {0};
    bool is_found =
        (file_identify(path.bytes, &identity) ||
         (turn_backslashes(path.bytes + start) && file_identify(path.bytes, &identity))) &&
        file_read_text(path.bytes, &includes->text, &ignored) == EXIT_OK;
    if (is_found) {
        include->name = first_name(includes, &path, identity);
        include->text = buffer_string(&includes->text);
        include->length = includes->text.length;
    }
    buffer_free(&ignored);
    buffer_free(&path);
    return is_found;
}

bool includes_find(void *user, ShaleInclude *include)
{
    Includes *includes = user;
    /* ARB_shading_language_include writes paths from a root, which the folders stand in for. */
    bool is_rooted = include->path[0] == '/';
    if (!is_rooted && !include->is_angled &&
        try_folder(includes, include->includer, path_folder_length(include->includer), include))
        return true;
    for (size_t i = 0; i < includes->folders->count; i++) {
        const char *folder = includes->folders->items[i];
        if (try_folder(includes, folder, strlen(folder), include)) return true;
    }
    return is_rooted && try_folder(includes, "", 0, include);
}

void includes_clear(Includes *includes)
{
    strings_free(&includes->found);
    memory_free(includes->identities);
    buffer_free(&includes->text);
    *includes = (Includes){.folders = includes->folders};
}
