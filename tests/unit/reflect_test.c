/* reflect_test.c - what reflect.h promises beyond the JSON, tested through it alone. */
#include "shale/reflect.h"
#include "support/unit.h"

static const char VERTEX[] = "#version 430\n"
                             "uniform First { float a; };\n"
                             "layout(std140) uniform Both { vec3 b; mat2x3 c[2]; } both;\n"
                             "uniform float dead;\n"
                             "void main() { float x = dead; gl_Position = vec4(both.b, a); }\n";

static const char FRAGMENT[] =
    "#version 430\n"
    "buffer Both { uint d; } stored;\n"
    "layout(std140, binding = 4) uniform Both { vec3 b; mat2x3 c[2]; } again;\n"
    "uniform sampler2DArrayShadow shadows;\n"
    "void main() { stored.d = uint(again.c[1][0].x); }\n";

static ShaleProgram *compile(void)
{
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource vertex = {sizeof vertex, SHALE_STAGE_VERTEX, "a.vert", VERTEX, strlen(VERTEX)};
    ShaleSource fragment = {sizeof fragment, SHALE_STAGE_FRAGMENT, "a.frag", FRAGMENT,
                            strlen(FRAGMENT)};
    assert_int_equal(shale_compile(program, &vertex, NULL), SHALE_OK);
    assert_int_equal(shale_compile(program, &fragment, NULL), SHALE_OK);
    return program;
}

static ShaleResource find(ShaleProgram *program, ShaleResourceList list, const char *name)
{
    ShaleResource resource = {.size = sizeof resource};
    assert_int_equal(shale_find_resource(program, list, name, &resource), SHALE_OK);
    return resource;
}

static void a_block_of_two_stages_is_listed_once(void **state)
{
    (void)state;
    ShaleProgram *program = compile();
    assert_int_equal(shale_link(program, NULL), SHALE_OK);
    size_t count;
    assert_int_equal(shale_resource_count(program, SHALE_RESOURCES_BLOCKS, &count), SHALE_OK);
    assert_int_equal(count, 3);

    ShaleResource block = find(program, SHALE_RESOURCES_BLOCKS, "Both");
    assert_int_equal(block.stages, 1 << SHALE_STAGE_VERTEX | 1 << SHALE_STAGE_FRAGMENT);
    assert_int_equal(block.binding, 4);
    assert_int_equal(block.byte_size, 80);
    assert_int_equal(block.member_count, 2);

    ShaleResource member = {.size = sizeof member};
    assert_int_equal(
        shale_get_resource(program, SHALE_RESOURCES_BLOCK_MEMBERS, block.first_member + 1, &member),
        SHALE_OK);
    assert_string_equal(member.name, "Both.c");
    assert_int_equal(member.block, 1);
    assert_int_equal(member.base_type, SHALE_TYPE_FLOAT);
    assert_int_equal(member.columns, 2);
    assert_int_equal(member.rows, 3);
    assert_int_equal(member.flags, SHALE_RESOURCE_USED | SHALE_RESOURCE_ARRAY);
    assert_int_equal(find(program, SHALE_RESOURCES_BLOCK_MEMBERS, "Both.d").block, 2);

    ShaleResource sampler = find(program, SHALE_RESOURCES_SAMPLERS, "shadows");
    assert_int_equal(sampler.dimension, SHALE_DIMENSION_2D);
    assert_int_equal(sampler.flags, SHALE_RESOURCE_SHADOW | SHALE_RESOURCE_LAYERED);
    shale_program_free(program);
}

static void optimizing_changes_what_is_used(void **state)
{
    (void)state;
    ShaleProgram *program = compile();
    assert_int_equal(shale_link(program, NULL), SHALE_OK);
    assert_true(find(program, SHALE_RESOURCES_UNIFORMS, "dead").flags & SHALE_RESOURCE_USED);
    assert_int_equal(shale_optimize(program, NULL), SHALE_OK);
    assert_false(find(program, SHALE_RESOURCES_UNIFORMS, "dead").flags & SHALE_RESOURCE_USED);
    shale_program_free(program);
}

static void wrong_calls_are_refused_and_spoil_nothing(void **state)
{
    (void)state;
    ShaleProgram *program = compile();
    ShaleResourceList list = SHALE_RESOURCES_UNIFORMS;
    ShaleResource resource = {.size = sizeof resource};
    ShaleStageInfo info = {.size = sizeof info};
    size_t count;
    assert_int_equal(shale_resource_count(program, list, &count), SHALE_ERROR_ORDER);
    assert_int_equal(shale_link(program, NULL), SHALE_OK);

    assert_int_equal(shale_resource_count(NULL, list, &count), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_resource_count(program, list, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_resource_count(program, (ShaleResourceList)99, &count),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_get_resource(program, list, 1, &resource), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_get_resource(program, list, 0, &(ShaleResource){0}),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_get_stage_info(program, SHALE_STAGE_COMPUTE, &info),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_reflect_json(program, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_find_resource(program, list, "daed", &resource), SHALE_ERROR_ARGUMENT);
    assert_non_null(strstr(shale_last_error(program), "did you mean 'dead'"));

    assert_int_equal(shale_get_stage_info(program, SHALE_STAGE_VERTEX, &info), SHALE_OK);
    assert_int_equal(info.version, 430);
    shale_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_of_two_stages_is_listed_once),
        cmocka_unit_test(optimizing_changes_what_is_used),
        cmocka_unit_test(wrong_calls_are_refused_and_spoil_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
