/* expand.h - what several targets lack, built from simpler operations at the builder's site. */
#ifndef SHALE_EMIT_EXPAND_H
#define SHALE_EMIT_EXPAND_H

#include "ir/builder.h"

/* ALL_EQUAL or ANY_UNEQUAL, from comparisons by component.  The code grows with the type. */
Ref expand_whole_comparison(Builder *b, Op op, Ref x, Ref y);

/* An operation by component that gives a matrix, or OUTER_PRODUCT, one column at a time. */
Ref expand_by_columns(Builder *b, const Inst *inst, const Ref *args);

/* MIN3, MAX3 or MID3. */
Ref expand_trinary(Builder *b, Op op, const Ref *args);

/* SELECT with a scalar condition, as an IF. */
Ref expand_select(Builder *b, const Inst *inst, const Ref *args);

/* ADD_CARRY or SUB_BORROW.  The caller stores the carry. */
Ref expand_with_carry(Builder *b, Op op, Ref x, Ref y, Ref *carry);

/* The same operation on other operands. */
Ref build_like(Builder *b, const Inst *inst, Ref *args);

/* The place of a member, element, column or component. */
Ref build_part_of_place(Builder *b, Ref place, uint32_t index);

#endif
