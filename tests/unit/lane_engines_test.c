/* lane_engines_test.c - every engine against lane_evaluate(), and against plain C for memory and
 * control.  Where the JIT was not built, only the interpreters are tried. */
#include "exec/kernel.h"
#include "exec/lanes/build.h"
#include "exec/lanes/evaluate.h"
#include "lang/constant.h"
#include "shale/shale.h"

#include <float.h>
#include <math.h>

#include "support/unit.h"

enum { BEST, PORTABLE, FIRST_JIT, ENGINE_COUNT = FIRST_JIT + 6 };

static const struct {
    JitVectors vectors;
    uint32_t width;
} JITS[ENGINE_COUNT - FIRST_JIT] = {{JIT_VECTORS_512, 32},     {JIT_VECTORS_256, 32},
                                    {JIT_VECTORS_256, 8},      {JIT_VECTORS_128, 16},
                                    {JIT_VECTORS_BASELINE, 8}, {JIT_VECTORS_GENERIC, 8}};

enum { EDGES = 16, CASES = EDGES * EDGES, MOST_RESULTS = 400 };

typedef struct Engine {
    Arena *arena;
    unsigned number;
    Jit *jit;
    LaneBuilder *b;
} Engine;

static void on_each_engine(void **state, void (*test)(Engine *engine))
{
    Context *context = *state;
    for (unsigned number = 0; number < ENGINE_COUNT; number++) {
        Engine engine = {.arena = &context->arena, .number = number};
        if (number >= FIRST_JIT)
            engine.jit = jit_open_with(engine.arena, JITS[number - FIRST_JIT].vectors);
        if (number >= FIRST_JIT && !engine.jit) break;
        engine.b = lane_builder_new(engine.arena, engine.jit ? JITS[number - FIRST_JIT].width
                                                             : INTERPRETER_WIDTH);
        test(&engine);
        jit_close(engine.jit);
    }
}

static KernelFrame *begin(Engine *engine, const void *draw)
{
    const LaneProgram *program = lane_finish(engine->b, engine->arena);
    Kernel *kernel = engine->jit              ? kernel_compile(engine->arena, engine->jit, program)
                     : engine->number == BEST ? kernel_interpret(engine->arena, program)
                                              : kernel_interpret_portably(engine->arena, program);
    assert_non_null(kernel);
    KernelFrame *frame = kernel_frame_new(engine->arena, kernel);
    kernel_begin(frame, draw);
    return frame;
}

static void run(Engine *engine, const void *draw, void *call)
{
    assert_int_equal(kernel_run(begin(engine, draw), call).reason, LANE_FINISHED);
}

/* Arithmetic. */

static uint64_t edge_value(LaneType type, uint32_t i)
{
    static const double REALS[EDGES] = {0,       -0.0,   1,        -1,        0.5,      -2.5,
                                        1.0 / 3, 1e-40,  0x1p31,   -0x1.1p31, 0x1.8p63, FLT_MAX,
                                        3.5,     0x1p32, INFINITY, NAN};
    static const int64_t INTEGERS[EDGES] = {
        0,         1,         -1,   2,          -7,        31,        32,          65,
        INT32_MAX, INT32_MIN, 1000, 0x80008000, INT64_MAX, INT64_MIN, 0x123456789, 0x1000001};
    if (type == LANE_F32) return scalar_from_float((float)REALS[i % EDGES]).bits;
    if (type == LANE_F64) return scalar_from_double(REALS[i % EDGES]).bits;
    if (type == LANE_BOOL) return i % 3 ? 0 : UINT32_MAX;
    return (uint64_t)INTEGERS[i % EDGES] & lane_type_mask(type);
}

static uint64_t operand_bits(LaneType type, uint32_t arg, uint32_t test_case)
{
    return edge_value(type, arg == 0 ? test_case : arg == 1 ? test_case / EDGES : test_case / 5);
}

typedef struct Overload {
    LaneOp op;
    LaneType from;
    LaneType to;
} Overload;

