/* check.c - the last pass: asks the target for each type and operation that is left, which takes
 * the extension that it needs or reports it. */
#include "emit/translate/translator.h"
#include "front/keyword.h"
#include "front/webgl.h"
#include "lang/builtin_gate.h"
#include "lang/builtin_lookup.h"

typedef struct Check {
    Translator *t;
    PointerMap good_types;
    PointerMap bad_types;
} Check;

static bool check_type(Check *c, const Type *type, Span span);

static bool nests_deeper(const Type *type, uint32_t levels)
{
    const Record *record = type_innermost(type)->record;
    if (!record || !levels) return record;
    for (uint32_t i = 0; type->depth > levels && i < record->member_count; i++)
        if (nests_deeper(record->members[i].type, levels - 1)) return true;
    return false;
}

static bool check_record(Check *c, const Type *type, Span span)
{
    const Record *record = type->record;
    if (type->kind == TYPE_SUBROUTINE)
        return target_need_feature(c->t, FEATURE_SUBROUTINES, span, "subroutine");
    if (type->traits & HOLDS_YUV_STANDARD)
        return target_need_feature(c->t, FEATURE_YUV, span, "yuvCscStandardEXT");
    /* The members of a built-in one count only where they are used. */
    if (record->name && name_starts_with(record->name, "gl_")) return true;
    if (target_is_webgl_1(c->t) && nests_deeper(type, WEBGL_STRUCT_NESTING))
        return target_need(c->t, availability_of(FEATURE_NEVER), type, span,
                           "a struct that nests more than %d deep", WEBGL_STRUCT_NESTING);
    bool is_good = true;
    for (const Member *member = record->members; member < record->members + record->member_count;
         member++)
        is_good &= check_type(c, member->type, member->span.begin ? member->span : span);
    return is_good;
}

static bool check_new_type(Check *c, const Type *type, Span span)
{
    if (type->kind == TYPE_ARRAY)
        return (type->element->kind != TYPE_ARRAY ||
                target_need_feature(c->t, FEATURE_ARRAYS_OF_ARRAYS, span, "")) &&
               check_type(c, type->element, span);
    if (type->record) return check_record(c, type, span);
    /* EXT_gpu_shader4 has it as `unsigned int`. */
    Feature feature =
        type == type_scalar(SCALAR_UINT) ? FEATURE_UNSIGNED : keyword_find(type->keyword)->feature;
    return target_need_feature(c->t, feature, span, type->keyword);
}

static bool check_type(Check *c, const Type *type, Span span)
{
    if (pointer_map_get(&c->good_types, type)) return true;
    if (pointer_map_get(&c->bad_types, type)) return false;
    bool is_good = check_new_type(c, type, span);
    pointer_map_put(&c->t->scratch, is_good ? &c->good_types : &c->bad_types, type, c);
    return is_good;
}

/* ES 3.20 section 8.14.2 takes no member of a struct, and no version takes a stand-in. */
static void check_interpolant(Translator *t, const Func *func, const Inst *inst)
{
    static const Availability STRUCT_MEMBERS = {SINCE(400, 0)};
    Ref place = inst->arg[0];
    bool is_in_struct = false;
    for (; !ref_is_leaf(place); place = func->insts.items[place].arg[0])
        is_in_struct |= operand_type(t, func, &func->insts.items[place], 0)->kind == TYPE_STRUCT;
    bool is_input = ir_leaf(t->module, place)->variable->qualifiers.storage == STORAGE_INPUT;
    if ((is_in_struct && t->target->es) || !is_input)
        target_need(t, is_input ? &STRUCT_MEMBERS : availability_of(FEATURE_NEVER), &STRUCT_MEMBERS,
                    span_at(inst->pos), "interpolating this input anew");
}

void translate_check_interpolants(Translator *t)
{
    ARRAY_FOR(i, &t->module->funcs) {
        const Func *func = t->module->funcs.items[i];
        for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
            const Inst *inst = &func->insts.items[ref];
            if (inst->op >= OP_INTERPOLATE_AT_CENTROID && inst->op <= OP_INTERPOLATE_AT_OFFSET)
                check_interpolant(t, func, inst);
        }
    }
}

