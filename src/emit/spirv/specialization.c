/* specialization.c - specialization constants, and the lengths and sizes that they give. */
#include "emit/spirv/writer.h"

Id spirv_specialization_constant(Writer *w, const Variable *variable)
{
    Id id = spirv_recall(w, variable);
    if (id) return id;
    ScalarKind scalar = variable->type->scalar;
    uint64_t bits = variable->value->bits;
    Id type = spirv_type(w, variable->type);
    if (scalar == SCALAR_BOOL)
        id =
            spirv_declare(w, bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse, type, NO_WORDS);
    else
        id = spirv_declare(w, SpvOpSpecConstant, type,
                           (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32)},
                           1 + scalar_is_64_bit(scalar));
    if (!variable->builtin) spirv_name(w, id, WHOLE, variable->name);
    spirv_decorate_with(w, id, WHOLE, SpvDecorationSpecId,
                        (uint32_t)variable->qualifiers.layout->value[LAYOUT_CONSTANT_ID]);
    return spirv_remember(w, variable, id);
}

static Id specialize(Writer *w, const Type *type, const uint32_t *words, size_t count)
{
    return spirv_intern(w, SpvOpSpecConstantOp, spirv_type(w, type), words, count);
}

/* No instruction that may be specialized converts, but adding zero may change the sign's type. */
static Id convert(Writer *w, const Type *to, const Type *from, Id value)
{
    if (from == to) return value;
    Id zero = spirv_constant(w, from->scalar == SCALAR_BOOL ? to : from, NULL);
    if (from->scalar == SCALAR_BOOL)
        return specialize(w, to,
                          WORDS(SpvOpSelect, value, spirv_constant(w, to, &(Scalar){1}), zero));
    return specialize(w, to,
                      WORDS(to->scalar == SCALAR_BOOL ? SpvOpINotEqual : SpvOpIAdd, value, zero));
}

static Id operation(Writer *w, const Formula *formula)
{
    uint32_t words[1 + COUNT_OF(formula->arg)] = {0};
    uint32_t count = op_info(formula->op)->arg_count;
    for (uint32_t i = 0; i < count; i++)
        words[1 + i] = spirv_formula(w, formula->arg[i]);
    const Type *first = formula->arg[0]->type;
    if (formula->op == OP_CONVERT) return convert(w, formula->type, first, words[1]);
    if (formula->op == OP_SELECT)
        return specialize(w, formula->type, WORDS(SpvOpSelect, words[3], words[2], words[1]));
    words[0] = spirv_opcode(formula->op, first->scalar);
    return specialize(w, formula->type, words, 1 + count);
}

Id spirv_formula(Writer *w, const Formula *formula)
{
    if (formula->op == OP_CONSTANT) return spirv_constant(w, formula->type, &formula->value);
    if (formula->op == OP_VARIABLE)
        return spirv_specialization_constant(w, variable_linked(formula->variable));
    Id id = spirv_recall(w, formula);
    return id ? id : spirv_remember(w, formula, operation(w, formula));
}

void spirv_work_group_size(Writer *w)
{
    const Interface *interface = w->module->interface;
    uint32_t sizes[3];
    bool is_specialized = false;
    for (unsigned axis = 0; axis < 3; axis++) {
        sizes[axis] = (uint32_t)layout_get(&interface->input_layout, LAYOUT_LOCAL_SIZE_X + axis, 1);
        is_specialized |= interface->work_group_size[axis] != NULL;
    }
    spirv_mode(w, WORDS(SpvExecutionModeLocalSize, sizes[0], sizes[1], sizes[2]));
    if (!is_specialized) return;

    /* This overrides the mode.  LocalSizeId would need a feature of Vulkan 1.3. */
    for (unsigned axis = 0; axis < 3; axis++) {
        Variable *constant = interface->work_group_size[axis];
        sizes[axis] = constant ? spirv_specialization_constant(w, variable_linked(constant))
                               : spirv_uint(w, sizes[axis]);
    }
    Id type = spirv_type(w, type_vector(SCALAR_UINT, 3));
    spirv_decorate_with(w, spirv_declare(w, SpvOpSpecConstantComposite, type, sizes, 3), WHOLE,
                        SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize);
}
