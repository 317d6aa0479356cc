/* bins.c - each stretch is sorted on its own, by the thread that made it, and a tile then collects
 * its shapes from them all. */
#include "exec/raster/bins.h"

static Box tiles_of(Box pixels)
{
    return (Box){
        {pixels.low[0] >> TILE_BITS, pixels.low[1] >> TILE_BITS},
        {((pixels.high[0] - 1) >> TILE_BITS) + 1, ((pixels.high[1] - 1) >> TILE_BITS) + 1}};
}

static uint32_t tile_index(Box tiles, int32_t x, int32_t y)
{
    return (y - tiles.low[1]) * (tiles.high[0] - tiles.low[0]) + x - tiles.low[0];
}

/* A counting sort, which keeps the shapes of each tile in order. */
void bins_sort(Bins *bins)
{
    bins->tiles = BOX_NONE;
    ARRAY_FOR(i, &bins->shapes)
        bins->tiles = box_join(bins->tiles, tiles_of(bins->shapes.items[i].box));
    uint32_t count = box_area(bins->tiles);
    uint32_t *starts = bins->starts = ARENA_NEW_N(&bins->arena, uint32_t, count + 1);
    uint64_t total = 0;
    ARRAY_FOR(i, &bins->shapes) {
        Box tiles = tiles_of(bins->shapes.items[i].box);
        for (int32_t y = tiles.low[1]; y < tiles.high[1]; y++)
            for (int32_t x = tiles.low[0]; x < tiles.high[0]; x++, total++)
                starts[tile_index(bins->tiles, x, y)]++;
    }
    bins->entries = ARENA_TAKE_N(&bins->arena, uint32_t, (size_t)MIN(total, UINT32_MAX));
    for (uint32_t tile = 0; tile < count; tile++)
        starts[tile + 1] += starts[tile];
    for (uint32_t i = bins->shapes.count; i-- > 0;) {
        Box tiles = tiles_of(bins->shapes.items[i].box);
        for (int32_t y = tiles.low[1]; y < tiles.high[1]; y++)
            for (int32_t x = tiles.low[0]; x < tiles.high[0]; x++)
                bins->entries[--starts[tile_index(bins->tiles, x, y)]] = i;
    }
}

TileList bins_list_tiles(Arena *arena, const Bins *bins, uint32_t count)
{
    Box all = BOX_NONE;
    for (uint32_t i = 0; i < count; i++)
        all = box_join(all, bins[i].tiles);
    bool *is_listed = ARENA_NEW_N(arena, bool, box_area(all));
    TileList tiles = {0};
    for (const Bins *end = bins + count; bins < end; bins++) {
        const uint32_t *start = bins->starts;
        for (int32_t y = bins->tiles.low[1]; y < bins->tiles.high[1]; y++) {
            for (int32_t x = bins->tiles.low[0]; x < bins->tiles.high[0]; x++, start++) {
                if (start[0] == start[1] || is_listed[tile_index(all, x, y)]) continue;
                is_listed[tile_index(all, x, y)] = true;
                ARRAY_PUSH(arena, &tiles, (TilePlace){x, y});
            }
        }
    }
    return tiles;
}

ShapeList bins_list_shapes(Arena *arena, const Bins *bins, uint32_t count, TilePlace tile)
{
    Box place = {{tile.x, tile.y}, {tile.x + 1, tile.y + 1}};
    ShapeList shapes = {0};
    for (const Bins *end = bins + count; bins < end; bins++) {
        if (box_is_empty(box_intersect(bins->tiles, place))) continue;
        const uint32_t *start = &bins->starts[tile_index(bins->tiles, tile.x, tile.y)];
        for (uint32_t entry = start[0]; entry < start[1]; entry++)
            ARRAY_PUSH(arena, &shapes, &bins->shapes.items[bins->entries[entry]]);
    }
    return shapes;
}
