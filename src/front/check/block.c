/* block.c - interface blocks (GLSL 4.60 section 4.3.9). */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"
#include "lang/location.h"

static bool is_per_vertex_block(const Name *name)
{
    return name_is(name, "gl_PerVertex");
}

static void check_block_qualifiers(Checker *c, const QualifierList *list, Span span)
{
    Storage storage = list->meaning.storage;
    Stage stage = c->dialect->stage;
    QualifierSet allowed =
        WITH(LAYOUT) | WITH(PRECISE) | WITH(UNIFORM) | WITH(BUFFER) | WITH(IN) | WITH(OUT);
    if (storage == STORAGE_BUFFER) allowed |= WITH_MEMORY;
    if (storage_is_in_or_out(storage)) allowed |= interface_qualifiers(c, storage) & WITH(PATCH);
    if (!qualifiers_allow(c, list, allowed, "a block")) return;

    if (storage == STORAGE_LOCAL)
        check_error(c, span, "a block needs 'in', 'out', 'uniform' or 'buffer'");
    else if (!scope_is_global(c))
        check_error(c, span, "a block cannot be declared inside a function");
    else if (storage == STORAGE_UNIFORM)
        check_require(c, FEATURE_UNIFORM_BLOCKS, span);
    else if (!storage_is_in_or_out(storage) || !check_require(c, FEATURE_IO_BLOCKS, span))
        return;
    else if (stage == STAGE_COMPUTE || storage_is_outermost(storage, stage))
        check_error(c, span, "%s cannot be a block", interface_description(c, storage));
}

/* A block's name belongs to its interface, and to nothing else at global scope. */
static void claim_block_name(Checker *c, Storage storage, Identifier name)
{
    scope_check_name(c, name);
    Word *word = check_word(c, name.name);
    const Symbol *symbol = scope_find_here(c, name.name);
    if (symbol)
        scope_report_redeclared(c, name, symbol->identifier.span);
    else if (word->functions)
        scope_report_redeclared(c, name, word->functions->signature.span);
    else if (word->block_storages >> storage & 1)
        check_error(c, name.span, "there is already a block '%s'", name.name->text);
    word->block_storages |= (uint16_t)(1U << storage);
}

void declare_block_head(Checker *c, const QualifierList *list, Identifier name)
{
    check_block_qualifiers(c, list, name.span);
    if (!is_per_vertex_block(name.name) || !storage_is_in_or_out(list->meaning.storage))
        claim_block_name(c, list->meaning.storage, name);
}

static QualifierSet member_qualifiers(const Checker *c, const QualifierList *block)
{
    Storage storage = block->meaning.storage;
    QualifierSet allowed = (block->words & (WITH_STORAGE | WITH(PATCH))) | WITH(LAYOUT) |
                           WITH(PRECISE) | WITH_PRECISION;
    if (storage == STORAGE_BUFFER) allowed |= WITH_MEMORY;
    return storage_is_in_or_out(storage)
               ? allowed | (interface_qualifiers(c, storage) & ~WITH(PATCH))
               : allowed;
}

Member declare_block_member(Checker *c, const QualifierList *block, const QualifierList *list,
                            Declarator declarator)
{
    Storage storage = block->meaning.storage;
    Identifier identifier = declarator.identifier;
    qualifiers_allow(c, list, member_qualifiers(c, block), "a member of this block");
    bool may_lack_size =
        !c->dialect->es || storage == STORAGE_BUFFER || name_is_builtin(identifier.name);
    declarator.type =
        declared_type(c, declarator, may_lack_size ? UNSIZED_OUTERMOST : UNSIZED_NEVER, "a member");
    if (declarator.type->traits & (HOLDS_OPAQUE | HOLDS_YUV_STANDARD)) {
        check_error(c, identifier.span, "a block cannot hold the opaque type in '%s'",
                    check_type_name(c, declarator.type));
        declarator.type = type_error();
    }
    Member member = {.name = identifier.name,
                     .type = declarator.type,
                     .qualifiers = qualifiers_resolve(c, list, STORAGE_LOCAL, declarator),
                     .span = identifier.span};
    if (storage_is_in_or_out(storage)) {
        Qualifiers effective = member.qualifiers;
        effective.storage = storage;
        interface_check_type(c, &effective, declarator, true);
    }
    layout_check_member(c, block, list, &member);
    return member;
}

static void check_es_arrays(Checker *c, const Variable *block, const Record *record)
{
    const Type *type = variable_vertex_type(block, c->dialect->stage);
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_ARRAY)
        check_error(c, block->span, "GLSL ES has no arrays of arrays of blocks");
    if (block->qualifiers.storage != STORAGE_BUFFER) return;
    for (uint32_t i = 0; i + 1 < record->member_count; i++)
        if (record->members[i].type->traits & HOLDS_UNSIZED_ARRAY)
            check_error(c, record->members[i].span,
                        "only the last member of a buffer block may have no size");
}

static void declare_names(Checker *c, Variable *variable, const Record *record)
{
    if (variable->name) {
        check_require(c, FEATURE_INSTANCE_NAMES, variable->span);
        scope_declare(c, SYMBOL_VARIABLE, (Identifier){variable->name, variable->span})->variable =
            variable;
    }
    for (uint32_t i = 0; i < record->member_count; i++) {
        Identifier identifier = {record->members[i].name, record->members[i].span};
        const Symbol *earlier = scope_find_here(c, identifier.name);
        if (variable->name) {
            scope_check_name(c, identifier);
        } else if (!earlier || earlier->variable != variable) {
            Symbol *symbol = scope_declare(c, SYMBOL_MEMBER, identifier);
            symbol->variable = variable;
            symbol->member = i;
        }
    }
}

void declare_block(Checker *c, const QualifierList *list, Declarator instance)
{
    Storage storage = list->meaning.storage;
    const Record *record = type_innermost(instance.type)->record;
    if (!record) {
        scope_declare(c, SYMBOL_UNKNOWN, instance.identifier);
        return;
    }
    if (is_per_vertex_block(record->name) && storage_is_in_or_out(storage)) {
        redeclare_per_vertex(c, list, instance);
        return;
    }
    Variable *variable = variable_new(c->arena, instance.identifier.name, instance.type, storage);
    variable->span = instance.identifier.span;
    variable->qualifiers = list->meaning;

    bool may_lack_size = interface_is_per_vertex(c, &variable->qualifiers) ||
                         (c->dialect->vulkan && !storage_is_in_or_out(storage));
    declared_type(c, instance, may_lack_size ? UNSIZED_OUTERMOST : UNSIZED_NEVER, "a block");
    if (c->dialect->es) check_es_arrays(c, variable, record);
    interface_size_array(c, variable, variable->span);
    layout_apply_to_block(c, list, variable);
    if (c->dialect->vulkan) vulkan_check_global(c, variable);
    c->open_block = record->name;
    declare_names(c, variable, record);
    c->open_block = NULL;
    ARRAY_PUSH(c->arena, &c->unit->interface.globals, variable);
}