static bool is_valid(Overload s)
{
    bool is_float = lane_type_is_float(s.from);
    switch (s.op) {
    case LANE_CONVERT:
    case LANE_UCONVERT: return s.from != s.to && s.from != LANE_BOOL && s.to != LANE_BOOL;
    case LANE_BITCAST: return lane_type_size(s.from) == lane_type_size(s.to) && s.to != LANE_BOOL;
    case LANE_NEAREST: return s.from == LANE_F32 && s.to == LANE_I32;
    case LANE_HIGH: return s.from == LANE_I64 && s.to == LANE_I32;
    case LANE_DOT2: return s.from == LANE_I32 && s.to == LANE_I32;
    default: break;
    }
    if (s.to != (LANE_OP_TABLE[s.op].result == LANE_RESULT_BOOL ? LANE_BOOL : s.from)) return false;
    if (s.op == LANE_SELECT || s.op == LANE_EQUAL || s.op == LANE_NOT_EQUAL) return true;
    if (s.op >= LANE_AND && s.op <= LANE_AND_NOT) return !is_float;
    if (s.op >= LANE_FMA && s.op <= LANE_ROUND) return is_float;
    if ((s.op >= LANE_UDIV && s.op <= LANE_USHR) || s.op == LANE_ULESS)
        return !is_float && s.from != LANE_BOOL;
    return s.from != LANE_BOOL;
}

static uint32_t list_overloads(Overload *overloads)
{
    uint32_t count = 0;
    for (LaneOp op = 0; op < LANE_OP_COUNT; op++)
        for (LaneType from = LANE_BOOL; from <= LANE_F64 && lane_op_has(op, LANE_FOLDS); from++)
            for (LaneType to = LANE_BOOL; to <= LANE_F64; to++)
                if (is_valid((Overload){op, from, to}))
                    overloads[count++] = (Overload){op, from, to};
    return count;
}

static LaneType operand_type(Overload s, uint32_t arg)
{
    return s.op == LANE_SELECT && arg == 2 ? LANE_BOOL : s.from;
}

static LaneValue apply(LaneBuilder *b, Overload s, const LaneValue *x)
{
    uint32_t count = LANE_OP_TABLE[s.op].arg_count;
    if (count == 1) return lane_cast(b, s.op, s.to, x[0]);
    return count == 2 ? lane_binary(b, s.op, x[0], x[1]) : lane_ternary(b, s.op, x[0], x[1], x[2]);
}

static void put_bits(unsigned char *row, LaneType type, uint32_t i, uint64_t bits)
{
    uint32_t narrow = (uint32_t)bits;
    uint32_t size = lane_type_size(type);
    memcpy(row + i * size, size == sizeof bits ? (void *)&bits : (void *)&narrow, size);
}

static uint64_t get_bits(const uint64_t *row, LaneType type, uint32_t i)
{
    uint32_t narrow;
    memcpy(&narrow, (const char *)row + i * sizeof narrow, sizeof narrow);
    return lane_type_is_wide(type) ? row[i] : narrow;
}

static bool is_nan(LaneType type, uint64_t bits)
{
    return lane_type_is_float(type) &&
           lane_evaluate(LANE_NOT_EQUAL, LANE_BOOL, type, (uint64_t[3]){bits, bits});
}

/* How a kernel gets its operands: all varying, all uniform, or varying with a constant second. */
typedef enum Form { FORM_VARYING, FORM_UNIFORM, FORM_CONSTANT } Form;

static LaneValue load_operand(LaneBuilder *b, Form form, LaneType type, uint32_t arg,
                              LaneValue first)
{
    unsigned char row[CASES * sizeof(uint64_t)];
    for (uint32_t i = 0; i < CASES; i++)
        put_bits(row, type, i, operand_bits(type, arg, i));
    LaneValue table = lane_data(b, row, CASES * lane_type_size(type));
    LaneValue offset = lane_mul(b, first, lane_uint(b, lane_type_size(type)));
    return form == FORM_UNIFORM ? lane_load(b, type, table, offset, LANE_FIXED)
                                : lane_load_lanes(b, type, table, offset, LANE_FIXED);
}

/* One of the constants is picked by each case's row, so that the results are the same as ever. */
static LaneValue apply_to_constants(LaneBuilder *b, Overload s, LaneValue *x, LaneValue first)
{
    LaneValue row =
        lane_binary(b, LANE_UDIV, lane_add(b, first, lane_index(b)), lane_int(b, EDGES));
    LaneValue result = lane_constant(b, s.to, 0);
    for (uint32_t i = 0; i < EDGES; i++) {
        x[1] = lane_constant(b, s.from, edge_value(s.from, i));
        result = lane_select(b, lane_equal(b, row, lane_uint(b, i)), apply(b, s, x), result);
    }
    return result;
}

