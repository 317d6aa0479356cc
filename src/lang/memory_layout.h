/* memory_layout.h - where the bytes of a type lie in a buffer (OpenGL 4.6 section 7.6.2.2).
 * `shared` and `packed` are laid out as std140, and `scalar` is EXT_scalar_block_layout's. */
#ifndef SHALE_LANG_MEMORY_LAYOUT_H
#define SHALE_LANG_MEMORY_LAYOUT_H

#include "lang/type.h"

typedef struct MemoryMember {
    uint32_t offset; /* from the start of the struct or block */
    const struct MemoryLayout *layout;
} MemoryMember;

/* A tree with the shape of the type.  All is in bytes, and stops growing at UINT32_MAX.  The
 * components of a vector are adjacent, and a bool takes 4 bytes. */
typedef struct MemoryLayout {
    const Type *type;
    uint32_t size; /* an array with no size counts as one element */
    uint32_t alignment;
    uint32_t stride; /* between an array's elements; a matrix's columns, or rows if row-major */
    bool is_row_major;
    const struct MemoryLayout *element; /* of an array */
    const MemoryMember *members;        /* of a struct or block */
} MemoryLayout;

/* Remembers the trees that it has made.  Start it as `{.arena = arena}`. */
typedef struct MemoryLayouts {
    Arena *arena;
    PointerMap known[PACKING_SCALAR + 1][2]; /* by packing, matrix order and type */
} MemoryLayouts;

/* One instance of a block, from the type and layout of its variable, which may be an array.
 * Members' own `offset`, `align` and matrix order count. */
NEVER_NULL const MemoryLayout *memory_layout_of_block(MemoryLayouts *layouts, const Type *type,
                                                      const Layout *layout);

/* The layout of a member or element of something of `type`.  The vectors of a matrix, and the
 * blocks of an array, keep the layout that is given; so does NULL. */
const MemoryLayout *memory_layout_of_part(const MemoryLayout *layout, const Type *type,
                                          uint32_t member);

/* The members of a struct or block, from the lowest offset up: Vulkan allows any order. */
const MemoryMember **memory_layout_by_offset(Arena *arena, const MemoryLayout *layout);

#endif
