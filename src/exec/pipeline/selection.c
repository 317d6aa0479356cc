/* selection.c - follows a path, or counts off locations, down through a variable's type. */
#include "exec/pipeline/selection.h"

#include "lang/location.h"

static void select_part(Selection *selection, uint32_t index)
{
    const Type *whole = selection->type;
    uint32_t offset = type_part_offset(whole, index);
    selection->type = type_part(whole, index);
    selection->component += offset;
    selection->room =
        type_has_members(whole) ? selection->type->components : whole->components - offset;
}

/* These three return what follows the step, or NULL. */
static const char *read_index(const char *path, uint32_t count, uint32_t *index)
{
    size_t digits = strspn(path, "0123456789");
    uint64_t value = 0;
    for (size_t i = 0; i < digits && value < count; i++)
        value = value * 10 + (uint64_t)(path[i] - '0');
    *index = (uint32_t)value;
    return digits && path[digits] == ']' && value < count ? path + digits + 1 : NULL;
}

static const char *follow_index(const char *path, Selection *selection)
{
    uint32_t index;
    path = read_index(
        path, type_has_members(selection->type) ? 0 : type_part_count(selection->type), &index);
    if (path) select_part(selection, index);
    return path;
}

static const char *follow_member(const char *path, Selection *selection)
{
    if (!type_has_members(selection->type)) return NULL;
    const Record *record = selection->type->record;
    size_t length = path_name_length(path);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Name *name = record->members[i].name;
        if (name->length != length || memcmp(name->text, path, length) != 0) continue;
        select_part(selection, i);
        return path + length;
    }
    return NULL;
}

bool selection_by_path(const Type *type, const char *path, Selection *selection)
{
    *selection = (Selection){.type = type, .room = type->components};
    for (path += path_name_length(path); path && *path;)
        path = *path == '['   ? follow_index(path + 1, selection)
               : *path == '.' ? follow_member(path + 1, selection)
                              : NULL;
    return path != NULL;
}

Binding *bindings_find_block(const Bindings *bindings, const char *name, uint32_t *element)
{
    Binding *binding = bindings_find(bindings, BINDING_UNIFORM_BLOCK, ALL_STAGES, name);
    if (!binding) binding = bindings_find(bindings, BINDING_STORAGE_BLOCK, ALL_STAGES, name);
    const char *rest = name + path_name_length(name);
    *element = 0;
    if (binding && *rest == '[')
        rest = read_index(rest + 1, binding_buffer_count(binding), element);
    return rest && !*rest ? binding : NULL;
}

static uint32_t locations(const Type *type)
{
    return location_count(type, LOCATION_UNIFORM);
}

static Selection selection_by_location(const Type *type, uint32_t location)
{
    Selection selection = {.type = type, .room = type->components};
    while (selection.type->kind == TYPE_ARRAY || type_has_members(selection.type)) {
        uint32_t index = 0;
        if (selection.type->kind == TYPE_ARRAY) {
            uint32_t each = locations(selection.type->element);
            index = location / each;
            location %= each;
        } else {
            for (; location >= locations(type_part(selection.type, index)); index++)
                location -= locations(type_part(selection.type, index));
        }
        select_part(&selection, index);
    }
    return selection;
}

Binding *bindings_find_location(const Bindings *bindings, uint32_t location, Selection *selection)
{
    ARRAY_FOR(i, &bindings->list) {
        Binding *binding = bindings->list.items[i];
        const Variable *variable = binding->variable;
        int32_t first = variable->placement.location;
        if (binding->kind != BINDING_UNIFORM || first < 0 || location < (uint32_t)first ||
            location - first >= locations(variable->type))
            continue;
        *selection = selection_by_location(variable->type, location - first);
        return binding;
    }
    return NULL;
}
