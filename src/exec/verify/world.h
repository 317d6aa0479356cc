/* world.h - all that two shaders read and write, matched by name and laid out once for both.
 *
 * A component of a uniform is one Scalar of the uniform memory.  Any other component is a Cell,
 * which gives each lane a copy of its own: even of a buffer, so invocations never race. */
#ifndef SHALE_EXEC_VERIFY_WORLD_H
#define SHALE_EXEC_VERIFY_WORLD_H

#include "exec/kernel.h"
#include "ir/ir.h"

enum {
    LANES = INTERPRETER_WIDTH,
    UNSIZED_LENGTH = 32,      /* of an array that ends a buffer */
    MAX_SLOT_COUNT = 4096,    /* components; further ones share the storage of these */
    IMAGE_TEXELS = 61,        /* likewise */
    MAX_EMITTED_VERTICES = 16 /* likewise */
};

typedef union Cell {
    uint32_t narrow[LANES];
    uint64_t wide[LANES];
} Cell;

typedef enum Side { FIRST, SECOND, SIDES } Side;

typedef enum Role {
    ROLE_UNIFORM,
    ROLE_INPUT,
    ROLE_MEMORY, /* starts as an input does, and is compared afterwards */
    ROLE_OUTPUT, /* starts unwritten */
    ROLE_TALLY,  /* starts at zero, and counts what the invocation does */
} Role;

/* A variable, a member of a block, or the contents of an image or counter. */
typedef struct Slot {
    const char *name;
    const Type *type;
    Storage storage;
    Role role;
    BuiltinVariableId builtin;
    uint32_t instances; /* of its block, or the texels of its images */
    uint32_t stride;    /* components in one instance */
    uint32_t count;
    uint8_t *kinds; /* the ScalarKind of each component; SCALAR_NONE if it is opaque */
    /* Its first Scalar or Cell.  An output has `count` values and then as many flags that say they
     * were written; in a geometry shader, all of that again for each vertex that is emitted. */
    uint32_t first;
    uint32_t first_drawn; /* its place among the values that are drawn for one invocation */
    bool is_read;
    bool is_written[SIDES];
    ARRAY(double) hints; /* constants that the shaders compare it with */
} Slot;

/* The uniform memory starts with these, which steer the jitter of rounding. */
enum { JITTER_SEED, JITTER_ULPS, FIRST_FREE_UNIFORM };

/* The first Cell counts, in its first lane, the instructions that a run has entered. */
enum { WORK_CELL, FIRST_FREE_CELL };

typedef struct World {
    Arena *arena;
    Stage stage;
    ARRAY(Slot *) slots;
    Table slots_by_name;
    uint32_t uniform_count;
    uint32_t cell_count;
    uint32_t drawn_count;
    Slot *discarded;
    Slot *barriers;
    Slot *vertices;
    Slot *primitives; /* an output: the stream of a vertex, and whether a strip ended before it */
    const Slot *conflict; /* one that the shaders declare with different types */
} World;

void world_init(World *world, Arena *arena, Stage stage);

/* These make the slot on first use.  `member` counts only if the variable is a block. */
NEVER_NULL Slot *world_slot(World *world, const Variable *variable, uint32_t member);
NEVER_NULL Slot *world_contents(World *world, const Variable *variable, const Type *resource);

/* As the shader would write it: `lights[2].color.x`. */
void slot_print_component(Text *out, const Slot *slot, uint32_t component);

static inline bool slot_is_drawn(const Slot *slot)
{
    return slot->role <= ROLE_MEMORY;
}

/* Where the values of an output are: copy 0 is the variable, and copy N its Nth emitted vertex. */
static inline uint32_t slot_copy_cell(const Slot *slot, uint32_t copy)
{
    return slot->first + 2 * slot->count * copy;
}

static inline Scalar cell_get(const Cell *cell, ScalarKind kind, uint32_t lane)
{
    return (Scalar){scalar_is_64_bit(kind) ? cell->wide[lane] : cell->narrow[lane]};
}

static inline void cell_set(Cell *cell, ScalarKind kind, uint32_t lane, Scalar value)
{
    if (scalar_is_64_bit(kind))
        cell->wide[lane] = value.bits;
    else
        cell->narrow[lane] = scalar_uint(value);
}

#endif
