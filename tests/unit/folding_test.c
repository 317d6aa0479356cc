/* folding_test.c - folding equals running: every operation, on every type that it takes, gives on
 * edge values in a shader what the evaluator gives at compile time.  Each such shader is optimized,
 * printed and compiled again first, so the printer's spelling of the operation is tested too. */
#include "lang/builtin.h"
#include "lang/eval_real.h"
#include "shale/run.h"

#include <float.h>
#include <stdio.h>

#include "support/unit.h"

enum { CASES = 512, MOST_ARGS = 4, ARG_ROOM = 16 };

typedef struct Operation {
    Op op;
    const char *spelling; /* a function, a constructor or an operator */
    const Type *result;
    const Type *args[MOST_ARGS];
    uint32_t count;
} Operation;

typedef struct Case {
    Scalar args[MOST_ARGS][ARG_ROOM];
    Scalar result[ARG_ROOM];
} Case;

typedef struct Rig {
    Context *context;
    ShaleDevice *device;
    ShaleProgram *program;
    Case *cases;
    uint64_t random;
    uint32_t tested;
    uint32_t failed;
} Rig;

/* Values. */

static const double REAL_EDGES[] = {
    0,       -0.0,      1,           -1,      0.5,     -0.5,     1.5,     2.5,
    -2.5,    0.1,       3,           255,     65504,   65520,    0x1p-24, 0x1p-149,
    FLT_MIN, FLT_MAX,   0x1p23,      0x1p31,  -0x1p31, 0x1p32,   0x1p63,  0x1p64,
    -0x1p63, 8388607.5, 1 - 0x1p-24, DBL_MIN, DBL_MAX, INFINITY, NAN,     -INFINITY};

/* For operations that the two sides round differently. */
static const double MODERATE_REALS[] = {0, 1, -1, 0.25, -0.5, 0.75, 1.5, 2, -2.5, 3, -4, 7.125};

static const int64_t INTEGER_EDGES[] = {
    0,         1,   -1,    2,         -2,        3,         7,          -7,         31,
    32,        33,  63,    64,        127,       -149,      0x7C00,     0x3C008001, INT32_MAX,
    INT32_MIN, 255, 65536, 0x1000001, INT64_MAX, INT64_MIN, 0x80007FFF, 0x100000000};

static bool is_approximate(Op op)
{
    return (op >= OP_SIN && op <= OP_INVERSE_SQRT && op != OP_SQRT) || op == OP_MOD ||
           op == OP_MIX || op == OP_SMOOTHSTEP ||
           (op >= OP_LENGTH && op <= OP_INVERSE && op != OP_TRANSPOSE);
}

static Scalar edge_value(Rig *rig, Op op, ScalarKind kind)
{
    if (kind == SCALAR_BOOL) return scalar_from_bool(random_below(&rig->random, 2));
    if (!scalar_is_float(kind)) {
        Scalar wide = {
            (uint64_t)INTEGER_EDGES[random_below(&rig->random, COUNT_OF(INTEGER_EDGES))]};
        return eval_convert(wide, SCALAR_INT64, kind);
    }
    return real_to_scalar(kind,
                          is_approximate(op)
                              ? MODERATE_REALS[random_below(&rig->random, COUNT_OF(MODERATE_REALS))]
                              : REAL_EDGES[random_below(&rig->random, COUNT_OF(REAL_EDGES))]);
}

/* Where GLSL leaves the result undefined, and eval.h does not say what it is. */
static bool is_undefined(const Operation *operation, const Case *c, uint32_t i)
{
    uint32_t last = operation->count - 1;
    const Type *first = operation->args[0];
    double x = scalar_real(first->scalar, c->args[0][first->components > 1 ? i : 0]);
    switch (operation->op) {
    case OP_BITFIELD_EXTRACT:
    case OP_BITFIELD_INSERT: return c->args[last - 1][0].bits + c->args[last][0].bits > 32;
    case OP_POW: return x <= 0;
    case OP_ATAN2: return x == 0 && scalar_float(c->args[1][i]) == 0;
    case OP_SMOOTHSTEP:
        return x >= scalar_real(first->scalar, c->args[1][first->components > 1 ? i : 0]);
    case OP_LDEXP: { /* a subnormal result may be flushed to zero */
        int32_t exponent = scalar_int(c->args[1][i]);
        return exponent > 128 || fabs(ldexp(x, exponent)) < FLT_MIN;
    }
    default: return false;
    }
}

