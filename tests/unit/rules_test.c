/* rules_test.c - the optimizer's rules, on edge values.
 *
 * An expression is compiled with and without optimization, and both forms are evaluated one
 * instruction at a time.  In exact mode they must give the same bits on any operands.  By default
 * they must be close wherever the source computes only ordinary numbers. */
#include "api/program.h"
#include "lang/eval.h"

#include <float.h>
#include <math.h>

#include "support/unit.h"

enum { TRIALS = 60, RANDOM_EXPRESSIONS = 2500, RANDOM_DEPTH = 4, INPUT_COUNT = 12 };

/* A named input takes the components of its row, as floats or as integers. */
static const char INPUT_NAMES[INPUT_COUNT + 1] = "abtuvwijkcmn";
static const char PROLOGUE[] =
    "#version 400\n"
    "uniform float a, b, t; uniform vec3 u, v, w; uniform int i, j; uniform uint k;\n"
    "uniform bool c; uniform mat3 m, n; out vec3 o;\n"
    "void main() { o = vec3(";

/* clang-format off */
static const char *const EXPRESSIONS[] = {
    /* Signs, sums and products. */
    "-(-a)", "-(a - b)", "-(u * 3.0)", "a + 0.0", "a + -0.0", "0.0 + u", "a + -2.0", "a + -b", "-a + b",
    "a - 0.0", "0.0 - a", "u - u", "a - -2.0", "a - -b", "-a - 2.0", "(a + 1.0) + 2.0", "3.0 - (a + 1.0)",
    "(1.0 - a) - 0.5", "2.0 - (1.0 - a)", "(a - 0.5) * 4.0 + 0.5", "1.0 - (u + 1.0) * 0.5",
    "(a + 0.5) - (b + 0.5)", "a * 1.0", "u * -1.0", "a * 0.0", "-a * -b", "-u * a", "-a / 3.0", "a * 2.0 * 3.0",
    "a * 6.0 / 3.0", "a / 3.0 * 6.0", "a / 3.0 / 5.0", "3.0 / a * 2.0", "3.0 / a / 5.0", "a / 1.0", "u / 8.0",
    "0.0 / a", "a / (1.0 / b)", "(a * 2.0 - 1.0) * 0.5", "(1.0 - u * 2.0) * 3.0",
    /* Integers. */
    "i + j - j", "j + i - j", "i - j + j", "i + 3 + 2147483647", "5 - (i - 7)", "i * 65536 * 65536", "i / 1",
    "i % 1", "~~i", "i & i", "i ^ i", "i | 0", "i & 0", "i & -1", "i | -1", "i ^ -1", "k & 0xFFFFFFFFu",
    "(i & 12) & 6", "(i ^ 5) ^ 3", "i << 0", "0 >> j", "k - 1u + 2u", "0u - k", "(i * 3 + 1) * 5", "i + -2147483647",
    /* Booleans, choices and conversions. */
    "!!c", "!(i < j)", "!(a < b)", "!(a == b)", "c && true", "c || true", "c ^^ true", "c && !c", "c ^^ c", "c == false",
    "c != false", "i <= i", "a <= a", "2.0 < a", "-a < 2.0", "float(c) > 0.5", "(c ? 2 : 3) != 2", "c ? a : a",
    "!c ? a : b", "c ? (c ? a : b) : t", "c ? true : a < b", "c ? false : a < b", "c ? a < b : true", "c ? 1.0 : 0.0",
    "c ? 1.0 : -0.0", "int(uint(i))", "float(int(a))", "int(float(i))", "float(double(a))", "bool(float(c))",
    "intBitsToFloat(floatBitsToInt(a))", "any(bvec3(c, false, a < b))", "all(bvec3(c, true, c))",
    "lessThan(u, v) == bvec3(true)", "lessThan(u, v) == bvec3(false)", "lessThan(u, v) != bvec3(true)",
    "lessThan(u, v) != bvec3(false)", "lessThan(u, v).x || lessThan(u, v).z", "mix(u, v, bvec3(true, c, false))",
    /* Functions. */
    "pow(a, 0.0)", "pow(a, 1.0)", "pow(u, vec3(2.0))", "pow(a, 3.0)", "pow(a, 4.0)", "pow(a, -1.0)", "pow(a, 0.5)",
    "pow(a, -0.5)", "pow(2.0, a)", "pow(1.0, a)", "mix(u, v, 0.0)", "mix(u, v, 1.0)", "mix(a, a, t)", "mix(u, v, float(c))",
    "mix(u, v, step(a, b))", "mix(vec3(0.0), v, t)", "mix(u, vec3(0.0), w)", "mix(2.0, 5.0, t)", "min(a, a)",
    "min(min(a, 1.0), 2.0)", "max(max(a, b), b)", "abs(-a)", "abs(abs(u))", "sign(sign(a))", "floor(ceil(a))",
    "floor(float(i))", "fract(floor(a))", "cos(-a)", "mod(u, 1.0)", "fma(a, 1.0, b)", "fma(a, b, 0.0)", "radians(a * 2.0)",
    /* Geometry and matrices. */
    "dot(a, b)", "dot(u, vec3(0.0, 1.0, 0.0))", "dot(vec3(a, 0.0, b), v)", "dot(-u, v)", "dot(u * a, v)", "length(a)",
    "length(-u)", "length(vec3(a, 0.0, b))", "distance(u, vec3(0.0))", "normalize(-normalize(u))", "normalize(u * 2.0)",
    "mat3(1.0) * u", "mat3(0.0) * u", "transpose(m) * u", "u * transpose(m)", "transpose(transpose(m))[1]", "m * n * u",
    "u * (m * n)", "m * a * u", "m * vec3(a, 0.0, 1.0)", "vec3(0.0, a, b) * m", "mat3(a) * u", "(m * u).y", "(u * m).zxx",
    /* Idioms. */
    "u * (1.0 - t) + v * t", "u + (v - u) * w", "u.x * v.x + u.y * v.y + v.z * u.z", "u.x * 2.0 + u.z * 3.0", "a - floor(a)",
    "u * inversesqrt(dot(u, u))", "u / length(u)", "u * float(c)", "b / sqrt(a)", "sqrt(dot(u, u))", "min(max(u, 0.0), 1.0)",
    "min(max(a, 2.0), 1.0)", "a < b ? a : b", "a >= b ? a : b", "a > b ? b : a",
    /* Ranges. */
    "abs(a * a)", "clamp(fract(a), 0.0, 1.0)", "clamp(abs(a), 0.0, 2.0)", "clamp(min(a, 1.0), -1.0, 2.0)", "max(length(u), 0.0)",
    "min(step(a, b), 2.0)", "abs(a) >= 0.0", "abs(a) + 1.0 < 0.5", "step(-1.0, fract(a))", "step(2.0, fract(a))",
    /* Components and chains. */
    "u + vec3(a, 0.0, 0.0)", "u * vec3(1.0, 0.0, a)", "u.xxy * v.zzx", "sin(vec3(a))", "vec3(a, 1.0, 2.0) / vec3(b, 1.0, 4.0)",
    "vec3(sin(u.x), sin(u.y), sin(u.z))", "vec3(u.xy * a, u.z * a)", "u * a * 2.0 * b * 3.0", "u / a / b", "u * a / a",
    "a / u * b", "u + a + 1.0 + b - 2.0", "u * t + v * t - w * t", "u / t - v / t", "dot(u, w) + dot(w, v)", "m * u - m * v",
    "a + b + t + u.x + u.y + u.z + v.x + v.y + v.z",
};
/* clang-format on */

