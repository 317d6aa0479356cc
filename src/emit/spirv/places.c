/* places.c - tells the host what a plan has decided. */
#include "emit/spirv/plan.h"

#include "lang/location.h"

enum { MOST_PLACES = 1 << 18 };

typedef struct Lister {
    const Plan *plan;
    Arena *arena;
    MemoryLayouts layouts;
    const MemoryLayout *gathered;
    const ShaleSpirvPlace **end;
    uint32_t count;

    Text name;
    int32_t location; /* of the next part of a uniform, in OpenGL */
} Lister;

static ShaleSpirvPlace *add_place(Lister *l, ShaleSpirvKind kind, const char *name,
                                  const Type *type, StageSet stages)
{
    if (++l->count > MOST_PLACES)
        diag_fatal(&l->plan->context->diag, (Span){0},
                   "the program has more than %d resources to reflect", MOST_PLACES);
    const Type *inner = type_innermost(type);
    ShaleSpirvPlace *place = ARENA_NEW(l->arena, ShaleSpirvPlace);
    *place = (ShaleSpirvPlace){
        .name = name,
        .type_name = inner->kind == TYPE_STRUCT ? type_name(l->arena, inner) : inner->keyword,
        .kind = kind,
        .stages = stages,
        .array_size = type == inner ? 0 : type_instance_count(type),
    };
    place->location = place->component = place->index = -1;
    place->set = place->binding = place->offset = -1;
    *l->end = place;
    l->end = &place->next;
    return place;
}

/* ---- Uniforms ---- */

/* A scalar, vector or matrix, or an array of them, as it lies in std140. */
static const unsigned char *encode(Arena *arena, const MemoryLayout *layout, const Scalar *value)
{
    const MemoryLayout *one = layout->element ? layout->element : layout;
    const Type *type = one->type;
    uint32_t width = scalar_is_64_bit(type->scalar) ? 8 : 4;
    unsigned char *bytes = ARENA_NEW_N(arena, unsigned char, layout->size);
    for (size_t i = 0; i < layout->type->components; i++) {
        size_t at = i / type->components * layout->stride +
                    i % type->components / type->rows * one->stride + i % type->rows * width;
        for (uint32_t byte = 0; byte < width; byte++)
            bytes[at + byte] = (unsigned char)(value[i].bits >> 8 * byte);
    }
    return bytes;
}

/* Part of a loose uniform.  It has a layout only in Vulkan. */
typedef struct Part {
    const Type *type;
    const MemoryLayout *layout;
    uint32_t offset;
    const Scalar *value;
} Part;

static void add_uniform_leaf(Lister *l, const Home *home, Part part)
{
    const char *name = arena_string(l->arena, l->name.bytes, l->name.length);
    ShaleSpirvPlace *place = add_place(l, SHALE_SPIRV_UNIFORM, name, part.type, home->stages);
    const MemoryLayout *layout = part.layout;
    if (!layout) {
        place->location = l->location;
        l->location += (int32_t)location_count(part.type, LOCATION_UNIFORM);
        return;
    }
    place->offset = (int32_t)part.offset;
    place->byte_size = layout->size;
    place->array_stride = layout->element ? layout->stride : 0;
    place->matrix_stride = (layout->element ? layout->element : layout)->stride;
    if (part.value) place->initial_bytes = encode(l->arena, layout, part.value);
}

static void add_uniform_parts(Lister *l, const Home *home, Part whole)
{
    const Type *type = whole.type;
    if (type_is_basic(type) || (type->kind == TYPE_ARRAY && type_is_basic(type->element))) {
        add_uniform_leaf(l, home, whole);
        return;
    }
    size_t length = l->name.length;
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Part part = {type_part(type, i), NULL, whole.offset, whole.value};
        if (whole.value) whole.value += part.type->components;
        if (type->record)
            text_format(&l->name, ".%s", type->record->members[i].name->text);
        else
            text_format(&l->name, "[%u]", i);
        if (whole.layout) {
            part.layout = type->record ? whole.layout->members[i].layout : whole.layout->element;
            part.offset +=
                type->record ? whole.layout->members[i].offset : i * whole.layout->stride;
        }
        add_uniform_parts(l, home, part);
        l->name.length = length;
    }
}

