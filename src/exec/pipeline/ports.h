/* ports.h - where each scalar of a stage's inputs and outputs lives.
 *
 * Every scalar is a signal, named by its location or by the built-in that it is part of.  A stage's
 * outputs lay out the record of a vertex, and the next stage's inputs find their words in it by
 * those names, so nothing is copied between stages.  Inputs that come from the fixed functions are
 * rows instead: arrays with a word for each lane of a batch.  A 64-bit scalar takes two words, or
 * two rows, the low one first. */
#ifndef SHALE_EXEC_PIPELINE_PORTS_H
#define SHALE_EXEC_PIPELINE_PORTS_H

#include "ir/ir.h"

#define WORD_NONE UINT32_MAX

typedef struct SignalName {
    BuiltinVariableId builtin;
    uint32_t slot; /* the built-in's component, or else 4 * location + component */
} SignalName;

typedef struct Signal {
    SignalName name;
    uint32_t word; /* or row; WORD_NONE for an input that nothing writes, which reads zero */
    ScalarKind scalar : 8;
    Interpolation interpolation : 8;
    bool is_per_sample;
} Signal;

typedef enum PortHome { HOME_ROWS, HOME_VERTEX, HOME_PATCH } PortHome;

/* One input or output variable. */
typedef struct Port {
    const Variable *variable;
    PortHome home;
    bool is_arrayed; /* its outer dimension picks a vertex */
    Signal *signals; /* of one vertex, in flat order */
    uint32_t signal_count;
} Port;

typedef struct Ports {
    ARRAY(Port) list;
    PointerMap by_variable;
    uint32_t words[3]; /* by PortHome */
} Ports;

/* The words that start the record of a vertex. */
typedef enum VertexWord {
    VERTEX_POSITION = 0,
    VERTEX_POINT_SIZE = 4,
    VERTEX_LAYER,
    VERTEX_VIEWPORT,
    VERTEX_PRIMITIVE_ID,
    VERTEX_FIXED_WORDS,
} VertexWord;

/* Those of a patch start with the outer and inner levels. */
enum { PATCH_OUTER_LEVELS = 0, PATCH_INNER_LEVELS = 4, PATCH_FIXED_WORDS = 6 };

/* The outputs that the module uses.  The record of a vertex is a multiple of four words. */
Ports ports_of_outputs(Arena *arena, const Module *module, Stage stage);

/* `before` are the outputs of the stage before, or NULL. */
Ports ports_of_inputs(Arena *arena, const Module *module, Stage stage, const Ports *before);

/* The word of a signal in that home, or WORD_NONE. */
uint32_t ports_find(const Ports *ports, PortHome home, SignalName name);

/* The same for the output that an input of the next stage reads. */
uint32_t ports_source(const Ports *before, PortHome home, const Signal *input);

/* How many signals of a built-in there are.  They lie side by side. */
uint32_t ports_count(const Ports *ports, BuiltinVariableId builtin);

static inline uint32_t ports_row(const Ports *ports, BuiltinVariableId builtin)
{
    return ports_find(ports, HOME_ROWS, (SignalName){builtin, 0});
}

static inline const Port *ports_get(const Ports *ports, const Variable *variable)
{
    return pointer_map_get(&ports->by_variable, variable);
}

#endif
