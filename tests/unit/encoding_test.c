/* encoding_test.c - the library takes text however it was saved, with no help from the command. */
#include "shale/source.h"
#include "support/unit.h"

enum { MOST_BYTES = 1024 };

typedef struct Form {
    size_t unit_size;
    bool is_big_endian;
    bool has_mark;
    const char *line_break;
    bool has_nul;
} Form;

typedef struct Saved {
    char bytes[MOST_BYTES];
    size_t length;
} Saved;

static void add_unit(Saved *saved, Form form, uint32_t unit)
{
    for (size_t i = 0; i < form.unit_size; i++) {
        size_t place = form.is_big_endian ? form.unit_size - 1 - i : i;
        saved->bytes[saved->length++] = (char)(unit >> 8 * place & 0xFF);
    }
}

/* The text is Latin-1, and stays so in a form with units of one byte. */
static Saved save(const char *text, Form form)
{
    Saved saved = {"\xEF\xBB\xBF", form.has_mark && form.unit_size == 1 ? 3 : 0};
    if (form.has_mark && form.unit_size > 1) add_unit(&saved, form, 0xFEFF);
    for (; *text; text++) {
        const char *units = *text == '\n' ? form.line_break : text;
        for (size_t i = 0; i < (*text == '\n' ? strlen(units) : 1); i++)
            add_unit(&saved, form, (unsigned char)units[i]);
    }
    if (form.has_nul) add_unit(&saved, form, 0);
    return saved;
}

static bool give_include(void *user, ShaleInclude *include)
{
    const Saved *saved = user;
    include->text = saved->bytes;
    include->length = saved->length;
    return true;
}

static const char *optimize(ShaleProgram *program, const char *text, Form form)
{
    Saved main_file = save(text, form);
    Saved included = save("// \xE9\n#define HALF \\\n 0.5", form);
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", main_file.bytes,
                          main_file.length};
    ShaleText output;
    if (strstr(text, "mainImage")) {
        assert_int_equal(shale_wrap_shadertoy(program, &source, NULL, &output), SHALE_OK);
        source.text = output.bytes;
        source.length = output.length;
    }
    ShaleCompileOptions options = {sizeof options, .include = give_include,
                                   .include_user = &included};
    shale_compile(program, &source, &options);
    shale_link(program, NULL);
    shale_optimize(program, NULL);
    assert_int_equal(shale_emit(program, source.stage, NULL, &output), SHALE_OK);
    return output.bytes;
}

static void check_each_form(const char *text)
{
    static const char *const LINE_BREAKS[] = {"\n", "\r\n", "\r"};
    ShaleProgram *first = shale_program_new(NULL);
    const char *clean = optimize(first, text, (Form){.unit_size = 1, .line_break = "\n"});
    assert_non_null(strstr(clean, "0.5"));
    ShaleProgram *program = shale_program_new(NULL);
    for (size_t size = 1; size <= 4; size *= 2) {
        for (unsigned choice = 0; choice < 8 * COUNT_OF(LINE_BREAKS); choice++) {
            Form form = {size, choice & 1, choice & 2, LINE_BREAKS[choice / 8], choice & 4};
            shale_program_reset(program);
            assert_string_equal(optimize(program, text, form), clean);
        }
    }
    shale_program_free(program);
    shale_program_free(first);
}

static void a_shader_and_its_include_may_have_any_form(void **state)
{
    (void)state;
    check_each_form("\n\n#version 120\n// caf\xE9\n#include \"half\"\n"
                    "void main() { gl_FragColor = vec4(HALF, __LINE__, 0, 1); }");
}

static void so_may_a_shader_from_shadertoy(void **state)
{
    (void)state;
    check_each_form(
        "// caf\xE9\n#include \"half\"\n"
        "void mainImage(out vec4 color, vec2 at) { color = vec4(HALF, __LINE__, at); }");
}

static void expect_utf8(const char *wide, size_t length, const char *expected)
{
    char narrow[MOST_BYTES] = "";
    assert_int_equal(shale_text_to_utf8(wide, length, NULL), strlen(expected));
    assert_int_equal(shale_text_to_utf8(wide, length, narrow), strlen(expected));
    assert_string_equal(narrow, expected);
}

static void wide_text_becomes_utf8(void **state)
{
    (void)state;
    expect_utf8("a\0b\0\xE9\0\x34\x6C\x3D\xD8\x00\xDE", 12, "ab\u00E9\u6C34\U0001F600");
    expect_utf8("a\0b\0\x3D\xD8!\0\x00\xDE", 10, "ab\uFFFD!\uFFFD");
    expect_utf8("\0\0\xFE\xFF\0\x11\0\0", 8, "\uFEFF\uFFFD");
    expect_utf8("a\0b\0c", 5, "ab");
    expect_utf8("plain", 5, "");
    expect_utf8("a\0\0\0", 4, "");
    expect_utf8(NULL, 4, "");
}

static void pasted_characters_have_names(void **state)
{
    (void)state;
    assert_string_equal(shale_find_lookalike("a \u2013 b", 7), "an en dash");
    assert_string_equal(shale_find_lookalike("a\x93", 2), "a curly quote");
    assert_null(shale_find_lookalike("\u00E0\u00D3", 4)); /* whose last bytes are 0xA0 and 0x93 */
    assert_null(shale_find_lookalike("a \u2013", 2));
    assert_null(shale_find_lookalike(NULL, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_and_its_include_may_have_any_form),
        cmocka_unit_test(so_may_a_shader_from_shadertoy),
        cmocka_unit_test(wide_text_becomes_utf8),
        cmocka_unit_test(pasted_characters_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
