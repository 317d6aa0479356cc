/* memory_layout.c - the std140 and std430 rules, numbered as in OpenGL 4.6 section 7.6.2.2. */
#include "lang/memory_layout.h"

#include <stdlib.h>

enum { VEC4_BYTES = 16 };

static uint32_t saturate(uint64_t bytes)
{
    return (uint32_t)MIN(bytes, UINT32_MAX);
}

/* Every alignment is a power of two. */
static uint32_t round_up(uint64_t bytes, uint32_t alignment)
{
    return saturate((bytes + alignment - 1) & ~((uint64_t)alignment - 1));
}

/* Only std140 pads the elements of arrays, and structs, to a vec4. */
static uint32_t aggregate_alignment(uint32_t alignment, Packing packing)
{
    return packing >= PACKING_STD430 ? alignment : MAX(alignment, VEC4_BYTES);
}

/* In EXT_scalar_block_layout, the next member may start right after the last byte that is used. */
static uint32_t padded_size(const MemoryLayout *layout, Packing packing)
{
    return packing == PACKING_SCALAR ? layout->size : round_up(layout->size, layout->alignment);
}

/* Rules 1 to 3. */
static void lay_out_vector(MemoryLayout *result, ScalarKind scalar, uint32_t components,
                           Packing packing)
{
    uint32_t bytes = scalar_is_64_bit(scalar) ? 8 : 4;
    result->size = bytes * components;
    result->alignment = bytes * (components == 3 ? 4 : components);
    if (packing == PACKING_SCALAR) result->alignment = bytes;
}

/* Rules 4 to 8 and 10: turns the size and alignment of one element into those of `count`. */
static void repeat(MemoryLayout *result, uint32_t count, Packing packing)
{
    result->alignment = aggregate_alignment(result->alignment, packing);
    result->stride = round_up(result->size, result->alignment);
    result->size = saturate((uint64_t)result->stride * (count - 1) + padded_size(result, packing));
}

static const MemoryLayout *memory_layout_of(MemoryLayouts *layouts, const Type *type,
                                            Packing packing, MatrixOrder order);

/* Rule 9, and GLSL 4.60 section 4.4.5 for `offset` and `align`. */
static void lay_out_members(MemoryLayouts *layouts, MemoryLayout *result, Packing packing,
                            MatrixOrder order, int32_t block_align)
{
    const Record *record = result->type->record;
    MemoryMember *members = ARENA_NEW_N(layouts->arena, MemoryMember, record->member_count);
    result->members = members;
    result->alignment = aggregate_alignment(1, packing);
    uint64_t end = 0;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Layout *own = record->members[i].qualifiers.layout;
        const MemoryLayout *member =
            memory_layout_of(layouts, record->members[i].type, packing,
                             (MatrixOrder)layout_get(own, LAYOUT_MATRIX_ORDER, (int32_t)order));
        int32_t align = layout_get(own, LAYOUT_ALIGN, block_align);
        uint64_t start = layout_has(own, LAYOUT_OFFSET) ? (uint32_t)own->value[LAYOUT_OFFSET] : end;
        members[i] =
            (MemoryMember){round_up(start, MAX(member->alignment, (uint32_t)align)), member};
        end = (uint64_t)members[i].offset + member->size;
        result->size = MAX(result->size, saturate(end));
        result->alignment = MAX(result->alignment, member->alignment);
    }
    result->size = padded_size(result, packing);
}

static const MemoryLayout *memory_layout_of(MemoryLayouts *layouts, const Type *type,
                                            Packing packing, MatrixOrder order)
{
    PointerMap *known = &layouts->known[packing][order == MATRIX_ROW_MAJOR];
    MemoryLayout *result = pointer_map_get(known, type);
    if (result) return result;

    result = ARENA_NEW(layouts->arena, MemoryLayout);
    result->type = type;
    if (type->kind == TYPE_ARRAY) {
        result->element = memory_layout_of(layouts, type->element, packing, order);
        result->size = result->element->size;
        result->alignment = result->element->alignment;
        repeat(result, MAX(type->length, 1), packing);
    } else if (type_has_members(type)) {
        lay_out_members(layouts, result, packing, order, 0);
    } else if (type->kind == TYPE_MATRIX) {
        result->is_row_major = order == MATRIX_ROW_MAJOR;
        lay_out_vector(result, type->scalar, result->is_row_major ? type->columns : type->rows,
                       packing);
        repeat(result, result->is_row_major ? type->rows : type->columns, packing);
    } else {
        lay_out_vector(result, type->scalar, MAX(type->rows, 1), packing);
    }
    pointer_map_put(layouts->arena, known, type, result);
    return result;
}

const MemoryLayout *memory_layout_of_block(MemoryLayouts *layouts, const Type *type,
                                           const Layout *layout)
{
    MemoryLayout *result = ARENA_NEW(layouts->arena, MemoryLayout);
    result->type = type_innermost(type);
    lay_out_members(layouts, result, (Packing)layout_get(layout, LAYOUT_PACKING, PACKING_SHARED),
                    (MatrixOrder)layout_get(layout, LAYOUT_MATRIX_ORDER, MATRIX_COLUMN_MAJOR),
                    layout_get(layout, LAYOUT_ALIGN, 0));
    return result;
}

static int compare_offsets(const void *left, const void *right)
{
    const MemoryMember *a = *(const MemoryMember *const *)left;
    const MemoryMember *b = *(const MemoryMember *const *)right;
    if (a->offset != b->offset) return a->offset < b->offset ? -1 : 1;
    return a < b ? -1 : a > b;
}

const MemoryMember **memory_layout_by_offset(Arena *arena, const MemoryLayout *layout)
{
    uint32_t count = layout->type->record->member_count;
    const MemoryMember **sorted = ARENA_TAKE_N(arena, const MemoryMember *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = &layout->members[i];
    qsort(sorted, count, sizeof(const MemoryMember *), compare_offsets);
    return sorted;
}

const MemoryLayout *memory_layout_of_part(const MemoryLayout *layout, const Type *type,
                                          uint32_t member)
{
    if (!layout || layout->type != type) return layout;
    if (layout->members) return layout->members[member].layout;
    return layout->element ? layout->element : layout;
}