static const float EDGE_FLOATS[] = {0,        -0.0F,    1,         -1,      0.5F,    2,
                                    -3,       0.1F,     0x1p-149F, FLT_MIN, 0x1p23F, FLT_MAX,
                                    -FLT_MAX, INFINITY, -INFINITY, NAN};
static const float PLAIN_FLOATS[] = {0, 1, -1, 0.25F, -0.5F, 0.75F, 1.5F, 2, -2.5F, 3, 4, 7.125F};
static const int32_t INTEGERS[] = {0, 1, -1, 2, -7, 31, 65536, 0x1000001, INT32_MAX, INT32_MIN};

typedef struct Value {
    Scalar components[MAX_BASIC_COMPONENTS];
} Value;

typedef struct Machine {
    Value inputs[INPUT_COUNT];
    Value output;
    bool is_ordinary; /* no float so far was huge, infinite, NaN or undefined */
} Machine;

/* ---- Evaluating code with no branches ---- */

static void move(const Inst *inst, const Constant *args, Value *result)
{
    if (inst->op == OP_CONSTRUCT) {
        eval_constructor(inst->type, args, inst->arg_count, result->components);
        return;
    }
    for (uint32_t i = 0; i < inst->type->components; i++) {
        uint32_t from = inst->op == OP_SWIZZLE   ? swizzle_get((Swizzle)inst->index, i)
                        : inst->op == OP_EXTRACT ? inst->index * inst->type->rows + i
                        : inst->op == OP_ELEMENT
                            ? scalar_uint(*args[1].value) * inst->type->rows + i
                            : i;
        result->components[i] = args[0].value[from];
    }
}

