/* table.h - hash tables in an arena.  A zeroed table is empty.
 *
 * A Table maps a hash to nonzero 32-bit values, usually indices into the caller's own array.  The
 * caller compares the keys, so no callback stands in the way of a lookup:
 *
 *     TableProbe probe = table_probe(&table, hash);
 *     for (uint32_t id; (id = table_next(&probe)) != 0;)
 *         if (matches(id)) return id;
 *     table_add(arena, &table, hash, new_id);
 */
#ifndef SHALE_BASE_TABLE_H
#define SHALE_BASE_TABLE_H

#include "base/arena.h"

typedef struct TableEntry {
    uint32_t hash;
    uint32_t value;
} TableEntry;

typedef struct Table {
    TableEntry *entries;
    uint32_t capacity; /* zero or a power of two, and at least twice `count` */
    uint32_t count;
} Table;

typedef struct TableProbe {
    const Table *table;
    uint32_t hash;
    uint32_t next;
} TableProbe;

static inline TableProbe table_probe(const Table *table, uint32_t hash)
{
    return (TableProbe){table, hash, hash};
}

/* The next value stored under the hash, or 0. */
static inline uint32_t table_next(TableProbe *probe)
{
    const Table *table = probe->table;
    if (!table->entries) return 0;
    for (;;) {
        TableEntry entry = table->entries[probe->next++ & (table->capacity - 1)];
        if (!entry.value || entry.hash == probe->hash) return entry.value;
    }
}

/* Stores a value where table_next() has just stopped: over the value that it returned, or, if that
 * was 0, in room that was reserved before the probe began. */
static inline void table_put(Table *table, const TableProbe *probe, uint32_t value)
{
    TableEntry *entry = &table->entries[(probe->next - 1) & (table->capacity - 1)];
    table->count += !entry->value;
    *entry = (TableEntry){probe->hash, value};
}

void table_grow(Arena *arena, Table *table, uint32_t count);

/* Makes room for `count` values in all. */
static inline void table_reserve(Arena *arena, Table *table, uint32_t count)
{
    if (UNLIKELY(count > table->capacity / 2)) table_grow(arena, table, count);
}

void table_add(Arena *arena, Table *table, uint32_t hash, uint32_t value);

/* Maps an address to a pointer. */
typedef struct PointerMap {
    struct PointerMapEntry *entries;
    uint32_t capacity;
    uint32_t count;
} PointerMap;

/* NULL if the key was never put. */
void *pointer_map_get(const PointerMap *map, const void *key);
void pointer_map_put(Arena *arena, PointerMap *map, const void *key, void *value);

#endif
