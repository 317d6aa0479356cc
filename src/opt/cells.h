/* cells.h - which variables can become SSA values, and which constructs need slots for them.
 *
 * A variable is split into cells: one for each scalar, vector, matrix or opaque handle in it. */
#ifndef SHALE_OPT_CELLS_H
#define SHALE_OPT_CELLS_H

#include "opt/passes.h"

typedef struct VariableCells {
    bool is_promoted;
    bool is_one_cell;  /* set once, whole, so it need not be split and any index can read it */
    bool keeps_stores; /* an output: only its loads are replaced */
    uint32_t first_cell;

    /* How the function uses it. */
    bool is_used, is_loaded, has_dynamic_load, is_pinned;
    uint32_t store_count;
    Ref birth;      /* a store to all of it that comes before every other use, or REF_NONE */
    Ref birth_ends; /* the end of the region of that store */
    Ref live_until; /* no load after this can be reached from before it */
} VariableCells;

typedef struct Cell {
    SlotDecl decl;
    VariableCells *variable;
} Cell;

typedef struct CellList {
    const uint32_t *items;
    uint32_t count;
} CellList;

typedef struct Cells {
    const Module *module;
    const Func *func;
    VariableCells *variables; /* by leaf */
    ARRAY(Ref) events;        /* the instructions that are control, or touch memory */
    ARRAY(Cell) cells;
    CellList *slots; /* by opener: the cells that it changes and that may be read afterwards */
    bool has_constructs;
} Cells;

/* False if no variable can be promoted. */
bool cells_find(Cells *cells, const Optimizer *o, const Func *func, Arena *arena);

static inline VariableCells *cells_of_place(const Cells *cells, Ref place)
{
    return &cells->variables[ref_leaf_index(ir_place_root(cells->func, place))];
}

/* Whether a place of a promoted variable is only part of a cell. */
bool cells_place_is_inside(const Cells *cells, Ref place);

/* The first cell of a place, or the cell that it is part of. */
uint32_t cells_first(const Cells *cells, Ref place);

#endif
