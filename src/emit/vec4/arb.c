/* arb.c - prints vec4 code as ARB_vertex_program or ARB_fragment_program text.
 *
 * Uniforms are `program.local`, in one array.  The shader's own varyings take the texture
 * coordinates from the last down, so that they leave gl_TexCoord alone for as long as they can. */
#include "emit/vec4/print.h"

#include <math.h>

enum { TEX_COORDS = 8, ATTRIBUTES = 16, TEXTURE_UNITS = 16, MAX_ADDRESS_OFFSET = 63 };
enum { MAX_TEMPORARIES = 256, MAX_PARAMETERS = 4096, MAX_INSTRUCTIONS = 16384 };

#define BIT(name) SHALE_VEC4_BIT(SHALE_VEC4_##name)

typedef enum End { VERTEX_INPUT, VERTEX_OUTPUT, FRAGMENT_INPUT, FRAGMENT_OUTPUT } End;

/* What follows `vertex.`, `fragment.` or `result.`; NULL where ARB has nothing. */
static const char *slot_name(uint32_t slot, End end)
{
    switch (slot) {
    case SHALE_VEC4_POSITION: return end != FRAGMENT_OUTPUT ? "position" : NULL;
    case SHALE_VEC4_COLOR: return "color";
    case SHALE_VEC4_SECONDARY_COLOR: return end != FRAGMENT_OUTPUT ? "color.secondary" : NULL;
    case SHALE_VEC4_FOG: return end != FRAGMENT_OUTPUT ? "fogcoord" : NULL;
    case SHALE_VEC4_NORMAL: return end == VERTEX_INPUT ? "normal" : NULL;
    case SHALE_VEC4_POINT_SIZE: return end == VERTEX_OUTPUT ? "pointsize" : NULL;
    case SHALE_VEC4_BACK_COLOR: return end == VERTEX_OUTPUT ? "color.back" : NULL;
    case SHALE_VEC4_BACK_SECONDARY_COLOR:
        return end == VERTEX_OUTPUT ? "color.back.secondary" : NULL;
    case SHALE_VEC4_DEPTH: return end == FRAGMENT_OUTPUT ? "depth" : NULL;
    default: return NULL;
    }
}

typedef struct Arb {
    Text *out;
    const ShaleVec4Code *code;
    Diagnostics *diag;
    bool is_vertex;
    bool has_draw_buffers, has_shadows, has_address;
} Arb;

ShaleVec4Options arb_options(Stage stage)
{
    bool is_vertex = stage == STAGE_VERTEX;
    uint64_t fragment_only =
        BIT(LRP) | BIT(CMP) | BIT(SIN) | BIT(COS) | BIT(TEX) | BIT(TXP) | BIT(TXB);
    return (ShaleVec4Options){
        .size = sizeof(ShaleVec4Options),
        .missing_opcodes = BIT(DDX) | BIT(DDY) | BIT(SEQ) | BIT(SNE) | BIT(DP2) | BIT(TXL) |
                           BIT(TXD) | (is_vertex ? fragment_only : 0),
        .lacks = SHALE_VEC4_LACKS_BRANCHES | SHALE_VEC4_LACKS_LOOPS |
                 (is_vertex ? SHALE_VEC4_LACKS_SATURATION : SHALE_VEC4_LACKS_ADDRESSING),
        .max_instructions = MAX_INSTRUCTIONS,
        .max_temporaries = MAX_TEMPORARIES,
        .max_parameters = MAX_PARAMETERS,
        .max_attributes = ATTRIBUTES,
        .max_varyings = TEX_COORDS,
        .max_samplers = TEXTURE_UNITS,
        .max_address_offset = MAX_ADDRESS_OFFSET,
    };
}

static End end_of(const Arb *arb, ShaleVec4File file)
{
    return (End)((arb->is_vertex ? VERTEX_INPUT : FRAGMENT_INPUT) + (file == SHALE_VEC4_OUTPUT));
}

