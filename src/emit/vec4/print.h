/* print.h - what the listing and ARB text spell alike. */
#ifndef SHALE_EMIT_VEC4_PRINT_H
#define SHALE_EMIT_VEC4_PRINT_H

#include "emit/vec4/vec4.h"

typedef void RegisterPrinter(void *user, ShaleVec4File file, uint32_t index, bool is_relative);

/* From the opcode to the last operand. */
void vec4_print_instruction(Text *out, const ShaleVec4Instruction *instruction,
                            RegisterPrinter *print_register, void *user);

/* `{1.0, 0.5}` */
void vec4_print_numbers(Text *out, const float *numbers, uint32_t count);

/* What follows a register in a table: `.xy  name = {initializer}`. */
void vec4_print_binding(Text *out, const ShaleVec4Binding *binding);

#endif
