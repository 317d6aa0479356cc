/* types.c - spells types, and defines the structs that they name.
 *
 * A block keeps GLSL's layout, so that the host can fill one buffer for both.  Its struct therefore
 * has padding, booleans as uints, and packed vec3s; and where a stride is wider than what it steps
 * over, the elements or columns are vectors of four. */
#include "emit/metal/printer.h"

enum { COMPONENT_BYTES = 4 };

static const char ELEMENT_NAMES[][8] = {
    [ELEMENT_NONE] = "void",     [ELEMENT_BOOL] = "bool",   [ELEMENT_SHORT] = "short",
    [ELEMENT_USHORT] = "ushort", [ELEMENT_INT] = "int",     [ELEMENT_UINT] = "uint",
    [ELEMENT_HALF] = "half",     [ELEMENT_FLOAT] = "float",
};

static const char *basic_type(Printer *printer, Element element, uint32_t columns, uint32_t rows)
{
    const char *name = ELEMENT_NAMES[element];
    if (columns > 1)
        return arena_format(printer->arena, "%s%ux%u", name, (unsigned)columns, (unsigned)rows);
    return rows > 1 ? arena_format(printer->arena, "%s%u", name, (unsigned)rows) : name;
}

const char *metal_dimensions(Printer *printer, const Type *type)
{
    Text text = text_open(printer->arena);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        text_format(&text, "[%u]", (unsigned)MAX(type->length, 1));
    return text_string(&text);
}

/* A member must not have the name of a type that is used beside it. */
static const char *name_struct(Printer *printer, const char *wish)
{
    for (;;) {
        const char *name = namer_global(&printer->namer, wish)->text;
        if (namer_claim(&metal_of(printer)->interface.members, name)) return name;
    }
}

static void define_struct(Printer *printer, const char *name, Text *members)
{
    text_format(&metal_of(printer)->definitions, "struct %s {\n%s};\n\n", name,
                text_string(members));
}

static void keep_member_names(Printer *printer, const Record *record)
{
    for (uint32_t i = 0; i < record->member_count; i++)
        namer_keep(&metal_of(printer)->interface.members, record->members[i].name->text);
}

static const char *record_name(Printer *printer, const Record *record)
{
    char *known = pointer_map_get(&printer->record_uses, record);
    if (known) return known;
    keep_member_names(printer, record);
    Text members = text_open(printer->arena);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        Element element = declared_element(printer, member->type, &member->qualifiers);
        const char *type = metal_type(printer, member->type, element);
        text_format(&members, "    %s %s;\n", type, metal_member_name(printer->arena, member));
    }
    const char *name = name_struct(printer, record->name ? record->name->text : "Unnamed");
    pointer_map_put(printer->arena, &printer->record_uses, record, (void *)name);
    define_struct(printer, name, &members);
    return name;
}

static const char *array_of(Printer *printer, const char *element, const Type *type)
{
    if (type->kind != TYPE_ARRAY) return element;
    return arena_format(printer->arena, "array<%s, %u>", element, (unsigned)MAX(type->length, 1));
}

const char *metal_type(Printer *printer, const Type *type, Element element)
{
    if (type->kind == TYPE_ARRAY)
        return array_of(printer, metal_type(printer, type->element, element), type);
    if (type->record) return record_name(printer, type->record);
    return basic_type(printer, element, type->columns, type->rows);
}

/* ---- Textures ---- */

static const char *image_access(const Printer *printer, const Variable *variable)
{
    unsigned flags = metal_of(printer)->interface.passes_textures ? 0 : variable->qualifiers.flags;
    if (flags & QUALIFIER_READONLY) return ", access::read";
    return flags & QUALIFIER_WRITEONLY ? ", access::write" : ", access::read_write";
}

const char *metal_texture_type(Printer *printer, const Variable *variable, Element element)
{
    const Type *type = type_innermost(variable->type);
    const char *shape = type->dimension == DIM_3D               ? "3d"
                        : type->dimension == DIM_CUBE           ? "cube"
                        : type->dimension == DIM_BUFFER         ? "_buffer"
                        : type->dimension == DIM_2D_MULTISAMPLE ? "2d_ms"
                                                                : "2d";
    bool is_depth =
        type->is_shadow || pointer_map_get(&metal_of(printer)->interface.depth_textures, variable);
    const char *one = arena_format(printer->arena, "%s%s%s<%s%s>", is_depth ? "depth" : "texture",
                                   shape, type->is_layered ? "_array" : "", ELEMENT_NAMES[element],
                                   type->kind == TYPE_IMAGE ? image_access(printer, variable) : "");
    return array_of(printer, one, variable->type);
}