static void emit_cases(LaneBuilder *b, Form form, Overload s, LaneValue row, LaneValue first)
{
    LaneValue x[3];
    for (uint32_t arg = 0; arg < COUNT_OF(x); arg++)
        x[arg] = load_operand(b, form, operand_type(s, arg), arg, first);
    LaneValue offset = lane_mul(b, first, lane_uint(b, lane_type_size(s.to)));
    if (form == FORM_UNIFORM)
        lane_store(b, s.to, row, offset, apply(b, s, x), lane_bool(b, true));
    else if (form == FORM_CONSTANT && LANE_OP_TABLE[s.op].arg_count > 1 &&
             !lane_type_is_wide(s.from))
        lane_store_lanes(b, row, offset, apply_to_constants(b, s, x, first));
    else
        lane_store_lanes(b, row, offset, apply(b, s, x));
}

static void check_cases(const Engine *engine, Overload s, const uint64_t *row)
{
    for (uint32_t i = 0; i < CASES; i++) {
        uint64_t args[3];
        for (uint32_t arg = 0; arg < COUNT_OF(args); arg++)
            args[arg] = operand_bits(operand_type(s, arg), arg, i);
        uint64_t expected = lane_evaluate(s.op, s.to, s.from, args);
        uint64_t actual = get_bits(row, s.to, i);
        if (actual != expected && !(is_nan(s.to, actual) && is_nan(s.to, expected)))
            fail_msg("engine %u: %s from type %d to %d of %jx, %jx, %jx is %jx, not %jx",
                     engine->number, LANE_OP_TABLE[s.op].name, s.from, s.to, (uintmax_t)args[0],
                     (uintmax_t)args[1], (uintmax_t)args[2], (uintmax_t)actual,
                     (uintmax_t)expected);
    }
}

static void check_arithmetic(Engine *engine, Form form)
{
    LaneBuilder *b = engine->b;
    Overload overloads[MOST_RESULTS];
    uint32_t count = list_overloads(overloads);
    LaneVariable next = lane_variable(b, lane_int(b, 0), LANE_UNIFORM);
    LaneRegion loop = lane_loop(b);
    LaneValue first = lane_get(b, next);
    lane_break_if(b, loop, lane_equal(b, first, lane_int(b, CASES)));
    for (uint32_t i = 0; i < count; i++) {
        LaneValue row = lane_offset(b, lane_call(b), lane_uint(b, i * CASES * 8));
        emit_cases(b, form, overloads[i], row, first);
    }
    lane_set(b, next, lane_add(b, first, lane_uint(b, form == FORM_UNIFORM ? 1 : lane_width(b))));
    lane_end(b);

    uint64_t *results = ARENA_NEW_N(engine->arena, uint64_t, count * CASES);
    run(engine, NULL, results);
    for (uint32_t i = 0; i < count; i++)
        check_cases(engine, overloads[i], results + i * CASES);
}

static void varying_arithmetic(Engine *engine)
{
    check_arithmetic(engine, FORM_VARYING);
}

static void uniform_arithmetic(Engine *engine)
{
    check_arithmetic(engine, FORM_UNIFORM);
}

static void arithmetic_with_constants(Engine *engine)
{
    check_arithmetic(engine, FORM_CONSTANT);
}

/* As doubles, these sums are halfway between two floats, and so would be rounded the wrong way. */
static void fused_sums_are_rounded_once(Engine *engine)
{
    static const float SUMS[][4] = {
        {0x1.001p0F, 0x1.001p0F, 0x1p-80F, 0x1.002002p0F},
        {0x1.000002p-75F, 0x1.fffffcp-76F, 0x1.000004p-127F, 0x1.000004p-127F},
        {0x1.000002p52F, 0x1.fffffcp50F, FLT_MAX, FLT_MAX},
    };
    LaneBuilder *b = engine->b;
    for (uint32_t i = 0; i < COUNT_OF(SUMS); i++) {
        LaneValue x[3];
        for (uint32_t arg = 0; arg < 3; arg++)
            x[arg] = lane_field(b, LANE_F32, lane_draw(b), (4 * i + arg) * sizeof(float));
        LaneValue is_first = lane_equal(b, lane_index(b), lane_int(b, 0));
        x[0] = lane_select(b, is_first, x[0], lane_float(b, 0));
        lane_store(b, LANE_F32, lane_call(b), lane_uint(b, 4 * i), lane_fma(b, x[0], x[1], x[2]),
                   is_first);
    }
    float results[COUNT_OF(SUMS)];
    run(engine, SUMS, results);
    for (uint32_t i = 0; i < COUNT_OF(SUMS); i++)
        assert_memory_equal(&results[i], &SUMS[i][3], sizeof(float));
}

