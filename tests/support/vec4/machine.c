/* machine.c - a vec4 machine, written in GLSL so that shale's rasterizer and samplers serve it.
 *
 * It sees the code only through shale/vec4.h, as a driver would.  Each register is a vec4, and each
 * instruction one statement that is the opcode's definition, with nothing fused.  Temporaries start
 * as NaN, so that reading one that was not set shows. */
#include "support/vec4/machine.h"

#include <string.h>

enum { MAX_DEPTH = 1024 };

/* A, B and C are the sources. */
static const char *const MEANINGS[] = {
    [SHALE_VEC4_MOV] = "A",
    [SHALE_VEC4_ABS] = "abs(A)",
    [SHALE_VEC4_FLR] = "floor(A)",
    [SHALE_VEC4_FRC] = "fract(A)",
    [SHALE_VEC4_DDX] = "dFdx(A)",
    [SHALE_VEC4_DDY] = "dFdy(A)",
    [SHALE_VEC4_ADD] = "A + B",
    [SHALE_VEC4_MUL] = "A * B",
    [SHALE_VEC4_MIN] = "min(A, B)",
    [SHALE_VEC4_MAX] = "max(A, B)",
    [SHALE_VEC4_SLT] = "lessThan(A, B)",
    [SHALE_VEC4_SGE] = "greaterThanEqual(A, B)",
    [SHALE_VEC4_SEQ] = "equal(A, B)",
    [SHALE_VEC4_SNE] = "notEqual(A, B)",
    [SHALE_VEC4_MAD] = "A * B + C",
    [SHALE_VEC4_LRP] = "A * B + (1.0 - A) * C",
    [SHALE_VEC4_CMP] = "mix(C, B, lessThan(A, vec4(0)))",
    [SHALE_VEC4_RCP] = "1.0 / A.x",
    [SHALE_VEC4_RSQ] = "inversesqrt(A.x)",
    [SHALE_VEC4_EX2] = "exp2(A.x)",
    [SHALE_VEC4_LG2] = "log2(A.x)",
    [SHALE_VEC4_SIN] = "sin(A.x)",
    [SHALE_VEC4_COS] = "cos(A.x)",
    [SHALE_VEC4_POW] = "pow(A.x, B.x)",
    [SHALE_VEC4_ARL] = "floor(A.x)",
    [SHALE_VEC4_DP2] = "dot(A.xy, B.xy)",
    [SHALE_VEC4_DP3] = "dot(A.xyz, B.xyz)",
    [SHALE_VEC4_DP4] = "dot(A, B)",
    /* T is the texture; P and G are the swizzles of its coordinate and its gradients. */
    [SHALE_VEC4_TEX] = "texture(T, A.P)",
    [SHALE_VEC4_TXP] = "texture(T, A.P / A.w)",
    [SHALE_VEC4_TXB] = "texture(T, A.P, A.w)",
    [SHALE_VEC4_TXL] = "textureLod(T, A.P, A.w)",
    [SHALE_VEC4_TXD] = "textureGrad(T, A.P, B.G, C.G)",
    [SHALE_VEC4_KIL] = "if (any(lessThan(A, vec4(0)))) discard;",
    [SHALE_VEC4_IF] = "if (A.x != 0.0) {",
    [SHALE_VEC4_ELSE] = "} else {",
    [SHALE_VEC4_ENDIF] = "}",
    [SHALE_VEC4_BGNLOOP] = "for (;;) {",
    [SHALE_VEC4_ENDLOOP] = "}",
    [SHALE_VEC4_BRK] = "break;",
    [SHALE_VEC4_CONT] = "continue;",
    [SHALE_VEC4_RET] = "return;",
    [SHALE_VEC4_END] = "",
};

static const struct {
    const char *type, *coordinate, *shadow_coordinate, *gradient;
} TARGETS[] = {
    [SHALE_VEC4_1D] = {"1D", "x", "xyz", "x"},
    [SHALE_VEC4_2D] = {"2D", "xy", "xyz", "xy"},
    [SHALE_VEC4_3D] = {"3D", "xyz", "", "xyz"},
    [SHALE_VEC4_CUBE] = {"Cube", "xyz", "xyzw", "xyz"},
    [SHALE_VEC4_RECT] = {"2DRect", "xy", "xyz", "xy"},
    [SHALE_VEC4_1D_ARRAY] = {"1DArray", "xy", "xyz", "x"},
    [SHALE_VEC4_2D_ARRAY] = {"2DArray", "xyz", "xyzw", "xy"},
};

static const char *const FILES[] = {"", "temp",     "source", "result",
                                    "", "constant", "state",  "address"};

typedef struct Machine {
    Buffer *out;
    const ShaleVec4Code *code;
    const char *prefix;
} Machine;

/* ---- Instructions ---- */

