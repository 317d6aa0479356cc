/* vec4_test.c - shale/vec4.h as a driver uses it. */
#include "shale/vec4.h"
#include "support/unit.h"

static const char FRAGMENT[] =
    "uniform vec4 tint, spare; uniform sampler2D a; uniform samplerCube b;\n"
    "varying vec3 uv, other;\n"
    "void main() {\n"
    "    vec4 x = texture2D(a, uv.xy), y = textureCube(b, other);\n"
    "    gl_FragColor = x * y * tint + gl_Fog.color * 2.0;\n"
    "}\n";

static ShaleProgram *prepare(const char *text)
{
    ShaleProgram *program = shale_program_new(NULL);
    shale_compile(
        program, &(ShaleSource){sizeof(ShaleSource), SHALE_STAGE_FRAGMENT, "a", text, strlen(text)},
        NULL);
    shale_link(program, NULL);
    shale_optimize(program, NULL);
    return program;
}

static void the_lists_hold_what_the_code_uses(void **state)
{
    (void)state;
    ShaleProgram *program = prepare(FRAGMENT);
    const ShaleVec4Code *code;
    assert_int_equal(shale_vec4_generate(program, SHALE_STAGE_FRAGMENT, NULL, &code), SHALE_OK);
    const ShaleVec4Summary *summary = shale_vec4_summary(code);
    assert_int_equal(summary->inputs_read, (uint64_t)3 << SHALE_VEC4_GENERIC);
    assert_int_equal(summary->outputs_written, SHALE_VEC4_BIT(SHALE_VEC4_COLOR));
    assert_int_equal(summary->samplers_used, 3);
    assert_int_equal(summary->temporary_count, 2);
    assert_int_equal(summary->parameter_count, 3);
    assert_string_equal(shale_vec4_binding(code, SHALE_VEC4_UNIFORM, 0)->name, "tint");
    assert_null(shale_vec4_binding(code, SHALE_VEC4_UNIFORM, 1));
    assert_string_equal(shale_vec4_binding(code, SHALE_VEC4_STATE, 0)->state, "state.fog.color");
    assert_int_equal(shale_vec4_instruction(code, 0)->line, 4);
    assert_string_equal(shale_vec4_opcode_name(shale_vec4_instruction(code, 0)->opcode), "TEX");
    assert_null(shale_vec4_instruction(code, summary->instruction_count));
    shale_program_free(program);
}

static void each_limit_is_an_error_with_a_line(void **state)
{
    (void)state;
    static const struct {
        ShaleVec4Options options;
        const char *words;
    } CASES[] = {
        {{.max_instructions = 3}, "3 instructions"},
        {{.max_temporaries = 1}, "1 temporaries"},
        {{.max_parameters = 2}, "2 uniforms"},
        {{.max_varyings = 1}, "for varyings"},
        {{.max_samplers = 1}, "1 samplers"},
        {{.missing_opcodes = SHALE_VEC4_BIT(SHALE_VEC4_TEX)}, "needs TEX"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ShaleProgram *program = prepare(FRAGMENT);
        ShaleVec4Options options = CASES[i].options;
        options.size = sizeof options;
        const ShaleVec4Code *code;
        assert_int_equal(shale_vec4_generate(program, SHALE_STAGE_FRAGMENT, &options, &code),
                         SHALE_ERROR_SHADER);
        assert_null(code);
        ShaleDiagnostic error = {.size = sizeof error};
        shale_get_diagnostic(program, shale_diagnostic_count(program) - 1, &error);
        assert_non_null(strstr(error.message, CASES[i].words));
        assert_in_range(error.line, 4, 5);
        shale_program_free(program);
    }
}

static void mistakes_give_a_status(void **state)
{
    (void)state;
    const ShaleVec4Code *code;
    ShaleProgram *program = prepare("void main() { wrong; }");
    assert_int_equal(shale_vec4_generate(program, SHALE_STAGE_FRAGMENT, NULL, &code),
                     SHALE_ERROR_SHADER);
    shale_program_free(program);

    program = prepare(FRAGMENT);
    ShaleVec4Options options = {sizeof options, .lacks = 1U << 20};
    assert_int_equal(shale_vec4_generate(program, SHALE_STAGE_FRAGMENT, &options, &code),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_vec4_generate(program, SHALE_STAGE_VERTEX, NULL, &code),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_vec4_generate(NULL, SHALE_STAGE_VERTEX, NULL, &code),
                     SHALE_ERROR_ARGUMENT);
    assert_int_equal(shale_vec4_arb_options(SHALE_STAGE_VERTEX, NULL), SHALE_ERROR_ARGUMENT);
    assert_null(shale_vec4_binding(NULL, SHALE_VEC4_INPUT, 0));
    shale_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lists_hold_what_the_code_uses),
        cmocka_unit_test(each_limit_is_an_error_with_a_line),
        cmocka_unit_test(mistakes_give_a_status),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
