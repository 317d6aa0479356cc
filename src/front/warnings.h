/* warnings.h - finds likely bugs in a shader that is valid.  See docs/guides/validate.md. */
#ifndef SHALE_FRONT_WARNINGS_H
#define SHALE_FRONT_WARNINGS_H

#include "base/context.h"
#include "front/ast.h"

/* The unit must be free of errors. */
void warn_about_unit(Context *context, const Unit *unit);

/* Its parts, for warnings.c. */

/* A constant divisor of zero, or a literal that the operation's precision cannot hold. */
void warn_about_constant_operand(Diagnostics *diag, const Expr *operation, uint32_t operand);
void warn_about_stored_literal(Diagnostics *diag, const Expr *value, Precision precision);

void warn_about_divergence(Context *context, const Unit *unit);

#endif