static void print_source(const Machine *m, const ShaleVec4Source *source)
{
    buffer_add_string(m->out, source->is_negated ? "(-" : "(");
    if (source->file == SHALE_VEC4_UNIFORM)
        buffer_format(m->out, "%s_uniform[%s%u].", m->prefix,
                      source->is_relative ? "int(address0.x) + " : "", source->index);
    else
        buffer_format(m->out, "%s%u.", FILES[source->file], source->index);
    for (size_t i = 0; i < 4; i++)
        buffer_add(m->out, &"xyzw"[source->swizzle[i]], 1);
    buffer_add_string(m->out, ")");
}

/* A capital that stands alone is a placeholder. */
static void print_meaning(const Machine *m, const ShaleVec4Instruction *in)
{
    const char *meaning = MEANINGS[in->opcode];
    if (in->is_shadow && in->texture_target != SHALE_VEC4_CUBE) {
        /* The old functions give all four components, as the hardware does. */
        buffer_format(m->out, "shadow%s%s", TARGETS[in->texture_target].type,
                      in->opcode == SHALE_VEC4_TXL   ? "Lod"
                      : in->opcode == SHALE_VEC4_TXD ? "GradARB"
                                                     : "");
        meaning = strchr(meaning, '(');
    }
    for (const char *c = meaning; *c; c++) {
        bool is_alone = !(c[1] >= 'a' && c[1] <= 'z');
        if (is_alone && *c >= 'A' && *c <= 'C')
            print_source(m, &in->sources[*c - 'A']);
        else if (is_alone && *c == 'T')
            buffer_format(m->out, "%s_texture%u", m->prefix, in->texture_unit);
        else if (is_alone && *c == 'P')
            buffer_add_string(m->out, in->is_shadow ? TARGETS[in->texture_target].shadow_coordinate
                                                    : TARGETS[in->texture_target].coordinate);
        else if (is_alone && *c == 'G')
            buffer_add_string(m->out, TARGETS[in->texture_target].gradient);
        else
            buffer_add(m->out, c, 1);
    }
}

static void print_instruction(const Machine *m, const ShaleVec4Instruction *in)
{
    const ShaleVec4Destination *to = &in->destination;
    char mask[5] = "";
    for (size_t i = 0; i < 4; i++)
        if (to->mask >> i & 1) mask[strlen(mask)] = "xyzw"[i];
    if (to->file)
        buffer_format(m->out, "%s%u.%s = %s(vec4(", FILES[to->file], to->index, mask,
                      in->saturates ? "clamp" : "");
    print_meaning(m, in);
    if (to->file) buffer_format(m->out, ")%s).%s;", in->saturates ? ", 0.0, 1.0" : "", mask);
    buffer_add_string(m->out, "\n");
}

/* GLSL's braces do the jumping, so the targets are checked against the nesting. */
static bool targets_are_right(const ShaleVec4Code *code)
{
    const ShaleVec4Instruction *open[MAX_DEPTH];
    size_t depth = 0;
    const ShaleVec4Instruction *in;
    for (uint32_t i = 0; (in = shale_vec4_instruction(code, i)) != NULL; i++) {
        ShaleVec4Opcode op = in->opcode;
        if (op == SHALE_VEC4_ELSE || op == SHALE_VEC4_ENDIF || op == SHALE_VEC4_ENDLOOP) {
            if (!depth || open[--depth]->branch_target != i) return false;
            if (op == SHALE_VEC4_ENDLOOP &&
                shale_vec4_instruction(code, in->branch_target) != open[depth])
                return false;
        }
        if (op == SHALE_VEC4_IF || op == SHALE_VEC4_ELSE || op == SHALE_VEC4_BGNLOOP) {
            if (depth == MAX_DEPTH) return false;
            open[depth++] = in;
        }
        if (op != SHALE_VEC4_BRK && op != SHALE_VEC4_CONT) continue;
        size_t loop = depth;
        while (loop && open[loop - 1]->opcode != SHALE_VEC4_BGNLOOP)
            loop--;
        if (!loop || open[loop - 1]->branch_target != in->branch_target) return false;
    }
    return !depth;
}

/* ---- Registers ---- */

#define FOR_BINDINGS(binding, m, file)                                                             \
    for (size_t i = 0; ((binding) = shale_vec4_binding((m)->code, file, i)) != NULL; i++)

static bool is_vertex(const Machine *m)
{
    return shale_vec4_summary(m->code)->stage == SHALE_STAGE_VERTEX;
}

/* What GLSL variable stands for an input, output or state register, and its components there. */
static void print_outside(const Machine *m, ShaleVec4File file, const ShaleVec4Binding *binding)
{
    bool is_attribute = is_vertex(m) && file == SHALE_VEC4_INPUT;
    if (strncmp(binding->name, "gl_", 3) == 0)
        buffer_add_string(m->out, binding->name);
    else if (binding->index < SHALE_VEC4_GENERIC)
        buffer_format(m->out, "gl_FragData[%u]", binding->index - SHALE_VEC4_DATA);
    else if (!is_attribute)
        buffer_format(m->out, "slot%u", binding->index);
    else
        for (const char *c = binding->name; *c; c++)
            buffer_add(m->out, strchr("[]", *c) ? "_" : c, 1);
}

