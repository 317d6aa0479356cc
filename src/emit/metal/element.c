/* element.c - finds Metal's type for the components of an expression.
 *
 * ES 3.20 section 4.7.3 is followed: an operation is on halves only if its precision allows that
 * and no operand is a float.  A literal counts as a float if a half has not the range for it. */
#include "emit/metal/printer.h"

#include <math.h>

#define LARGEST_HALF 65504.0F
#define LEAST_NORMAL_HALF 0x1p-14F

bool metal_fits_half(const Type *type, const Scalar *value)
{
    for (uint32_t i = 0; i < type->components; i++) {
        float size = fabsf(scalar_float(value[i]));
        if (size != 0 && !(size >= LEAST_NORMAL_HALF && size <= LARGEST_HALF)) return false;
    }
    return true;
}

const MemoryLayout *metal_layout_at(const Printer *printer, Ref ref)
{
    const Inst *inst = body_inst(&printer->body, ref);
    if (inst->op == OP_MEMBER || inst->op == OP_ELEMENT)
        return memory_layout_of_part(metal_layout_at(printer, inst->arg[0]),
                                     body_type(&printer->body, inst->arg[0]), inst->index);
    const Global *global = metal_global(printer, inst);
    return global ? global->layout : NULL;
}

bool metal_is_packed(const Printer *printer, Ref ref)
{
    const Inst *member =
        body_match(&printer->body, body_without_load(&printer->body, ref), OP_MEMBER);
    return member && member->type->kind == TYPE_VECTOR && member->type->rows == 3 &&
           metal_layout_at(printer, member->arg[0]);
}

/* Those that Metal has for floats alone, or whose point is their bits. */
static bool needs_floats(Op op)
{
    if (op_has(op, OPF_INTRINSIC)) return op != OP_DFDX && op != OP_DFDY && op != OP_FWIDTH;
    return op == OP_BITCAST || op == OP_LDEXP || op == OP_INVERSE ||
           (op >= OP_PACK_UNORM_2X16 && op <= OP_UNPACK_UINT_2X32);
}

Element metal_working_element(const Printer *printer, const Inst *inst)
{
    if (!inst->precision || inst->precision == PRECISION_HIGH || needs_floats(inst->op))
        return ELEMENT_FLOAT;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        /* A half counts exactly only up to 2048, which is less than a mediump int does. */
        if (scalar_is_integer(body_type(&printer->body, inst->arg[i])->scalar) ||
            metal_element_of(printer, inst->arg[i]) == ELEMENT_FLOAT)
            return ELEMENT_FLOAT;
    }
    return ELEMENT_HALF;
}

static Element element_of_part(const Printer *printer, const Inst *inst)
{
    const Type *whole = body_type(&printer->body, inst->arg[0]);
    Element wide = metal_element(inst->type, PRECISION_HIGH);
    if (inst->op == OP_LOAD || !type_has_members(whole)) {
        Element element = metal_element_of(printer, inst->arg[0]);
        return element ? element : wide;
    }
    if (metal_layout_at(printer, inst->arg[0])) return wide == ELEMENT_BOOL ? ELEMENT_UINT : wide;
    return declared_element(printer, inst->type, &whole->record->members[inst->index].qualifiers);
}

static Element find_element(const Printer *printer, const Inst *inst)
{
    Element wide = metal_element(inst->type, PRECISION_HIGH);
    switch (inst->op) {
    case OP_VARIABLE: return metal_global(printer, inst)->element;
    case OP_UNDEFINED:
    case OP_CONSTANT:
        if (wide != ELEMENT_FLOAT || !type_is_basic(inst->type)) return wide;
        return inst->op == OP_CONSTANT && !metal_fits_half(inst->type, inst->value) ? wide
                                                                                    : ELEMENT_NONE;
    case OP_LOAD:
    case OP_MEMBER:
    case OP_ELEMENT:
    case OP_EXTRACT:
    case OP_INDEX:
    case OP_SWIZZLE: return element_of_part(printer, inst);
    case OP_BIT_COUNT:
    case OP_FIND_LSB:
    case OP_FIND_MSB: return metal_element(body_type(&printer->body, inst->arg[0]), PRECISION_HIGH);
    case OP_CALL:
        return declared_element(printer, inst->type, &inst->callee->signature->qualifiers);
    case OP_COMBINE:
    case OP_TEXTURE:
    case OP_IMAGE_LOAD: return metal_element_of(printer, inst->arg[0]);
    default: break;
    }
    bool is_real = wide == ELEMENT_FLOAT && type_is_basic(inst->type);
    return is_real ? metal_working_element(printer, inst) : wide;
}

Element metal_element_of(const Printer *printer, Ref ref)
{
    const Local *local = body_local(&printer->body, ref);
    if (local)
        return metal_element(local->type, local->type->traits & HOLDS_OPAQUE ? PRECISION_HIGH
                                                                             : local->precision);
    const Inst *inst = body_inst(&printer->body, ref);
    if (ref_is_leaf(ref)) return find_element(printer, inst);
    uint8_t *known = &metal_of(printer)->elements[ref];
    if (!*known) *known = (uint8_t)(find_element(printer, inst) + 1);
    return (Element)(*known - 1);
}
