/* print.c - lists vec4 code for people to read:
 *
 *     # fragment shader: 2 instructions, 0 temporaries
 *     # input[32].xy  uv
 *     # output[1]  gl_FragColor
 *     # texture[0]  image
 *        0: TEX output[1], input[32], texture[0], 2D;  # line 4
 *        1: END;  # line 4
 */
#include "emit/vec4/print.h"

#include "base/number.h"

enum { ALL_CHANNELS = 15, MAX_INDENT = 40 };

static const char FILE_NAMES[VEC4_FILE_COUNT][8] = {
    "", "temp", "input", "output", "uniform", "const", "state", "address", "texture"};
static const char TARGET_NAMES[][8] = {"1D", "2D", "3D", "CUBE", "RECT", "ARRAY1D", "ARRAY2D"};

static void print_mask(Text *out, unsigned mask)
{
    if (!mask || mask == ALL_CHANNELS) return;
    text_add_char(out, '.');
    for (uint32_t i = 0; i < 4; i++)
        if (mask >> i & 1) text_add_char(out, "xyzw"[i]);
}

static void print_swizzle(Text *out, const uint8_t swizzle[4])
{
    if (memcmp(swizzle, (uint8_t[]){0, 1, 2, 3}, 4) == 0) return;
    text_add_char(out, '.');
    for (uint32_t i = 0; i < (memcmp(swizzle, swizzle + 1, 3) ? 4 : 1); i++)
        text_add_char(out, "xyzw"[swizzle[i]]);
}

void vec4_print_instruction(Text *out, const ShaleVec4Instruction *instruction,
                            RegisterPrinter *print_register, void *user)
{
    const OpcodeInfo *info = &VEC4_OPCODES[instruction->opcode];
    const ShaleVec4Destination *destination = &instruction->destination;
    text_add(out, info->name);
    if (instruction->saturates) text_add(out, "_SAT");
    if (destination->file) {
        text_add_char(out, ' ');
        print_register(user, destination->file, destination->index, false);
        print_mask(out, destination->mask);
    }
    for (uint32_t i = 0; i < info->source_count; i++) {
        const ShaleVec4Source *source = &instruction->sources[i];
        text_add(out, destination->file ? ", " : " ");
        if (source->is_negated) text_add_char(out, '-');
        print_register(user, source->file, source->index, source->is_relative);
        print_swizzle(out, source->swizzle);
    }
    if (info->shape != SHAPE_LOOKUP) return;
    text_add(out, ", texture[");
    text_add_unsigned(out, instruction->texture_unit);
    text_add(out, instruction->is_shadow ? "], SHADOW" : "], ");
    text_add(out, TARGET_NAMES[instruction->texture_target]);
}

void vec4_print_numbers(Text *out, const float *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        text_add(out, i ? ", " : "{");
        number_print_float(out, numbers[i]);
    }
    text_add_char(out, '}');
}

void vec4_print_binding(Text *out, const ShaleVec4Binding *binding)
{
    print_mask(out, ((1U << binding->component_count) - 1) << binding->first_component);
    text_add(out, "  ");
    text_add(out, binding->name);
    if (binding->flags & SHALE_VEC4_FLAT) text_add(out, " flat");
    if (binding->flags & SHALE_VEC4_NO_PERSPECTIVE) text_add(out, " noperspective");
    if (binding->flags & SHALE_VEC4_CENTROID) text_add(out, " centroid");
    if (binding->flags & SHALE_VEC4_INITIALIZED) text_add(out, " = ");
    if (binding->flags & SHALE_VEC4_INITIALIZED || !*binding->name)
        vec4_print_numbers(out, binding->value, binding->component_count);
}

static void print_register(void *user, ShaleVec4File file, uint32_t index, bool is_relative)
{
    text_add(user, FILE_NAMES[file]);
    text_add(user, is_relative ? "[address[0].x + " : "[");
    text_add_unsigned(user, index);
    text_add_char(user, ']');
}

static void print_tables(Text *out, const ShaleVec4Code *code)
{
    text_format(out, "# %s shader: %u instructions, %u temporaries\n",
                code->summary.stage == SHALE_STAGE_VERTEX ? "vertex" : "fragment",
                (unsigned)code->summary.instruction_count, (unsigned)code->summary.temporary_count);
    for (ShaleVec4File file = 0; file <= SHALE_VEC4_SAMPLER; file++) {
        ARRAY_FOR(i, &code->bindings[file]) {
            text_add(out, "# ");
            print_register(out, file, code->bindings[file].items[i].index, false);
            vec4_print_binding(out, &code->bindings[file].items[i]);
            text_add_char(out, '\n');
        }
    }
}

void vec4_print(Text *out, const ShaleVec4Code *code)
{
    print_tables(out, code);
    size_t depth = 0;
    ARRAY_FOR(i, &code->instructions) {
        const ShaleVec4Instruction *instruction = &code->instructions.items[i];
        ShaleVec4Opcode op = instruction->opcode;
        depth -= op == SHALE_VEC4_ELSE || op == SHALE_VEC4_ENDIF || op == SHALE_VEC4_ENDLOOP;
        text_add_repeated(out, ' ', (size_t)(i < 10) + (i < 100) + (i < 1000));
        text_add_unsigned(out, i);
        text_add_char(out, ':');
        text_add_repeated(out, ' ', 1 + 2 * MIN(depth, (size_t)MAX_INDENT));
        vec4_print_instruction(out, instruction, print_register, out);
        if (op >= SHALE_VEC4_IF && op <= SHALE_VEC4_CONT && op != SHALE_VEC4_ENDIF) {
            text_add(out, " -> ");
            text_add_unsigned(out, instruction->branch_target);
        }
        text_add(out, ";  # line ");
        text_add_unsigned(out, instruction->line);
        text_add_char(out, '\n');
        depth += op == SHALE_VEC4_IF || op == SHALE_VEC4_ELSE || op == SHALE_VEC4_BGNLOOP;
    }
}
