/* place.c - which variable an expression is part of, and whether it may be read or written
 * (GLSL 4.60 section 5.8). */
#include "front/ast_query.h"
#include "front/check/expr.h"

Place place_of(const Expr *expr)
{
    Place place = {0};
    for (; expr_selects_part(expr); expr = expr->operands[0]) {
        const Type *whole = expr->operands[0]->type;
        if (whole->kind == TYPE_BLOCK) place.member = &whole->record->members[expr->member];
    }
    if (expr->kind != EXPR_VARIABLE) return (Place){0};
    place.variable = expr->variable;
    place.flags = expr->variable->qualifiers.flags;
    if (place.member) place.flags |= place.member->qualifiers.flags;
    return place;
}

static const char *place_name(Place place)
{
    return place.member ? place.member->name->text : check_variable_name(place.variable);
}

static void note_place(Checker *c, Place place)
{
    check_note_declaration(c, place.member ? place.member->span : place.variable->span,
                           place_name(place));
}

NO_INLINE static void read_part(Checker *c, const Expr *expr)
{
    Place place = place_of(expr);
    if (!place.variable) return;
    place.variable->usage |= USAGE_READ;
    /* On an image, the qualifier is about the texels and not about the variable. */
    if (UNLIKELY(place.flags & QUALIFIER_WRITEONLY) && place.member) {
        check_error(c, expr->span, "cannot read '%s': it is 'writeonly'", place_name(place));
        note_place(c, place);
    }
}

void place_read(Checker *c, const Expr *expr)
{
    const Expr *whole = expr->kind == EXPR_SWIZZLE ? expr->operands[0] : expr;
    if (whole->kind == EXPR_VARIABLE)
        whole->variable->usage |= USAGE_READ;
    else
        read_part(c, expr);
}

static const char *reason_not_to_write(Place place, const Type *type)
{
    if (place.flags & QUALIFIER_CONST || variable_is_specialization_constant(place.variable))
        return "it is 'const'";
    if (place.variable->qualifiers.storage == STORAGE_UNIFORM) return "it is a uniform";
    if (place.variable->qualifiers.storage == STORAGE_INPUT) return "it is an input of the shader";
    if (type->traits & HOLDS_OPAQUE) return "it is or holds an opaque type";
    if (place.flags & QUALIFIER_READONLY) return "it is 'readonly'";
    return NULL;
}

static bool swizzle_repeats(Swizzle swizzle)
{
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++) {
        if (seen >> swizzle_get(swizzle, i) & 1) return true;
        seen |= 1U << swizzle_get(swizzle, i);
    }
    return false;
}

/* GLSL 4.60 section 4.3.6: an invocation of a tessellation control shader writes only its own
 * vertex.  `first_step` is what selects from the variable, or the variable itself. */
static bool writes_another_vertex(const Checker *c, Place place, const Expr *first_step)
{
    bool is_per_vertex = c->dialect->stage == STAGE_TESS_CONTROL &&
                         place.variable->qualifiers.storage == STORAGE_OUTPUT &&
                         !(place.flags & QUALIFIER_PATCH) &&
                         (!place.variable->builtin || place.variable->builtin == BUILTIN_OUT);
    if (!is_per_vertex || place.variable->type->kind != TYPE_ARRAY) return false;
    if (first_step->kind != EXPR_INDEX) return true;
    const Expr *index = first_step->operands[1];
    return index->kind != EXPR_VARIABLE || index->variable->builtin != BUILTIN_INVOCATION_ID;
}

bool place_write(Checker *c, const Expr *expr)
{
    if (expr_is_error(expr)) return false;
    Place place = place_of(expr);
    if (!place.variable) {
        check_error(c, expr->span, "cannot write to this: it is a value, not a variable");
        return false;
    }
    place.variable->usage |= USAGE_WRITTEN;
    place.variable->irregular_writes++; /* until the statement shows otherwise */

    const char *reason = reason_not_to_write(place, expr->type);
    const Expr *first_step = expr;
    for (const Expr *step = expr; expr_selects_part(step); step = step->operands[0]) {
        if (step->kind == EXPR_SWIZZLE && swizzle_repeats(step->swizzle)) {
            check_error(c, step->span, "cannot write to a swizzle that repeats a component");
            return false;
        }
        first_step = step;
    }
    if (!reason && writes_another_vertex(c, place, first_step))
        reason = "a per-vertex output is written only at the index 'gl_InvocationID'";
    if (!reason) return true;
    check_error(c, expr->span, "cannot write to '%s': %s", place_name(place), reason);
    note_place(c, place);
    return false;
}