static void check_gather_offset(Translator *t, const Func *func, const Inst *inst)
{
    uint32_t at = lookup_operands(inst->builtin->variant, operand_type(t, func, inst, 0),
                                  operand_type(t, func, inst, 1))
                      .offset;
    if (!at) return;
    const Availability *gate = &GATE_TABLE[GATE_GPU_SHADER5];
    const int32_t *limits = t->module->limits->value;
    const Inst *offset = ir_inst(t->module, func, inst->arg[at]);
    if (offset->op != OP_CONSTANT)
        target_need(t, gate, gate, span_at(inst->pos), "an offset that is not constant");
    for (uint32_t i = 0; offset->op == OP_CONSTANT && i < offset->type->components; i++) {
        int32_t step = scalar_int(offset->value[i]);
        if (step < limits[LIMIT_MIN_PROGRAM_TEXTURE_GATHER_OFFSET] ||
            step > limits[LIMIT_MAX_PROGRAM_TEXTURE_GATHER_OFFSET])
            target_need(t, gate, gate, span_at(inst->pos), "an offset that is out of range");
    }
}

/* Unless gl_in or gl_out is declared, the arrays in it have no size, and take only constants. */
static void check_per_vertex_arrays(Translator *t, const Func *func, const Inst *inst)
{
    if (inst->op == OP_ELEMENT && ref_is_leaf(inst->arg[1])) return;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Inst *place = ir_inst(t->module, func, inst->arg[i]);
        if (place->op != OP_MEMBER || place->type->kind != TYPE_ARRAY) continue;
        const Variable *root = ir_leaf(t->module, ir_place_root(func, inst->arg[i]))->variable;
        if ((root->builtin == BUILTIN_IN || root->builtin == BUILTIN_OUT) && !root->is_redeclared)
            target_need(t, availability_of(FEATURE_NEVER), root, span_at(inst->pos),
                        "this use of '%s'", root->name->text);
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
    check_per_vertex_arrays(t, func, inst);
    if (inst->op == OP_MEMBER && first->type->kind == TYPE_BLOCK &&
        name_is(first->type->record->name, "gl_PerVertex"))
        builtins_need_member(t, first->type->record->members[inst->index].name, span);
    if (inst->op == OP_TEXTURE && inst->builtin->variant & LOOKUP_GATHER)
        check_gather_offset(t, func, inst);
}

static void check_instruction(Check *c, const Func *func, const Inst *inst)
{
    Translator *t = c->t;
    Span span = span_at(inst->pos);
    if (!check_type(c, inst->type, span)) return;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!check_type(c, operand_type(t, func, inst, i), span)) return;

    const Builtin *row = function_of(t, func, inst);
    if (row) {
        Availability availability = builtin_availability(row);
        target_need(t, &availability, builtin_find(builtin_name(row)), span, "'%s'",
                    builtin_name(row));
    }
    if (op_is_integer_operator(inst->op))
        target_need_feature(t, FEATURE_INTEGER_OPERATORS, span, op_spelling(inst->op));
    if (op_has(inst->op, OPF_INTRINSIC) && inst->arg_count &&
        operand_type(t, func, inst, 0)->kind == TYPE_TEXTURE)
        target_need_feature(t, FEATURE_SAMPLERLESS, span, "");
    if (inst->op == OP_DEBUG_PRINT)
        target_need_feature(t, FEATURE_DEBUG_PRINT, span, "debugPrintfEXT");
    /* Without the keyword, the printer still keeps the order of the operations. */
    if (inst->flags & INST_PRECISE && feature_exists(t->source, FEATURE_PRECISE))
        target_takes(t, availability_of(FEATURE_PRECISE), REACH_EXTENSION);
    if (inst->op == OP_DEMOTE) target_need_feature(t, FEATURE_DEMOTE, span, "demote");
    if (inst->arg_count) check_operands(t, func, inst);
}

static void check_function(Check *c, const Func *func)
{
    const Signature *signature = func->signature;
    check_type(c, signature->result, signature->span);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        check_type(c, param->type, param->span);
        /* GLSL 1.10 section 5.8: a whole array is never written. */
        if (param->type->traits & HOLDS_ARRAY && param->qualifiers.storage != STORAGE_PARAM_IN &&
            !c->t->target->es)
            target_need_feature(c->t, FEATURE_ARRAY_VALUES, param->span, "");
    }
    if (layout_has(signature->qualifiers.layout, LAYOUT_INDEX))
        target_need(c->t, availability_of(FEATURE_UNIFORM_LOCATIONS), signature, signature->span,
                    "the 'index' of a subroutine");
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
