/* spirv_test.c - what spirv.h promises beyond the JSON, and the limits of a module. */
#include "shale/spirv.h"
#include "support/unit.h"

#include <stdio.h>
#include <stdlib.h>

static ShaleProgram *linked(const char *fragment, uint64_t link_flags)
{
    ShaleProgram *program = shale_program_new(NULL);
    assert_int_equal(compile_fragment(program, fragment, strlen(fragment)), SHALE_OK);
    assert_int_equal(shale_link(program, &(ShaleLinkOptions){sizeof(ShaleLinkOptions), link_flags}),
                     SHALE_OK);
    return program;
}

static ShaleStatus emit(ShaleProgram *program, ShaleFormat format, const ShaleSpirvOptions *spirv,
                        ShaleText *output)
{
    ShaleEmitOptions options = {.size = sizeof options, .format = format, .spirv = spirv};
    return shale_emit(program, SHALE_STAGE_FRAGMENT, &options, output);
}

static const char OLD[] = "#version 120\n"
                          "struct Light { vec3 at; sampler2D map; };\n"
                          "uniform Light light;\n"
                          "uniform mat2 turn = mat2(1, 2, 3, 4);\n"
                          "vec4 look(Light l) { return texture2D(l.map, turn * l.at.xy); }\n"
                          "void main() { gl_FragData[0] = look(light) * gl_Color; }\n";

static void writing_a_module_changes_nothing(void **state)
{
    (void)state;
    ShaleProgram *program = linked(OLD, 0);
    ShaleText glsl[2];
    ShaleText modules[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(emit(program, SHALE_FORMAT_GLSL, NULL, &glsl[i]), SHALE_OK);
        assert_int_equal(emit(program, SHALE_FORMAT_SPIRV, NULL, &modules[i]), SHALE_OK);
    }
    assert_string_equal(glsl[0].bytes, glsl[1].bytes);
    assert_int_equal(modules[0].length, modules[1].length);
    assert_memory_equal(modules[0].bytes, modules[1].bytes, modules[0].length);
    assert_int_equal((uintptr_t)modules[0].bytes % sizeof(uint32_t), 0);
    assert_memory_equal(modules[0].bytes, "\x03\x02\x23\x07\x00\x03\x01\x00", 8);
    shale_program_free(program);
}

static void an_initializer_is_given_as_it_lies_in_the_block(void **state)
{
    (void)state;
    ShaleProgram *program = linked(OLD, 0);
    const ShaleSpirvPlace *place;
    assert_int_equal(shale_spirv_places(program, NULL, &place), SHALE_OK);
    assert_int_equal(place->descriptor, SHALE_DESCRIPTOR_UNIFORM_BUFFER);
    assert_int_equal(place->byte_size, 48);
    while (strcmp(place->name, "turn") != 0)
        place = place->next;
    const float columns[] = {1, 2, 0, 0, 3, 4, 0, 0};
    assert_int_equal(place->offset, 16);
    assert_int_equal(place->byte_size, sizeof columns);
    assert_memory_equal(place->initial_bytes, columns, sizeof columns);
    shale_program_free(program);
}

static void wrong_calls_are_refused(void **state)
{
    (void)state;
    ShaleText output;
    const ShaleSpirvPlace *place;
    ShaleProgram *apart = linked(OLD, SHALE_LINK_STAGES_APART);
    assert_int_equal(emit(apart, SHALE_FORMAT_SPIRV, NULL, &output), SHALE_ERROR_ORDER);
    assert_int_equal(shale_spirv_places(apart, NULL, &place), SHALE_ERROR_ORDER);
    assert_null(place);
    shale_program_free(apart);

    ShaleProgram *program = linked(OLD, 0);
    const ShaleSpirvOptions wrong[] = {{.size = 1},
                                       {.size = sizeof *wrong, .environment = 5},
                                       {.size = sizeof *wrong, .flags = 1U << 31},
                                       {.size = sizeof *wrong, .first_binding = UINT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(emit(program, SHALE_FORMAT_SPIRV, &wrong[i], &output),
                         SHALE_ERROR_ARGUMENT);
        assert_int_equal(shale_spirv_places_json(program, &wrong[i], &output),
                         SHALE_ERROR_ARGUMENT);
    }
    assert_int_equal(shale_spirv_places(program, NULL, NULL), SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_spirv_places(NULL, NULL, &place), SHALE_ERROR_ARGUMENT);
    assert_int_equal(emit(program, SHALE_FORMAT_SPIRV, NULL, &output), SHALE_OK);
    shale_program_free(program);
}

/* `piece` is repeated, with its number for each "%d". */
static void expect_limit(const char *head, const char *piece, int count, const char *tail,
                         const char *complaint)
{
    size_t room = (strlen(piece) + 16) * (size_t)count + strlen(head) + strlen(tail) + 1;
    char *text = malloc(room);
    size_t length = (size_t)snprintf(text, room, "%s", head);
    for (int i = 0; i < count; i++)
        length += (size_t)snprintf(text + length, room - length, piece, i);
    snprintf(text + length, room - length, "%s", tail);

    ShaleProgram *program = linked(text, 0);
    ShaleText output;
    assert_int_equal(emit(program, SHALE_FORMAT_SPIRV, NULL, &output), SHALE_ERROR_SHADER);
    assert_int_equal(shale_render_diagnostics(program, NULL, &output), SHALE_OK);
    assert_non_null(strstr(output.bytes, complaint));
    shale_program_free(program);
    free(text);
}

static void the_limits_of_a_module_are_errors(void **state)
{
    (void)state;
    expect_limit("#version 130\nuniform int n; void main() { switch (n) { default:",
                 "if (n == %d) break; else\n", 1024, "gl_FragDepth = 1.0; } }",
                 "at most 1023 levels of nested control flow");
    expect_limit("#version 130\nuniform int n; void main() { switch (n) {", "case %d:\n", 16384,
                 "discard; } }", "at most 16383 cases in a switch");
    expect_limit("#version 130\nuniform int n; void main() { gl_FragDepth = float[](", "%d,\n",
                 65533, "1)[n]; }", "at most 65535 words in an instruction");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(writing_a_module_changes_nothing),
        cmocka_unit_test(an_initializer_is_given_as_it_lies_in_the_block),
        cmocka_unit_test(wrong_calls_are_refused),
        cmocka_unit_test(the_limits_of_a_module_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
