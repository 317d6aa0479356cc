/* lane_formulas_test.c - running equals folding: the lane IR that each operation of the IR becomes
 * gives what lang/eval.c gives, on edge values and in the cases that GLSL leaves undefined. */
#include "exec/lanes/scalarizer.h"
#include "lang/eval.h"

#include <float.h>
#include <math.h>

#include "support/unit.h"

enum { ROUNDS = 600, MOST_ARGS = 4, MOST_COMPONENTS = 16 };

typedef struct Trial {
    LaneShader shader;
    uint64_t seed;
    bool is_mild; /* small whole numbers, whose sums and products are exact */
} Trial;

static Scalar random_scalar(Trial *trial, ScalarKind kind)
{
    static const double REALS[] = {0,       -0.0,    1,        -1,        0.5, -2.5,
                                   1.0 / 3, 7.5,     1e-40,    65520,     3e9, -3e9,
                                   1.5e19,  FLT_MAX, INFINITY, -INFINITY, NAN};
    static const int64_t INTEGERS[] = {0,         1,         -1,        2,       5,   -7,
                                       31,        32,        100,       -140,    300, INT32_MAX,
                                       INT32_MIN, INT64_MAX, INT64_MIN, 0x12F4A0};
    if (kind == SCALAR_BOOL) return scalar_from_bool(random_below(&trial->seed, 2));
    if (!scalar_is_float(kind))
        return eval_convert(
            (Scalar){(uint64_t)INTEGERS[random_below(&trial->seed, COUNT_OF(INTEGERS))]},
            SCALAR_INT64, kind);
    double real = trial->is_mild ? random_below(&trial->seed, 9) - 4.0
                                 : REALS[random_below(&trial->seed, COUNT_OF(REALS))];
    return eval_convert(scalar_from_double(real), SCALAR_DOUBLE, kind);
}

static bool agree(const Trial *trial, ScalarKind kind, Scalar x, Scalar y)
{
    if (kind == SCALAR_BOOL) return !x.bits == !y.bits;
    if (!scalar_is_float(kind)) return x.bits == y.bits;
    double a = scalar_double(eval_convert(x, kind, SCALAR_DOUBLE));
    double b = scalar_double(eval_convert(y, kind, SCALAR_DOUBLE));
    return x.bits == y.bits || (isnan(a) && isnan(b)) ||
           (trial->is_mild && (fabs(a - b) <= 1e-4 * fmax(1, fabs(a)) || (isinf(a) && isinf(b))));
}

/* The operands are constants, so the builder folds the whole formula. */
static void check(Trial *trial, Op op, const Type *type, const Type *const *arg_types)
{
    LaneBuilder *b = trial->shader.b;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        Scalar scalars[MOST_ARGS][MOST_COMPONENTS] = {0};
        LaneValue values[MOST_ARGS][MOST_COMPONENTS] = {0};
        Constant constants[MOST_ARGS];
        LaneOperand operands[MOST_ARGS];
        for (uint32_t arg = 0; arg < op_info(op)->arg_count; arg++) {
            ScalarKind kind = arg_types[arg]->scalar;
            for (uint32_t i = 0; i < arg_types[arg]->components; i++) {
                scalars[arg][i] = random_scalar(trial, kind);
                values[arg][i] = lane_constant(b, lane_type_of_scalar(kind), scalars[arg][i].bits);
            }
            constants[arg] = (Constant){arg_types[arg], scalars[arg]};
            operands[arg] = (LaneOperand){arg_types[arg], values[arg]};
        }
        Scalar expected[MOST_COMPONENTS];
        LaneValue actual[MOST_COMPONENTS];
        assert_true(eval_op(op, type, constants, expected));
        const LaneValue firsts[] = {*values[0], *values[1], *values[2], *values[3]};
        if (op_is_by_component(op))
            *actual =
                scalarize_component(&trial->shader, op, type->scalar, arg_types[0]->scalar, firsts);
        else
            scalarize_vector(&trial->shader, op, operands, actual);
        for (uint32_t i = 0; i < type->components; i++)
            if (!agree(trial, type->scalar, expected[i], (Scalar){lane_inst(b, actual[i])->bits}))
                fail_msg("%s of %s %jx, %jx, %jx is %jx, not %jx", op_name(op),
                         arg_types[0]->keyword, (uintmax_t)scalars[0]->bits,
                         (uintmax_t)scalars[1]->bits, (uintmax_t)scalars[2]->bits,
                         (uintmax_t)lane_inst(b, actual[i])->bits, (uintmax_t)expected[i].bits);
    }
}

static Trial new_trial(void **state)
{
    Context *context = *state;
    return (Trial){.shader.b = lane_builder_new(&context->arena, LANE_MIN_WIDTH)};
}

/* Every operation from `first` to `last`, with operands that all have one type. */
static void check_range(Trial *trial, Op first, Op last, const Type *result, const Type *operand)
{
    for (Op op = first; op <= last; op++)
        check(trial, op, result, (const Type *[]){operand, operand, operand, operand});
}

