/* encode.c - steps whose cells have registers, to the instructions and lists that a driver reads.
 * The hardware's remaining limits are checked here, on the code that has survived. */
#include "emit/vec4/steps.h"

enum { CONSTANT_WINDOW = 64 }; /* how many registers are searched for a value, to stay linear */

typedef struct Encoder {
    Generator *g;
    ShaleVec4Code *code;
    Arena *arena;
    ARRAY(uint32_t) open;  /* the IF, ELSE or BGNLOOP of each construct */
    ARRAY(uint32_t) jumps; /* BRK and CONT, until their loop ends */
    uint32_t line;
    SourcePos line_pos;
} Encoder;

static void count_parameter(Encoder *e)
{
    if (e->code->summary.parameter_count++ == e->g->options.max_parameters)
        REFUSE(e->g, "the shader needs more than the target's %u uniforms and constants",
               (unsigned)e->g->options.max_parameters);
}

/* ---- Ports ---- */

static void list_port(Encoder *e, Port *port)
{
    Generator *g = e->g;
    ShaleVec4Summary *summary = &e->code->summary;
    ShaleVec4Binding *binding = &port->binding;
    g->pos = port->used_at;
    if (!port->file) REFUSE(g, "a vec4 target has no '%s'", binding->name);
    if (port->file == SHALE_VEC4_INPUT || port->file == SHALE_VEC4_OUTPUT) {
        *(port->file == SHALE_VEC4_INPUT ? &summary->inputs_read : &summary->outputs_written) |=
            SHALE_VEC4_BIT(binding->index);
    } else {
        binding->index = e->code->bindings[port->file].count;
        if (port->file != SHALE_VEC4_SAMPLER)
            count_parameter(e);
        else if (binding->index < g->options.max_samplers)
            summary->samplers_used |= 1U << binding->index;
        else
            REFUSE(g, "the shader needs more than the target's %u samplers",
                   (unsigned)binding->index);
    }
    binding->name = arena_string(e->arena, binding->name, strlen(binding->name));
    ARRAY_PUSH(e->arena, &e->code->bindings[port->file], *binding);
    ShaleVec4Binding *at = &ARRAY_LAST(&e->code->bindings[port->file]);
    for (; at > e->code->bindings[port->file].items && at[-1].index > binding->index; at--)
        at[0] = at[-1];
    *at = *binding;
}

static void use_port(Port *port, SourcePos pos)
{
    if (!port->is_used) port->used_at = pos;
    port->is_used = true;
}

static void list_ports(Encoder *e)
{
    Generator *g = e->g;
    ARRAY_FOR(i, &g->steps) {
        Step *step = &g->steps.items[i];
        if (step_shape(step) == SHAPE_LOOKUP) use_port(&g->ports.items[step->sampler], step->pos);
        FOR_EACH_ATOM(atom, step) {
            if (atom->kind == ATOM_PORT) use_port(atom_port(g, *atom), step->pos);
        }
    }
    ARRAY_FOR(i, &g->addressed)
        list_port(e, &g->ports.items[g->addressed.items[i]]);
    ARRAY_FOR(i, &g->ports) {
        Port *port = &g->ports.items[i];
        if (port->is_used && !port->is_addressed) list_port(e, port);
    }
}

/* ---- Constants ---- */

static uint32_t find_constant(const ShaleVec4Binding *binding, Atom atom)
{
    uint32_t channel = 0;
    while (channel < binding->component_count &&
           atom_number(binding->value[channel]).index != atom.index)
        channel++;
    return channel;
}

/* False if the register lacks room for the values that it does not hold yet. */
static bool add_constants(ShaleVec4Binding *binding, const Atom atoms[4])
{
    for (uint32_t i = 0; i < 4; i++) {
        if (!atoms[i].kind || find_constant(binding, atoms[i]) < binding->component_count) continue;
        if (binding->component_count == 4) return false;
        binding->value[binding->component_count++] = atoms[i].number;
    }
    return true;
}

