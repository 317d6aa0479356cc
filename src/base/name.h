/* name.h - interned names: within one compilation, equal text means an equal pointer. */
#ifndef SHALE_BASE_NAME_H
#define SHALE_BASE_NAME_H

#include "base/array.h"
#include "base/table.h"

typedef struct Name {
    uint32_t id; /* dense from 0, so what a layer knows about names is an array of its own */
    uint32_t length;
    char text[]; /* ends with a NUL */
} Name;

typedef struct Names {
    Arena *arena;
    Table table;
    ARRAY(const Name *) by_id;
} Names;

void names_init(Names *names, Arena *arena);
NEVER_NULL const Name *name_intern(Names *names, const char *text, size_t length);
NEVER_NULL const Name *name_intern_string(Names *names, const char *text);

/* NULL if the text was never interned. */
const Name *name_find(const Names *names, const char *text, size_t length);

static inline bool name_is(const Name *name, const char *text)
{
    return strcmp(name->text, text) == 0;
}

static inline bool name_starts_with(const Name *name, const char *prefix)
{
    return strncmp(name->text, prefix, strlen(prefix)) == 0;
}

#endif
