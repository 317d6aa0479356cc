/* formula.c - gives a node of a formula its value, through the one evaluator. */
#include "lang/formula.h"

#include "lang/eval.h"
#include "lang/variable.h"

void formula_evaluate(Formula *formula)
{
    if (formula->op == OP_CONSTANT) return;
    if (formula->op == OP_VARIABLE) {
        formula->value = *formula->variable->value;
        return;
    }
    Constant args[COUNT_OF(formula->arg)];
    for (uint32_t i = 0; i < op_info(formula->op)->arg_count; i++)
        args[i] = (Constant){formula->arg[i]->type, &formula->arg[i]->value};
    if (!eval_op(formula->op, formula->type, args, &formula->value)) formula->value = (Scalar){0};
}