/* The register that holds the values already, or else the one to which the fewest must be added. */
static const ShaleVec4Binding *pack_constants(Encoder *e, const Atom atoms[4])
{
    ShaleVec4Binding *all = e->code->bindings[SHALE_VEC4_CONSTANT].items;
    uint32_t count = e->code->bindings[SHALE_VEC4_CONSTANT].count;
    ShaleVec4Binding *best = NULL;
    uint32_t fewest = UINT32_MAX;
    for (uint32_t i = count - MIN(count, (uint32_t)CONSTANT_WINDOW); i < count && fewest; i++) {
        ShaleVec4Binding grown = all[i];
        if (!add_constants(&grown, atoms) ||
            grown.component_count - all[i].component_count >= fewest)
            continue;
        fewest = grown.component_count - all[i].component_count;
        best = &all[i];
    }
    if (!best) {
        count_parameter(e);
        ARRAY_PUSH(e->arena, &e->code->bindings[SHALE_VEC4_CONSTANT],
                   (ShaleVec4Binding){count, .name = ""});
        best = &ARRAY_LAST(&e->code->bindings[SHALE_VEC4_CONSTANT]);
    }
    add_constants(best, atoms);
    return best;
}

/* ---- Instructions ---- */

/* The register of a cell or a port, with the channel as the whole swizzle. */
static ShaleVec4Source locate(const Generator *g, Atom atom)
{
    if (atom.kind == ATOM_PORT)
        return (ShaleVec4Source){atom_port(g, atom)->file, atom_port(g, atom)->binding.index,
                                 .swizzle = {atom.index % 4}};
    const Cell *cell = &g->cells.items[atom.index];
    return (ShaleVec4Source){SHALE_VEC4_TEMPORARY, cell->register_index,
                             .swizzle = {cell->channel}};
}

/* Components that are not read make the swizzle plain, or else repeat one that is. */
static void complete_swizzle(uint8_t swizzle[4], unsigned read, bool is_scalar)
{
    bool is_plain = !is_scalar;
    uint8_t some = 0;
    for (uint32_t i = 4; i-- > 0;) {
        if (!(read >> i & 1)) continue;
        is_plain &= swizzle[i] == i;
        some = swizzle[i];
    }
    for (uint8_t i = 0; i < 4; i++)
        if (!(read >> i & 1)) swizzle[i] = is_plain ? i : some;
}

/* `channels` says where in the swizzle each lane goes. */
static ShaleVec4Source encode_source(Encoder *e, const Step *step, const Atom atoms[4],
                                     const uint8_t channels[4])
{
    ShaleVec4Source source = {.is_relative = step->is_relative};
    const ShaleVec4Binding *constants = NULL;
    unsigned read = 0;
    for (uint32_t i = 0; i < 4; i++) {
        if (!atoms[i].kind) continue;
        if (atoms[i].kind == ATOM_CONSTANT && !constants) constants = pack_constants(e, atoms);
        ShaleVec4Source at =
            constants ? (ShaleVec4Source){SHALE_VEC4_CONSTANT, constants->index,
                                          .swizzle = {(uint8_t)find_constant(constants, atoms[i])}}
                      : locate(e->g, atoms[i]);
        source.file = at.file;
        source.index = at.index - step->bias;
        source.is_negated = atoms[i].is_negated;
        source.swizzle[channels[i]] = at.swizzle[0];
        read |= 1U << channels[i];
    }
    complete_swizzle(source.swizzle, read,
                     step_shape(step) == SHAPE_SCALAR || step_shape(step) == SHAPE_EFFECT);
    return source;
}

static void encode_lookup(const Port *sampler, ShaleVec4Instruction *out)
{
    static const ShaleVec4Target TARGETS[] = {
        [DIM_1D] = SHALE_VEC4_1D,     [DIM_2D] = SHALE_VEC4_2D,     [DIM_3D] = SHALE_VEC4_3D,
        [DIM_CUBE] = SHALE_VEC4_CUBE, [DIM_RECT] = SHALE_VEC4_RECT, [DIM_EXTERNAL] = SHALE_VEC4_2D};
    const Type *type = sampler->type;
    out->texture_unit = sampler->binding.index;
    out->is_shadow = type->is_shadow;
    out->texture_target = !type->is_layered           ? TARGETS[type->dimension]
                          : type->dimension == DIM_1D ? SHALE_VEC4_1D_ARRAY
                                                      : SHALE_VEC4_2D_ARRAY;
}