static void note_oddities(Machine *machine, const Inst *inst, const Constant *args,
                          const Value *result)
{
    for (uint32_t i = 0; inst->type->scalar == SCALAR_FLOAT && i < inst->type->components; i++) {
        machine->is_ordinary &= fabsf(scalar_float(result->components[i])) < 1e4F;
        if (inst->op == OP_POW)
            machine->is_ordinary &= scalar_float(args[0].value[i % args[0].type->rows]) > 0;
    }
}

static void execute(Machine *machine, const Module *module, Value *values, Ref ref)
{
    const Inst *inst = ir_inst(module, module->main, ref);
    Constant none = {inst->type, values[REF_NONE].components};
    Constant args[4] = {none, none, none, none};
    assert_in_range(inst->arg_count, 0, COUNT_OF(args));
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Inst *arg = ir_inst(module, module->main, inst->arg[i]);
        const char *input = arg->op == OP_VARIABLE ? strchr(INPUT_NAMES, arg->name->text[0]) : NULL;
        args[i].type = arg->type;
        args[i].value = input ? machine->inputs[input - INPUT_NAMES].components
                        : ref_is_leaf(inst->arg[i]) ? arg->value
                                                    : values[inst->arg[i]].components;
    }
    if (inst->op == OP_STORE)
        memcpy(&machine->output, args[1].value, 3 * sizeof(Scalar));
    else if (op_only_moves(inst->op))
        move(inst, args, &values[ref]);
    else
        assert_true(eval_op(inst->op, inst->type, args, values[ref].components));
    note_oddities(machine, inst, args, &values[ref]);
}

static void run(Machine *machine, const Module *module)
{
    Value *values = test_calloc(module->main->insts.count, sizeof *values);
    machine->is_ordinary = true;
    for (Ref ref = REF_FIRST; ref + 1 < module->main->insts.count; ref++)
        execute(machine, module, values, ref);
    test_free(values);
}

/* ---- Comparing ---- */

static void lower(void *program)
{
    program_module(program, STAGE_FRAGMENT);
}

static ShaleProgram *compile(const char *text, const ShaleOptimizeOptions *options)
{
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, NULL, text, strlen(text)};
    if (shale_compile(program, &source, NULL) || shale_link(program, NULL) ||
        (options ? shale_optimize(program, options) : program_run(program, lower, program)))
        fail_msg("%s\n%s", text, shale_last_error(program));
    return program;
}

static void choose_inputs(Machine *machine, uint64_t *random, bool with_edges)
{
    for (uint32_t i = 0; i < INPUT_COUNT; i++) {
        for (uint32_t j = 0; j < 9; j++) {
            Scalar *input = &machine->inputs[i].components[j];
            if (INPUT_NAMES[i] == 'c')
                *input = scalar_from_bool(random_below(random, 2));
            else if (strchr("ijk", INPUT_NAMES[i]))
                *input = scalar_from_int(INTEGERS[random_below(random, COUNT_OF(INTEGERS))]);
            else if (with_edges)
                *input =
                    scalar_from_float(EDGE_FLOATS[random_below(random, COUNT_OF(EDGE_FLOATS))]);
            else
                *input =
                    scalar_from_float(PLAIN_FLOATS[random_below(random, COUNT_OF(PLAIN_FLOATS))]);
        }
    }
}

