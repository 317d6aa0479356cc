/* vulkan.c - what Vulkan asks of resources and of their uses (GL_KHR_vulkan_glsl, and
 * EXT_nonuniform_qualifier).  What it only adds or removes is in the tables of the language. */
#include "front/check/vulkan.h"

#include "front/ast_query.h"

/* ---- Declarations ---- */

/* Section 4.4.5. */
void vulkan_begin_unit(Checker *c)
{
    layout_set(&c->defaults.uniform, LAYOUT_PACKING, PACKING_STD140);
    layout_set(&c->defaults.buffer, LAYOUT_PACKING, PACKING_STD430);
}

/* Section 4.4.1.  That a block's members have all or none is checked with its layout. */
static void check_location(Checker *c, const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    if (layout_has(variable->qualifiers.layout, LAYOUT_LOCATION)) return;
    for (uint32_t i = 0; type->kind == TYPE_BLOCK && i < type->record->member_count; i++)
        if (layout_has(type->record->members[i].qualifiers.layout, LAYOUT_LOCATION)) return;
    check_error(c, variable->span, "'%s' needs 'layout(location = N)' in Vulkan GLSL",
                check_variable_name(variable));
}

/* Section 4.4.3. */
static void check_push_constants(Checker *c, const Variable *block)
{
    const Variable *earlier = c->vulkan.push_constants;
    c->vulkan.push_constants = block;
    if (block->type->kind == TYPE_ARRAY) {
        check_error(c, block->span, "a block of push constants cannot be an array");
    } else if (earlier) {
        check_error(c, block->span, "a shader has only one block of push constants");
        check_note_declaration(c, earlier->span, check_variable_name(earlier));
    }
}

/* "Subpass Qualifier": an array takes an index for each element. */
static void claim_attachments(Checker *c, const Variable *input)
{
    int32_t first = layout_get(input->qualifiers.layout, LAYOUT_INPUT_ATTACHMENT, -1);
    int64_t end = (int64_t)first + MAX(input->type->components, 1);
    int32_t limit = check_limit(c, LIMIT_MAX_INPUT_ATTACHMENTS);
    if (first < 0) {
        check_error(c, input->span, "'%s' needs 'layout(input_attachment_index = N)'",
                    input->name->text);
        return;
    }
    if (end > limit) {
        check_error(c, input->span, "input attachment %lld is past the limit %s (%d)",
                    (long long)end - 1, limit_name(LIMIT_MAX_INPUT_ATTACHMENTS), limit);
        return;
    }
    while (c->vulkan.attachments.count < end)
        ARRAY_PUSH(&c->scratch, &c->vulkan.attachments, NULL);
    for (int32_t i = first; i < end; i++) {
        const Variable *owner = c->vulkan.attachments.items[i];
        c->vulkan.attachments.items[i] = input;
        if (!owner) continue;
        check_error(c, input->span, "input attachment %d already belongs to '%s'", i,
                    owner->name->text);
        check_note_declaration(c, owner->span, owner->name->text);
        return;
    }
}

static void check_descriptor(Checker *c, const Variable *variable)
{
    if (!layout_has(variable->qualifiers.layout, LAYOUT_BINDING))
        check_error(c, variable->span, "'%s' needs 'layout(binding = N)' in Vulkan GLSL",
                    check_variable_name(variable));
    else if (type_innermost(variable->type)->kind == TYPE_SUBPASS_INPUT)
        claim_attachments(c, variable);
}

void vulkan_check_global(Checker *c, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (type_innermost(variable->type)->kind == TYPE_ERROR || storage == STORAGE_SHARED) return;
    if (variable->qualifiers.flags & QUALIFIER_NONUNIFORM && storage != STORAGE_INPUT)
        check_error(c, variable->span, "of the interface, only an input can be 'nonuniformEXT'");
    else if (storage_is_in_or_out(storage))
        check_location(c, variable);
    else if (variable_is_descriptor(variable))
        check_descriptor(c, variable);
    else if (variable_is_push_constant(variable))
        check_push_constants(c, variable);
    else if (storage == STORAGE_UNIFORM) /* any other has been refused, and may have no name */
        check_error(c, variable->span,
                    "the uniform '%s' must be in a block in Vulkan GLSL, since it is not opaque",
                    variable->name->text);
}

void vulkan_check_overlaps(Checker *c, const MemoryLayout *layout)
{
    const Record *block = layout->type->record;
    const MemoryMember *placed = layout->members;
    const MemoryMember **sorted = memory_layout_by_offset(&c->scratch, layout);
    for (uint32_t i = 1; i < block->member_count; i++) {
        const MemoryMember *lower = sorted[i - 1];
        bool is_endless = lower->layout->type->traits & HOLDS_UNSIZED_ARRAY;
        if (sorted[i]->offset - lower->offset >= lower->layout->size && !is_endless) continue;
        const Member *member = &block->members[sorted[i] - placed];
        check_error(c, member->span, "'%s' is at offset %u, which lies within '%s'",
                    member->name->text, sorted[i]->offset,
                    block->members[lower - placed].name->text);
    }
}

