/* draw_test.c - the rules of drawing, through run.h: coverage, order, interpolation and state. */
#include "support/rig.h"
#include "support/unit.h"

#include <math.h>
#include <stdio.h>

/* Odd, and more than a tile each way. */
enum { WIDTH = 131, HEIGHT = 75 };

typedef struct Canvas {
    float color[HEIGHT][WIDTH][4];
    float depth[HEIGHT][WIDTH];
    ShaleSurface surfaces[2];
    ShaleTarget target;
} Canvas;

static Canvas canvas;

static const char PASS_POSITION[] = "in vec4 position; void main() { gl_Position = position; }";
static const char PAINT_ONES[] = "out vec4 color; void main() { color = vec4(1); }";
static const float SQUARE[4][2] = {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}};
static const ShaleBlendEquation SUM = {SHALE_BLEND_ADD, SHALE_FACTOR_ONE, SHALE_FACTOR_ONE};

static void clear_canvas(void)
{
    canvas = (Canvas){
        .surfaces = {{canvas.color, SHALE_PIXEL_RGBA32F, .width = WIDTH, .height = HEIGHT},
                     {canvas.depth, SHALE_PIXEL_DEPTH32F, .width = WIDTH, .height = HEIGHT}},
        .target = {sizeof(ShaleTarget), {&canvas.surfaces[0]}, .depth = &canvas.surfaces[1]}};
    shale_surface_fill(&canvas.surfaces[1], (double[]){1, 0, 0, 0});
}

static ShaleDrawState summing(void)
{
    return (ShaleDrawState){sizeof(ShaleDrawState), .blend = {{SUM, SUM, 0}}};
}

static void draw(const Rig *rig, const ShaleDrawState *state, ShaleTopology topology,
                 uint32_t count)
{
    ShaleDraw what = {sizeof what, topology, .count = count};
    assert_int_equal(shale_draw(rig->pipeline, &canvas.target, state, &what), SHALE_OK);
}

static void draw_square(const Rig *rig, const ShaleDrawState *state)
{
    rig_set_attribute(rig, "position", SQUARE, 2, 4);
    draw(rig, state, SHALE_TOPOLOGY_TRIANGLE_STRIP, 4);
}

static uint32_t count_red(float value)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        count += canvas.color[i / WIDTH][i % WIDTH][0] == value;
    return count;
}

static float random_unit(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return (float)(*seed >> 8) / (1 << 24);
}

static void assert_near(float value, float expected)
{
    if (!(fabsf(value - expected) < 2e-4F)) fail_msg("%.7f is not %.7f", value, expected);
}

/* Many corners fall exactly on pixel centres, and the outer ones far beyond the guard band. */
static void a_mesh_covers_each_pixel_once(void **state)
{
    enum { CELLS = 24, SIDE = CELLS + 1 };
    (void)state;
    static float corners[SIDE * SIDE][4];
    uint16_t indices[CELLS][2 * SIDE + 1];
    uint32_t seed = 7;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t cell[2] = {i % SIDE, i / SIDE};
        float w = i % 3 ? 0.5F + random_unit(&seed) : 1;
        for (uint32_t axis = 0; axis < 2; axis++) {
            float size = axis ? HEIGHT : WIDTH;
            float pixel = ((float)cell[axis] - 2 + 0.2F * random_unit(&seed)) * 8;
            if (i % 3 == 0) pixel = floorf(pixel) + 0.5F;
            if (cell[axis] % CELLS == 0) pixel = cell[axis] ? 90000 : -90000;
            corners[i][axis] = (2 * pixel / size - 1) * w;
        }
        corners[i][3] = w;
    }
    for (uint32_t row = 0; row < CELLS; row++) {
        for (uint32_t i = 0; i < 2 * SIDE; i++)
            indices[row][i] = (uint16_t)((row + i % 2) * SIDE + i / 2);
        indices[row][2 * SIDE] = UINT16_MAX;
    }
    Rig rig = rig_open((RigShaders){PASS_POSITION, .fragment = PAINT_ONES});
    clear_canvas();
    rig_set_attribute(&rig, "position", corners, 4, COUNT_OF(corners));
    ShaleDrawState sums = summing();
    ShaleDraw strips = {
        sizeof strips,      SHALE_TOPOLOGY_TRIANGLE_STRIP,   .count = CELLS * (2 * SIDE + 1),
        .indices = indices, .index_type = SHALE_DATA_UINT16, .restarts = true};
    assert_int_equal(shale_draw(rig.pipeline, &canvas.target, &sums, &strips), SHALE_OK);
    assert_int_equal(count_red(1), WIDTH * HEIGHT);
    rig_close(&rig);
}

