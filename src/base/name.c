/* name.c - the table of names.  Its values are ids plus one. */
#include "base/name.h"

#include "base/hash.h"

void names_init(Names *names, Arena *arena)
{
    *names = (Names){.arena = arena};
}

static NameKey key_of_text(const char *text, size_t length)
{
    NameKey key = {0};
    memcpy(&key, text, MIN(length, sizeof key));
    return key;
}

static inline TableProbe probe_for(const Names *names, NameKey key, const char *text, size_t length)
{
    uint64_t state = hash_mix(hash_mix(0, key.words[0]), key.words[1]);
    if (UNLIKELY(length > sizeof key)) state += hash_bytes(text + sizeof key, length - sizeof key);
    return table_probe(&names->table, hash_finish(state));
}

static inline const Name *find(const Names *names, TableProbe *probe, NameKey key, const char *text,
                               size_t length)
{
    for (uint32_t value; (value = table_next(probe)) != 0;) {
        const Name *name = names->by_id.items[value - 1];
        if (name->length == length && name_keys_equal(name_key_of(name), key) &&
            (length <= sizeof key || memcmp(name->text, text, length) == 0))
            return name;
    }
    return NULL;
}

const Name *name_find(const Names *names, const char *text, size_t length)
{
    NameKey key = key_of_text(text, length);
    TableProbe probe = probe_for(names, key, text, length);
    return find(names, &probe, key, text, length);
}

const Name *name_intern_keyed(Names *names, NameKey key, const char *text, size_t length)
{
    table_reserve(names->arena, &names->table, names->table.count + 1);
    TableProbe probe = probe_for(names, key, text, length);
    const Name *known = find(names, &probe, key, text, length);
    if (known) return known;

    Name *name = arena_take(names->arena, sizeof *name + MAX(length + 1, sizeof key));
    uint32_t id = names->by_id.count;
    ARRAY_PUSH(names->arena, &names->by_id, name);
    table_put(&names->table, &probe, id + 1);
    name->id = id;
    name->length = (uint32_t)length;
    memcpy(name->text, &key, sizeof key);
    if (length >= sizeof key) {
        memcpy(name->text, text, length);
        name->text[length] = '\0';
    }
    return name;
}

NO_INLINE const Name *name_intern(Names *names, const char *text, size_t length)
{
    return name_intern_keyed(names, key_of_text(text, length), text, length);
}

const Name *name_intern_string(Names *names, const char *text)
{
    return name_intern(names, text, strlen(text));
}
