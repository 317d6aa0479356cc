/* bins.h - shapes, sorted into the tiles that they touch. */
#ifndef SHALE_EXEC_RASTER_BINS_H
#define SHALE_EXEC_RASTER_BINS_H

#include "exec/raster/clip.h"

typedef struct TilePlace {
    int32_t x, y;
} TilePlace;

typedef ARRAY(TilePlace) TileList;

/* The shapes of one stretch, by tile. */
typedef struct Bins {
    Arena arena; /* on the heap of the worker that filled it */
    Shapes shapes;
    Box tiles;
    uint32_t *starts; /* in `entries`, for each of those tiles and one more */
    uint32_t *entries;
} Bins;

/* Fills in what follows `shapes`. */
void bins_sort(Bins *bins);

/* The tiles that hold any shape of `count` stretches, in the order that those reach them. */
TileList bins_list_tiles(Arena *arena, const Bins *bins, uint32_t count);

/* In the order that they are drawn. */
ShapeList bins_list_shapes(Arena *arena, const Bins *bins, uint32_t count, TilePlace tile);

#endif
