/* raster_test.c - properties of the fixed functions that need no shader. */
#include "exec/pipeline/convert.h"
#include "exec/pool.h"
#include "exec/raster/tessellate.h"
#include "exec/raster/topology.h"
#include "support/unit.h"

#include <math.h>

static Tessellation tessellated(Arena *arena, Primitive domain, Spacing spacing,
                                TessellationLevels levels)
{
    Tessellation made = {0};
    tessellate(arena, &made, &(TessellationMode){domain, spacing, WINDING_CCW, false}, &levels);
    return made;
}

static float random_level(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    uint32_t bits = *seed >> 8;
    return bits % 4 ? (float)(bits % 997 + 1) / 80 : (float)(bits % 70 + 1);
}

/* Twice the area of all triangles, none of which may be clockwise. */
static double covered_area(const Tessellation *made)
{
    double total = 0;
    for (uint32_t i = 0; i < made->indices.count; i += 3) {
        const float *a = made->points.items[made->indices.items[i]].coordinate;
        const float *b = made->points.items[made->indices.items[i + 1]].coordinate;
        const float *c = made->points.items[made->indices.items[i + 2]].coordinate;
        double area = ((double)b[0] - a[0]) * (c[1] - a[1]) - ((double)c[0] - a[0]) * (b[1] - a[1]);
        assert_true(area > -1e-7);
        total += area;
    }
    return total;
}

static void triangles_tile_their_domain(void **state)
{
    Context *context = *state;
    uint32_t seed = 1;
    for (uint32_t round = 0; round < 600; round++) {
        Arena arena = arena_open(context->heap);
        TessellationLevels levels;
        for (uint32_t i = 0; i < 4; i++)
            levels.outer[i] = random_level(&seed);
        levels.inner[0] = random_level(&seed);
        levels.inner[1] = random_level(&seed);
        bool is_square = round % 2;
        Tessellation made = tessellated(&arena, is_square ? PRIMITIVE_QUADS : PRIMITIVE_TRIANGLES,
                                        (Spacing)(round % 3), levels);
        assert_true(fabs(covered_area(&made) - (is_square ? 2 : 1)) < 1e-9);
        for (uint32_t i = 0; i < made.points.count && !is_square; i++) {
            const float *at = made.points.items[i].coordinate;
            assert_true(at[0] + at[1] + at[2] == 1);
        }
        arena_close(&arena);
    }
}

static void levels_give_the_specified_counts(void **state)
{
    static const struct {
        Primitive domain;
        Spacing spacing;
        TessellationLevels levels;
        uint32_t points, indices;
    } CASES[] = {
        {PRIMITIVE_TRIANGLES, SPACING_EQUAL, {{1, 1, 1}, {1}}, 3, 3},
        {PRIMITIVE_TRIANGLES, SPACING_EQUAL, {{2, 1, 1}, {1}}, 5, 12},
        {PRIMITIVE_TRIANGLES, SPACING_FRACTIONAL_EVEN, {{1, 1, 1}, {1}}, 7, 18},
        {PRIMITIVE_TRIANGLES, SPACING_FRACTIONAL_ODD, {{1.5F, 2, 3}, {3}}, 12, 39},
        {PRIMITIVE_QUADS, SPACING_EQUAL, {{1, 1, 1, 1}, {0, -3}}, 4, 6},
        {PRIMITIVE_QUADS, SPACING_EQUAL, {{99, 99, 99, 99}, {99, 99}}, 65 * 65, 64 * 64 * 6},
        {PRIMITIVE_QUADS, SPACING_EQUAL, {{4, 4, 0, 4}, {4, 4}}, 0, 0},
        {PRIMITIVE_ISOLINES, SPACING_EQUAL, {{3, 4}, {0}}, 15, 24},
        {PRIMITIVE_ISOLINES, SPACING_EQUAL, {{3, NAN}, {0}}, 0, 0},
    };
    Context *context = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Tessellation made =
            tessellated(&context->arena, CASES[i].domain, CASES[i].spacing, CASES[i].levels);
        assert_int_equal(made.points.count, CASES[i].points);
        assert_int_equal(made.indices.count, CASES[i].indices);
    }
}

