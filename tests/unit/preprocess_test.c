/* preprocess_test.c - what must hold of any text, tried on seeded random ones. */
#include "front/preprocess.h"
#include "support/unit.h"

enum { ROUNDS = 2000 };

#define PICK(seed, choices) ((choices)[random_below(seed, COUNT_OF(choices))])

/* Long enough in places to cross the 16 bytes that the scanners take at once. */
static const char *const PIECES[] = {
    "x",
    "y1",
    "sixteen_letters_",
    "sixteen_letters_x",
    "a_name_that_is_longer_than_two_whole_words",
    "A",
    "F(x, F(1, 2))",
    "1.5e+3",
    "0x1F",
    ".5",
    "<<=",
    "++",
    "-",
    "/",
    "*",
    ".",
    "(x)",
    ";",
    "                    ",
    "\n",
    "\t",
    "/* a comment with a # and a / and two\nlines */",
    "// to the end /*\n",
    "\n#if 0\n it's / skipped /*\n#endif */\n#else\n kept\n#endif\n",
};

static const char *random_text(Arena *arena, uint64_t *seed)
{
    Text text = text_open(arena);
    text_add(&text, "#define A (x + A)\n#define F(a, b) a ## 1 - b\n");
    for (uint32_t count = random_below(seed, 40); count--;) {
        text_add(&text, PICK(seed, PIECES));
        text_add_char(&text, ' ');
    }
    return text_string(&text);
}

static void expect_same_tokens(Context *context, const char *one, const char *other)
{
    PreprocessOptions options = {0};
    Interface interfaces[2] = {0};
    Preprocessor *a =
        preprocessor_open(context, &options, &(SourceText){"a", one, strlen(one)}, &interfaces[0]);
    Preprocessor *b = preprocessor_open(context, &options, &(SourceText){"b", other, strlen(other)},
                                        &interfaces[1]);
    Token x;
    Token y;
    do {
        preprocessor_next(a, &x);
        preprocessor_next(b, &y);
        assert_int_equal(x.kind, y.kind);
        if (x.kind == TOKEN_IDENTIFIER) assert_ptr_equal(x.name, y.name);
        if (x.kind == TOKEN_LITERAL) assert_int_equal(x.value.bits, y.value.bits);
    } while (x.kind != TOKEN_END);
    preprocessor_close(a);
    preprocessor_close(b);
    assert_int_equal(context->diag.error_count, 0);
}

static void continuations_and_line_breaks_change_no_token(void **state)
{
    static const char *const BREAKS[] = {"\n", "\r\n", "\r"};
    Context *context = *state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        const char *plain = random_text(&context->arena, &seed);
        const char *line_break = PICK(&seed, BREAKS);
        Text broken = text_open(&context->arena);
        for (const char *at = plain; *at; at++) {
            while (random_below(&seed, 6) == 0)
                text_format(&broken, "\\%s", line_break);
            text_add_bytes(&broken, *at == '\n' ? line_break : at,
                           *at == '\n' ? strlen(line_break) : 1);
        }
        expect_same_tokens(context, plain, text_string(&broken));
    }
}

static void preprocessed_text_gives_the_same_tokens(void **state)
{
    Context *context = *state;
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        const char *source = random_text(&context->arena, &seed);
        Text output = text_open(&context->arena);
        preprocess_to_text(context, &(PreprocessOptions){0},
                           &(SourceText){"a", source, strlen(source)}, &output);
        expect_same_tokens(context, source, text_string(&output));
    }
}

static void a_byte_order_mark_and_trailing_nuls_are_no_text(void **state)
{
    static const char TEXT[] = "\xEF\xBB\xBF#version 300 es\nx\0";
    Context *context = *state;
    Text output = text_open(&context->arena);
    preprocess_to_text(context, &(PreprocessOptions){0}, &(SourceText){"a", TEXT, sizeof TEXT},
                       &output);
    assert_string_equal(text_string(&output), "#version 300 es\nx\n");
}

static void every_position_is_located(void **state)
{
    static const char *const PARTS[] = {"\n", "\r\n", "\rx", "word",
                                        "a much longer run of text on one line"};
    Context *context = *state;
    uint64_t seed = 3;
    Text text = text_open(&context->arena);
    while (text.length < 5000)
        text_add(&text, PICK(&seed, PARTS));
    source_add_file(&context->sources, "first", "other", 5, SOURCE_POS_NONE);
    const SourceFile *file =
        source_add_file(&context->sources, "second", text.bytes, text.length, SOURCE_POS_NONE);

    uint32_t line = 1;
    uint32_t column = 1;
    for (uint32_t i = 0; i < file->length; i++, column++) {
        Location location = source_locate(&context->sources, file->begin + i);
        assert_string_equal(location.file, "second");
        assert_int_equal(location.line, line);
        if (file->text[i] != '\n') assert_int_equal(location.column, column);
        if (file->text[i] == '\n' || (file->text[i] == '\r' && file->text[i + 1] != '\n')) {
            line++;
            column = 0;
        }
    }
}

/* The search depends on the order of the table. */
static void every_extension_is_found_by_its_name(void **state)
{
    (void)state;
    for (Extension extension = EXTENSION_NONE + 1; extension < EXTENSION_COUNT; extension++)
        assert_int_equal(extension_find(extension_name(extension)), extension);
    assert_int_equal(extension_find("GL_ARB_"), EXTENSION_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(continuations_and_line_breaks_change_no_token),
        CONTEXT_TEST(preprocessed_text_gives_the_same_tokens),
        CONTEXT_TEST(a_byte_order_mark_and_trailing_nuls_are_no_text),
        CONTEXT_TEST(every_position_is_located),
        cmocka_unit_test(every_extension_is_found_by_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
