/* probes.h - what the lowering adds when LowerOptions.is_probed is set. */
#ifndef SHALE_LOWER_PROBES_H
#define SHALE_LOWER_PROBES_H

#include "ir/probe.h"
#include "lower/lower.h"
#include "lower/lowering.h"

void lower_build_probe(Lowering *l, ProbeKind kind, SourcePos pos, Ref subject);

/* `subject` is a value, a place whose name and contents are shown, or REF_NONE. */
static inline void lower_probe(Lowering *l, ProbeKind kind, Span span, Ref subject)
{
    if (UNLIKELY(l->is_probed)) lower_build_probe(l, kind, span.begin, subject);
}

/* Before a statement that would otherwise leave no trace. */
void lower_probe_statement(Lowering *l, const Stmt *stmt);

/* At the top of a function, once its parameters are bound. */
void lower_probe_entry(Lowering *l, const Signature *signature);

/* What a function gives if it ends with no `return`: zero, which if probed counts as unset. */
Ref lower_missing_result(Lowering *l, const Signature *signature);

/* Gives the module a new `main`, which shows the inputs, calls the old one, and shows the outputs.
 * If there is an entry, it calls that too, and shows its results instead. */
void lower_wrap_main(Lowering *l, Func *entry);

#endif
