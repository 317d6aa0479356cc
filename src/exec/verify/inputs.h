/* inputs.h - chooses the inputs of each round: at random, from the shaders' own constants, and by
 * changing inputs that have reached a new branch. */
#ifndef SHALE_EXEC_VERIFY_INPUTS_H
#define SHALE_EXEC_VERIFY_INPUTS_H

#include "exec/verify/world.h"

/* How the numbers of a round are spread. */
typedef enum Style { STYLE_UNIT, STYLE_SIGNED, STYLE_WIDE, STYLE_COUNT } Style;

typedef struct Inputs {
    World *world;
    uint64_t random;
    ARRAY(double) constants;    /* all that the shaders have */
    ARRAY(const Scalar *) kept; /* each is the drawn values of an invocation that found a branch */
    Style style;
    Scalar *base; /* the drawn values that the lanes of this round vary */
    Scalar *uniforms;
    Cell *cells;
} Inputs;

/* Gathers the module's constants, and gives slots their hints.  This may add slots. */
void inputs_study(Inputs *inputs, const Module *module);

/* Fills `uniforms` and `cells` for a new round.  The world gains no slot after this. */
void inputs_draw(Inputs *inputs);

/* Later rounds will vary this invocation's inputs. */
void inputs_keep(Inputs *inputs, uint32_t lane);

static inline Scalar inputs_get(const Inputs *inputs, const Slot *slot, uint32_t component,
                                uint32_t lane)
{
    if (slot->role == ROLE_UNIFORM) return inputs->uniforms[slot->first + component];
    return cell_get(&inputs->cells[slot->first + component], slot->kinds[component], lane);
}

#endif
