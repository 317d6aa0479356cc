/* translate_test.c - what shale.h promises of a `version`, of the moves, and of C arrays. */
#include "shale/shale.h"
#include "support/unit.h"

static const char SHADER[] = "#version 330\n"
                             "struct Fog { float density; };\n"
                             "uniform Block { Fog fog; } block; in vec2 uv; out vec3 color;\n"
                             "void main() {\n"
                             "    color = vec3(uv, 0.0);\n"
                             "    while (color.z < block.fog.density) color.z += round(uv.x);\n"
                             "}\n";

static ShaleProgram *linked(uint64_t link_flags)
{
    ShaleProgram *program = shale_program_new(NULL);
    compile_fragment(program, SHADER, strlen(SHADER));
    ShaleLinkOptions link = {sizeof link, link_flags};
    assert_int_equal(shale_link(program, &link), SHALE_OK);
    return program;
}

static const char *print(ShaleProgram *program, const char *version, ShaleText *moves)
{
    ShaleEmitOptions options = {.size = sizeof options, .version = version, .moves = moves};
    ShaleText output;
    assert_int_equal(shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &output), SHALE_OK);
    return output.bytes;
}

static void a_translation_leaves_the_program_as_it_was(void **state)
{
    (void)state;
    static const char *const VERSIONS[] = {NULL, "100es", "140", "450 vulkan", "310"};
    ShaleProgram *program = linked(0);
    const char *first[COUNT_OF(VERSIONS)];
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++)
        first[i] = print(program, VERSIONS[i], NULL);
    for (size_t i = 0; i < COUNT_OF(VERSIONS); i++)
        assert_string_equal(print(program, VERSIONS[i], NULL), first[i]);
    shale_program_free(program);
}

static void the_moves_list_what_has_changed(void **state)
{
    (void)state;
    ShaleProgram *program = linked(0);
    ShaleText moves;
    print(program, "330", &moves);
    assert_string_equal(moves.bytes, "shale-moves 1\n");
    print(program, "120", &moves);
    assert_string_equal(moves.bytes, "shale-moves 1\n"
                                     "frag output color gl_FragColor\n"
                                     "frag uniform Block.fog Block_fog\n");
    shale_program_free(program);
}

static void a_separable_program_declares_its_built_in_outputs(void **state)
{
    (void)state;
    static const char TEXT[] = "#version 310 es\nvoid main() { gl_Position = vec4(1.0); }\n";
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource source = {sizeof source, SHALE_STAGE_VERTEX, "a.vert", TEXT, strlen(TEXT)};
    assert_int_equal(shale_compile(program, &source, NULL), SHALE_OK);
    ShaleLinkOptions link = {sizeof link, SHALE_LINK_SEPARABLE};
    assert_int_equal(shale_link(program, &link), SHALE_OK);
    ShaleEmitOptions options = {.size = sizeof options, .version = "410"};
    ShaleText output;
    assert_int_equal(shale_emit(program, SHALE_STAGE_VERTEX, &options, &output), SHALE_OK);
    assert_non_null(strstr(output.bytes, "out gl_PerVertex {\n    vec4 gl_Position;\n};"));
    shale_program_free(program);
}

static void wrong_options_spoil_nothing(void **state)
{
    (void)state;
    ShaleProgram *program = linked(SHALE_LINK_STAGES_APART);
    ShaleText output;
    ShaleEmitOptions options = {.size = sizeof options, .version = "33"};
    assert_int_equal(shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &output),
                     SHALE_ERROR_ARGUMENT);
    options.version = "450vulkan";
    assert_int_equal(shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &output),
                     SHALE_ERROR_ORDER);
    options.format = SHALE_FORMAT_METAL;
    assert_int_equal(shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &output),
                     SHALE_ERROR_ARGUMENT);
    assert_false(shale_is_version(NULL));
    print(program, "150 core", NULL);
    shale_program_free(program);
}

static void any_bytes_stay_inside_a_c_string(void **state)
{
    (void)state;
    static const char TEXT[] = "\"\\?\?/\0"
                               "1\xff\n";
    ShaleProgram *program = shale_program_new(NULL);
    ShaleText array;
    assert_int_equal(shale_make_c_array(program, "x", (ShaleText){TEXT, sizeof TEXT - 1}, &array),
                     SHALE_OK);
    assert_string_equal(array.bytes,
                        "static const char x[] =\n    \"\\\"\\\\?\\?/\\0001\\377\\n\";\n");
    assert_int_equal(shale_make_c_array(program, "x", (ShaleText){NULL, 0}, &array), SHALE_OK);
    assert_string_equal(array.bytes, "static const char x[] =\n    \"\";\n");
    assert_int_equal(shale_make_c_array(program, "1x", array, &array), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_make_c_array(NULL, "x", array, &array), SHALE_ERROR_ARGUMENT);
    shale_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_translation_leaves_the_program_as_it_was),
        cmocka_unit_test(the_moves_list_what_has_changed),
        cmocka_unit_test(a_separable_program_declares_its_built_in_outputs),
        cmocka_unit_test(wrong_options_spoil_nothing),
        cmocka_unit_test(any_bytes_stay_inside_a_c_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
