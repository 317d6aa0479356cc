/* blocks.c - turns each block that the target cannot declare into a variable for each member.
 *
 * Stages match blocks by the block's name and not the instance's, so the member `m` of `Block` is
 * called `Block_m`; in a uniform block with no instance name it stays `m`.  An array of blocks
 * becomes an array for each member. */
#include "emit/translate/translator.h"

static const Name *member_name(Translator *t, const Variable *block, const Member *member)
{
    if (!block->name && block->qualifiers.storage == STORAGE_UNIFORM) return member->name;
    return names_fresh(t, "%s_%s", type_innermost(block->type)->record->name->text,
                       member->name->text);
}

static Variable *declare_member(Translator *t, const Variable *block, const Member *member)
{
    const Type *type = with_dimensions_of(t->module->types, block->type, member->type);
    Variable *variable = translator_declare(t, block, member_name(t, block, member), type);
    variable->span = member->span;
    variable->qualifiers.flags |= member->qualifiers.flags;
    variable->qualifiers.precision = member->qualifiers.precision;
    variable->qualifiers.interpolation = member->qualifiers.interpolation;
    names_set_origin(t, variable, "%s.%s", names_origin(t, block), member->name->text);
    return variable;
}

/* GLSL 1.40 has uniform blocks, but no instance names. */
static void drop_instance_name(Translator *t, Variable *block)
{
    Record *record = block->type->record;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Name *name = member_name(t, block, &record->members[i]);
        const char *origin = arena_format(&t->scratch, "%s.%s", names_origin(t, block),
                                          record->members[i].name->text);
        names_report(t, STORAGE_UNIFORM, origin, name->text, NULL);
        record->members[i].name = name;
    }
    block->name = NULL;
}

static bool must_be_flattened(Translator *t, Variable *block)
{
    Storage storage = block->qualifiers.storage;
    if (storage_is_in_or_out(storage))
        return !target_takes(t, availability_of(FEATURE_IO_BLOCKS), REACH_EXTENSION);
    if (storage != STORAGE_UNIFORM) return false;
    if (t->target->vulkan) return false;
    if (t->options->flattens_blocks || variable_is_push_constant(block) ||
        !target_has(t, FEATURE_UNIFORM_BLOCKS))
        return true;
    if (!block->name || target_has(t, FEATURE_INSTANCE_NAMES)) return false;
    if (block->type->kind == TYPE_ARRAY) return true;
    drop_instance_name(t, block);
    return false;
}

static bool flatten(Translator *t, Variable *block)
{
    const Type *type = type_innermost(block->type);
    if (type->kind != TYPE_BLOCK || block->builtin || !must_be_flattened(t, block)) return false;
    Variable **members = ARENA_TAKE_N(&t->scratch, Variable *, type->record->member_count);
    for (uint32_t i = 0; i < type->record->member_count; i++)
        members[i] = declare_member(t, block, &type->record->members[i]);
    pointer_map_put(&t->scratch, &t->flattened, block, members);
    return true;
}

static bool rewrite_member(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    (void)state;
    const Inst *inst = rebuild_source(rb, ref);
    if (inst->op != OP_MEMBER && inst->op != OP_ELEMENT) return false;
    if (type_innermost(rebuild_source(rb, inst->arg[0])->type)->kind != TYPE_BLOCK) return false;
    const Variable *block = rebuild_source(rb, ir_place_root(rb->source, ref))->variable;
    Variable **members = pointer_map_get(&t->flattened, block);
    if (members && inst->op == OP_MEMBER)
        rb->copies[ref] = same_elements(rb, inst->arg[0], members[inst->index]);
    return members;
}

void translate_blocks(Translator *t)
{
    translator_filter(t, flatten);
    if (t->flattened.count) translator_rewrite_all(t, rewrite_member, NULL);
}