static void numbers_of_every_kind(void **state)
{
    Trial trial = new_trial(state);
    const Type *boolean = type_scalar(SCALAR_BOOL);
    check_range(&trial, OP_NOT, OP_XOR, boolean, boolean);
    for (ScalarKind kind = SCALAR_INT; kind < SCALAR_NONE; kind++) {
        const Type *type = type_scalar(kind);
        check_range(&trial, OP_NEG, scalar_is_float(kind) ? OP_DIV : OP_SHIFT_RIGHT, type, type);
        check_range(&trial, OP_LESS, OP_NOT_EQUAL, boolean, type);
        check_range(&trial, OP_MIN, OP_CLAMP, type, type);
        check_range(&trial, OP_MIN3, OP_MID3, type, type);
        if (kind != SCALAR_UINT && kind != SCALAR_UINT64)
            check_range(&trial, OP_ABS, OP_SIGN, type, type);
        check_range(&trial, OP_CONVERT, OP_CONVERT, type, boolean);
        for (ScalarKind to = SCALAR_BOOL; to < SCALAR_NONE; to++)
            check_range(&trial, OP_CONVERT, OP_CONVERT, type_scalar(to), type);
    }
}

static void floats_and_doubles(void **state)
{
    Trial trial = new_trial(state);
    for (ScalarKind kind = SCALAR_FLOAT; kind <= SCALAR_DOUBLE; kind++) {
        const Type *type = type_scalar(kind);
        check_range(&trial, OP_RADIANS, OP_DEGREES, type, type);
        check_range(&trial, OP_FLOOR, OP_SMOOTHSTEP, type, type);
        check_range(&trial, OP_IS_NAN, OP_IS_INF, type_scalar(SCALAR_BOOL), type);
        check_range(&trial, OP_FMA, OP_FMA, type, type);
        check(&trial, OP_LDEXP, type, (const Type *[]){type, type_scalar(SCALAR_INT)});
    }
}

static void bits_and_packing(void **state)
{
    Trial trial = new_trial(state);
    const Type *count = type_scalar(SCALAR_INT);
    for (ScalarKind kind = SCALAR_INT; kind <= SCALAR_UINT; kind++) {
        const Type *type = type_scalar(kind);
        check(&trial, OP_BITFIELD_EXTRACT, type, (const Type *[]){type, count, count});
        check(&trial, OP_BITFIELD_INSERT, type, (const Type *[]){type, type, count, count});
        check_range(&trial, OP_BITFIELD_REVERSE, OP_FIND_MSB, count, type);
    }
    const Type *word = type_scalar(SCALAR_UINT);
    const Type *two = type_vector(SCALAR_FLOAT, 2);
    const Type *four = type_vector(SCALAR_FLOAT, 4);
    check_range(&trial, OP_PACK_UNORM_2X16, OP_PACK_SNORM_2X16, word, two);
    check_range(&trial, OP_PACK_UNORM_4X8, OP_PACK_SNORM_4X8, word, four);
    check_range(&trial, OP_PACK_HALF_2X16, OP_PACK_HALF_2X16, word, two);
    check_range(&trial, OP_UNPACK_UNORM_2X16, OP_UNPACK_SNORM_2X16, two, word);
    check_range(&trial, OP_UNPACK_UNORM_4X8, OP_UNPACK_SNORM_4X8, four, word);
    check_range(&trial, OP_UNPACK_HALF_2X16, OP_UNPACK_HALF_2X16, two, word);
}

static void geometry_and_matrices(void **state)
{
    Trial trial = new_trial(state);
    trial.is_mild = trial.shader.fuses = true;
    const Type *scalar = type_scalar(SCALAR_FLOAT);
    const Type *two = type_vector(SCALAR_FLOAT, 2);
    const Type *three = type_vector(SCALAR_FLOAT, 3);
    const Type *wide = type_matrix(SCALAR_FLOAT, 3, 2);
    const Type *tall = type_matrix(SCALAR_FLOAT, 2, 3);
    check_range(&trial, OP_LENGTH, OP_DOT, scalar, three);
    check_range(&trial, OP_CROSS, OP_REFLECT, three, three);
    check(&trial, OP_REFRACT, two, (const Type *[]){two, two, scalar});
    check(&trial, OP_MATMUL, two, (const Type *[]){wide, three});
    check(&trial, OP_MATMUL, three, (const Type *[]){two, wide});
    check(&trial, OP_MATMUL, type_matrix(SCALAR_FLOAT, 3, 3), (const Type *[]){tall, wide});
    check(&trial, OP_OUTER_PRODUCT, wide, (const Type *[]){two, three});
    check_range(&trial, OP_TRANSPOSE, OP_TRANSPOSE, tall, wide);
    for (uint32_t size = 2; size <= 4; size++) {
        const Type *square = type_matrix(SCALAR_FLOAT, size, size);
        check_range(&trial, OP_DETERMINANT, OP_DETERMINANT, scalar, square);
        check_range(&trial, OP_INVERSE, OP_INVERSE, square, square);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CONTEXT_TEST(numbers_of_every_kind),
        CONTEXT_TEST(floats_and_doubles),
        CONTEXT_TEST(bits_and_packing),
        CONTEXT_TEST(geometry_and_matrices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