static bool agree(Op op, ScalarKind kind, Scalar folded, Scalar run)
{
    if (!scalar_is_float(kind) || folded.bits == run.bits) return folded.bits == run.bits;
    double a = scalar_real(kind, folded);
    double b = scalar_real(kind, run);
    if (!is_approximate(op)) return a == b || (isnan(a) && isnan(b));
    return !isfinite(a) || fabs(a - b) <= (kind == SCALAR_FLOAT ? 1e-4 : 1e-12) * (fabs(a) + 1);
}

/* The shader.  It sees a Scalar as a uvec2. */

static const struct {
    const char *from_bits;
    const char *to_bits;
} CASTS[SCALAR_NONE] = {
    [SCALAR_BOOL] = {"bool(W.x)", "uvec2(v, 0)"},
    [SCALAR_INT] = {"int(W.x)", "uvec2(v, 0)"},
    [SCALAR_UINT] = {"W.x", "uvec2(v, 0)"},
    [SCALAR_INT64] = {"int64_t(packUint2x32(W))", "unpackUint2x32(uint64_t(v))"},
    [SCALAR_UINT64] = {"packUint2x32(W)", "unpackUint2x32(v)"},
    [SCALAR_FLOAT] = {"uintBitsToFloat(W.x)", "uvec2(floatBitsToUint(v), 0)"},
    [SCALAR_DOUBLE] = {"packDouble2x32(W)", "unpackDouble2x32(v)"},
};

static void print_call(Text *out, const Operation *operation)
{
    const char *spelling = operation->spelling;
    if (spelling[0] < 'a' || spelling[0] > 'z') {
        text_format(out, operation->count == 1 ? "%sa0" : "a0 %s a1", spelling);
        return;
    }
    for (uint32_t i = 0; i < operation->count; i++)
        text_format(out, "%s%sa%u", i ? "" : spelling, i ? ", " : "(", i);
    text_add_char(out, ')');
}

static const char *write_shader(Arena *arena, const Operation *operation)
{
    Text out = text_open(arena);
    text_format(&out,
                "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\n"
                "#extension GL_AMD_shader_trinary_minmax : require\n"
                "#extension GL_EXT_gpu_shader4 : require\n"
                "layout(local_size_x = 64) in;\n"
                "struct Case { uvec2 args[%d][%d]; uvec2 result[%d]; };\n"
                "layout(std430) buffer Cases { Case cases[]; };\n"
                "#define CASE cases[gl_GlobalInvocationID.x]\nvoid main() {\nuvec2 W;\n",
                MOST_ARGS, ARG_ROOM, ARG_ROOM);
    for (uint32_t i = 0; i < operation->count; i++) {
        const Type *type = operation->args[i];
        text_format(&out, "%s a%u = %s", type->keyword, i, type->keyword);
        for (uint32_t k = 0; k < type->components; k++)
            text_format(&out, "%s(W = CASE.args[%u][%u], %s)", k ? ", " : "(", i, k,
                        CASTS[type->scalar].from_bits);
        text_add(&out, ");\n");
    }

    const Type *type = operation->result;
    text_format(&out, "%s r = ", type->keyword);
    print_call(&out, operation);
    for (uint32_t k = 0; k < type->components; k++) {
        text_format(&out, ";\n{ %s v = r", type_scalar(type->scalar)->keyword);
        if (type->columns > 1) text_format(&out, "[%u]", k / type->rows);
        text_format(&out, ".%c; CASE.result[%u] = %s; }", "xyzw"[k % type->rows], k,
                    CASTS[type->scalar].to_bits);
    }
    text_add(&out, "\n}\n");
    return text_string(&out);
}

