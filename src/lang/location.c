/* location.c - counts locations. */
#include "lang/location.h"

uint32_t location_count(const Type *type, LocationKind kind)
{
    uint64_t count = 0;
    if (type->kind == TYPE_ARRAY) {
        count = (uint64_t)MAX(type->length, 1) * location_count(type->element, kind);
    } else if (type_has_members(type)) {
        for (uint32_t i = 0; i < type->record->member_count; i++)
            count += location_count(type->record->members[i].type, kind);
    } else if (kind == LOCATION_UNIFORM || !type_is_basic(type)) {
        count = 1;
    } else {
        bool is_wide = kind == LOCATION_VARYING && scalar_is_64_bit(type->scalar) && type->rows > 2;
        count = (uint64_t)type->columns << is_wide;
    }
    return (uint32_t)MIN(count, INT32_MAX);
}

bool variable_is_patch(const Variable *variable)
{
    const Type *type = type_innermost(variable->type);
    unsigned flags = variable->qualifiers.flags;
    if (type->kind == TYPE_BLOCK && type->record->member_count)
        flags |= type->record->members[0].qualifiers.flags;
    return flags & QUALIFIER_PATCH;
}

bool variable_is_per_vertex(const Variable *variable, Stage stage)
{
    if (variable->type->kind != TYPE_ARRAY || variable_is_patch(variable)) return false;
    if (variable->qualifiers.storage == STORAGE_OUTPUT) return stage == STAGE_TESS_CONTROL;
    return variable->qualifiers.storage == STORAGE_INPUT && stage >= STAGE_TESS_CONTROL &&
           stage <= STAGE_GEOMETRY;
}

uint32_t interface_vertex_count(const Interface *interface, Storage storage, uint32_t most_in_patch)
{
    if (storage == STORAGE_OUTPUT)
        return (uint32_t)layout_get(&interface->output_layout, LAYOUT_VERTICES, 0);
    if (interface->dialect.stage != STAGE_GEOMETRY) return most_in_patch;
    if (!layout_has(&interface->input_layout, LAYOUT_PRIMITIVE)) return 0;
    return primitive_input_vertices((Primitive)interface->input_layout.value[LAYOUT_PRIMITIVE]);
}
