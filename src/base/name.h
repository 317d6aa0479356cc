/* name.h - interned names: within one compilation, equal text means an equal pointer. */
#ifndef SHALE_BASE_NAME_H
#define SHALE_BASE_NAME_H

#include "base/array.h"
#include "base/table.h"

/* A name's text is padded with NULs to at least this many bytes, so that a short one is compared or
 * copied with no loop. */
enum { NAME_KEY_SIZE = 16 };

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

/* The start of a text, padded with NULs. */
typedef struct NameKey {
    uint64_t words[NAME_KEY_SIZE / 8];
} NameKey;

/* Reads NAME_KEY_SIZE bytes, whatever the length. */
static inline NameKey name_key(const char *text, size_t length)
{
    static const unsigned char MASKS[2 * NAME_KEY_SIZE] = {255, 255, 255, 255, 255, 255, 255, 255,
                                                           255, 255, 255, 255, 255, 255, 255, 255};
    NameKey key;
    NameKey mask;
    memcpy(&key, text, sizeof key);
    memcpy(&mask, MASKS + NAME_KEY_SIZE - MIN(length, NAME_KEY_SIZE), sizeof mask);
    return (NameKey){{key.words[0] & mask.words[0], key.words[1] & mask.words[1]}};
}

static inline NameKey name_key_of(const Name *name)
{
    NameKey key;
    memcpy(&key, name->text, sizeof key);
    return key;
}

static inline bool name_keys_equal(NameKey x, NameKey y)
{
    return !((x.words[0] ^ y.words[0]) | (x.words[1] ^ y.words[1]));
}

/* As name_intern(), but quicker. */
NEVER_NULL const Name *name_intern_keyed(Names *names, NameKey key, const char *text,
                                         size_t length);

/* Interns a name of another table. */
NEVER_NULL static inline const Name *name_copy(Names *names, const Name *name)
{
    return name_intern_keyed(names, name_key_of(name), name->text, name->length);
}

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
