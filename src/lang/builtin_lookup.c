/* builtin_lookup.c - the one order in which every lookup function takes its operands. */
#include "lang/builtin_lookup.h"

LookupOperands lookup_operands(unsigned lookup, const Type *sampler, const Type *coordinate)
{
    LookupOperands operands = {0};
    uint8_t component = (uint8_t)dimension_position_count(sampler->dimension);
    operands.position_count = component;
    if (sampler->is_layered) operands.layer_component = component++;
    /* A 1D shadow lookup leaves the second component unused. */
    if (sampler->is_shadow && !(lookup & LOOKUP_COMPARE))
        operands.reference_component = MAX(component, 2);
    if (lookup & LOOKUP_PROJECTED) operands.divisor_component = (uint8_t)(coordinate->rows - 1);

    uint8_t arg = LOOKUP_COORDINATE_ARG + 1;
    if (lookup & LOOKUP_COMPARE) operands.reference = arg++;
    if (lookup & LOOKUP_LEVEL) operands.level = arg++;
    if (lookup & LOOKUP_SAMPLE) operands.sample = arg++;
    if (lookup & LOOKUP_GRADIENTS) {
        operands.gradient_x = arg++;
        operands.gradient_y = arg++;
    }
    if (lookup & (LOOKUP_OFFSET | LOOKUP_OFFSETS)) operands.offset = arg++;
    if (lookup & LOOKUP_BIAS) operands.bias = arg++;
    if (lookup & LOOKUP_COMPONENT) operands.component = arg++;
    operands.arg_count = arg;
    return operands;
}
