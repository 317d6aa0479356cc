/* varyings.c - optimize what passes from one stage to the next.
 *
 * Needs:  both stages optimized, and the linker's locations.
 * Leaves: no input that is not read, and no output that neither the next stage nor transform
 * feedback reads.  An output that is always one constant becomes that constant in the fragment
 * shader.
 *
 * Built-ins and blocks stay as they are, and a varying that stays is never split or moved. */
#include "opt/passes.h"

/* How a stage uses one of its variables. */
typedef struct Use {
    uint32_t load_count;
    uint32_t store_count;
    uint32_t other_count; /* as the place of a part, or an argument */
    Ref constant;         /* what `main` is sure to store in all of it, if anything */
} Use;

static void note_uses(const Module *module, const Func *func, Use *uses)
{
    bool is_sure = func == module->main;
    Ref nested_until = REF_NONE;
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const Inst *inst = &func->insts.items[ref];
        is_sure &= inst->op != OP_RETURN;
        if (op_has(inst->op, OPF_OPENS)) nested_until = MAX(nested_until, inst->end);
        for (uint32_t i = 0; i < inst->arg_count && !ir_is_place(inst); i++) {
            if (!ir_is_place(ir_inst(module, func, inst->arg[i]))) continue;
            Use *use = &uses[ref_leaf_index(ir_place_root(func, inst->arg[i]))];
            bool is_whole = ref_is_leaf(inst->arg[i]);
            use->store_count += inst->op == OP_STORE;
            use->load_count += inst->op == OP_LOAD && is_whole;
            use->other_count += inst->op != OP_STORE && !(inst->op == OP_LOAD && is_whole);
            if (inst->op == OP_STORE && is_whole && !inst->index && is_sure && ref > nested_until &&
                ir_inst(module, func, inst->arg[1])->op == OP_CONSTANT)
                use->constant = inst->arg[1];
        }
    }
}

typedef struct Side {
    Module *module;
    Use *uses; /* by leaf */
} Side;

static Side survey(Module *module, Arena *arena)
{
    ARRAY_FOR(i, &module->interface->globals)
        ir_variable(module, module->interface->globals.items[i]);
    Side side = {module, ARENA_NEW_N(arena, Use, module->leaves.count)};
    ARRAY_FOR(i, &module->funcs)
        note_uses(module, module->funcs.items[i], side.uses);
    return side;
}

static Use *use_of(const Side *side, Variable *variable)
{
    return &side->uses[ref_leaf_index(ir_variable(side->module, variable))];
}

static bool is_read(const Use *use)
{
    return use->load_count || use->other_count;
}

/* Even unread, a `sample` input makes the shader run for each sample. */
static bool is_plain_varying(const Variable *variable, Storage storage)
{
    return variable->qualifiers.storage == storage && variable->builtin == BUILTIN_NONE &&
           type_innermost(variable->type)->kind != TYPE_BLOCK &&
           variable->placement.location >= 0 && !(variable->qualifiers.flags & QUALIFIER_SAMPLE);
}

/* The input that the linker has matched with an output, or NULL. */
static Variable *find_input(const Module *consumer, const Variable *output)
{
    ARRAY_FOR(i, &consumer->interface->globals) {
        Variable *input = consumer->interface->globals.items[i];
        if (is_plain_varying(input, STORAGE_INPUT) &&
            input->placement.location == output->placement.location &&
            MAX(input->placement.component, 0) == MAX(output->placement.component, 0))
            return input;
    }
    return NULL;
}

/* Copies each function without the stores to the marked leaves, and with constants for
 * their loads. */
static void replace_accesses(Module *module, const bool *is_marked, const Ref *constants)
{
    ARRAY_FOR(i, &module->funcs) {
        Func *func = module->funcs.items[i];
        Builder b;
        builder_begin(&b, module, (Rules){.exact = true}, func->insts.count);
        Rebuild rb = rebuild_begin(&b, func);
        for (Ref ref; (ref = rebuild_next(&rb)) != REF_NONE;) {
            const Inst *inst = rebuild_source(&rb, ref);
            bool is_access = inst->op == OP_LOAD || inst->op == OP_STORE;
            uint32_t leaf = is_access ? ref_leaf_index(ir_place_root(func, inst->arg[0])) : 0;
            if (!is_access || !is_marked[leaf])
                rebuild_copy(&rb, ref);
            else if (inst->op == OP_LOAD)
                rb.copies[ref] = constants[leaf];
        }
        builder_finish(&b, func);
    }
}

