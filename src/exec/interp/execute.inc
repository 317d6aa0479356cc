/* execute.inc - the interpreter's loop, compiled once for each kind of vector.
 *
 * The file that includes it defines VECTOR_SIZE, the types Floats, Ints and Uints of that size,
 * TARGET, and the vector_* primitives that C's operators cannot express.  If it defines COMPACT,
 * only the commonest steps are unrolled. */

/* With a sanitizer's checks in every copy, this file would take minutes to compile. */
#if defined(COMPACT) || defined(SHALE_ADDRESS_SANITIZER)
#define UNROLLED _Pragma("GCC unroll 1")
#else
#define UNROLLED _Pragma("GCC unroll 8")
#endif

#define LOAD(T, address) (*(const T *)(const void *)(address))

#define ONE_VECTOR(In, Out, result)                                                                \
    {                                                                                              \
        In a = LOAD(In, first);                                                                    \
        In b = LOAD(In, second);                                                                   \
        In c = LOAD(In, third);                                                                    \
        *(Out *)(void *)to = (Out)(result);                                                        \
        (void)b, (void)c;                                                                          \
    }

/* Computes `result`, of the vectors a, b and c, for the whole register; then takes the
 * next step. */
#define EACH(In, Out, result)                                                                      \
    ONE_VECTOR(In, Out, result)                                                                    \
    if (step->is_varying) {                                                                        \
        size_t strides[3] = {step->stride[0], step->stride[1], step->stride[2]};                   \
        UNROLLED for (int i = 1; i < VARYING_PLANE_SIZE / VECTOR_SIZE; i++)                        \
        {                                                                                          \
            first += strides[0], second += strides[1], third += strides[2], to += VECTOR_SIZE;     \
            ONE_VECTOR(In, Out, result)                                                            \
        }                                                                                          \
    } else if (VECTOR_SIZE < UNIFORM_PLANE_SIZE) {                                                 \
        memcpy(to + VECTOR_SIZE, to, VECTOR_SIZE);                                                 \
    }                                                                                              \
    break

/* clang-format off */
#define FLOAT(op, result) case STEP_FLOAT + LANE_##op: EACH(Floats, Uints, result)
#define INT(op, result)   case STEP_INT + LANE_##op: EACH(Ints, Uints, result)
#define UINT(op, result)  case STEP_INT + LANE_##op: EACH(Uints, Uints, result)
/* clang-format on */

TARGET static inline Ints any_lane(const unsigned char *mask)
{
    Ints any = LOAD(Ints, mask);
    UNROLLED for (int at = VECTOR_SIZE; at < VARYING_PLANE_SIZE; at += VECTOR_SIZE) any |=
        LOAD(Ints, mask + at);
    return (Ints){0} - (int)vector_any(any);
}

/* A uniform operand is read once, and the others at fixed offsets. */
#define COMMON(run, op, a_varies, b_varies, c_varies, In, result)                                  \
    case COMMON_STEP(run, op, a_varies, b_varies, c_varies): {                                     \
        In a = LOAD(In, first);                                                                    \
        In b = LOAD(In, second);                                                                   \
        In c = LOAD(In, third);                                                                    \
        _Pragma("GCC unroll 8") for (int at = 0; at < VARYING_PLANE_SIZE; at += VECTOR_SIZE)       \
        {                                                                                          \
            if (a_varies) a = LOAD(In, first + at);                                                \
            if (b_varies) b = LOAD(In, second + at);                                               \
            if (c_varies) c = LOAD(In, third + at);                                                \
            *(Uints *)(void *)(to + at) = (Uints)(result);                                         \
        }                                                                                          \
        (void)b, (void)c;                                                                          \
        break;                                                                                     \
    }

