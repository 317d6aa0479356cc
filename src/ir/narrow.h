/* narrow.h - which values a GPU with 16-bit arithmetic would hold in 16 bits. */
#ifndef SHALE_IR_NARROW_H
#define SHALE_IR_NARROW_H

#include "ir/ir.h"

typedef struct Width {
    bool is_narrow;
    bool is_converted; /* some user needs it in the other width */
} Width;

/* Whether the operation can run in 16 bits.  Those that are defined on a 32-bit pattern cannot. */
bool narrow_is_arithmetic(Op op);

/* By instruction. */
const Width *narrow_find(const Module *module, const Func *func, Arena *arena);

/* Whether an instruction needs this operand converted.  Constants never are. */
bool narrow_converts(const Module *module, const Func *func, const Width *widths, Ref user,
                     uint32_t arg);

/* As in EXT_shader_explicit_arithmetic_types: `float16_t`, `i16vec3`, `f16mat2`. */
void narrow_print_type(Text *out, const Type *type);

#endif