static ShaleVec4Instruction encode_step(Encoder *e, const Step *step)
{
    Generator *g = e->g;
    if (step->pos != e->line_pos)
        e->line = source_locate_line(&g->module->context->sources, step->pos).line;
    e->line_pos = step->pos;
    ShaleVec4Instruction out = {step->opcode, .saturates = step->saturates, .line = e->line};
    uint8_t channels[4] = {0, 1, 2, 3};
    for (uint32_t i = 0; i < 4; i++) {
        if (!step->results[i].kind) continue;
        ShaleVec4Source at = locate(g, step->results[i]);
        out.destination = (ShaleVec4Destination){
            at.file, at.index, (uint8_t)(out.destination.mask | 1U << at.swizzle[0])};
        if (step_shape(step) == SHAPE_BY_COMPONENT) channels[i] = at.swizzle[0];
    }
    if (step->opcode == SHALE_VEC4_ARL)
        out.destination = (ShaleVec4Destination){SHALE_VEC4_ADDRESS, 0, 1};
    for (uint32_t i = 0; i < VEC4_OPCODES[step->opcode].source_count; i++)
        out.sources[i] = encode_source(e, step, step->sources[i], channels);
    if (step_shape(step) == SHAPE_LOOKUP) encode_lookup(&g->ports.items[step->sampler], &out);
    return out;
}

/* Cells that the allocator happened to put in one place. */
static bool changes_nothing(const ShaleVec4Instruction *move)
{
    const ShaleVec4Source *source = move->sources;
    return move->opcode == SHALE_VEC4_MOV && !move->saturates && !source->is_negated &&
           source->file == move->destination.file && source->index == move->destination.index &&
           memcmp(source->swizzle, (uint8_t[]){0, 1, 2, 3}, 4) == 0;
}

static void append(Encoder *e, ShaleVec4Instruction instruction)
{
    Generator *g = e->g;
    if (e->code->instructions.count == g->options.max_instructions &&
        instruction.opcode != SHALE_VEC4_END)
        REFUSE(g, "the shader needs more than the target's %u instructions",
               (unsigned)g->options.max_instructions);
    if (!generator_has(g, instruction.opcode))
        REFUSE(g, "this needs %s, an instruction that the target lacks",
               VEC4_OPCODES[instruction.opcode].name);
    ARRAY_PUSH(e->arena, &e->code->instructions, instruction);
    ARRAY_PUSH(e->arena, &e->code->positions, g->pos);
}

/* Links a control instruction that is about to be appended. */
static void link_branch(Encoder *e, ShaleVec4Instruction *next)
{
    ShaleVec4Code *code = e->code;
    ShaleVec4Instruction *all = code->instructions.items;
    ShaleVec4Opcode opcode = next->opcode;
    if (opcode == SHALE_VEC4_ENDIF && ARRAY_LAST(&code->instructions).opcode == SHALE_VEC4_ELSE) {
        ARRAY_LAST(&e->open) = ARRAY_POP(&code->instructions).branch_target;
        code->positions.count--;
    }
    uint32_t here = code->instructions.count;
    if (opcode == SHALE_VEC4_ELSE || opcode == SHALE_VEC4_ENDIF || opcode == SHALE_VEC4_ENDLOOP) {
        uint32_t opener = ARRAY_POP(&e->open);
        all[opener].branch_target = here;
        if (opcode != SHALE_VEC4_ENDIF) next->branch_target = opener; /* an ELSE's, until it ends */
        while (opcode == SHALE_VEC4_ENDLOOP && e->jumps.count && ARRAY_LAST(&e->jumps) > opener)
            all[ARRAY_POP(&e->jumps)].branch_target = here;
    }
    if (opcode == SHALE_VEC4_IF || opcode == SHALE_VEC4_ELSE || opcode == SHALE_VEC4_BGNLOOP)
        ARRAY_PUSH(&e->g->arena, &e->open, here);
    if (opcode == SHALE_VEC4_BRK || opcode == SHALE_VEC4_CONT)
        ARRAY_PUSH(&e->g->arena, &e->jumps, here);
}

void steps_encode(Generator *g, ShaleVec4Code *code)
{
    Encoder e = {g, code, .arena = &g->module->context->arena};
    ARRAY_RESERVE(e.arena, &code->instructions, g->steps.count);
    ARRAY_RESERVE(e.arena, &code->positions, g->steps.count);
    list_ports(&e);
    ARRAY_FOR(i, &g->steps) {
        const Step *step = &g->steps.items[i];
        g->pos = step->pos;
        ShaleVec4Instruction instruction = encode_step(&e, step);
        if (step_is_control(step)) link_branch(&e, &instruction);
        if (!changes_nothing(&instruction)) append(&e, instruction);
    }
    code->summary.stage = (ShaleStage)generator_stage(g);
    code->summary.instruction_count = code->instructions.count;
    code->summary.temporary_count = g->temporary_count;
}
