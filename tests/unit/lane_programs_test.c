/* lane_programs_test.c - random programs keep their meaning through the builder's rules, the
 * interpreter's sharing of registers, and the JIT.
 *
 * A program is a list of statements on variables and on temporaries, which hold a value that was
 * read earlier.  It is also run here, plainly, with lane_evaluate(). */
#include "exec/kernel.h"
#include "exec/lanes/build.h"
#include "exec/lanes/evaluate.h"

#include "support/unit.h"

enum { WIDTH = INTERPRETER_WIDTH, VARIABLES = 4, SLOTS = 8, LENGTH = 60, DEPTH = 4, ROUNDS = 3 };
enum { PROGRAMS = 3000, COMPILED_PROGRAMS = 15 };

typedef enum Kind { COMPUTE, COPY, CONSTANT, CHOOSE, OPEN_BLOCK, OPEN_LOOP, BREAK, CLOSE } Kind;

/* Slots below VARIABLES are variables.  A region that ends puts its temporaries back. */
typedef struct Statement {
    Kind kind;
    LaneOp op;
    uint32_t to;
    uint32_t from[3];
    uint32_t number; /* a constant; for a break, the depth of the region that it leaves */
} Statement;

typedef uint32_t Row[WIDTH];

static void generate(uint64_t seed, Statement *statements)
{
    static const Kind KINDS[] = {COMPUTE, COMPUTE, COMPUTE,    COMPUTE,   COPY,  COPY, CONSTANT,
                                 CHOOSE,  BREAK,   OPEN_BLOCK, OPEN_LOOP, CLOSE, CLOSE};
    static const LaneOp OPS[] = {LANE_ADD,  LANE_ADD,  LANE_SUB,  LANE_MUL,     LANE_AND,
                                 LANE_OR,   LANE_XOR,  LANE_XOR,  LANE_AND_NOT, LANE_UDIV,
                                 LANE_UREM, LANE_USHR, LANE_UMIN, LANE_MAX};
    static const uint32_t CONSTANTS[] = {0, 1, 8, 77, 0x80000000, UINT32_MAX, UINT32_MAX};
    uint32_t depth = 0;
    for (uint32_t i = 0; i < LENGTH; i++) {
        Statement s = {.kind = KINDS[random_below(&seed, COUNT_OF(KINDS))]};
        bool opens = s.kind == OPEN_BLOCK || s.kind == OPEN_LOOP;
        if (opens ? depth == DEPTH || i + depth + 2 > LENGTH : s.kind >= BREAK && !depth)
            s.kind = COPY;
        if (i + depth == LENGTH) s.kind = CLOSE;
        s.op = OPS[random_below(&seed, COUNT_OF(OPS))];
        s.to = random_below(&seed, SLOTS);
        for (size_t arg = 0; arg < COUNT_OF(s.from); arg++)
            s.from[arg] = random_below(&seed, SLOTS);
        s.number = s.kind == BREAK ? random_below(&seed, depth)
                                   : CONSTANTS[random_below(&seed, COUNT_OF(CONSTANTS))];
        depth += (s.kind == OPEN_BLOCK || s.kind == OPEN_LOOP) - (s.kind == CLOSE);
        statements[i] = s;
    }
}

static uint32_t value_of(const Statement *s, Row *slots, uint32_t lane)
{
    const uint64_t x[3] = {slots[s->from[0]][lane], slots[s->from[1]][lane],
                           slots[s->from[2]][lane]};
    if (s->kind == COMPUTE) return (uint32_t)lane_evaluate(s->op, LANE_I32, LANE_I32, x);
    if (s->kind == CHOOSE) return (uint32_t)(x[0] < x[1] ? x[2] : x[0]);
    return s->kind == COPY ? (uint32_t)x[0] : s->number;
}

static const Statement *after_region(const Statement *opener)
{
    const Statement *s = opener + 1;
    for (uint32_t depth = 1; depth; s++)
        depth += (s->kind == OPEN_BLOCK || s->kind == OPEN_LOOP) - (s->kind == CLOSE);
    return s;
}

/* Runs to `end`, which gives DEPTH, or to a break, which gives the depth that it leaves. */
static uint32_t run_plainly(const Statement *s, const Statement *end, Row *slots, uint32_t depth)
{
    while (s != end) {
        for (uint32_t lane = 0; s->kind < OPEN_BLOCK && lane < WIDTH; lane++)
            slots[s->to][lane] = value_of(s, slots, lane);
        for (uint32_t lane = 0; s->kind == BREAK && lane < WIDTH; lane++)
            if (slots[s->from[0]][lane] % 64 == 13) return s->number;
        if (s->kind != OPEN_BLOCK && s->kind != OPEN_LOOP) {
            s++;
            continue;
        }
        Row temporaries[SLOTS - VARIABLES];
        memcpy(temporaries, slots + VARIABLES, sizeof temporaries);
        uint32_t left = DEPTH;
        for (uint32_t round = s->kind == OPEN_LOOP ? ROUNDS : 1; round-- && left == DEPTH;) {
            left = run_plainly(s + 1, after_region(s) - 1, slots, depth + 1);
            memcpy(slots + VARIABLES, temporaries, sizeof temporaries);
        }
        if (left < depth) return left;
        s = after_region(s);
    }
    return DEPTH;
}