const char *metal_sampler_type(Printer *printer, const Type *type)
{
    return array_of(printer, "sampler", type);
}

/* ---- Buffers ---- */

typedef struct StoredStruct {
    const char *name;
    uint32_t alignment;
} StoredStruct;

/* Of a member, without its dimensions. */
static const char *stored_type(Printer *printer, const MemoryLayout *layout)
{
    uint32_t stride = 0;
    for (; layout->element; layout = layout->element)
        stride = layout->stride;
    const Type *type = layout->type;
    if (type->record) return metal_buffer_struct(printer, layout);

    Element element =
        type->scalar == SCALAR_BOOL ? ELEMENT_UINT : metal_element(type, PRECISION_HIGH);
    if (type->kind == TYPE_MATRIX && !matrix_is_native(layout))
        return basic_type(printer, element, layout->is_row_major ? type->rows : type->columns,
                          layout->stride / COMPONENT_BYTES);
    if (type->kind != TYPE_MATRIX && stride && type->rows < 3)
        return basic_type(printer, element, 1, stride / COMPONENT_BYTES);
    const char *name = basic_type(printer, element, type->columns, type->rows);
    bool is_packed = type->kind == TYPE_VECTOR && type->rows == 3 && !stride;
    return is_packed ? arena_format(printer->arena, "packed_%s", name) : name;
}

static void pad(Text *members, uint32_t from, uint32_t to)
{
    if (to > from)
        text_format(members, "    char _mtl_pad%u[%u];\n", (unsigned)from, (unsigned)(to - from));
}

/* What Metal aligns a member to, once stored_type() has been asked about it.  A `scalar` layout may
 * have less room between things than that needs. */
static uint32_t stored_alignment(Printer *printer, const Member *member, const MemoryMember *placed)
{
    const MemoryLayout *layout = placed->layout;
    uint32_t steps = placed->offset | layout->stride;
    while (layout->element) {
        layout = layout->element;
        steps |= layout->stride;
    }
    const Type *type = layout->type;
    uint32_t rows = layout->is_row_major ? type->columns : type->rows;
    if (rows == 3) rows = member->type->kind == TYPE_VECTOR ? 1 : 4;
    const StoredStruct *inner = pointer_map_get(&metal_of(printer)->buffer_structs, layout);
    uint32_t alignment = inner ? inner->alignment : COMPONENT_BYTES * rows;
    if (steps & (alignment - 1))
        metal_refuse(printer->module, member->span.begin, "a member that is packed so tightly");
    return alignment;
}

const char *metal_buffer_struct(Printer *printer, const MemoryLayout *layout)
{
    Metal *metal = metal_of(printer);
    StoredStruct *stored = pointer_map_get(&metal->buffer_structs, layout);
    if (stored) return stored->name;
    stored = ARENA_NEW(printer->arena, StoredStruct);
    const Record *record = layout->type->record;
    keep_member_names(printer, record);
    Text members = text_open(printer->arena);
    uint32_t end = 0;
    const MemoryMember **sorted = memory_layout_by_offset(printer->arena, layout);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const MemoryMember *member = sorted[i];
        const Member *declared = &record->members[member - layout->members];
        const char *type = stored_type(printer, member->layout);
        uint32_t alignment = stored_alignment(printer, declared, member);
        stored->alignment = MAX(stored->alignment, alignment);
        pad(&members, end, member->offset);
        text_format(&members, "    %s %s%s;\n", type, metal_member_name(printer->arena, declared),
                    metal_dimensions(printer, member->layout->type));
        end = member->offset + member->layout->size;
    }
    if (layout->type->kind == TYPE_STRUCT) pad(&members, end, layout->size);

    const char *stem = record->name ? record->name->text : "Unnamed";
    stored->name = name_struct(printer, arena_format(printer->arena, "%s_layout", stem));
    pointer_map_put(printer->arena, &metal->buffer_structs, layout, stored);
    define_struct(printer, stored->name, &members);
    return stored->name;
}
