/* stack_test.c - input that is long, or as deep as the limits allow, goes through every step and
 * every errand on a small stack.  An overflow crashes the test. */
#include "base/text.h"
#include "exec/pool.h"
#include "support/errand.h"
#include "support/unit.h"

#include <stdio.h>

/* The promise is for an optimized build: frames are far larger in any other. */
#ifdef NDEBUG
enum { STACK_SIZE = 256 * 1024 };
#else
enum { STACK_SIZE = 2048 * 1024 };
#endif

enum {
    LONG = 3000, /* repeats: to recurse on them would overflow, even with frames of 90 bytes */
    SHALLOW = 12,
    TOO_DEEP = 256,
    PRINTED_NESTING = 240, /* the printer may build an expression where the source had none */
};

/* `before`, `opening` repeated, `middle`, `closing` repeated, `after`.  '@' stands for the number
 * of the repeat, or outside them for their count, and '$' for the number before. */
typedef struct Shape {
    const char *before, *opening, *middle, *closing, *after;
} Shape;

typedef struct Trial {
    Text text;
    bool runs_errands;
    ShaleStatus status; /* of building it */
    char fault[96];
} Trial;

static void add_numbered(Text *text, const char *pattern, unsigned first, unsigned last)
{
    for (unsigned i = first; i <= last; i++) {
        for (const char *c = pattern; *c; c++) {
            if (*c == '@' || *c == '$')
                text_add_unsigned(text, i - (*c == '$'));
            else
                text_add_char(text, *c);
        }
    }
}

static ShaleStatus build(ShaleProgram *program, const Text *text, bool optimizes)
{
    shale_program_reset(program);
    compile_fragment(program, text->bytes, text->length);
    ShaleStatus status = shale_link(program, NULL);
    return optimizes ? shale_optimize(program, NULL) : status;
}

static bool output_compiles(ShaleProgram *program)
{
    ShaleText output;
    ShaleProgram *again = shale_program_new(NULL);
    shale_set_limit(again, "MaxNesting", PRINTED_NESTING);
    bool compiles = shale_emit(program, SHALE_STAGE_FRAGMENT, NULL, &output) == SHALE_OK &&
                    compile_fragment(again, output.bytes, output.length) == SHALE_OK;
    shale_program_free(again);
    return compiles;
}

/* A back end may refuse what its target lacks, and a run may meet a limit. */
static void run_errands(Trial *trial, ShaleProgram *program, bool optimizes)
{
    build(program, &trial->text, optimizes);
    if (!output_compiles(program)) strcpy(trial->fault, "the output does not compile");
    Errand errand;
    for (size_t i = 0; errand_at(i, &errand); i++) {
        if (errand.uses_llvm && !optimizes) continue;
        ShaleStatus status = errand.run(&errand, program, SHALE_STAGE_FRAGMENT).status;
        if (status > SHALE_ERROR_SHADER && status != SHALE_ERROR_UNSUPPORTED)
            snprintf(trial->fault, sizeof trial->fault, "%s gave status %d", errand.name, status);
        if (shale_error_count(program)) build(program, &trial->text, optimizes);
    }
}

static void *run_trial(void *data)
{
    Trial *trial = data;
    ShaleProgram *program = shale_program_new(NULL);
    /* LLVM compiles on a thread of its own, so giving it much would only take time. */
    shale_set_limit(program, "MaxJitSize", 600);
    shale_set_limit(program, "MaxSteps", 1000);
    trial->status = build(program, &trial->text, false);
    ShaleText messages;
    shale_render_diagnostics(program, NULL, &messages);
    if (trial->status != SHALE_OK && !strstr(messages.bytes, "Max"))
        snprintf(trial->fault, sizeof trial->fault, "no limit is named: %s", messages.bytes);
    for (int optimizes = 0; trial->runs_errands && !trial->status && optimizes < 2; optimizes++)
        run_errands(trial, program, optimizes);
    shale_program_free(program);
    return NULL;
}

/* Returns whether the shape compiled. */
static bool try_shape(Context *context, const Shape *shape, unsigned repeats, bool runs_errands)
{
    Trial trial = {text_open(&context->arena), .runs_errands = runs_errands};
    text_add(&trial.text, "#version 450\nuniform float u; uniform int n; out float o;\n");
    add_numbered(&trial.text, shape->before, repeats, repeats);
    add_numbered(&trial.text, shape->opening, 1, repeats);
    add_numbered(&trial.text, shape->middle, repeats, repeats);
    add_numbered(&trial.text, shape->closing, 1, repeats);
    add_numbered(&trial.text, shape->after, repeats, repeats);

    pthread_t thread;
    assert_true(thread_start(&thread, STACK_SIZE, run_trial, &trial));
    pthread_join(thread, NULL);
    if (trial.fault[0]) fail_msg("%u times '%s': %s", repeats, shape->opening, trial.fault);
    return trial.status == SHALE_OK;
}