/* ---- Textures and samplers ---- */

/* "Sampler Constructors".  Either kind of sampler suits a shadow lookup, and any other. */
Expr *vulkan_combine(Checker *c, const Type *type, Arguments arguments)
{
    const Type *wanted = type_opaque_like(TYPE_TEXTURE, type, false);
    if (arguments.count != 2 || arguments.items[0]->type != wanted ||
        arguments.items[1]->type->kind != TYPE_SAMPLER_STATE) {
        check_error(c, arguments.span, "'%s' is made from a '%s' and a 'sampler'", type->keyword,
                    wanted->keyword);
        return expr_error(c, arguments.span);
    }
    Expr *expr = expr_new(c, EXPR_OPERATION, type, arguments.span, 2);
    expr->op = OP_COMBINE;
    for (uint32_t i = 0; i < 2; i++)
        expr_set_operand(expr, i, expr_read(c, arguments.items[i]));
    expr_take_precision(expr, expr->operands[0]);
    return expr;
}

/* Without the extension, only a texel buffer is read with no sampler. */
void vulkan_check_samplerless(Checker *c, const Builtin *builtin, const Expr *texture)
{
    if (builtin->op != OP_TEXTURE || texture->type->dimension != DIM_BUFFER)
        check_require(c, FEATURE_SAMPLERLESS, texture->span);
}

/* ---- Nonuniform indices ----
 *
 * The mark matters only on an index that picks a descriptor, so it is gathered there.  On the way,
 * nonuniformEXT(x) is a unary plus that has a `builtin`. */

static Expr *marked(Checker *c, Op op, Expr *operand, Span span)
{
    Expr *expr = expr_new(c, EXPR_OPERATION, operand->type, span, 1);
    expr->op = op;
    expr->builtin = builtin_find("nonuniformEXT");
    expr_set_operand(expr, 0, operand);
    expr_take_precision(expr, operand);
    return expr;
}

static bool picks_descriptor(const Expr *array)
{
    const Variable *variable = expr_root_variable(array);
    if (array->type->kind != TYPE_ARRAY || !variable) return false;
    const Type *element = type_innermost(array->type);
    return type_is_opaque(element) ||
           (element->kind == TYPE_BLOCK && variable_is_descriptor(variable));
}

static bool is_operation(const Expr *expr, Op op)
{
    return expr->kind == EXPR_OPERATION && expr->op == op;
}

static void mark_descriptor_indices(Checker *c, Expr *expr)
{
    if (is_operation(expr, OP_COMBINE)) {
        mark_descriptor_indices(c, expr->operands[0]);
        mark_descriptor_indices(c, expr->operands[1]);
    }
    for (; expr_selects_part(expr); expr = expr->operands[0]) {
        if (expr->kind != EXPR_INDEX || !picks_descriptor(expr->operands[0])) continue;
        Expr *index = expr->operands[1];
        if (!index->value && !is_operation(index, OP_NONUNIFORM))
            expr->operands[1] = marked(c, OP_NONUNIFORM, index, index->span);
    }
}

Expr *vulkan_nonuniform(Checker *c, Expr *operand, Span span)
{
    mark_descriptor_indices(c, operand);
    if (!type_is_basic(operand->type)) return operand;
    return marked(c, OP_NONE, expr_read(c, operand), span);
}

static bool is_nonuniform(const Expr *expr)
{
    for (;; expr = expr->operands[0]) {
        unsigned flags = 0;
        if (expr->kind == EXPR_VARIABLE) flags = expr->variable->qualifiers.flags;
        if (expr->kind == EXPR_CALL) flags = expr->function->signature.qualifiers.flags;
        if (expr->kind == EXPR_MEMBER)
            flags = expr->operands[0]->type->record->members[expr->member].qualifiers.flags;
        if (flags & QUALIFIER_NONUNIFORM) return true;
        if (expr->kind == EXPR_OPERATION && expr->builtin && expr->builtin->op == OP_NONUNIFORM)
            return true;
        for (uint32_t i = 1; i < expr->operand_count; i++)
            if (is_nonuniform(expr->operands[i])) return true;
        if (!expr->operand_count) return false;
    }
}

Expr *vulkan_mark_index(Checker *c, const Expr *array, Expr *index)
{
    if (!check_has(c, FEATURE_NONUNIFORM) || !picks_descriptor(array) || !is_nonuniform(index))
        return index;
    return marked(c, OP_NONUNIFORM, index, index->span);
}
