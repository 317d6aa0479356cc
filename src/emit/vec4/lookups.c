/* lookups.c - texture lookups.  All their operands but gradients share one vector. */
#include "emit/vec4/select.h"

enum {
    KNOWN_LOOKUPS = LOOKUP_PROJECTED | LOOKUP_BIAS | LOOKUP_LEVEL | LOOKUP_GRADIENTS,
    Z = 2,
    W = 3,
};

static Vec operand(Selector *s, const Inst *inst, uint32_t index)
{
    return vec_read(s->g, select_value(s, inst->arg[index]),
                    selector_inst(s, inst->arg[index])->type->rows);
}

static bool has_target(const Type *sampler)
{
    if (sampler->is_layered) return sampler->dimension <= DIM_2D;
    return sampler->dimension <= DIM_RECT || sampler->dimension == DIM_EXTERNAL;
}

/* Leaves out what the lookup does not read: a projection's z, and the y of a 1D shadow. */
static void place_coordinate(const Type *sampler, Vec coordinate, Atom *to)
{
    Dimension dimension = sampler->dimension;
    uint32_t count = dimension == DIM_1D ? 1 : dimension == DIM_3D || dimension == DIM_CUBE ? 3 : 2;
    count += sampler->is_layered;
    vec_write(to, count, coordinate);
    if (sampler->is_shadow) to[MAX(count, (uint32_t)Z)] = coordinate->at[MAX(count, (uint32_t)Z)];
}

void select_lookup(Selector *s, const Inst *inst, Atom *result)
{
    Generator *g = s->g;
    unsigned variant = inst->builtin->variant;
    const Type *sampler = selector_inst(s, inst->arg[0])->type;
    Atom unit = *select_value(s, inst->arg[0]);
    if (variant & ~(unsigned)KNOWN_LOOKUPS || !has_target(sampler))
        REFUSE(g, "a vec4 target has no '%s' of a %s", builtin_name(inst->builtin),
               sampler->keyword);
    if (unit.kind != ATOM_PORT) REFUSE(g, "a vec4 target cannot choose a sampler while it runs");

    Step step = {SHALE_VEC4_TEX, .sampler = unit.index / 4};
    Vec coordinate = operand(s, inst, 1);
    if (variant & LOOKUP_PROJECTED) {
        Atom divisor = coordinate->at[coordinate->size - 1];
        coordinate = vec_read(g, coordinate->at, coordinate->size - 1);
        if (variant == LOOKUP_PROJECTED) {
            step.opcode = SHALE_VEC4_TXP;
            step.sources[0][W] = divisor;
        } else {
            coordinate = vec_div(g, coordinate, vec_scalar(g, divisor));
        }
    }
    place_coordinate(sampler, coordinate, step.sources[0]);
    if (variant & (LOOKUP_BIAS | LOOKUP_LEVEL)) {
        if (step.sources[0][W].kind)
            REFUSE(g, "a vec4 lookup in a %s has no room for a level or a bias", sampler->keyword);
        step.opcode = variant & LOOKUP_BIAS ? SHALE_VEC4_TXB : SHALE_VEC4_TXL;
        step.sources[0][W] = operand(s, inst, 2)->at[0];
    }
    for (uint32_t i = 1; i <= 2 && variant & LOOKUP_GRADIENTS; i++) {
        Vec gradient = operand(s, inst, i + 1);
        step.opcode = SHALE_VEC4_TXD;
        vec_write(step.sources[i], gradient->size, gradient);
    }
    for (uint32_t i = 0; i < inst->type->rows; i++)
        result[i] = step.results[i] = generator_cell(g, false);
    step_add(g, &step);
}