static void ties_go_to_the_left_and_to_row_zero(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){PASS_POSITION, .fragment = PAINT_ONES});
    clear_canvas();
    /* The edges pass through the centres of columns 2 and 6, and of rows 1 and 5. */
    const float box[4][2] = {
        {-0.375F, -0.625F}, {0.625F, -0.625F}, {-0.375F, 0.375F}, {0.625F, 0.375F}};
    rig_set_attribute(&rig, "position", box, 2, 4);
    ShaleDrawState small = {sizeof small, &(ShaleViewport){0, 0, 8, 8, 0, 1}, .viewport_count = 1};
    draw(&rig, &small, SHALE_TOPOLOGY_TRIANGLE_STRIP, 4);
    assert_int_equal(count_red(1), 16);
    assert_true(canvas.color[1][2][0] == 1 && canvas.color[4][5][0] == 1);
    rig_close(&rig);
}

/* A floor at y = -1 that starts behind the eye, where the inputs can be worked out exactly. */
static void interpolation_survives_clipping(void **state)
{
    (void)state;
    Rig rig = rig_open(
        (RigShaders){"in vec2 position; out vec2 ground; flat out int id;"
                     "void main() { ground = position * vec2(400, 20); id = gl_VertexID;"
                     "  gl_Position = vec4(ground.x, -1, ground.y - 1, ground.y); }",
                     .fragment = "in vec2 ground; flat in int id; out vec4 color;"
                                 "void main() { color = vec4(ground, gl_FragCoord.w, id); }"});
    clear_canvas();
    draw_square(&rig, NULL);
    for (uint32_t y = 0; y < HEIGHT / 4; y++) {
        for (uint32_t x = 0; x < WIDTH; x++) {
            float distance = -1 / (2 * ((float)y + 0.5F) / HEIGHT - 1);
            const float *color = canvas.color[y][x];
            assert_near(color[0] / 20, (2 * ((float)x + 0.5F) / WIDTH - 1) * distance / 20);
            assert_near(color[1] / 20, distance / 20);
            assert_near(color[2], 1 / distance);
            assert_true(color[3] == 2 || color[3] == 3);
        }
    }
    assert_true(canvas.color[HEIGHT / 2 + 1][0][3] == 0);
    rig_close(&rig);
}

static void helpers_give_derivatives_and_write_nothing(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        PASS_POSITION,
        .fragment = "layout(std430) buffer Count { uint count; }; out vec4 color;"
                    "void main() { atomicAdd(count, 1u);"
                    "  color = vec4(dFdx(3 * gl_FragCoord.x) + dFdy(5 * gl_FragCoord.y)); }"});
    clear_canvas();
    uint32_t count = 0;
    shale_set_buffer(rig.pipeline, "Count", &count, sizeof count);
    draw_square(&rig, NULL);
    assert_int_equal(count_red(8), WIDTH * HEIGHT);
    assert_int_equal(count, WIDTH * HEIGHT);
    rig_close(&rig);
}

static void depth_is_tested_after_discard(void **state)
{
    (void)state;
    Rig rig = rig_open(
        (RigShaders){PASS_POSITION, .fragment = "uniform float depth, edge; out vec4 color;"
                                                "void main() { if (gl_FragCoord.x < edge) discard;"
                                                "  gl_FragDepth = depth; color = vec4(depth); }"});
    clear_canvas();
    ShaleDrawState less = {sizeof less, .depth_test = true, .depth_compare = SHALE_COMPARE_LESS};
    const float draws[3][2] = {{0.25F, 100}, {0.5F, 30}, {0.75F, 0}};
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        shale_set_uniform(rig.pipeline, "depth", SHALE_DATA_FLOAT, &draws[i][0], 1);
        shale_set_uniform(rig.pipeline, "edge", SHALE_DATA_FLOAT, &draws[i][1], 1);
        draw_square(&rig, &less);
    }
    assert_int_equal(count_red(0.25F), (WIDTH - 100) * HEIGHT);
    assert_int_equal(count_red(0.5F), 70 * HEIGHT);
    assert_int_equal(count_red(0.75F), 30 * HEIGHT);
    assert_true(canvas.depth[HEIGHT - 1][WIDTH - 1] == 0.25F);
    rig_close(&rig);
}