static void topologies_pick_the_specified_vertices(void **state)
{
    static const struct {
        ShaleTopology kind;
        bool first_provokes;
        uint32_t length;
        const char *primitives;
    } CASES[] = {
        {SHALE_TOPOLOGY_TRIANGLES, false, 8, "012 345 "},
        {SHALE_TOPOLOGY_TRIANGLE_STRIP, false, 5, "012 213 234 "},
        {SHALE_TOPOLOGY_TRIANGLE_STRIP, true, 5, "012 132 234 "},
        {SHALE_TOPOLOGY_TRIANGLE_FAN, false, 4, "012 023 "},
        {SHALE_TOPOLOGY_TRIANGLE_FAN, true, 4, "120 230 "},
        {SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, false, 6, "012543 "},
        {SHALE_TOPOLOGY_TRIANGLE_STRIP_ADJACENCY, false, 10, "012643 402568 426987 "},
        {SHALE_TOPOLOGY_LINE_LOOP, false, 3, "01 12 20 "},
        {SHALE_TOPOLOGY_LINE_LOOP, false, 1, ""},
        {SHALE_TOPOLOGY_LINE_STRIP_ADJACENCY, false, 5, "0123 1234 "},
        {SHALE_TOPOLOGY_QUADS, false, 7, "013 123 "},
        {SHALE_TOPOLOGY_QUAD_STRIP, false, 6, "203 013 425 235 "},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Topology topology = {CASES[i].kind, 0, CASES[i].first_provokes};
        char text[64] = {0};
        char *end = text;
        for (uint32_t p = 0; p < topology_count(&topology, CASES[i].length); p++) {
            uint32_t positions[6];
            topology_vertices(&topology, CASES[i].length, p, positions);
            for (uint32_t v = 0; v < topology_arity(&topology); v++)
                *end++ = (char)('0' + positions[v]);
            *end++ = ' ';
        }
        assert_string_equal(text, CASES[i].primitives);
    }
}

static float as_float(const void *data, size_t index, ShaleDataType type, bool is_normalized)
{
    return scalar_float(convert_number(data, index, type, is_normalized, SCALAR_FLOAT));
}

static void stored_numbers_convert(void **state)
{
    (void)state;
    assert_true(as_float((int8_t[]){-128}, 0, SHALE_DATA_INT8, true) == -1);
    assert_true(as_float((uint16_t[]){0, 65535}, 1, SHALE_DATA_UINT16, true) == 1);
    assert_true(as_float((uint16_t[]){0xC100}, 0, SHALE_DATA_HALF, true) == -2.5F);
    assert_true(as_float((uint16_t[]){1}, 0, SHALE_DATA_HALF, false) == 0x1p-24F);
    uint32_t packed = 2U << 30 | 1023U << 10 | 511U;
    assert_true(as_float(&packed, 0, SHALE_DATA_INT_2_10_10_10, true) == 1);
    assert_true(as_float(&packed, 1, SHALE_DATA_INT_2_10_10_10, false) == -1);
    assert_true(as_float(&packed, 3, SHALE_DATA_UINT_2_10_10_10, false) == 2);

    const double reals[] = {-1e300, 1e300, NAN, -2.75};
    const int32_t truncated[] = {INT32_MIN, INT32_MAX, 0, -2};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        assert_int_equal(scalar_int(convert_number(reals, i, SHALE_DATA_DOUBLE, false, SCALAR_INT)),
                         truncated[i]);
    assert_int_equal(convert_number((int16_t[]){-1}, 0, SHALE_DATA_INT16, false, SCALAR_INT64).bits,
                     UINT64_MAX);
}

static void count_task(void *data, uint32_t worker, uint32_t index)
{
    (void)worker;
    ((uint32_t *)data)[index]++;
}

static void the_pool_runs_each_task_once(void **state)
{
    enum { TASKS = 500 };
    (void)state;
    uint32_t runs[TASKS] = {0};
    Pool pool;
    assert_true(pool_open(&pool, 5));
    pool_start_helpers(&pool);
    for (uint32_t count = 0; count <= TASKS; count++)
        pool_run(&pool, count, count_task, runs);
    pool_close(&pool);
    for (uint32_t i = 0; i < TASKS; i++)
        assert_int_equal(runs[i], TASKS - i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(triangles_tile_their_domain),
        CONTEXT_TEST(levels_give_the_specified_counts),
        cmocka_unit_test(topologies_pick_the_specified_vertices),
        cmocka_unit_test(stored_numbers_convert),
        cmocka_unit_test(the_pool_runs_each_task_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
