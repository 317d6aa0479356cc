/* linker.h - what the steps of the linker share.  link.c lists them in order. */
#ifndef SHALE_LINK_LINKER_H
#define SHALE_LINK_LINKER_H

#include "lang/location.h"
#include "link/link.h"

typedef struct Linker {
    Context *context;
    Diagnostics *diag;
    Types *types;
    Arena scratch;
    const LinkOptions *options;
    Program *program;
    Dialect dialect; /* the highest version among the units */
} Linker;

/* Where a message about a whole stage points. */
static inline Span unit_span(const Unit *unit)
{
    return unit->main ? unit->main->signature.span : span_at(SOURCE_POS_NONE);
}

/* Whether the stages are only made ready for lowering, and left for a driver to link. */
static inline bool linker_keeps_stages_apart(const Linker *linker)
{
    return linker->options->mode == LINK_STAGES_APART || linker->options->mode == LINK_LONE_UNIT;
}

static inline uint32_t linker_limit(const Linker *linker, Limit limit)
{
    return (uint32_t)linker->options->limits->value[limit];
}

/* The declaration of a variable's block, or NULL if it is no block. */
static inline Record *variable_block(const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    return type->kind == TYPE_BLOCK ? type->record : NULL;
}

/* The name by which other shaders know a variable: for a block, not that of its instance. */
static inline const Name *variable_link_name(const Variable *variable)
{
    const Record *block = variable_block(variable);
    return block ? block->name : variable->name;
}

/* -1 if the source gives none.  A block with no location of its own has one on every member, or on
 * none. */
static inline int32_t variable_given_location(const Variable *variable)
{
    const Record *block = variable_block(variable);
    int32_t location = layout_get(variable->qualifiers.layout, LAYOUT_LOCATION, -1);
    return location < 0 && block && block->member_count ? member_location(&block->members[0], -1)
                                                        : location;
}

/* The built-in variable of this meaning and storage, or NULL if the unit never names it. */
Variable *unit_find_builtin(const Unit *unit, BuiltinVariableId id, Storage storage);

/* The steps.  Each is in the file that its name starts with. */

/* These two take the units of one stage, when it has several. */
void builtins_match_units(Linker *linker, Unit *const *units, uint32_t count);
NEVER_NULL Unit *join_units(Linker *linker, Unit *const *units, uint32_t count);

/* Holds the result to the rules that each unit has kept on its own. */
void stage_check_joined(Linker *linker, const Unit *unit);

/* These come before arrays are sized.  uniforms_match() lists the program's uniforms. */
void resources_check_complexity(Linker *linker);
void calls_check(Linker *linker, const Unit *unit);
void stage_check_layout(Linker *linker, const Unit *unit);
void uniforms_match(Linker *linker);
void descriptors_match(Linker *linker); /* in its place, for Vulkan */

void sizes_settle(Linker *linker, const Unit *unit);

/* These need the sizes.  varyings_match() goes on to locations_assign(). */
void stage_check_outputs(Linker *linker, const Unit *unit);
void builtins_match_stages(Linker *linker, const Unit *producer, const Unit *consumer);
void varyings_match(Linker *linker, const Unit *producer, const Unit *consumer);
void uniforms_place(Linker *linker);
void feedback_lay_out(Linker *linker, const Unit *unit);
void resources_check(Linker *linker);

/* Gives locations to the outputs of one stage and the inputs of the next; either may be NULL.
 * `partners` maps each input that has one to its output. */
void locations_assign(Linker *linker, const Unit *producer, const Unit *consumer,
                      const PointerMap *partners);

/* walk.c: calls visit() on each expression of a function. */
typedef void ExprVisitor(void *data, const Expr *expr);
void walk_expressions(Linker *linker, const Function *function, ExprVisitor *visit, void *data);

/* Empties each branch of an `if` that its constant condition rules out. */
void walk_dropping_dead_branches(Linker *linker, const Function *function);

#endif