static void build(ShaleProgram *program, const char *text)
{
    ShaleSource source = {sizeof source, SHALE_STAGE_COMPUTE, "op.comp", text, strlen(text)};
    shale_program_reset(program);
    shale_compile(program, &source, NULL);
    if (shale_link(program, NULL) == SHALE_OK) return;
    ShaleText messages;
    shale_render_diagnostics(program, NULL, &messages);
    fail_msg("%s", messages.bytes);
}

static void run(Rig *rig, const Operation *operation)
{
    Arena scratch = arena_open(rig->context->heap);
    build(rig->program, write_shader(&scratch, operation));
    ShaleText printed;
    shale_optimize(rig->program, NULL);
    assert_int_equal(shale_emit(rig->program, SHALE_STAGE_COMPUTE, NULL, &printed), SHALE_OK);
    build(rig->program, arena_string(&scratch, printed.bytes, printed.length));
    arena_close(&scratch);

    ShalePipeline *pipeline;
    assert_int_equal(shale_pipeline_new(rig->device, rig->program, &pipeline), SHALE_OK);
    assert_int_equal(shale_set_buffer(pipeline, "Cases", rig->cases, CASES * sizeof(Case)),
                     SHALE_OK);
    assert_int_equal(shale_dispatch(pipeline, CASES / 64, 1, 1), SHALE_OK);
    shale_pipeline_free(pipeline);
}

/* Comparing. */

static bool case_agrees(const Operation *operation, const Case *c)
{
    Constant args[MOST_ARGS];
    for (uint32_t i = 0; i < operation->count; i++)
        args[i] = (Constant){operation->args[i], c->args[i]};
    Scalar folded[ARG_ROOM];
    assert_true(eval_op(operation->op, operation->result, args, folded));

    for (uint32_t k = 0; k < operation->result->components; k++) {
        if (is_undefined(operation, c, k) ||
            agree(operation->op, operation->result->scalar, folded[k], c->result[k]))
            continue;
        print_error("%s folds component %u to %llx but runs to %llx, of", operation->spelling, k,
                    (unsigned long long)folded[k].bits, (unsigned long long)c->result[k].bits);
        for (uint32_t i = 0; i < operation->count; i++) {
            print_error(" %s", args[i].type->keyword);
            for (uint32_t j = 0; j < args[i].type->components; j++)
                print_error(" %llx", (unsigned long long)args[i].value[j].bits);
        }
        print_error("\n");
        return false;
    }
    return true;
}

static void check(Rig *rig, const Operation *operation)
{
    for (Case *c = rig->cases; c < rig->cases + CASES; c++)
        for (uint32_t i = 0; i < operation->count; i++)
            for (uint32_t k = 0; k < operation->args[i]->components; k++)
                c->args[i][k] = edge_value(rig, operation->op, operation->args[i]->scalar);
    run(rig, operation);
    uint32_t agreed = 0;
    while (agreed < CASES && case_agrees(operation, &rig->cases[agreed]))
        agreed++;
    rig->tested++;
    rig->failed += agreed < CASES;
}

static Rig rig_open(Context *context)
{
    Rig rig = {context, NULL, shale_program_new(NULL), ARENA_NEW_N(&context->arena, Case, CASES), 1,
               0,       0};
    ShaleDeviceOptions options = {
        .size = sizeof options, .engine = SHALE_ENGINE_INTERPRETER, .threads = 1};
    assert_int_equal(shale_device_new(&options, &rig.device), SHALE_OK);
    return rig;
}

static void rig_close(Rig *rig, uint32_t least_tested)
{
    shale_program_free(rig->program);
    shale_device_free(rig->device);
    assert_int_equal(rig->failed, 0);
    assert_in_range(rig->tested, least_tested, UINT32_MAX);
}

/* The operations. */

