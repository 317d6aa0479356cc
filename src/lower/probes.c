/* probes.c - the probes that tell a debugger of the author's statements, and the `main` that is put
 * around a probed shader. */
#include "lower/probes.h"

/* A larger value is not shown. */
enum { MOST_COMPONENTS_SHOWN = 64 };

static bool is_shown(const Type *type)
{
    return !(type->traits & HOLDS_OPAQUE) && type_innermost(type)->kind != TYPE_BLOCK &&
           type->components && type->components <= MOST_COMPONENTS_SHOWN;
}

/* What has no position is not the author's, so it is neither checked nor counted. */
static Ref load_for_probe(Builder *b, Ref place)
{
    Site site = b->site;
    b->site.pos = SOURCE_POS_NONE;
    Ref value = build_load(b, place);
    b->site = site;
    return value;
}

void lower_build_probe(Lowering *l, ProbeKind kind, SourcePos pos, Ref subject)
{
    Builder *b = l->b;
    if (!b->is_reachable) return;
    Site site = b->site;
    b->site = (Site){.pos = pos};
    ProbeDraft draft = probe_draft(b, REF_NONE);
    Probe probe = {.kind = kind};
    const Inst *inst = subject ? builder_inst(b, subject) : NULL;
    if (inst && kind == PROBE_DECLARATION) {
        probe.variable = inst->variable;
    } else if (inst && ir_is_place(inst)) {
        if (kind == PROBE_OUTPUT) probe.variable = inst->variable;
        probe_add_place(&draft, subject);
        if (is_shown(inst->type)) probe_add_value(&draft, load_for_probe(b, subject));
    } else if (inst) {
        if ((kind == PROBE_ARGUMENT || kind == PROBE_ROUND) && inst->name)
            text_add(&draft.text, inst->name->text);
        if (is_shown(inst->type) || kind == PROBE_RESULT) probe_add_value(&draft, subject);
    }
    probe_build(&draft, probe);
    b->site = site;
}

void lower_probe_statement(Lowering *l, const Stmt *stmt)
{
    bool is_plain = stmt->kind == STMT_EXPRESSION && stmt->expr->kind == EXPR_OPERATION;
    if (is_plain || stmt->kind == STMT_BREAK || stmt->kind == STMT_CONTINUE)
        lower_probe(l, PROBE_STATEMENT, stmt->span, REF_NONE);
    if (stmt->kind == STMT_DISCARD || stmt->kind == STMT_DEMOTE)
        lower_probe(l, PROBE_DISCARD, stmt->span, REF_NONE);
}

void lower_probe_entry(Lowering *l, const Signature *signature)
{
    SourcePos pos = signature->span.begin;
    l->b->site = (Site){.pos = pos};
    ProbeDraft draft = probe_draft(l->b, REF_NONE);
    text_add(&draft.text, signature->name->text);
    probe_build(&draft, (Probe){.kind = PROBE_ENTER});
    for (uint32_t i = 0; i < signature->param_count; i++) {
        Variable *param = signature->params[i];
        if (param->qualifiers.storage == STORAGE_PARAM_OUT)
            lower_build_probe(l, PROBE_DECLARATION, pos, lower_variable(l, param));
        else if (param->name && is_shown(param->type))
            lower_build_probe(l, PROBE_ARGUMENT, pos, lower_variable(l, param));
    }
}

Ref lower_missing_result(Lowering *l, const Signature *signature)
{
    if (!l->is_probed) return ir_zero(l->module, signature->result);
    const char *name = arena_format(&l->scratch, "%s()", signature->name->text);
    Ref local = ir_local(l->module, name_intern_string(&l->module->context->names, name),
                         signature->result, PRECISION_NONE);
    ir_leaf(l->module, local)->variable->span = signature->span;
    lower_build_probe(l, PROBE_DECLARATION, signature->span.begin, local);
    return build_load(l->b, local);
}

/* ---- Around `main` ---- */

static void probe_interface(Lowering *l, Storage storage, ProbeKind kind, SourcePos pos)
{
    for (uint32_t i = 0, count = l->module->leaves.count; i < count; i++) {
        const Inst *leaf = &l->module->leaves.items[i];
        if (leaf->op == OP_VARIABLE && leaf->variable->qualifiers.storage == storage &&
            is_shown(leaf->type))
            lower_build_probe(l, kind, pos, REF_LEAF_BIT | i);
    }
}

static Ref build_call(Builder *b, Func *callee, Ref *args)
{
    const Signature *signature = callee->signature;
    return build_inst(b, &(Inst){.op = OP_CALL,
                                 .type = signature->result,
                                 .precision = signature->qualifiers.precision,
                                 .arg = args,
                                 .arg_count = signature->param_count,
                                 .callee = callee});
}

static Ref entry_argument(Lowering *l, const Variable *param, uint32_t number)
{
    Context *context = l->module->context;
    Ref value = REF_NONE;
    if (param->qualifiers.storage != STORAGE_PARAM_OUT) {
        const char *name = arena_format(&l->scratch, ENTRY_ARGUMENT_NAME, (unsigned)number);
        Variable *uniform = variable_new(&context->arena, name_intern_string(&context->names, name),
                                         param->type, STORAGE_UNIFORM);
        value = build_load(l->b, ir_variable(l->module, uniform));
    }
    if (param->qualifiers.storage == STORAGE_PARAM_IN) return value;
    Ref local = ir_local_like(l->module, param);
    if (value) build_store(l->b, local, SWIZZLE_EMPTY, value);
    return local;
}

static void call_entry(Lowering *l, Func *entry)
{
    const Signature *signature = entry->signature;
    SourcePos pos = signature->span.begin;
    Ref *args = ARENA_TAKE_N(&l->scratch, Ref, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        args[i] = entry_argument(l, signature->params[i], i);
    Ref result = build_call(l->b, entry, args);
    lower_build_probe(l, PROBE_RESULT, pos, signature->result == type_void() ? REF_NONE : result);
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i]->qualifiers.storage != STORAGE_PARAM_IN)
            lower_build_probe(l, PROBE_RESULT, pos, build_load(l->b, args[i]));
}

void lower_wrap_main(Lowering *l, Func *entry)
{
    Module *module = l->module;
    Stage stage = module->interface->dialect.stage;
    SourcePos pos = (entry ? entry : module->main)->signature->span.begin;
    Builder builder;
    builder_begin(&builder, module, (Rules){.exact = true}, 1);
    l->b = &builder;

    lower_build_probe(l, PROBE_START, pos, REF_NONE);
    probe_interface(l, STORAGE_INPUT, PROBE_INPUT, pos);
    build_call(&builder, module->main, NULL);
    if (entry)
        call_entry(l, entry);
    else if (stage != STAGE_GEOMETRY && stage != STAGE_TESS_CONTROL)
        probe_interface(l, STORAGE_OUTPUT, PROBE_OUTPUT, pos);
    build_jump(&builder, OP_RETURN, NULL, 0);

    module->main = ir_func_new(module, module->main->signature);
    module->main->is_exported = true;
    ARRAY_PUSH(&module->context->arena, &module->funcs, module->main);
    builder_finish(&builder, module->main);
    l->b = NULL;
}