static LaneRegion begin_counted_loop(LaneBuilder *b)
{
    LaneVariable round = lane_variable(b, lane_int(b, 0), LANE_UNIFORM);
    LaneRegion loop = lane_loop(b);
    lane_break_if(b, loop, lane_equal(b, lane_get(b, round), lane_int(b, ROUNDS)));
    lane_set(b, round, lane_add(b, lane_get(b, round), lane_int(b, 1)));
    return loop;
}

static LaneValue emit_value(LaneBuilder *b, const Statement *s, const LaneValue *x)
{
    if (s->kind == COMPUTE) return lane_binary(b, s->op, x[0], x[1]);
    if (s->kind == CHOOSE) return lane_select(b, lane_uless(b, x[0], x[1]), x[2], x[0]);
    return s->kind == COPY ? x[0] : lane_uint(b, s->number);
}

/* The kernel reads the slots from its call's rows, and writes the variables back. */
static const LaneProgram *build(Arena *arena, const Statement *statements)
{
    LaneBuilder *b = lane_builder_new(arena, WIDTH);
    LaneValue slots[DEPTH + 1][SLOTS];
    LaneRegion regions[DEPTH];
    uint32_t depth = 0;
    for (uint32_t i = 0; i < SLOTS; i++) {
        slots[0][i] =
            lane_load_lanes(b, LANE_I32, lane_call(b), lane_uint(b, i * sizeof(Row)), LANE_MUTABLE);
        if (i < VARIABLES) slots[0][i] = lane_variable(b, slots[0][i], LANE_VARYING);
    }
    for (const Statement *s = statements; s != statements + LENGTH; s++) {
        LaneValue x[3];
        for (size_t i = 0; i < COUNT_OF(x); i++)
            x[i] = s->from[i] < VARIABLES ? lane_get(b, slots[0][s->from[i]])
                                          : slots[depth][s->from[i]];
        if (s->kind == BREAK) {
            LaneValue hits = lane_equal(b, lane_and(b, x[0], lane_int(b, 63)), lane_int(b, 13));
            lane_break_if(b, regions[s->number], lane_any(b, hits));
        } else if (s->kind == CLOSE) {
            lane_end(b);
            depth--;
        } else if (s->kind >= OPEN_BLOCK) {
            regions[depth++] = s->kind == OPEN_LOOP ? begin_counted_loop(b) : lane_block(b);
            memcpy(slots[depth], slots[depth - 1], sizeof *slots);
        } else if (s->to < VARIABLES) {
            lane_set(b, slots[0][s->to], emit_value(b, s, x));
        } else {
            slots[depth][s->to] = emit_value(b, s, x);
        }
    }
    for (uint32_t i = 0; i < VARIABLES; i++)
        lane_store_lanes(b, lane_call(b), lane_uint(b, i * sizeof(Row)), lane_get(b, slots[0][i]));
    return lane_finish(b, arena);
}

static void check_program(Heap *heap, Jit *jit, uint64_t seed)
{
    Statement statements[LENGTH];
    generate(seed, statements);
    Row expected[SLOTS];
    Row actual[SLOTS];
    for (uint32_t i = 0; i < SLOTS * WIDTH; i++)
        expected[i / WIDTH][i % WIDTH] = actual[i / WIDTH][i % WIDTH] =
            i * 2654435762U >> i / WIDTH;
    run_plainly(statements, statements + LENGTH, expected, 0);

    Arena arena = arena_open(heap);
    const LaneProgram *program = build(&arena, statements);
    KernelFrame *frame = kernel_frame_new(&arena, jit ? kernel_compile(&arena, jit, program)
                                                      : kernel_interpret(&arena, program));
    kernel_begin(frame, NULL);
    kernel_run(frame, actual);
    if (memcmp(actual, expected, VARIABLES * sizeof(Row)) != 0) {
        Text text = text_open(&arena);
        lane_program_dump(&text, program);
        fail_msg("seed %ju, %s:\n%s", (uintmax_t)seed, jit ? "JIT" : "interpreter",
                 text_string(&text));
    }
    arena_close(&arena);
}

static void random_programs_keep_their_meaning(void **state)
{
    Context *context = *state;
    for (uint64_t seed = 0; seed < PROGRAMS; seed++)
        check_program(context->heap, NULL, seed);
    Jit *jit = jit_open(&context->arena);
    for (uint64_t seed = 0; jit && seed < COMPILED_PROGRAMS; seed++)
        check_program(context->heap, jit, seed);
    jit_close(jit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(random_programs_keep_their_meaning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