static uint32_t outside_size(const ShaleVec4Binding *binding)
{
    return strncmp(binding->name, "gl_", 3) == 0 ? binding->component_count : 4;
}

static void declare_outside(const Machine *m, ShaleVec4File file)
{
    const ShaleVec4Binding *binding;
    FOR_BINDINGS(binding, m, file)
    {
        buffer_format(m->out, "precise vec4 %s%u;\n", FILES[file], binding->index);
        if (file == SHALE_VEC4_STATE || binding->index < SHALE_VEC4_GENERIC) continue;
        buffer_format(m->out, "%s%s vec4 ", binding->flags & SHALE_VEC4_FLAT ? "flat " : "",
                      file == SHALE_VEC4_INPUT ? "in" : "out");
        print_outside(m, file, binding);
        buffer_add_string(m->out, ";\n");
    }
}

static void transfer(const Machine *m, ShaleVec4File file)
{
    const ShaleVec4Binding *binding;
    FOR_BINDINGS(binding, m, file)
    {
        int size = (int)outside_size(binding);
        if (file == SHALE_VEC4_OUTPUT) {
            print_outside(m, file, binding);
            buffer_add_string(m->out, " = ");
        }
        buffer_format(m->out, "%s%u.%.*s", FILES[file], binding->index, size,
                      &"xyzw"[binding->first_component]);
        if (file != SHALE_VEC4_OUTPUT) {
            buffer_add_string(m->out, size == 1 ? " = float(" : " = (");
            print_outside(m, file, binding);
            buffer_add_string(m->out, ")");
        }
        buffer_add_string(m->out, ";\n");
    }
}

static void declare_registers(const Machine *m)
{
    const ShaleVec4Binding *binding;
    FOR_BINDINGS(binding, m, SHALE_VEC4_CONSTANT)
    {
        uint32_t bits[4];
        memcpy(bits, binding->value, sizeof bits);
        buffer_format(m->out, "vec4 constant%u = uintBitsToFloat(uvec4(%uu, %uu, %uu, %uu));\n",
                      binding->index, bits[0], bits[1], bits[2], bits[3]);
    }
    uint32_t uniforms = 0;
    FOR_BINDINGS(binding, m, SHALE_VEC4_UNIFORM) uniforms++;
    if (uniforms) buffer_format(m->out, "uniform vec4 %s_uniform[%u];\n", m->prefix, uniforms);
    for (uint32_t i = 0; i < shale_vec4_summary(m->code)->temporary_count; i++)
        buffer_format(m->out, "precise vec4 temp%u = uintBitsToFloat(uvec4(0x7FC00000u));\n", i);
    buffer_add_string(m->out, "vec4 address0;\n");

    uint32_t declared = 0;
    const ShaleVec4Instruction *in;
    for (size_t i = 0; (in = shale_vec4_instruction(m->code, i)) != NULL; i++) {
        if (in->opcode < SHALE_VEC4_TEX || in->opcode > SHALE_VEC4_TXD ||
            declared >> in->texture_unit & 1)
            continue;
        declared |= 1U << in->texture_unit;
        buffer_format(m->out, "uniform sampler%s%s %s_texture%u;\n",
                      TARGETS[in->texture_target].type, in->is_shadow ? "Shadow" : "", m->prefix,
                      in->texture_unit);
    }
}

bool machine_print(Buffer *out, const ShaleVec4Code *code)
{
    ShaleStage stage = shale_vec4_summary(code)->stage;
    Machine m = {out, code, stage_prefix(stage)};
    buffer_format(out, "[%s shader]\n#version 400 compatibility\n", shale_stage_name(stage));
    buffer_add_string(out, "#extension GL_EXT_texture_array : enable\n"
                           "#extension GL_ARB_shader_texture_lod : enable\n");
    declare_outside(&m, SHALE_VEC4_INPUT);
    declare_outside(&m, SHALE_VEC4_OUTPUT);
    declare_outside(&m, SHALE_VEC4_STATE);
    declare_registers(&m);
    buffer_add_string(out, "void run() {\n");
    const ShaleVec4Instruction *in;
    for (size_t i = 0; (in = shale_vec4_instruction(code, i)) != NULL; i++)
        print_instruction(&m, in);
    buffer_add_string(out, "}\nvoid main() {\n");
    transfer(&m, SHALE_VEC4_INPUT);
    transfer(&m, SHALE_VEC4_STATE);
    buffer_add_string(out, "run();\n");
    transfer(&m, SHALE_VEC4_OUTPUT);
    buffer_add_string(out, "}\n\n");
    return targets_are_right(code);
}
