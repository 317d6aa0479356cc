/* vec4.h - the back end for GPUs with four-float registers, and its two printers. */
#ifndef SHALE_EMIT_VEC4_VEC4_H
#define SHALE_EMIT_VEC4_VEC4_H

#include "shale/vec4.h"

#include "ir/ir.h"
#include "link/link.h"

enum { VEC4_OPCODE_COUNT = SHALE_VEC4_END + 1, VEC4_FILE_COUNT = SHALE_VEC4_SAMPLER + 1 };

typedef enum OpcodeShape {
    SHAPE_BY_COMPONENT,
    SHAPE_SCALAR,
    SHAPE_DOT,
    SHAPE_LOOKUP,
    SHAPE_EFFECT, /* KIL, and control */
} OpcodeShape;

typedef struct OpcodeInfo {
    char name[8];
    OpcodeShape shape : 8;
    uint8_t source_count;
} OpcodeInfo;

extern const OpcodeInfo VEC4_OPCODES[VEC4_OPCODE_COUNT];

struct ShaleVec4Code {
    ShaleVec4Summary summary;
    ARRAY(ShaleVec4Instruction) instructions;
    ARRAY(SourcePos) positions; /* by instruction */
    ARRAY(ShaleVec4Binding) bindings[VEC4_FILE_COUNT];
};

/* What the hardware cannot do is a fatal error.  The program tells how the stages meet. */
NEVER_NULL ShaleVec4Code *vec4_generate(const Module *module, const Program *program,
                                        const ShaleVec4Options *options);

void vec4_print(Text *out, const ShaleVec4Code *code);

ShaleVec4Options arb_options(Stage stage);

/* The code must have been made with arb_options().  What ARB cannot name is a fatal error. */
void arb_print(Text *out, const ShaleVec4Code *code, Diagnostics *diag);

#endif
