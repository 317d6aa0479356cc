/* vulkan_test.c - what run.h does in another way for a program of Vulkan GLSL. */
#include "support/rig.h"
#include "support/unit.h"

static void draw_one_pixel(const Rig *rig, ShaleDraw draw, float color[4])
{
    ShaleSurface surface = {color, SHALE_PIXEL_RGBA32F, .width = 1, .height = 1};
    ShaleTarget target = {sizeof target, .colors = {&surface}};
    memset(color, 0, 4 * sizeof *color);
    draw.size = sizeof draw;
    assert_int_equal(shale_draw(rig->pipeline, &target, NULL, &draw), SHALE_OK);
}

/* On the screen, it goes from the top left to the top right and then down. */
#define CLOCKWISE_TRIANGLE                                                                         \
    "gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);"

static void the_fixed_functions_are_vulkans(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .is_vulkan = true,
        .vertex = "layout(location = 0) flat out ivec2 numbers;"
                  "void main() { " CLOCKWISE_TRIANGLE
                  "  numbers = ivec2(gl_VertexIndex, gl_InstanceIndex);"
                  "  gl_ClipDistance[0] = 7.5 - gl_InstanceIndex; }",
        .fragment = "layout(location = 0) flat in ivec2 given; layout(location = 0) out vec4 color;"
                    "void main() { color = vec4(given, gl_FrontFacing, 1); }"});
    float color[4];
    draw_one_pixel(&rig, (ShaleDraw){.count = 3, .first_instance = 6, .instance_count = 3}, color);
    assert_memory_equal(color, ((float[]){0, 7, 0, 1}), sizeof color);
    rig_close(&rig);
}

static void clockwise_tessellation_keeps_the_winding_of_a_patch(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .is_vulkan = true,
        .vertex = "void main() { " CLOCKWISE_TRIANGLE " }",
        .evaluation = "layout(triangles, cw) in; void main() { gl_Position = mat3x4("
                      "gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position"
                      ") * gl_TessCoord; }",
        .fragment = "layout(location = 0) out vec4 color;"
                    "void main() { color = vec4(gl_FrontFacing, 0, 0, 1); }"});
    float color[4];
    draw_one_pixel(&rig, (ShaleDraw){.topology = SHALE_TOPOLOGY_PATCHES, .count = 3}, color);
    assert_memory_equal(color, ((float[]){0, 0, 0, 1}), sizeof color);
    rig_close(&rig);
}

static void descriptors_go_by_set_and_binding(void **state)
{
    (void)state;
    Rig rig = rig_open((RigShaders){
        .is_vulkan = true,
        .compute = "layout(binding = 1) uniform A { float a; };"
                   "layout(binding = 1) uniform View { float skipped, view; };"
                   "layout(set = 1, binding = 1) uniform B { float b; };"
                   "layout(binding = 2) uniform texture2D map;"
                   "layout(binding = 3) uniform sampler edge;"
                   "layout(constant_id = 0) const float preset = 5;"
                   "layout(binding = 4) buffer Out { float got[5]; };"
                   "void main() { got = float[](a, view, b, preset,"
                   "                            texture(sampler2D(map, edge), vec2(9.5)).r); }"});
    ShalePipeline *pipeline = rig.pipeline;
    float given[] = {1, 2};
    float texel[] = {3, 3, 3, 3};
    float got[5];
    ShaleTexture texture = {sizeof texture, texel, SHALE_PIXEL_RGBA32F, .width = 1, .height = 1};
    ShaleSampler edge = {sizeof edge, .wrap = {SHALE_WRAP_CLAMP_TO_BORDER}, .border.f = {4}};
    assert_int_equal(shale_bind_buffer(pipeline, SHALE_BUFFER_UNIFORM, 1, given, sizeof given),
                     SHALE_OK);
    assert_int_equal(shale_set_buffer(pipeline, "Out", got, sizeof got), SHALE_OK);
    assert_int_equal(shale_set_texture(pipeline, "map", &texture, NULL), SHALE_OK);
    assert_int_equal(shale_dispatch(pipeline, 1, 1, 1), SHALE_OK);
    assert_memory_equal(got, ((float[]){1, 2, 0, 5, 3}), sizeof got);

    assert_int_equal(shale_set_sampler(pipeline, "edge", &edge), SHALE_OK);
    assert_int_equal(shale_set_sampler(pipeline, "map", &edge), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_texture(pipeline, "edge", &texture, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_set_uniform(pipeline, "preset", SHALE_DATA_FLOAT, given, 1),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_dispatch(pipeline, 1, 1, 1), SHALE_OK);
    assert_memory_equal(got, ((float[]){1, 2, 0, 5, 4}), sizeof got);
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fixed_functions_are_vulkans),
        cmocka_unit_test(clockwise_tessellation_keeps_the_winding_of_a_patch),
        cmocka_unit_test(descriptors_go_by_set_and_binding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