/* NOLINTNEXTLINE(readability-function-size): a table of cases, each of which is a macro */
TARGET static const Step *execute(const Machine *machine, const Step *next)
{
    unsigned char *registers = machine->registers;
    const Step *steps = machine->code->steps;
    const LaneInst *insts = machine->code->program->insts;
    for (;;) {
        const Step *step = next++;
        unsigned char *to = registers + step->to;
        const unsigned char *first = registers + step->from[0];
        const unsigned char *second = registers + step->from[1];
        const unsigned char *third = registers + step->from[2];
        if (LIKELY(step->code > STEP_BEFORE_COMMON)) {
            switch (step->code) {
#include "exec/interp/common.def"
            default: __builtin_unreachable();
            }
            continue;
        }
        /* clang-format off */
        switch (step->code) {
        case STEP_JUMP:        next = steps + step->to; break;
        case STEP_JUMP_IF:     if (*first) next = steps + step->to; break;
        case STEP_JUMP_UNLESS: if (!*first) next = steps + step->to; break;
        case STEP_STOP_IF:     if (*first || *machine->halt) return step; break;
        case STEP_RETURN:      return step;
        case STEP_ANY:         EACH(Ints, Uints, ((void)a, any_lane(first)));
        case STEP_QUAD:        EACH(Ints, Uints, vector_quad(a, (int)insts[step->inst].bits));
        case STEP_COPY:        EACH(Ints, Uints, a);
        case STEP_TO_FLOAT:    EACH(Ints, Uints, __builtin_convertvector(a, Floats));
        case STEP_UNSIGNED_TO_FLOAT: EACH(Uints, Uints, __builtin_convertvector(a, Floats));
        case STEP_TO_INT:      EACH(Floats, Uints, vector_to_int(a));

        FLOAT(ADD,        a + b);
        FLOAT(SUB,        a - b);
        FLOAT(MUL,        a * b);
        FLOAT(DIV,        a / b);
        FLOAT(MIN,        vector_min(a, b));
        FLOAT(MAX,        vector_max(a, b));
        FLOAT(NEG,        (Uints)a ^ 0x80000000U);
        FLOAT(ABS,        (Uints)a & 0x7FFFFFFFU);
        FLOAT(FMA,        vector_fma(a, b, c));
        FLOAT(FMS,        vector_fma(a, b, -c));
        FLOAT(FNMA,       vector_fma(-a, b, c));
        FLOAT(SQRT,       vector_sqrt(a));
        FLOAT(FLOOR,      vector_floor(a));
        FLOAT(CEIL,       vector_ceil(a));
        FLOAT(TRUNC,      vector_trunc(a));
        FLOAT(ROUND,      vector_round(a));
        FLOAT(NEAREST,    vector_to_int(vector_round(a)));
        FLOAT(EQUAL,      a == b);
        FLOAT(NOT_EQUAL,  a != b);
        FLOAT(LESS,       a < b);
        FLOAT(LESS_EQUAL, a <= b);

        UINT(ADD,         a + b);
        UINT(SUB,         a - b);
        UINT(MUL,         a * b);
        UINT(NEG,         -a);
        UINT(SHL,         a << (b & 31));
        UINT(USHR,        a >> (b & 31));
        UINT(AND,         a & b);
        UINT(OR,          a | b);
        UINT(XOR,         a ^ b);
        UINT(AND_NOT,     a & ~b);
        UINT(ULESS,       a < b);
        UINT(UMIN,        vector_select(a < b, (Ints)a, (Ints)b));
        UINT(UMAX,        vector_select(a > b, (Ints)a, (Ints)b));
        INT(MIN,          vector_select(a < b, a, b));
        INT(MAX,          vector_select(a > b, a, b));
        INT(ABS,          (Uints)(a ^ (a >> 31)) - (Uints)(a >> 31));
        INT(SHR,          a >> (b & 31));
        INT(DOT2,         vector_dot2(a, b));
        INT(EQUAL,        a == b);
        INT(NOT_EQUAL,    a != b);
        INT(LESS,         a < b);
        INT(LESS_EQUAL,   a <= b);
        INT(SELECT,       vector_select(c, a, b));

        default: interp_general(machine, step->inst);
        }
        /* clang-format on */
    }
}
