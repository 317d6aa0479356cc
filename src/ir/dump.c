/* dump.c - prints the IR for people to read:
 *
 *     func main(): void
 *       %1: vec2 = load @v_uv
 *       %2 radius: float = length %1
 *       store.w @color, %2
 *       return
 */
#include "ir/ir.h"

#include "base/ascii.h"
#include "ir/narrow.h"
typedef struct Dump {
    Text *out;
    const Module *module;
    const Func *func;
    uint32_t depth;
    const Width *widths; /* NULL unless precision is lowered */
} Dump;

enum { MAX_INDENT = 40 };

static void print_variable(Text *out, Ref ref, const Variable *variable)
{
    const Record *block = type_innermost(variable->type)->record;
    const Name *name = variable->name || !block ? variable->name : block->name;
    text_format(out, "@%s", name ? name->text : "");
    /* Locals may share a name, or have none. */
    if (variable->qualifiers.storage == STORAGE_LOCAL) text_format(out, ".%u", ref_leaf_index(ref));
}

static void print_ref(const Dump *dump, Ref ref)
{
    const Inst *inst = ir_inst(dump->module, dump->func, ref);
    if (!ref_is_leaf(ref))
        text_format(dump->out, "%%%u", ref);
    else if (inst->op == OP_CONSTANT)
        constant_print(dump->out, inst->type, inst->value);
    else if (inst->op == OP_VARIABLE)
        print_variable(dump->out, ref, inst->variable);
    else
        text_add_char(dump->out, '_');
}

static void print_op(Text *out, Op op)
{
    for (const char *c = op_name(op); *c; c++)
        text_add_char(out, lower_case(*c));
}

static void print_result(const Dump *dump, Ref ref, const Inst *inst)
{
    Text *out = dump->out;
    text_format(out, "%%%u", ref);
    if (inst->name) text_format(out, " %s", inst->name->text);
    text_add(out, ": ");
    if (inst->flags & INST_PRECISE) text_add(out, "precise ");
    if (inst->precision) text_format(out, "%s ", precision_name(inst->precision));
    (dump->widths && dump->widths[ref].is_narrow ? narrow_print_type : type_print)(out, inst->type);
    text_add(out, ir_is_place(inst) ? "& = " : " = ");
}

/* What the instruction holds besides its operands. */
static void print_immediate(Text *out, const Inst *inst)
{
    switch (inst->op) {
    case OP_SWIZZLE:
    case OP_STORE:
        if (inst->index) text_add_char(out, '.');
        swizzle_print(out, (Swizzle)inst->index);
        break;
    case OP_MEMBER:
    case OP_EXTRACT:
    case OP_PARAM:
    case OP_SLOT: text_format(out, ".%u", inst->index); break;
    case OP_FOR:
        text_add_char(out, '.');
        print_op(out, inst->compare);
        break;
    case OP_CASE: text_add(out, inst->flags & INST_DEFAULT ? ".default" : ""); break;
    case OP_CALL: text_format(out, ".%s", inst->callee->signature->name->text); break;
    default:
        if (op_has(inst->op, OPF_INTRINSIC)) text_format(out, ".%s", builtin_name(inst->builtin));
        if (inst->op == OP_DEBUG_PRINT) text_format(out, " \"%s\"", inst->format);
        break;
    }
}

static const char *converted_suffix(const Dump *dump, Ref ref)
{
    return dump->widths[ref].is_narrow ? ".32" : ".16";
}

static void print_conversion(const Dump *dump, Ref ref, const Type *type)
{
    bool widens = dump->widths[ref].is_narrow;
    text_add_repeated(dump->out, ' ', (size_t)2 * MIN(dump->depth, MAX_INDENT));
    text_format(dump->out, "%%%u%s: ", ref, converted_suffix(dump, ref));
    (widens ? type_print : narrow_print_type)(dump->out, type);
    text_format(dump->out, " = %s %%%u\n", widens ? "widen" : "narrow", ref);
}

static void print_inst(Dump *dump, Ref ref)
{
    const Inst *inst = &dump->func->insts.items[ref];
    if (op_has(inst->op, OPF_DIVIDES | OPF_CLOSES)) dump->depth--;
    text_add_repeated(dump->out, ' ', (size_t)2 * MIN(dump->depth, MAX_INDENT));
    if (inst->type != type_void()) print_result(dump, ref, inst);
    print_op(dump->out, inst->op);
    print_immediate(dump->out, inst);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        text_add(dump->out, i ? ", " : " ");
        print_ref(dump, inst->arg[i]);
        if (dump->widths && narrow_converts(dump->module, dump->func, dump->widths, ref, i))
            text_add(dump->out, converted_suffix(dump, inst->arg[i]));
    }
    text_add_char(dump->out, '\n');
    if (op_has(inst->op, OPF_OPENS | OPF_DIVIDES)) dump->depth++;
    if (dump->widths && dump->widths[ref].is_converted) print_conversion(dump, ref, inst->type);
}

static void print_signature(Text *out, const Signature *signature)
{
    text_format(out, "func %s(", signature->name->text);
    for (uint32_t i = 0; i < signature->param_count; i++) {
        const Variable *param = signature->params[i];
        if (i) text_add(out, ", ");
        if (param->qualifiers.storage == STORAGE_PARAM_OUT) text_add(out, "out ");
        if (param->qualifiers.storage == STORAGE_PARAM_INOUT) text_add(out, "inout ");
        type_print(out, param->type);
        if (param->name) text_format(out, " %s", param->name->text);
    }
    text_add(out, "): ");
    type_print(out, signature->result);
    text_add_char(out, '\n');
}

static void print_module(Text *out, const Module *module, bool lowers_precision)
{
    Arena scratch = arena_open(module->context->heap);
    ARRAY_FOR(i, &module->funcs) {
        Dump dump = {out, module, module->funcs.items[i], .depth = 1};
        if (lowers_precision) dump.widths = narrow_find(module, dump.func, &scratch);
        if (i) text_add_char(out, '\n');
        print_signature(out, dump.func->signature);
        for (Ref ref = REF_FIRST; ref < dump.func->insts.count; ref++)
            print_inst(&dump, ref);
    }
    arena_close(&scratch);
}

void ir_dump(Text *out, const Module *module)
{
    print_module(out, module, false);
}

void ir_dump_narrowed(Text *out, const Module *module)
{
    print_module(out, module, true);
}
