/* warn_constants.c - warnings about one constant: a divisor of zero, or a literal out of range. */
#include "front/warnings.h"

#include "lang/eval.h"

#include <math.h>

/* Devices give lowp and mediump 16 bits: a half float, or a short integer.  ES 3.20 section 4.7.1
 * allows lowp less, but a warning by that measure would blame code that runs well everywhere. */
#define HALF_LARGEST 65504.0
#define HALF_ROUNDS_TO_ZERO 0x1p-25

static double component_value(const Expr *constant, uint32_t index)
{
    return scalar_as_double(constant->type->scalar, constant->value[index]);
}

/* What happens to a value in 16 bits, or NULL if it fits. */
static const char *misfit(ScalarKind scalar, double value)
{
    if (scalar != SCALAR_FLOAT) {
        bool fits =
            scalar == SCALAR_UINT ? value <= UINT16_MAX : value >= INT16_MIN && value <= INT16_MAX;
        return fits ? NULL : "is out of the range of";
    }
    if (fabs(value) > HALF_LARGEST && isfinite(value)) return "is out of the range of";
    return value != 0 && fabs(value) <= HALF_ROUNDS_TO_ZERO ? "becomes zero as" : NULL;
}

void warn_about_stored_literal(Diagnostics *diag, const Expr *value, Precision precision)
{
    if (precision == PRECISION_NONE || precision == PRECISION_HIGH) return;
    /* A constant with a precision of its own was looked at where it was declared. */
    const Type *type = value->type;
    if (value->precision != PRECISION_NONE || !type_is_basic(type)) return;
    for (uint32_t i = 0; i < type->components; i++) {
        const char *problem = misfit(type->scalar, component_value(value, i));
        if (!problem) continue;
        diag_warning(diag, WARNING_LITERAL_RANGE, value->span, "this constant %s a %s %s", problem,
                     precision_name(precision), type_scalar(type->scalar)->keyword);
        return;
    }
}

static bool has_zero(const Expr *constant)
{
    for (uint32_t i = 0; i < constant->type->components; i++)
        if (component_value(constant, i) == 0) return true;
    return false;
}

void warn_about_constant_operand(Diagnostics *diag, const Expr *operation, uint32_t operand)
{
    const Expr *constant = operation->operands[operand];
    Op op = operation->op;
    /* `1.0 / 0.0` is how GLSL spells infinity. */
    bool spells_infinity = operation->value && scalar_is_float(operation->type->scalar);
    if (operand == 1 && (op == OP_DIV || op == OP_REM || op == OP_MOD) && !spells_infinity &&
        has_zero(constant))
        diag_warning(diag, WARNING_DIVISION_BY_ZERO, constant->span, "division by zero");

    /* A mask means the same when it is cut short, and an intrinsic's operands have precisions apart
     * from its result's. */
    if (op != OP_BIT_AND && !op_has(op, OPF_INTRINSIC))
        warn_about_stored_literal(diag, constant, operation->precision);
}