/* Memory and control. */

static void gathers_and_scatters_every_format(Engine *engine)
{
    static const LaneType FORMATS[] = {LANE_U8, LANE_U16, LANE_F32, LANE_I64};
    enum { STRIDE = 9, ROW = LANE_MAX_WIDTH * STRIDE };
    LaneBuilder *b = engine->b;
    unsigned char source[ROW];
    for (uint32_t i = 0; i < ROW; i++)
        source[i] = (unsigned char)(i % 101 + 1);
    LaneValue offset = lane_mul(b, lane_index(b), lane_int(b, STRIDE));
    LaneValue mask = lane_not_equal(b, lane_index(b), lane_int(b, 5));
    for (uint32_t i = 0; i < COUNT_OF(FORMATS); i++)
        lane_store(b, FORMATS[i], lane_call(b), lane_add(b, offset, lane_uint(b, i * ROW)),
                   lane_load(b, FORMATS[i], lane_draw(b), offset, LANE_FIXED), mask);

    unsigned char copies[COUNT_OF(FORMATS)][ROW] = {0};
    run(engine, source, copies);
    for (uint32_t i = 0; i < COUNT_OF(FORMATS); i++) {
        for (uint32_t at = 0; at < ROW; at++) {
            uint32_t lane = at / STRIDE;
            bool is_copied =
                lane < lane_width(b) && lane != 5 && at % STRIDE < lane_type_size(FORMATS[i]);
            assert_int_equal(copies[i][at], is_copied ? source[at] : 0);
        }
    }
}

static void blocks_hold_quads(Engine *engine)
{
    enum { SIDE = 10 };
    LaneBuilder *b = engine->b;
    LaneValue corner = lane_int(b, 4 * (SIDE - 1) * SIDE);
    LaneValue upwards = lane_int(b, -4 * SIDE);
    LaneValue position =
        lane_add(b, lane_mul(b, lane_block_row(b), lane_int(b, 100)), lane_block_column(b));
    LaneValue diagonal = lane_quad(b, position, LANE_QUAD_PATTERN(3, 2, 1, 0));
    lane_store_block(b, lane_call(b), corner, upwards, diagonal);

    uint32_t pixels[SIDE * SIDE];
    for (uint32_t i = 0; i < COUNT_OF(pixels); i++)
        pixels[i] = i << 16;
    run(engine, NULL, pixels);
    for (uint32_t i = 0; i < COUNT_OF(pixels); i++) {
        uint32_t row = SIDE - 1 - i / SIDE;
        uint32_t column = i % SIDE;
        bool is_inside =
            row < lane_block_rows(lane_width(b)) && column < lane_block_columns(lane_width(b));
        assert_int_equal(pixels[i], is_inside ? (row ^ 1) * 100 + (column ^ 1) : i << 16);
    }
}

static void atomics_go_in_lane_order(Engine *engine)
{
    LaneBuilder *b = engine->b;
    LaneAtomic atomic = {.kind = ATOMIC_DECREMENT,
                         .pointer = lane_call(b),
                         .offset = lane_int(b, 0),
                         .mask = lane_not_equal(b, lane_index(b), lane_int(b, 0))};
    lane_store_lanes(b, lane_call(b), lane_int(b, 8), lane_atomic(b, &atomic));
    atomic.kind = ATOMIC_MIN;
    atomic.is_signed = true;
    atomic.offset = lane_int(b, 4);
    atomic.value = lane_sub(b, lane_index(b), lane_int(b, 4));
    lane_atomic(b, &atomic);

    int32_t words[2 + LANE_MAX_WIDTH] = {100, 7};
    run(engine, NULL, words);
    assert_int_equal(words[0], 101 - lane_width(b));
    assert_int_equal(words[1], -3);
    for (uint32_t lane = 0; lane < lane_width(b); lane++)
        assert_int_equal(words[2 + lane], lane ? 100 - lane : 0);
}