/* Tries the types that commonly follow the first argument's, and checks each overload found. */
static void check_overloads(Rig *rig, const Dialect *dialect, const Builtin *rows,
                            Operation *operation)
{
    Resolution call;
    resolution_open(&call, &rig->context->arena, dialect, operation->args, operation->count);
    builtin_offer(&call, rows);
    if (call.exact.result && !op_has(call.exact.builtin->op, OPF_INTRINSIC)) {
        operation->op = call.exact.builtin->op;
        operation->result = call.exact.result;
        check(rig, operation);
    }
    if (operation->count == MOST_ARGS) return;

    const Type *first = operation->args[0];
    const Type *next[] = {first, type_vector(first->scalar, first->rows == 1 ? 3 : 1),
                          type_scalar(SCALAR_INT), type_vector(SCALAR_INT, 3),
                          type_vector(SCALAR_BOOL, first->rows)};
    for (size_t i = 0; i < COUNT_OF(next); i++) {
        operation->args[operation->count++] = next[i];
        check_overloads(rig, dialect, rows, operation);
        operation->count--;
    }
}

static void functions_fold_as_they_run(void **state)
{
    Rig rig = rig_open(*state);
    Dialect dialect = {.stage = STAGE_COMPUTE, .version = 450};
    memset(&dialect.enabled, 0xFF, sizeof dialect.enabled);
    for (const Builtin *rows = NULL; (rows = builtin_next_name(rows)) != NULL;) {
        if (op_has(rows->op, OPF_INTRINSIC)) continue;
        for (const Type *type = type_scalar(SCALAR_BOOL); type_is_basic(type); type++) {
            /* One size of vector is enough for what works by component. */
            if (op_is_by_component(rows->op) && type->kind == TYPE_VECTOR && type->rows != 3)
                continue;
            check_overloads(
                &rig, &dialect, rows,
                &(Operation){.spelling = builtin_name(rows), .args = {type}, .count = 1});
        }
    }
    rig_close(&rig, 498);
}

static bool operator_takes(Op op, ScalarKind kind)
{
    if (op >= OP_NOT && op <= OP_XOR) return kind == SCALAR_BOOL;
    if (op >= OP_REM && op <= OP_SHIFT_RIGHT) return scalar_is_integer(kind);
    return op != OP_ANY && op != OP_ALL && (op >= OP_EQUAL || kind != SCALAR_BOOL);
}

static void operators_fold_as_they_run(void **state)
{
    Rig rig = rig_open(*state);
    for (ScalarKind kind = 0; kind < SCALAR_NONE; kind++) {
        for (Op op = OP_NEG; op <= OP_ANY_UNEQUAL; op++) {
            const Type *type = type_vector(kind, op < OP_NOT || op >= OP_ALL_EQUAL ? 2 : 1);
            const Type *result = op >= OP_LESS ? type_scalar(SCALAR_BOOL) : type;
            if (operator_takes(op, kind))
                check(&rig, &(Operation){
                                op, op_spelling(op), result, {type, type}, op_info(op)->arg_count});
        }
        for (ScalarKind to = 0; to < SCALAR_NONE; to++)
            check(
                &rig,
                &(Operation){
                    OP_CONVERT, type_scalar(to)->keyword, type_scalar(to), {type_scalar(kind)}, 1});
        if (!scalar_is_float(kind)) continue;

        const Type *wide = type_matrix(kind, 3, 2);
        check(&rig,
              &(Operation){OP_MATMUL, "*", type_vector(kind, 2), {wide, type_vector(kind, 3)}, 2});
        check(&rig,
              &(Operation){OP_MATMUL, "*", type_vector(kind, 3), {type_vector(kind, 2), wide}, 2});
        check(&rig,
              &(Operation){
                  OP_MATMUL, "*", type_matrix(kind, 4, 2), {wide, type_matrix(kind, 4, 3)}, 2});
    }
    rig_close(&rig, 150);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(functions_fold_as_they_run),
        CONTEXT_TEST(operators_fold_as_they_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