static bool is_tex_coord(uint32_t slot)
{
    return slot >= SHALE_VEC4_TEX_COORD && slot < SHALE_VEC4_TEX_COORD + TEX_COORDS;
}

static uint32_t tex_coord_of_varying(uint32_t slot)
{
    return TEX_COORDS - 1 - (slot - SHALE_VEC4_GENERIC);
}

/* ---- What ARB cannot say ---- */

static const char *slot_problem(const Arb *arb, ShaleVec4File file, const ShaleVec4Binding *binding)
{
    const ShaleVec4Summary *summary = &arb->code->summary;
    uint64_t used = file == SHALE_VEC4_INPUT ? summary->inputs_read : summary->outputs_written;
    uint32_t slot = binding->index;
    End end = end_of(arb, file);
    if (binding->flags) return "has only the default interpolation for";
    if (slot < SHALE_VEC4_DATA && !is_tex_coord(slot) && !slot_name(slot, end)) return "has no";
    if (slot >= SHALE_VEC4_GENERIC && end != VERTEX_INPUT &&
        used >> (SHALE_VEC4_TEX_COORD + tex_coord_of_varying(slot)) & 1)
        return "has no texture coordinate left for";
    return NULL;
}

static void check_register(const Arb *arb, ShaleVec4File file, uint32_t index, Span span)
{
    if (file != SHALE_VEC4_INPUT && file != SHALE_VEC4_OUTPUT && file != SHALE_VEC4_STATE &&
        file != SHALE_VEC4_CONSTANT)
        return;
    const ShaleVec4Binding *binding = arb->code->bindings[file].items;
    if (file == SHALE_VEC4_CONSTANT) {
        for (uint32_t i = 0; i < 4; i++)
            if (!isfinite(binding[index].value[i]))
                diag_fatal(arb->diag, span, "an ARB program has no infinite or NaN constants");
        return;
    }
    while (binding->index != index)
        binding++;
    const char *problem = file != SHALE_VEC4_STATE ? slot_problem(arb, file, binding)
                          : binding->state         ? NULL
                                                   : "has no";
    if (problem) diag_fatal(arb->diag, span, "an ARB program %s '%s'", problem, binding->name);
}

static void survey(Arb *arb)
{
    const ShaleVec4Code *code = arb->code;
    ARRAY_FOR(i, &code->instructions) {
        const ShaleVec4Instruction *instruction = &code->instructions.items[i];
        Span span = span_at(code->positions.items[i]);
        check_register(arb, instruction->destination.file, instruction->destination.index, span);
        for (uint32_t j = 0; j < COUNT_OF(instruction->sources); j++)
            check_register(arb, instruction->sources[j].file, instruction->sources[j].index, span);
        if (instruction->texture_target >= SHALE_VEC4_1D_ARRAY)
            diag_fatal(arb->diag, span, "an ARB program has no array textures");
        if (instruction->is_shadow && instruction->texture_target == SHALE_VEC4_CUBE)
            diag_fatal(arb->diag, span, "an ARB program has no shadow cube maps");
        arb->has_shadows |= instruction->is_shadow;
        arb->has_address |= instruction->opcode == SHALE_VEC4_ARL;
    }
    arb->has_draw_buffers = !arb->is_vertex && code->summary.outputs_written >= BIT(DATA);
}

/* ---- Text ---- */

static void print_slot(const Arb *arb, ShaleVec4File file, uint32_t slot)
{
    End end = end_of(arb, file);
    text_add(arb->out, file == SHALE_VEC4_OUTPUT ? "result."
                       : arb->is_vertex          ? "vertex."
                                                 : "fragment.");
    if (is_tex_coord(slot))
        text_format(arb->out, "texcoord[%u]", (unsigned)slot - SHALE_VEC4_TEX_COORD);
    else if (slot < SHALE_VEC4_DATA)
        text_add(arb->out, slot_name(slot, end));
    else if (slot < SHALE_VEC4_GENERIC)
        text_format(arb->out, "color[%u]", (unsigned)slot - SHALE_VEC4_DATA);
    else if (end == VERTEX_INPUT)
        text_format(arb->out, "attrib[%u]", (unsigned)slot - SHALE_VEC4_GENERIC);
    else
        text_format(arb->out, "texcoord[%u]", (unsigned)tex_coord_of_varying(slot));
}