static void add_loose_uniform(Lister *l, const Home *home)
{
    Part whole = {home->type, NULL, 0, home->value};
    if (l->gathered) {
        whole.layout = l->gathered->members[home->member].layout;
        whole.offset = l->gathered->members[home->member].offset;
    }
    l->location = layout_get(home->variable->qualifiers.layout, LAYOUT_LOCATION, -1);
    l->name.length = 0;
    text_add(&l->name, home->name);
    add_uniform_parts(l, home, whole);
}

static void add_resource(Lister *l, const Home *home)
{
    const Variable *variable = home->variable;
    const Layout *layout = variable->qualifiers.layout;
    const Type *inner = type_innermost(home->type);
    if (!type_is_opaque(inner) && inner->kind != TYPE_BLOCK) {
        add_loose_uniform(l, home);
        return;
    }
    bool is_counter = inner->kind == TYPE_ATOMIC_COUNTER;
    ShaleSpirvPlace *place =
        add_place(l, is_counter ? SHALE_SPIRV_ATOMIC_COUNTER : spirv_kind_of(variable), home->name,
                  home->type, home->stages);
    if (!is_counter) place->descriptor = descriptor_of(variable);
    place->location = layout_get(layout, LAYOUT_LOCATION, -1);
    place->index = layout_get(layout, LAYOUT_INPUT_ATTACHMENT, -1);
    place->binding = layout_get(layout, LAYOUT_BINDING, -1);
    if (l->plan->is_vulkan && place->binding >= 0) place->set = layout_get(layout, LAYOUT_SET, 0);
    if (variable->is_runtime_array) place->array_size = UINT32_MAX;
    if (inner->kind == TYPE_BLOCK)
        place->byte_size = memory_layout_of_block(&l->layouts, inner, layout)->size;
    if (!is_counter) return;
    place->offset = layout_get(layout, LAYOUT_OFFSET, (int32_t)(home->first * COUNTER_BYTES));
    place->array_stride = place->array_size ? COUNTER_BYTES : 0;
}

/* ---- Stages ---- */

static void add_port(Lister *l, const Home *home, Stage stage)
{
    const Variable *port = home->variable;
    const Layout *layout = port->qualifiers.layout;
    bool is_input = port->qualifiers.storage == STORAGE_INPUT;
    ShaleSpirvPlace *place = add_place(l, is_input ? SHALE_SPIRV_INPUT : SHALE_SPIRV_OUTPUT,
                                       home->name, variable_vertex_type(port, stage), home->stages);
    place->location = layout->value[LAYOUT_LOCATION];
    place->component = layout_get(layout, LAYOUT_COMPONENT, -1);
    place->index = layout_get(layout, LAYOUT_INDEX, -1);
}

const ShaleSpirvPlace *spirv_places(const Plan *plan)
{
    Arena scratch = arena_open(plan->context->heap);
    const ShaleSpirvPlace *first = NULL;
    Lister l = {.plan = plan,
                .arena = &plan->context->arena,
                .layouts.arena = &scratch,
                .end = &first,
                .name = text_open(&scratch)};
    if (plan->gathered)
        l.gathered = memory_layout_of_block(&l.layouts, plan->gathered->type,
                                            plan->gathered->variable->qualifiers.layout);
    ARRAY_FOR(i, &plan->uniforms)
        add_resource(&l, plan->uniforms.items[i]);
    for (Stage stage = STAGE_VERTEX; stage < STAGE_COUNT; stage++) {
        const StagePlan *stage_plan = &plan->stages[stage];
        ARRAY_FOR(i, &stage_plan->ports)
            add_port(&l, stage_plan->ports.items[i], stage);
        ARRAY_FOR(i, &stage_plan->subroutines) {
            const Subroutine *subroutine = &stage_plan->subroutines.items[i];
            add_place(&l, SHALE_SPIRV_SUBROUTINE, subroutine->signature->name->text,
                      subroutine->signature->result, (StageSet)STAGE_BIT(stage))
                ->index = (int32_t)subroutine->index;
        }
    }
    arena_close(&scratch);
    return first;
}
