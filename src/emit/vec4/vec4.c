/* vec4.c - the order of the back end's passes, its limits, and the table of opcodes. */
#include "emit/vec4/steps.h"

enum { MAX_REGISTERS = 4096, MAX_SLOTS = 32 };

#define OPCODE(name, shape, sources) [SHALE_VEC4_##name] = {#name, SHAPE_##shape, sources}

const OpcodeInfo VEC4_OPCODES[VEC4_OPCODE_COUNT] = {
    OPCODE(MOV, BY_COMPONENT, 1), OPCODE(ABS, BY_COMPONENT, 1), OPCODE(FLR, BY_COMPONENT, 1),
    OPCODE(FRC, BY_COMPONENT, 1), OPCODE(DDX, BY_COMPONENT, 1), OPCODE(DDY, BY_COMPONENT, 1),
    OPCODE(ADD, BY_COMPONENT, 2), OPCODE(MUL, BY_COMPONENT, 2), OPCODE(MIN, BY_COMPONENT, 2),
    OPCODE(MAX, BY_COMPONENT, 2), OPCODE(SLT, BY_COMPONENT, 2), OPCODE(SGE, BY_COMPONENT, 2),
    OPCODE(SEQ, BY_COMPONENT, 2), OPCODE(SNE, BY_COMPONENT, 2), OPCODE(MAD, BY_COMPONENT, 3),
    OPCODE(LRP, BY_COMPONENT, 3), OPCODE(CMP, BY_COMPONENT, 3), OPCODE(RCP, SCALAR, 1),
    OPCODE(RSQ, SCALAR, 1),       OPCODE(EX2, SCALAR, 1),       OPCODE(LG2, SCALAR, 1),
    OPCODE(SIN, SCALAR, 1),       OPCODE(COS, SCALAR, 1),       OPCODE(POW, SCALAR, 2),
    OPCODE(ARL, SCALAR, 1),       OPCODE(DP2, DOT, 2),          OPCODE(DP3, DOT, 2),
    OPCODE(DP4, DOT, 2),          OPCODE(TEX, LOOKUP, 1),       OPCODE(TXP, LOOKUP, 1),
    OPCODE(TXB, LOOKUP, 1),       OPCODE(TXL, LOOKUP, 1),       OPCODE(TXD, LOOKUP, 3),
    OPCODE(KIL, EFFECT, 1),       OPCODE(IF, EFFECT, 1),        OPCODE(ELSE, EFFECT, 0),
    OPCODE(ENDIF, EFFECT, 0),     OPCODE(BGNLOOP, EFFECT, 0),   OPCODE(ENDLOOP, EFFECT, 0),
    OPCODE(BRK, EFFECT, 0),       OPCODE(CONT, EFFECT, 0),      OPCODE(RET, EFFECT, 0),
    OPCODE(END, EFFECT, 0),
};

void generator_charge(Generator *g, size_t atoms)
{
    const Limits *limits = g->module->limits;
    if (atoms <= (size_t)limits->value[LIMIT_MAX_EXPANDED_SIZE] - g->work) {
        g->work += atoms;
        return;
    }
    if (!g->unrolling)
        REFUSE(g, "the size of the shader on a vec4 target is past " LIMIT_FORMAT,
               LIMIT_ARGUMENTS(limits, LIMIT_MAX_EXPANDED_SIZE));
    g->pos = g->unrolling;
    REFUSE(g, "the target has no loops, and unrolling this one goes past " LIMIT_FORMAT,
           LIMIT_ARGUMENTS(limits, LIMIT_MAX_EXPANDED_SIZE));
}

Atom *generator_atoms(Generator *g, size_t count)
{
    generator_charge(g, count);
    return ARENA_NEW_N(&g->arena, Atom, count);
}

Atom generator_cell(Generator *g, bool is_mutable)
{
    uint32_t index = g->cells.count;
    Cell cell = {g->steps.count, is_mutable, .may_overflow = is_mutable, .next = index};
    ARRAY_PUSH(&g->arena, &g->cells, cell);
    return (Atom){.index = index, .kind = ATOM_CELL};
}

static void settle_limit(uint32_t *limit, uint32_t most)
{
    if (!*limit || *limit > most) *limit = most;
}

static ShaleVec4Options settled(ShaleVec4Options options)
{
    if (options.lacks & SHALE_VEC4_LACKS_BRANCHES) options.lacks |= SHALE_VEC4_LACKS_LOOPS;
    settle_limit(&options.max_instructions, UINT32_MAX);
    settle_limit(&options.max_temporaries, MAX_REGISTERS);
    settle_limit(&options.max_parameters, UINT32_MAX);
    settle_limit(&options.max_attributes, MAX_SLOTS);
    settle_limit(&options.max_varyings, MAX_SLOTS);
    settle_limit(&options.max_samplers, MAX_SLOTS);
    settle_limit(&options.max_address_offset, UINT32_MAX);
    return options;
}

ShaleVec4Code *vec4_generate(const Module *module, const Program *program,
                             const ShaleVec4Options *options)
{
    Context *context = module->context;
    Generator g = {module, program, settled(*options), .arena = arena_open(context->heap),
                   .vectors = arena_open(context->heap)};
    if (!module->main || module->is_lone_unit)
        REFUSE(&g, "a vec4 program needs a whole stage, with 'main'");
    g.pos = module->main->signature->span.begin;
    if (generator_stage(&g) != STAGE_VERTEX && generator_stage(&g) != STAGE_FRAGMENT)
        REFUSE(&g, "a vec4 target has only vertex and fragment shaders");

    ShaleVec4Code *code = ARENA_NEW(&context->arena, ShaleVec4Code);
    ARRAY_RESERVE(&g.arena, &g.steps, module->main->insts.count + 8);
    steps_select(&g);
    steps_prune(&g);
    steps_coalesce(&g);
    steps_group(&g);
    steps_allocate(&g);
    steps_encode(&g, code);
    arena_close(&g.arena);
    return code;
}
