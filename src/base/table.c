/* table.c - open addressing with linear probing, kept at most half full. */
#include "base/table.h"

#include "base/hash.h"

static uint32_t capacity_for(Arena *arena, uint32_t count)
{
    if (count > UINT32_C(1) << 30) heap_abandon(arena->heap, OUTCOME_OUT_OF_MEMORY);
    uint32_t capacity = 64;
    while (capacity < 2 * count)
        capacity *= 2;
    return capacity;
}

/* Moving entries costs more than clearing room for them, so a small table grows fourfold. */
static uint32_t with_room_to_grow(uint32_t count)
{
    return count < 1024 ? 2 * count : count;
}

static void place(Table *table, TableEntry entry)
{
    uint32_t mask = table->capacity - 1;
    uint32_t slot = entry.hash & mask;
    while (table->entries[slot].value)
        slot = (slot + 1) & mask;
    table->entries[slot] = entry;
}

void table_grow(Arena *arena, Table *table, uint32_t count)
{
    Table old = *table;
    uint32_t capacity = capacity_for(arena, old.count ? with_room_to_grow(count) : count);
    table->entries = ARENA_NEW_N(arena, TableEntry, capacity);
    table->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].value) place(table, old.entries[i]);
    }
}

void table_add(Arena *arena, Table *table, uint32_t hash, uint32_t value)
{
    table_reserve(arena, table, table->count + 1);
    place(table, (TableEntry){hash, value});
    table->count++;
}

typedef struct PointerMapEntry {
    const void *key;
    void *value;
} PointerMapEntry;

/* The entry that holds the key, or the empty one where it belongs. */
static inline PointerMapEntry *find_entry(const PointerMap *map, const void *key)
{
    uint32_t mask = map->capacity - 1;
    /* The top bits of one product spread addresses that are evenly spaced, with few collisions. */
    uint32_t slot = (uint32_t)((hash_mix_pointer(0, key) >> 32) * map->capacity >> 32);
    while (map->entries[slot].key && map->entries[slot].key != key)
        slot = (slot + 1) & mask;
    return &map->entries[slot];
}

NO_INLINE void *pointer_map_get(const PointerMap *map, const void *key)
{
    return map->entries ? find_entry(map, key)->value : NULL;
}

NO_INLINE static void grow_map(Arena *arena, PointerMap *map)
{
    PointerMap old = *map;
    uint32_t capacity = capacity_for(arena, with_room_to_grow(old.count + 1));
    map->entries = ARENA_NEW_N(arena, PointerMapEntry, capacity);
    map->capacity = capacity;
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) *find_entry(map, old.entries[i].key) = old.entries[i];
    }
}

NO_INLINE void pointer_map_put(Arena *arena, PointerMap *map, const void *key, void *value)
{
    if (UNLIKELY(map->count >= map->capacity / 2)) grow_map(arena, map);
    PointerMapEntry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (PointerMapEntry){key, value};
}