static void culling_and_scissors_remove_pixels(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){PASS_POSITION, .fragment = PAINT_ONES});
    clear_canvas();
    ShaleDrawState rules = summing();
    rules.cull = SHALE_CULL_FRONT;
    draw_square(&rig, &rules);
    assert_int_equal(count_red(0), WIDTH * HEIGHT);

    rules.front_is_clockwise = true;
    rules.scissors = &(ShaleRect){-5, 61, 70, UINT32_MAX};
    rules.scissor_count = 1;
    draw_square(&rig, &rules);
    assert_int_equal(count_red(1), 65 * (HEIGHT - 61));
    rig_close(&rig);
}

static void lines_and_points_have_their_sizes(void **state)
{
    (void)state;
    Rig rig =
        rig_open((RigShaders){"in vec2 position; void main() { gl_PointSize = 5;"
                              "  gl_Position = vec4(position / vec2(131, 75) * 2 - 1, 0, 1); }",
                              .fragment = PAINT_ONES});
    ShaleDrawState sums = summing();
    const float corners[4][2] = {{10.5F, 10.5F}, {110.5F, 10.5F}, {110.5F, 70.5F}, {10.5F, 70.5F}};
    rig_set_attribute(&rig, "position", corners, 2, 4);
    const struct {
        ShaleTopology topology;
        uint32_t count, pixels;
    } draws[] = {{SHALE_TOPOLOGY_LINE_LOOP, 4, 320},
                 {SHALE_TOPOLOGY_LINES, 4, 200},
                 {SHALE_TOPOLOGY_POINTS, 4, 100}};
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        clear_canvas();
        draw(&rig, &sums, draws[i].topology, draws[i].count);
        assert_int_equal(count_red(1), draws[i].pixels);
        assert_int_equal(count_red(0), WIDTH * HEIGHT - draws[i].pixels);
    }
    clear_canvas();
    sums.line_width = 3;
    rig_set_attribute(&rig, "position", (float[]){120.5F, 60.2F, 20.5F, 13.7F}, 2, 2);
    draw(&rig, &sums, SHALE_TOPOLOGY_LINES, 2);
    assert_int_equal(count_red(1), 300);
    rig_close(&rig);
}

static void blend_factors_follow_their_names(void **state)
{
    /* For red, where the source is (.5, .25), the target (.125, .875), and so on, as
     * (red, alpha). */
    static const float WEIGHTS[] = {0,      1,      0.5F,   0.5F,  0.25F, 0.75F, 0.125F,
                                    0.875F, 0.875F, 0.125F, 0.75F, 0.25F, 2,     -1,
                                    3,      -2,     4,      -3,    0.125F};
    (void)state;
    Rig rig = rig_open((RigShaders){
        .fragment =
            "layout(location = 0) out vec4 first; layout(location = 0, index = 1) out vec4 second;"
            "void main() { first = vec4(0.5, 9, 0, 0.25); second = vec4(3, 0, 0, 4); }"});
    for (ShaleBlendFactor factor = 0; factor < COUNT_OF(WEIGHTS); factor++) {
        float pixel[4] = {0.125F, 7, 0, 0.875F};
        ShaleSurface surface = {pixel, SHALE_PIXEL_RGBA32F, .width = 1, .height = 1};
        ShaleDrawState rules = {sizeof rules, .blend_color = {0.75F, 0, 0, 2},
                                .blend = {{{SHALE_BLEND_REVERSE_SUBTRACT, factor, SHALE_FACTOR_ONE},
                                           {.operation = SHALE_BLEND_MIN},
                                           2}}};
        ShaleTarget target = {sizeof target, .colors = {&surface}};
        assert_int_equal(shale_draw_frame(rig.pipeline, &target, &rules), SHALE_OK);
        assert_true(pixel[0] == 0.125F - 0.5F * WEIGHTS[factor]);
        assert_true(pixel[1] == 7 && pixel[3] == 0.25F);
    }
    rig_close(&rig);
}