static void print_register(void *user, ShaleVec4File file, uint32_t index, bool is_relative)
{
    const Arb *arb = user;
    Text *out = arb->out;
    switch (file) {
    case SHALE_VEC4_TEMPORARY: text_format(out, "r%u", (unsigned)index); break;
    case SHALE_VEC4_CONSTANT: text_format(out, "c%u", (unsigned)index); break;
    case SHALE_VEC4_UNIFORM:
        text_format(out, "u[%s%u]", is_relative ? "a.x + " : "", (unsigned)index);
        break;
    case SHALE_VEC4_STATE: text_add(out, arb->code->bindings[file].items[index].state); break;
    case SHALE_VEC4_ADDRESS: text_add(out, "a"); break;
    case SHALE_VEC4_SAMPLER: text_format(out, "texture[%u]", (unsigned)index); break;
    default: print_slot(arb, file, index); break;
    }
}

static void print_table(Arb *arb, ShaleVec4File file)
{
    ARRAY_FOR(i, &arb->code->bindings[file]) {
        const ShaleVec4Binding *binding = &arb->code->bindings[file].items[i];
        if (strncmp(binding->name, "gl_", 3) == 0) continue;
        text_add(arb->out, "# ");
        if (file == SHALE_VEC4_UNIFORM)
            text_format(arb->out, "program.local[%u]", (unsigned)binding->index);
        else
            print_register(arb, file, binding->index, false);
        vec4_print_binding(arb->out, binding);
        text_add_char(arb->out, '\n');
    }
}

static void print_declarations(const Arb *arb)
{
    Text *out = arb->out;
    const ShaleVec4Code *code = arb->code;
    unsigned uniforms = code->bindings[SHALE_VEC4_UNIFORM].count;
    if (arb->has_draw_buffers) text_add(out, "OPTION ARB_draw_buffers;\n");
    if (arb->has_shadows) text_add(out, "OPTION ARB_fragment_program_shadow;\n");
    if (uniforms)
        text_format(out, "PARAM u[%u] = {program.local[0..%u]};\n", uniforms, uniforms - 1);
    ARRAY_FOR(i, &code->bindings[SHALE_VEC4_CONSTANT]) {
        text_format(out, "PARAM c%u = ", (unsigned)i);
        vec4_print_numbers(out, code->bindings[SHALE_VEC4_CONSTANT].items[i].value, 4);
        text_add(out, ";\n");
    }
    for (unsigned i = 0, count = code->summary.temporary_count; i < count; i++)
        text_format(out, "%sr%u%s", i ? ", " : "TEMP ", i, i + 1 == count ? ";\n" : "");
    if (arb->has_address) text_add(out, "ADDRESS a;\n");
}

void arb_print(Text *out, const ShaleVec4Code *code, Diagnostics *diag)
{
    Arb arb = {out, code, diag, .is_vertex = code->summary.stage == SHALE_STAGE_VERTEX};
    survey(&arb);
    text_add(out, arb.is_vertex ? "!!ARBvp1.0\n" : "!!ARBfp1.0\n");
    print_table(&arb, SHALE_VEC4_INPUT);
    print_table(&arb, SHALE_VEC4_OUTPUT);
    print_table(&arb, SHALE_VEC4_UNIFORM);
    print_table(&arb, SHALE_VEC4_SAMPLER);
    print_declarations(&arb);
    ARRAY_FOR(i, &code->instructions) {
        const ShaleVec4Instruction *instruction = &code->instructions.items[i];
        vec4_print_instruction(out, instruction, print_register, &arb);
        text_add(out, instruction->opcode == SHALE_VEC4_END ? "\n" : ";\n");
    }
}
