/* name.c - the table of names.  Its values are ids plus one. */
#include "base/name.h"

#include "base/hash.h"

void names_init(Names *names, Arena *arena)
{
    *names = (Names){.arena = arena};
}

static inline const Name *find(const Names *names, TableProbe *probe, const char *text,
                               size_t length)
{
    for (uint32_t value; (value = table_next(probe)) != 0;) {
        const Name *name = names->by_id.items[value - 1];
        if (name->length == length && memcmp(name->text, text, length) == 0) return name;
    }
    return NULL;
}

const Name *name_find(const Names *names, const char *text, size_t length)
{
    TableProbe probe = table_probe(&names->table, hash_bytes(text, length));
    return find(names, &probe, text, length);
}

const Name *name_intern(Names *names, const char *text, size_t length)
{
    table_reserve(names->arena, &names->table, names->table.count + 1);
    TableProbe probe = table_probe(&names->table, hash_bytes(text, length));
    const Name *known = find(names, &probe, text, length);
    if (known) return known;

    Name *name = arena_take(names->arena, sizeof *name + length + 1);
    name->id = names->by_id.count;
    name->length = (uint32_t)length;
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    ARRAY_PUSH(names->arena, &names->by_id, name);
    table_put(&names->table, &probe, name->id + 1);
    return name;
}

const Name *name_intern_string(Names *names, const char *text)
{
    return name_intern(names, text, strlen(text));
}