static void layers_and_targets_of_several_formats(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        PASS_POSITION,
        .geometry =
            "layout(triangles, invocations = 3) in; layout(triangle_strip, max_vertices = 3) out;"
            "void main() { for (int i = 0; i < 3; i++) { gl_Layer = gl_InvocationID;"
            "  gl_Position = gl_in[i].gl_Position; EmitVertex(); } }",
        .fragment = "layout(location = 0) out float shade; layout(location = 2) out ivec2 numbers;"
                    "void main() { shade = gl_Layer / 2.0; numbers = ivec2(-gl_Layer, 70000); }"});
    uint8_t shades[3][3][5] = {0};
    int32_t numbers[3][3][5][2] = {0};
    ShaleSurface bytes = {shades, SHALE_PIXEL_R8, .width = 5, .height = 3, .layers = 3};
    ShaleSurface pairs = {numbers, SHALE_PIXEL_RG32I, .width = 5, .height = 3, .layers = 3};
    canvas.target = (ShaleTarget){sizeof(ShaleTarget), .colors = {&bytes, NULL, &pairs}};
    draw_square(&rig, NULL);
    for (int32_t i = 0; i < 45; i++) {
        assert_int_equal(shades[i / 15][i / 5 % 3][i % 5], (i / 15 * 255 + 1) / 2);
        assert_int_equal(numbers[i / 15][i / 5 % 3][i % 5][0], -(i / 15));
        assert_int_equal(numbers[i / 15][i / 5 % 3][i % 5][1], 70000);
    }
    rig_close(&rig);
}

static void tessellated_patches_leave_no_cracks(void **state)
{
    (void)state;
    Rig rig = rig_open(
        (RigShaders){"void main() {}",
                     "layout(vertices = 4) out; out float level[]; patch out vec2 corner;"
                     "void main() { corner = vec2(gl_PrimitiveID % 3, gl_PrimitiveID / 3);"
                     "  level[gl_InvocationID] = 2.3 + dot(corner, vec2(3, 7)) + float[](0, 1.9, "
                     "3, 8.9)[gl_InvocationID];"
                     "  barrier();"
                     "  gl_TessLevelOuter[gl_InvocationID] = level[gl_InvocationID];"
                     "  gl_TessLevelInner[0] = level[3]; gl_TessLevelInner[1] = level[1]; }",
                     "layout(quads, fractional_odd_spacing) in; patch in vec2 corner;"
                     "void main() { vec2 p = corner + gl_TessCoord.xy;"
                     "  gl_Position = vec4(p + 0.05 * sin(4 * p.yx) - 1.5, 0, 1); }",
                     .fragment = PAINT_ONES});
    clear_canvas();
    ShaleDrawState sums = summing();
    sums.cull = SHALE_CULL_BACK;
    draw(&rig, &sums, SHALE_TOPOLOGY_PATCHES, 27);
    assert_int_equal(count_red(1), WIDTH * HEIGHT);
    rig_close(&rig);
}

static void samples_are_covered_one_by_one(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){PASS_POSITION, .fragment = PAINT_ONES});
    uint8_t samples[4] = {0};
    ShaleSurface surface = {samples, SHALE_PIXEL_R8, .width = 1, .height = 1, .samples = 4};
    canvas.target = (ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}};
    rig_set_attribute(&rig, "position", (float[]){-0.1F, -9, -0.1F, 9, -9, 0}, 2, 3);
    draw(&rig, NULL, SHALE_TOPOLOGY_TRIANGLES, 3);
    assert_memory_equal(samples, ((uint8_t[]){255, 0, 255, 0}), 4);
    rig_close(&rig);
}

