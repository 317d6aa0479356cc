/* steps.h - vec4 code before it has registers.
 *
 * A step is an instruction in which each component of each operand is named on its own: a constant,
 * a channel of a port (an input, output or uniform register), or a cell (one float of temporary
 * storage).  So swizzles, constructors and negation cost nothing while instructions are selected.
 * Only later are the cells that an instruction needs together put into one register:
 *
 *     select     IR to steps: control.c, places.c, operations.c, lookups.c, on top of compute.c
 *     prune      drops each component that no output or effect needs
 *     coalesce   lets a step write where its result was to be moved
 *     group      makes every operand fit one register: joins cells, splits steps, or else moves
 *     allocate   gives each cell a register and a channel, by its live range
 *     encode     steps to instructions, with packed constants and branch targets */
#ifndef SHALE_EMIT_VEC4_STEPS_H
#define SHALE_EMIT_VEC4_STEPS_H

#include "emit/vec4/vec4.h"

typedef enum AtomKind { ATOM_NONE, ATOM_CONSTANT, ATOM_CELL, ATOM_PORT } AtomKind;

/* One float. */
typedef struct Atom {
    union {
        float number;
        uint32_t index; /* of a cell; or four times that of a port, plus the channel */
    };
    AtomKind kind : 8;
    bool is_negated; /* never on a constant */
} Atom;

typedef struct Step {
    ShaleVec4Opcode opcode : 8;
    bool saturates;
    bool is_relative; /* a MOV from the port `sources[1][0]` registers further on */
    SourcePos pos;
    uint32_t sampler; /* the port of a lookup */
    uint32_t bias;    /* how much of a relative port's index is in the address already */
    union {
        struct {
            Atom results[4];
            Atom sources[3][4];
        };
        Atom atoms[16]; /* both, for FOR_EACH_ATOM */
    };
} Step;

typedef struct Cell {
    uint32_t step;       /* its one writer, unless it is mutable */
    bool is_mutable;     /* a slot or a variable, which MOVs write */
    bool may_overflow;   /* it can be infinite or NaN where the source would not have computed it */
    uint8_t channel_bit; /* 0 while any channel will do */
    uint8_t channel;
    uint32_t next; /* in the ring of the cells that share a register */
    uint32_t register_index;
} Cell;

typedef struct Port {
    ShaleVec4File file;
    ShaleVec4Binding binding;
    const Type *type;
    SourcePos used_at;
    bool is_used;
    bool is_addressed; /* so it stays, and has its index already */
} Port;

typedef ARRAY(Step) Steps;

typedef struct Generator {
    const Module *module;
    const Program *program;
    ShaleVec4Options options; /* with no limit left at 0 */
    Arena arena;
    Arena vectors; /* those of the IR instruction in hand: see compute.h */
    Steps steps;
    ARRAY(Cell) cells;
    ARRAY(Port) ports;
    ARRAY(uint32_t) addressed; /* the ports that start the uniform file */
    uint64_t attribute_slots;  /* those that are taken */
    uint32_t temporary_count;

    SourcePos pos; /* these two are those of the IR instruction in hand */
    bool is_precise;
    SourcePos unrolling; /* the innermost loop that is being unrolled, if any */
    size_t work;
} Generator;

static inline Atom atom_number(float number)
{
    return (Atom){.number = number, .kind = ATOM_CONSTANT};
}

static inline bool atom_is(Atom atom, float number)
{
    return atom.kind == ATOM_CONSTANT && atom.number == number;
}

static inline bool atoms_equal(Atom x, Atom y)
{
    return x.kind == y.kind && x.index == y.index && x.is_negated == y.is_negated;
}

static inline Atom atom_negated(Atom atom)
{
    if (atom.kind == ATOM_CONSTANT) return atom_number(-atom.number);
    atom.is_negated = !atom.is_negated;
    return atom;
}

static inline OpcodeShape step_shape(const Step *step)
{
    return VEC4_OPCODES[step->opcode].shape;
}

static inline uint32_t step_source_count(const Step *step)
{
    return VEC4_OPCODES[step->opcode].source_count + step->is_relative;
}

/* Loops with the pointer `atom` over the results of a step, and then its sources. */
#define FOR_EACH_ATOM(atom, step)                                                                  \
    /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration */                                \
    for (Atom *atom = (step)->atoms,                                                               \
              *atom##_end = (atom) + 4 + (size_t)4 * step_source_count(step);                      \
         (atom) < atom##_end; (atom)++)

static inline bool step_has_result(const Step *step, const Atom *atom)
{
    return atom < step->atoms + 4;
}

static inline bool step_is_control(const Step *step)
{
    return step->opcode >= SHALE_VEC4_IF;
}

static inline Port *atom_port(const Generator *g, Atom atom)
{
    return &g->ports.items[atom.index / 4];
}

static inline bool generator_has(const Generator *g, ShaleVec4Opcode opcode)
{
    return !(g->options.missing_opcodes & SHALE_VEC4_BIT(opcode));
}

static inline Stage generator_stage(const Generator *g)
{
    return g->module->interface->dialect.stage;
}

/* vec4.c */

/* A fatal error at the current position. */
#define REFUSE(g, ...) diag_fatal(&(g)->module->context->diag, span_at((g)->pos), __VA_ARGS__)

/* Counts work, which unrolling and inlining could otherwise make endless. */
void generator_charge(Generator *g, size_t atoms);
NEVER_NULL Atom *generator_atoms(Generator *g, size_t count);
Atom generator_cell(Generator *g, bool is_mutable);

/* ports.c */

/* Makes the ports of an interface variable, and gives the channel of each of its components.  NULL
 * for an output that nothing receives. */
Atom *ports_declare(Generator *g, const Variable *variable);

/* How many ports a value takes. */
uint32_t ports_needed(const Type *type);

/* state.c: sets the `state` and the first component of a built-in uniform's register. */
void state_bind(Arena *arena, Stage stage, ShaleVec4Binding *binding);

/* prune.c: removes a result, with what only that reads. */
void step_drop_lane(Step *step, uint32_t lane);

/* The passes, in order. */
void steps_select(Generator *g);
void steps_prune(Generator *g);
void steps_coalesce(Generator *g);
void steps_group(Generator *g);
void steps_allocate(Generator *g);
void steps_encode(Generator *g, ShaleVec4Code *code);

#endif