bool pass_constant_varyings(Module *producer, Module *consumer)
{
    if (producer->interface->dialect.stage == STAGE_GEOMETRY ||
        consumer->interface->dialect.stage != STAGE_FRAGMENT)
        return false;
    Arena scratch = arena_open(producer->context->heap);
    Side from = survey(producer, &scratch);
    Side to = survey(consumer, &scratch);
    bool *is_constant = ARENA_NEW_N(&scratch, bool, consumer->leaves.count);
    Ref *constants = ARENA_NEW_N(&scratch, Ref, consumer->leaves.count);
    bool found = false;
    ARRAY_FOR(i, &producer->interface->globals) {
        Variable *output = producer->interface->globals.items[i];
        const Use *use = use_of(&from, output);
        if (!is_plain_varying(output, STORAGE_OUTPUT) || !use->constant || use->store_count != 1 ||
            use->other_count)
            continue;
        Variable *input = find_input(consumer, output);
        if (!input || input->type != output->type || use_of(&to, input)->other_count) continue;
        uint32_t leaf = ref_leaf_index(ir_variable(consumer, input));
        constants[leaf] =
            ir_constant(consumer, input->type, ir_leaf(producer, use->constant)->value);
        is_constant[leaf] = true;
        found = true;
    }
    if (found) replace_accesses(consumer, is_constant, constants);
    arena_close(&scratch);
    return found;
}

/* The linked unit keeps its own interface, which reflection reads. */
static void undeclare(Module *module, const bool *is_dropped)
{
    Arena *arena = &module->context->arena;
    Interface *interface = arena_copy(arena, module->interface, sizeof *interface);
    memset(&interface->globals, 0, sizeof interface->globals);
    ARRAY_FOR(i, &module->interface->globals) {
        Variable *variable = module->interface->globals.items[i];
        if (!is_dropped[ref_leaf_index(ir_variable(module, variable))])
            ARRAY_PUSH(arena, &interface->globals, variable);
    }
    module->interface = interface;
}

static bool is_captured(const Program *program, const Variable *output)
{
    ARRAY_FOR(i, &program->captures) {
        if (program->captures.items[i].variable == output) return true;
    }
    return false;
}

static void drop_inputs(Module *consumer, Arena *scratch)
{
    Side to = survey(consumer, scratch);
    bool *is_dropped = ARENA_NEW_N(scratch, bool, consumer->leaves.count);
    ARRAY_FOR(i, &consumer->interface->globals) {
        Variable *input = consumer->interface->globals.items[i];
        is_dropped[ref_leaf_index(ir_variable(consumer, input))] =
            is_plain_varying(input, STORAGE_INPUT) && !is_read(use_of(&to, input));
    }
    undeclare(consumer, is_dropped);
}

bool pass_dead_varyings(const Program *program, Module *producer, Module *consumer)
{
    Arena scratch = arena_open(producer->context->heap);
    drop_inputs(consumer, &scratch);
    Side from = survey(producer, &scratch);
    bool *is_dropped = ARENA_NEW_N(&scratch, bool, producer->leaves.count);
    bool found = false;
    ARRAY_FOR(i, &producer->interface->globals) {
        Variable *output = producer->interface->globals.items[i];
        if (!is_plain_varying(output, STORAGE_OUTPUT) || is_read(use_of(&from, output)) ||
            is_captured(program, output) || find_input(consumer, output))
            continue;
        is_dropped[ref_leaf_index(ir_variable(producer, output))] = true;
        found = true;
    }
    if (found) {
        undeclare(producer, is_dropped);
        replace_accesses(producer, is_dropped, NULL);
    }
    arena_close(&scratch);
    return found;
}