/* Targets of 32 bits take a short way that others do not. */
static void a_frame_is_the_same_by_either_way(void **state)
{
    (void)state;
    Rig rig =
        rig_open((RigShaders){.fragment = "in vec2 uv; out vec4 color;"
                                          "void main() { if (int(gl_FragCoord.x) == 40) discard;"
                                          "  color = vec4(uv.x + 2 * uv.y + gl_FragCoord.y + "
                                          "dFdx(gl_FragCoord.x * gl_FragCoord.x)); }"});
    clear_canvas();
    static float plain[HEIGHT][WIDTH];
    ShaleSurface surface = {plain, SHALE_PIXEL_R32F, .width = WIDTH, .height = HEIGHT};
    ShaleDrawState inset = {sizeof inset, &(ShaleViewport){3, 5, 200, 50, 0, 1},
                            .viewport_count = 1};
    assert_int_equal(shale_draw_frame(rig.pipeline, &canvas.target, &inset), SHALE_OK);
    ShaleTarget target = {sizeof target, .colors = {&surface}};
    assert_int_equal(shale_draw_frame(rig.pipeline, &target, &inset), SHALE_OK);
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        assert_near(plain[i / WIDTH][i % WIDTH], canvas.color[i / WIDTH][i % WIDTH][0]);
    assert_near(plain[5][3], 0.5F / 200 + 1.0F / 50 + 5.5F + 6);
    assert_int_equal(count_red(0), WIDTH * HEIGHT - (WIDTH - 4) * 50);
    rig_close(&rig);
}

static void wild_vertices_stay_inside_the_scissor(void **state)
{
    static const float WILD[] = {0,   -0.0F, 1,     -1,     0.3F,     -0.7F,     1e-38F, 1e-44F,
                                 300, -4e4F, 3e38F, -3e38F, INFINITY, -INFINITY, NAN};
    static const ShaleTopology TOPOLOGIES[] = {SHALE_TOPOLOGY_TRIANGLE_STRIP,
                                               SHALE_TOPOLOGY_LINE_STRIP, SHALE_TOPOLOGY_POINTS};
    enum { VERTICES = 3000 };
    (void)state;
    static float positions[VERTICES * 4];
    uint32_t seed = 5;
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        size_t choices = i % 3 ? 6 : COUNT_OF(WILD);
        positions[i] = WILD[(size_t)(random_unit(&seed) * (float)choices)];
    }
    Rig rig = rig_open((RigShaders){
        "in vec4 position; out float gl_ClipDistance[2];"
        "void main() { gl_Position = position; gl_PointSize = 1 / position.x;"
        "  gl_ClipDistance[0] = position.y + 1; gl_ClipDistance[1] = 1 / position.z; }",
        .fragment = PAINT_ONES});
    clear_canvas();
    rig_set_attribute(&rig, "position", positions, 4, VERTICES);
    const ShaleViewport viewports[] = {
        {0, 0, WIDTH, HEIGHT, 0, 1}, {-5e5F, -9, 5.4e5F, 1e6F, 1, 0}, {70.4F, 9, 0.2F, 0, 0, 0}};
    for (uint32_t i = 0; i < 27; i++) {
        ShaleDrawState rules = {sizeof rules,
                                &viewports[i % 3],
                                &(ShaleRect){61, 1, 20, 70},
                                1,
                                1,
                                .clip_planes = i % 4,
                                .polygon_mode = i / 9,
                                .line_width = WILD[i % COUNT_OF(WILD)]};
        draw(&rig, &rules, TOPOLOGIES[i / 3 % 3], VERTICES);
    }
    assert_int_equal(count_red(1), 20 * 70);
    assert_true(canvas.color[1][61][0] == 1 && canvas.color[70][80][0] == 1);
    rig_close(&rig);
}

enum { SCATTERED_VERTICES = 3 * 9000 }; /* more than a round on one thread */

/* Small triangles, with a large one now and then.  Some are clipped. */
static void bind_scattered_triangles(const Rig *rig)
{
    static float positions[SCATTERED_VERTICES][4];
    uint32_t seed = 3;
    for (uint32_t i = 0; i < SCATTERED_VERTICES; i++) {
        float reach = i % 900 < 3 ? 3 : 0.2F;
        for (uint32_t axis = 0; axis < 3; axis++) {
            float step = 2 * random_unit(&seed) - 1;
            positions[i][axis] = i % 3 ? positions[i - 1][axis] + reach * step : 1.2F * step;
        }
        positions[i][3] = 1 + 0.2F * random_unit(&seed);
    }
    rig_set_attribute(rig, "position", positions, 4, SCATTERED_VERTICES);
}

