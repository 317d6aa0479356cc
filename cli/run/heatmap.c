/* heatmap.c - from costs to colours.  The ramp grows lighter all the way, so that it also reads in
 * grey, and to the colour-blind. */
#include "run/heatmap.h"

static const unsigned char RAMP[][3] = {
    {20, 14, 70}, {90, 24, 120}, {170, 40, 110}, {235, 95, 50}, {250, 180, 30}, {255, 255, 200},
};

HeatRange heatmap_range(const uint64_t *costs, size_t count)
{
    HeatRange range = {0};
    size_t drawn = 0;
    for (size_t i = 0; i < count; i++) {
        if (!costs[i]) continue;
        if (!drawn++ || costs[i] < range.least) range.least = costs[i];
        if (costs[i] > range.most) range.most = costs[range.costliest = i];
        range.mean += (double)costs[i];
    }
    if (drawn) range.mean /= (double)drawn;
    return range;
}

/* `heat` is from 0 to 1. */
static void paint(unsigned char *pixel, double heat)
{
    size_t last = LENGTH_OF(RAMP) - 1;
    double place = heat * (double)last;
    size_t below = heat < 1 ? (size_t)place : last - 1;
    for (size_t i = 0; i < 3; i++) {
        double rise = RAMP[below + 1][i] - RAMP[below][i];
        pixel[i] = (unsigned char)(RAMP[below][i] + rise * (place - (double)below) + 0.5);
    }
}

ShaleSurface heatmap_draw(const uint64_t *costs, uint32_t width, uint32_t height, HeatRange range)
{
    ShaleSurface picture = picture_new(SHALE_PIXEL_RGBA8, width, height);
    double spread = range.most > range.least ? (double)(range.most - range.least) : 1;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++, costs++)
            if (*costs) paint(pixel_at(&picture, x, y), (double)(*costs - range.least) / spread);
    return picture;
}