static bool agree(Scalar expected, Scalar actual, bool is_exact)
{
    float x = scalar_float(expected);
    float y = scalar_float(actual);
    if (is_exact) return expected.bits == actual.bits || (isnan(x) && isnan(y));
    return fabsf(x - y) <= 1e-3F * (1 + fabsf(x));
}

static void check(Context *context, const char *expression, bool is_exact, uint64_t *random)
{
    Text text = text_open(&context->arena);
    text_format(&text, "%s%s); }", PROLOGUE, expression);
    ShaleOptimizeOptions options = {.size = sizeof options,
                                    .flags = is_exact ? SHALE_OPTIMIZE_EXACT : 0};
    ShaleProgram *before = compile(text_string(&text), NULL);
    ShaleProgram *after = compile(text_string(&text), &options);
    for (uint32_t trial = 0; trial < TRIALS; trial++) {
        Machine expected;
        choose_inputs(&expected, random, is_exact && trial % 4);
        Machine actual = expected;
        run(&expected, before->modules[STAGE_FRAGMENT]);
        run(&actual, after->modules[STAGE_FRAGMENT]);
        for (uint32_t i = 0; i < 3 && (is_exact || expected.is_ordinary); i++) {
            Scalar x = expected.output.components[i];
            Scalar y = actual.output.components[i];
            if (!agree(x, y, is_exact))
                fail_msg("%s%s gave %g for %g", is_exact ? "exact " : "", expression,
                         (double)scalar_float(y), (double)scalar_float(x));
        }
    }
    shale_program_free(before);
    shale_program_free(after);
}

static void each_rule_keeps_the_value(void **state)
{
    uint64_t random = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(EXPRESSIONS); i++)
        check(*state, EXPRESSIONS[i / 2], i % 2, &random);
}

/* Writes a vec3 expression, from forms in which `#` stands for another.  None has a step in it,
 * which would magnify rounding. */
static void write_expression(Text *out, uint64_t *random, uint32_t depth)
{
    /* clang-format off */
    static const char *const leaves[] = {
        "u", "v", "u.zxx", "vec3(a)", "vec3(t)", "vec3(a, 0.0, 1.0)", "vec3(v.xy, 1.0)", "vec3(0.0)", "vec3(1.0)",
        "vec3(-1.0)", "vec3(0.5)", "vec3(3.0)", "vec3(2.0, 0.0, -1.0)", "vec3(c)"};
    static const char *const forms[] = {
        "(# + #)", "(# + #)", "(# - #)", "(# - #)", "(# * #)", "(# * #)", "(# * t)", "(# / 3.0)", "(# / b)", "(-#)",
        "#.yzx", "#.xxz", "vec3(#.z, #.xy)", "abs(#)", "mix(#, #, #)", "vec3(dot(#, #))", "vec3(length(#))", "(m * #)",
        "(# * m)", "(mat3(#, #, #) * u)", "clamp(# + 0.125, 0.25, 2.0)", "max(abs(#), 0.5)", "min(abs(#), abs(#))"};
    /* clang-format on */
    if (!depth || !random_below(random, 5)) {
        text_add(out, leaves[random_below(random, COUNT_OF(leaves))]);
        return;
    }
    for (const char *c = forms[random_below(random, COUNT_OF(forms))]; *c; c++) {
        if (*c == '#')
            write_expression(out, random, depth - 1);
        else
            text_add_char(out, *c);
    }
}

static void rules_keep_the_value_together(void **state)
{
    Context *context = *state;
    uint64_t random = 2;
    for (uint32_t i = 0; i < RANDOM_EXPRESSIONS; i++) {
        Text expression = text_open(&context->arena);
        write_expression(&expression, &random, RANDOM_DEPTH);
        check(context, text_string(&expression), i % 4 == 0, &random);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(each_rule_keeps_the_value),
        CONTEXT_TEST(rules_keep_the_value_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
