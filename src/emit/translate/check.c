/* check.c - the last pass: asks the target for each type and operation that is left, which takes
 * the extension that it needs or reports it. */
#include "emit/translate/translator.h"
#include "front/keyword.h"
#include "lang/builtin_gate.h"
#include "lang/builtin_lookup.h"

typedef struct Check {
    Translator *t;
    PointerMap seen; /* types */
} Check;

static void check_type(Check *c, const Type *type, Span span)
{
    Translator *t = c->t;
    if (pointer_map_get(&c->seen, type)) return;
    pointer_map_put(&t->scratch, &c->seen, type, c);
    if (type->kind == TYPE_ARRAY) {
        if (type->element->kind == TYPE_ARRAY)
            target_need_feature(t, FEATURE_ARRAYS_OF_ARRAYS, span, "");
        check_type(c, type->element, span);
    } else if (type->kind == TYPE_SUBROUTINE) {
        target_need_feature(t, FEATURE_SUBROUTINES, span, "subroutine");
    } else if (type->record) {
        if (type->traits & HOLDS_YUV_STANDARD)
            target_need_feature(t, FEATURE_YUV, span, "yuvCscStandardEXT");
        /* Those of a built-in block count only where they are used. */
        if (type->record->name && name_starts_with(type->record->name, "gl_")) return;
        for (uint32_t i = 0; i < type->record->member_count; i++) {
            const Member *member = &type->record->members[i];
            check_type(c, member->type, member->span.begin ? member->span : span);
        }
    } else if (type == type_scalar(SCALAR_UINT)) {
        target_need_feature(t, FEATURE_UNSIGNED, span, type->keyword);
    } else if (type->kind != TYPE_VOID) {
        target_need_feature(t, keyword_find(type->keyword)->feature, span, type->keyword);
    }
}

static void check_operands(Translator *t, const Func *func, const Inst *inst)
{
    static const Availability DRAW_BUFFERS = {SINCE(110, 300, EXT_draw_buffers)};
    Span span = span_at(inst->pos);
    const Inst *first = ir_inst(t->module, func, inst->arg[0]);
    if (inst->op == OP_ELEMENT && first->op == OP_VARIABLE &&
        first->variable->builtin == BUILTIN_FRAG_DATA &&
        inst->arg[1] != ir_zero(t->module, operand_type(t, func, inst, 1)))
        target_need(t, &DRAW_BUFFERS, &DRAW_BUFFERS, span, "a second fragment output");
    if (inst->op == OP_MEMBER && first->type->kind == TYPE_BLOCK &&
        name_is(first->type->record->name, "gl_PerVertex"))
        builtins_need_member(t, first->type->record->members[inst->index].name, span);
    if (inst->op == OP_TEXTURE && inst->builtin->variant & LOOKUP_GATHER) {
        const Availability *gate = &GATE_TABLE[GATE_GPU_SHADER5];
        uint32_t offset =
            lookup_operands(inst->builtin->variant, first->type, operand_type(t, func, inst, 1))
                .offset;
        if (offset && !ref_is_leaf(inst->arg[offset]))
            target_need(t, gate, gate, span, "an offset that is not constant");
    }
}

static void check_instruction(Check *c, const Func *func, const Inst *inst)
{
    Translator *t = c->t;
    Span span = span_at(inst->pos);
    uint32_t errors_before = t->context->diag.error_count;
    check_type(c, inst->type, span);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        check_type(c, operand_type(t, func, inst, i), span);
    if (t->context->diag.error_count != errors_before) return;

    const Builtin *row = function_of(t, func, inst);
    if (row) {
        Availability availability = builtin_availability(row);
        target_need(t, &availability, builtin_find(row->name), span, "'%s'", row->name);
    }
    if (is_integer_operator(inst->op))
        target_need_feature(t, FEATURE_INTEGER_OPERATORS, span, op_info(inst->op)->glsl);
    if (op_has(inst->op, OPF_INTRINSIC) && inst->arg_count &&
        operand_type(t, func, inst, 0)->kind == TYPE_TEXTURE)
        target_need_feature(t, FEATURE_SAMPLERLESS, span, "");
    if (inst->op == OP_DEMOTE) target_need_feature(t, FEATURE_DEMOTE, span, "demote");
    if (inst->arg_count) check_operands(t, func, inst);
}

static void check_function(Check *c, const Func *func)
{
    const Signature *signature = func->signature;
    check_type(c, signature->result, signature->span);
    for (uint32_t i = 0; i < signature->param_count; i++)
        check_type(c, signature->params[i]->type, signature->params[i]->span);
    ARRAY_FOR(i, &signature->subroutine_types)
        check_type(c, signature->subroutine_types.items[i], signature->span);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++)
        check_instruction(c, func, &func->insts.items[ref]);
}

void translate_check(Translator *t)
{
    Check c = {.t = t};
    ARRAY_FOR(i, &t->interface->globals) {
        const Variable *variable = t->interface->globals.items[i];
        bool is_declared =
            storage_is_interface(variable->qualifiers.storage) ||
            (t->module->is_lone_unit && !(variable->qualifiers.flags & QUALIFIER_CONST));
        if (variable->builtin || !is_declared) continue;
        check_type(&c, variable->type, variable->span);
        if (variable->value && variable->type->traits & HOLDS_ARRAY)
            target_need_feature(t, FEATURE_ARRAY_CONSTRUCTORS, variable->span, "");
    }
    ARRAY_FOR(i, &t->module->funcs)
        check_function(&c, t->module->funcs.items[i]);
}
