/* sizes.c - gives a size to each array that was declared without one (GLSL 4.60 section 4.1.9).
 * An array over the vertices of a primitive gets their number, and any other the least that covers
 * its constant indices. */
#include "lang/location.h"
#include "link/match.h"

/* GLSL 4.60 sections 4.4.1.2 and 4.4.2.2; the layout may have come from another unit. */
static void check_vertex_count(Linker *linker, const Variable *variable, uint32_t vertices)
{
    uint32_t length = variable->type->length;
    if (length && length != vertices)
        diag_error(linker->diag, variable->span,
                   "%s has size %u, but the stage's layout gives %u vertices",
                   variable_describe(linker, variable), length, vertices);
    else if (variable->length_used > vertices)
        diag_error(linker->diag, variable->span,
                   "%s is indexed with %u, but there are only %u vertices",
                   variable_describe(linker, variable), variable->length_used - 1, vertices);
}

static bool give_size(Linker *linker, const Type **type, uint32_t length)
{
    if ((*type)->kind != TYPE_ARRAY || (*type)->length) return false;
    *type = type_array(linker->types, (*type)->element, MAX(length, 1));
    return true;
}

/* A type sums up its parts when it is made, so a block whose members change is made again. */
static const Type *with_settled_members(Linker *linker, const Type *type, Storage storage)
{
    if (type->kind == TYPE_ARRAY)
        return type_array_like(linker->types, with_settled_members(linker, type->element, storage),
                               type);
    if (type->kind != TYPE_BLOCK || !(type->traits & HOLDS_UNSIZED_ARRAY)) return type;
    Record *block = type->record;
    for (uint32_t i = 0; i + (storage == STORAGE_BUFFER) < block->member_count; i++) {
        Member *member = &block->members[i];
        if (storage == STORAGE_BUFFER && member->type->kind == TYPE_ARRAY && !member->type->length)
            diag_error(linker->diag, member->span,
                       "only the last member of a buffer block may have no size");
        member->is_implicitly_sized |= give_size(linker, &member->type, member->length_used);
    }
    return type_declare(linker->types, TYPE_BLOCK, block);
}

void sizes_settle(Linker *linker, const Unit *unit)
{
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        Storage storage = variable->qualifiers.storage;
        uint32_t vertices =
            variable_is_per_vertex(variable, unit_stage(unit))
                ? interface_vertex_count(&unit->interface, storage,
                                         linker_limit(linker, LIMIT_MAX_PATCH_VERTICES))
                : 0;
        if (vertices && (storage == STORAGE_OUTPUT || unit_stage(unit) == STAGE_GEOMETRY))
            check_vertex_count(linker, variable, vertices);
        if (!(variable->type->traits & HOLDS_UNSIZED_ARRAY)) continue;

        uint32_t length = variable->is_runtime_array ? RUNTIME_ARRAY_LENGTH
                                                     : MAX(vertices, variable->length_used);
        variable->is_implicitly_sized |= give_size(linker, &variable->type, length);
        variable->type = with_settled_members(linker, variable->type, storage);
        uint32_t most = linker_limit(linker, LIMIT_MAX_TYPE_COMPONENTS);
        if (variable->type->components > most)
            diag_error(
                linker->diag, variable->span, "its indices give %s more than %u components (%s)",
                variable_describe(linker, variable), most, limit_name(LIMIT_MAX_TYPE_COMPONENTS));
    }
}