static void long_input_is_not_deep_input(void **state)
{
    static const Shape SHAPES[] = {
        {"void main() { o = u", " * u + @.0 / u", "", "", "; }"},
        {"void main() { o = float(n == 0", " || u < @.0", "", "", "); }"},
        {"void main() { o = (u", ", o += @.0", "", "", "); }"},
        {"void main() { o = vec2(u, n)", ".yx", "", "", ".x; }"},
        {"void main() { o = 0.0; ", "if (n == @) o = u * @.0; else ", "o = u;", "", "}"},
        {"void main() { o = u; ", "if (o > @.0) return; o *= u;", "", "", "}"},
        {"void main() { o = u; switch (n) {", "case @: o *= @.0;", "", "", "} }"},
        {"void main() { float v0 = u", ", v@ = v$ * v$", "", "", "; o = v@; }"},
        {"const float c0 = 1.0;", "const float c@ = c$;", "", "", "void main() { o = c@; }"},
    };
    for (size_t i = 0; i < COUNT_OF(SHAPES); i++)
        if (!try_shape(*state, &SHAPES[i], LONG, true))
            fail_msg("'%s' is refused", SHAPES[i].opening);
}

#define TEN(text) text text text text text text text text text text
#define NEARLY_200(text) TEN(text text text text text text text text text) TEN(TEN(text))

static const Shape DEEP_SHAPES[] = {
    {"void main() { o = ", "(", "u", ")", "; }"},
    {"void main() { o = ", "- ", "u", "", "; }"},
    {"void main() { o = ", "abs(u + ", "u", ")", "; }"},
    {"void main() { o = ", "n == @ ? u / @.0 : ", "u", "", "; }"},
    {"void main() { o = float(", "n == @ || (o++ > u && ", "u > 0.0", ")", "); }"},
    {"void main() { ", "o += ", "u", "", "; }"},
    {"uniform int a[4]; void main() { o = ", "a[", "n", "]", "; }"},
    {"float f(float x, out float y) { y = x; return x; } void main() { o = ", "f(", "u", ", o)",
     "; }"},
    {"void main() { ", "{", "o = u;", "}", "}"},
    {"void main() { o = u; ", "if (o > @.0) { o *= u; ", "", "o += u; }", "}"},
    {"void main() { o = u; ", "while (o < @.0) ", "o += u;", "", "}"},
    {"void main() { o = u; ", "for (int i = 0; i < n; i++) ", "o += u;", "", "}"},
    {"void main() { o = u; ", "switch (n + @) { case 1: ", "o += u;", "}", "}"},
    {"uniform float a", "[1]", "; void main() { o = a", "[n]", "; }"},
    {"struct S0 { float x; };", "struct S@ { S$ x; };",
     "uniform S@ s, t; void main() { o = s != t ? u : s", ".x", ".x; }"},
    {"float f0(float x) { return x * u; }",
     "float f@(float x) { if (x > @.0) x = f$(x); return x; }", "", "",
     "void main() { o = f@(u); }"},
    /* Inlining multiplies the two depths. */
    {"float f0(float x) { return x * u; }",
     "float f@(float x) { " TEN("if (x++ > u) ") "x = f$(x); return x; }", "", "",
     "void main() { o = f@(u); }"},
    /* The preprocessor runs on top of the parser, so their depths add up. */
    {"void main() { o = " NEARLY_200("(") "\n#if ", "(", "1", ")",
     "\nu\n#endif\n" NEARLY_200(")") "; }"},
    {"#define F(x) x\nvoid main() { o = " NEARLY_200("("), "F(", "u", ")", NEARLY_200(")") "; }"},
};

static void deep_input_runs_up_to_its_limit_and_then_names_it(void **state)
{
    for (size_t i = 0; i < COUNT_OF(DEEP_SHAPES); i++) {
        const Shape *shape = &DEEP_SHAPES[i];
        unsigned deepest = SHALLOW;
        for (unsigned step = TOO_DEEP / 2; step; step /= 2)
            if (try_shape(*state, shape, deepest + step, false)) deepest += step;
        if (!try_shape(*state, shape, deepest, true) || try_shape(*state, shape, LONG, false))
            fail_msg("'%s' has no limit, or one under %d", shape->opening, SHALLOW);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(long_input_is_not_deep_input),
        CONTEXT_TEST(deep_input_runs_up_to_its_limit_and_then_names_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