/* The two variables swap, so neither may be written before the other is read. */
static void values_outlive_suspension_until_a_stop(Engine *engine)
{
    LaneBuilder *b = engine->b;
    LaneValue wide_step = lane_field(b, LANE_I64, lane_draw(b), 0);
    LaneValue step =
        lane_add(b, lane_high(b, lane_add(b, wide_step, lane_convert(b, LANE_I64, lane_index(b)))),
                 lane_index(b));
    LaneVariable older = lane_variable(b, lane_int(b, 0), LANE_VARYING);
    LaneVariable newer = lane_variable(b, lane_int(b, 1), LANE_VARYING);
    lane_loop(b);
    LaneValue x = lane_get(b, older);
    LaneValue y = lane_get(b, newer);
    lane_set(b, newer, lane_add(b, lane_add(b, x, y), step));
    lane_set(b, older, y);
    lane_set_position(b, 11);
    lane_suspend(b);
    lane_store_lanes(b, lane_call(b), lane_int(b, 0), x);
    lane_set_position(b, 22);
    lane_stop_if(b, lane_all(b, lane_less(b, lane_int(b, 20), x)), LANE_OUT_OF_STEPS);
    lane_end(b);

    uint32_t seen[LANE_MAX_WIDTH] = {0};
    KernelFrame *frame = begin(engine, &(uint64_t){UINT64_C(2) << 32});
    KernelResult result;
    uint32_t rounds = 0;
    for (; (result = kernel_run(frame, seen)).reason == LANE_SUSPENDED; rounds++)
        assert_int_equal(result.pos, 11);
    assert_int_equal(result.reason, LANE_OUT_OF_STEPS);
    assert_int_equal(result.pos, 22);
    assert_int_equal(rounds, 7); /* lane 0 has 0, 1, 3, 6, 11, 19, 32 */
    for (uint32_t lane = 0; lane < lane_width(b); lane++)
        assert_int_equal(seen[lane], 8 + 12 * (2 + lane));
}

static void listing_shows_the_sampler_where_there_is_a_jit(void **state)
{
    static const char TEXT[] = "uniform sampler2D s; varying vec2 v;"
                               "void main() { gl_FragColor = sqrt(texture2D(s, v)); }";
    Context *context = *state;
    ShaleProgram *program = shale_program_new(NULL);
    shale_compile(
        program,
        &(ShaleSource){sizeof(ShaleSource), SHALE_STAGE_FRAGMENT, NULL, TEXT, sizeof TEXT - 1},
        NULL);
    assert_int_equal(shale_link(program, NULL), SHALE_OK);
    ShaleEmitOptions options = {.size = sizeof options, .format = SHALE_FORMAT_LLVM};
    ShaleText text;
    Jit *jit = jit_open(&context->arena);
    assert_int_equal(shale_emit(program, SHALE_STAGE_FRAGMENT, &options, &text),
                     jit ? SHALE_OK : SHALE_ERROR_UNSUPPORTED);
    if (jit) assert_true(strstr(text.bytes, "llvm.sqrt") && strstr(text.bytes, "insertelement"));
    jit_close(jit);
    shale_program_free(program);
}

#define ON_EACH_ENGINE(test)                                                                       \
    static void test_##test(void **state)                                                          \
    {                                                                                              \
        on_each_engine(state, test);                                                               \
    }
ON_EACH_ENGINE(varying_arithmetic)
ON_EACH_ENGINE(uniform_arithmetic)
ON_EACH_ENGINE(arithmetic_with_constants)
ON_EACH_ENGINE(fused_sums_are_rounded_once)
ON_EACH_ENGINE(gathers_and_scatters_every_format)
ON_EACH_ENGINE(blocks_hold_quads)
ON_EACH_ENGINE(atomics_go_in_lane_order)
ON_EACH_ENGINE(values_outlive_suspension_until_a_stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(test_varying_arithmetic),
        CONTEXT_TEST(test_uniform_arithmetic),
        CONTEXT_TEST(test_arithmetic_with_constants),
        CONTEXT_TEST(test_fused_sums_are_rounded_once),
        CONTEXT_TEST(test_gathers_and_scatters_every_format),
        CONTEXT_TEST(test_blocks_hold_quads),
        CONTEXT_TEST(test_atomics_go_in_lane_order),
        CONTEXT_TEST(test_values_outlive_suspension_until_a_stop),
        CONTEXT_TEST(listing_shows_the_sampler_where_there_is_a_jit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