static void draw_with_every_input(const char *first_statement, const ShaleDrawState *rules,
                                  ShaleTopology topology, ShalePixelFormat format)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "in vec3 a; in vec2 b; flat in int id; out vec4 color; void main() { %s"
             "  color = fract(vec4(a, b.y) + 7.1 * gl_FragCoord + 0.37 * (id + 3 * gl_PrimitiveID)"
             "                + (gl_FrontFacing ? 0.5 : b.x)); }",
             first_statement);
    Rig rig = rig_open((RigShaders){
        "in vec4 position; out vec3 a; flat out int id; out vec2 b; void main() {"
        "  gl_Position = position; a = sin(gl_VertexID * vec3(1, 2, 3)); id = gl_VertexID % 11;"
        "  b = position.zy; }",
        .fragment = fragment});
    bind_scattered_triangles(&rig);
    clear_canvas();
    canvas.surfaces[0].format = format;
    draw(&rig, rules, topology, SCATTERED_VERTICES / 2);
    rig_close(&rig);
}

/* A shader that might discard is drawn in quads, and never deferred. */
static void deferring_changes_no_bit(void **state)
{
    (void)state;
    static Canvas expected;
    const ShaleViewport viewport = {3, 1, 120, 80, 0.9F, 0.2F};
    const ShaleDrawState rules[] = {
        {sizeof *rules, .point_size = 3},
        {sizeof *rules, .depth_test = true, .depth_compare = SHALE_COMPARE_LESS},
        {sizeof *rules, &viewport, &(ShaleRect){5, 3, 101, 66}, 1, 1, .cull = SHALE_CULL_FRONT,
         .depth_test = true, .depth_is_read_only = true, .depth_compare = SHALE_COMPARE_LESS}};
    const ShaleTopology topologies[] = {SHALE_TOPOLOGY_TRIANGLES, SHALE_TOPOLOGY_LINES,
                                        SHALE_TOPOLOGY_POINTS};
    for (uint32_t i = 0; i < COUNT_OF(rules) * COUNT_OF(topologies); i++) {
        ShalePixelFormat format = i % 2 ? SHALE_PIXEL_RGBA32F : SHALE_PIXEL_RGBA8;
        draw_with_every_input("if (id < 0) discard;", &rules[i % 3], topologies[i / 3], format);
        assert_true(count_red(0) < WIDTH * HEIGHT * 19 / 20);
        expected = canvas;
        draw_with_every_input("", &rules[i % 3], topologies[i / 3], format);
        assert_memory_equal(canvas.color, expected.color, sizeof canvas.color);
        assert_memory_equal(canvas.depth, expected.depth, sizeof canvas.depth);
    }
}

/* False if the engine is not there. */
static bool draw_blended_scene(ShaleEngine engine, uint32_t threads, ShaleVectors vectors,
                               void *pixels)
{
    ShaleDeviceOptions options = {sizeof options, engine, threads, .vectors = vectors};
    Rig rig = rig_open_on(
        &options, (RigShaders){"in vec4 position; out vec4 tint;"
                               "void main() { gl_Position = position; tint = fract(sin(gl_VertexID "
                               "* vec4(1, 2, 3, 4)) * 43758.5); }",
                               .fragment = "in vec4 tint; out vec4 color;"
                                           "void main() { vec4 c = tint; for (float x = tint.r; x "
                                           "< 1; x += 0.3) c = sqrt(c.gbra);"
                                           "  if (c.r < 0.4) discard; color = vec4(pow(c.rgb, "
                                           "vec3(2.2)) + fwidth(tint.g), c.a / 2); }"});
    bind_scattered_triangles(&rig);
    ShaleSurface surface = {pixels, SHALE_PIXEL_RGBA8, .width = WIDTH, .height = HEIGHT};
    shale_surface_fill(&surface, (double[]){0, 0, 0, 0});
    ShaleBlendEquation over = {SHALE_BLEND_ADD, SHALE_FACTOR_SOURCE_ALPHA,
                               SHALE_FACTOR_ONE_MINUS_SOURCE_ALPHA};
    ShaleStatus status =
        shale_draw(rig.pipeline, &(ShaleTarget){sizeof(ShaleTarget), .colors = {&surface}},
                   &(ShaleDrawState){sizeof(ShaleDrawState), .blend = {{over, over, 0}}},
                   &(ShaleDraw){sizeof(ShaleDraw), .count = SCATTERED_VERTICES});
    rig_close(&rig);
    if (status != SHALE_ERROR_UNSUPPORTED) assert_int_equal(status, SHALE_OK);
    return status == SHALE_OK;
}

static void check_bits_of(ShaleEngine engine)
{
    static uint32_t expected[WIDTH * HEIGHT];
    static uint32_t pixels[WIDTH * HEIGHT];
    draw_blended_scene(SHALE_ENGINE_INTERPRETER, 1, SHALE_VECTORS_WIDEST, expected);
    uint32_t changes = 0;
    for (uint32_t i = 1; i < WIDTH * HEIGHT; i++)
        changes += expected[i] != expected[i - 1];
    assert_true(changes > WIDTH * HEIGHT * 9 / 10);

    const uint32_t thread_counts[] = {1, 2, 7, 1};
    const ShaleVectors vectors[] = {SHALE_VECTORS_128, SHALE_VECTORS_BASELINE, SHALE_VECTORS_256,
                                    SHALE_VECTORS_512};
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        if (!draw_blended_scene(engine, thread_counts[i], vectors[i], pixels)) skip();
        assert_memory_equal(pixels, expected, sizeof pixels);
    }
}

static void the_interpreter_gives_equal_bits_on_any_threads(void **state)
{
    (void)state;
    check_bits_of(SHALE_ENGINE_INTERPRETER);
}

static void the_jit_gives_the_interpreters_bits_on_any_threads(void **state)
{
    (void)state;
    check_bits_of(SHALE_ENGINE_JIT);
}

static void the_automatic_choice_gives_those_bits_too(void **state)
{
    (void)state;
    check_bits_of(SHALE_ENGINE_AUTO);
}

static void threads_fill_every_plane_and_no_padding(void **state)
{
    (void)state;
    enum { COLUMNS = 3000, PITCH = COLUMNS + 1, ROWS = 25, LAYERS = 3 };
    static uint8_t pixels[LAYERS * ROWS * PITCH];
    ShaleSurface surface = {pixels,         SHALE_PIXEL_R8,   .width = COLUMNS,
                            .height = ROWS, .layers = LAYERS, .row_pitch = PITCH};
    const double white[4] = {1, 1, 1, 1};
    ShaleDevice *device;
    ShaleDeviceOptions options = {sizeof options, .threads = 3};
    assert_int_equal(shale_device_new(&options, &device), SHALE_OK);
    assert_int_equal(shale_device_fill(NULL, &surface, white), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_device_fill(device, &(ShaleSurface){0}, white), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_device_fill(device, &surface, white), SHALE_OK);
    shale_device_free(device);
    for (size_t i = 0; i < sizeof pixels; i++)
        assert_int_equal(pixels[i], i % PITCH < COLUMNS ? 255 : 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_covers_each_pixel_once),
        cmocka_unit_test(ties_go_to_the_left_and_to_row_zero),
        cmocka_unit_test(interpolation_survives_clipping),
        cmocka_unit_test(helpers_give_derivatives_and_write_nothing),
        cmocka_unit_test(depth_is_tested_after_discard),
        cmocka_unit_test(culling_and_scissors_remove_pixels),
        cmocka_unit_test(lines_and_points_have_their_sizes),
        cmocka_unit_test(blend_factors_follow_their_names),
        cmocka_unit_test(layers_and_targets_of_several_formats),
        cmocka_unit_test(tessellated_patches_leave_no_cracks),
        cmocka_unit_test(samples_are_covered_one_by_one),
        cmocka_unit_test(a_frame_is_the_same_by_either_way),
        cmocka_unit_test(wild_vertices_stay_inside_the_scissor),
        cmocka_unit_test(deferring_changes_no_bit),
        cmocka_unit_test(threads_fill_every_plane_and_no_padding),
        cmocka_unit_test(the_interpreter_gives_equal_bits_on_any_threads),
        cmocka_unit_test(the_jit_gives_the_interpreters_bits_on_any_threads),
        cmocka_unit_test(the_automatic_choice_gives_those_bits_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
