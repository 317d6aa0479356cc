/* replay_print.c - prints the C code that builds a module.
 *
 * Leaves and instructions are made in their order and with no rule on, so each gets the number that
 * it has here.  Types and variables are declared just before their first use. */
#include "ir/replay.h"

typedef struct Replay {
    Text *out;
    Arena scratch;
    const Module *module;
    const Func *func;
    PointerMap names; /* of the C variable for each type and variable */
    uint32_t count;
} Replay;

static const char PRECISIONS[][8] = {"NONE", "LOW", "MEDIUM", "HIGH"};
static const char STORAGES[][12] = {"LOCAL", "GLOBAL", "PARAM_IN", "PARAM_OUT", "PARAM_INOUT",
                                    "INPUT", "OUTPUT", "UNIFORM",  "BUFFER",    "SHARED"};
static const char STAGES[][16] = {"VERTEX",   "TESS_CONTROL", "TESS_EVALUATION",
                                  "GEOMETRY", "FRAGMENT",     "COMPUTE"};

static const char *quoted(Replay *r, const Name *name)
{
    return name ? arena_format(&r->scratch, "\"%s\"", name->text) : "NULL";
}

static const char *name_anew(Replay *r, const void *key, const char *stem)
{
    const char *name = arena_format(&r->scratch, "%s%u", stem, (unsigned)r->count++);
    pointer_map_put(&r->scratch, &r->names, key, (void *)name);
    return name;
}

/* ---- Declarations ---- */

static const char *declare_type(Replay *r, const Type *type);

static const char *record_call(Replay *r, const Type *type)
{
    const Record *record = type->record;
    Text members = text_open(&r->scratch);
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        const char *member_type = declare_type(r, member->type);
        text_format(&members,
                    "%s\n        {replay_name(m, %s), %s, .qualifiers.precision = PRECISION_%s}",
                    i ? "," : "(Member[]){", quoted(r, member->name), member_type,
                    PRECISIONS[member->qualifiers.precision]);
    }
    text_add(&members, record->member_count ? "}" : "NULL");
    return arena_format(&r->scratch, "replay_record(m, TYPE_%s, %s, %s, %u)",
                        type->kind == TYPE_STRUCT  ? "STRUCT"
                        : type->kind == TYPE_BLOCK ? "BLOCK"
                                                   : "SUBROUTINE",
                        quoted(r, record->name), text_string(&members),
                        (unsigned)record->member_count);
}

static const char *declare_type(Replay *r, const Type *type)
{
    const char *name = pointer_map_get(&r->names, type);
    if (name) return name;
    const char *call = type->kind == TYPE_ARRAY
                           ? arena_format(&r->scratch, "type_array(types, %s, %u)",
                                          declare_type(r, type->element), (unsigned)type->length)
                       : type->record
                           ? record_call(r, type)
                           : arena_format(&r->scratch, "replay_type(\"%s\")", type->keyword);
    name = name_anew(
        r, type,
        arena_format(&r->scratch, "%s_", type->element || type->record ? "type" : type->keyword));
    text_format(r->out, "    const Type *%s = %s;\n", name, call);
    return name;
}

static const char *declare_variable(Replay *r, const Variable *variable)
{
    const char *name = pointer_map_get(&r->names, variable);
    if (name) return name;
    const char *type = declare_type(r, variable->type);
    name = name_anew(r, variable, "variable_");
    text_format(r->out,
                "    Variable *%s = replay_variable(m, %s, %s, STORAGE_%s, PRECISION_%s, %u);\n",
                name, quoted(r, variable->name), type, STORAGES[variable->qualifiers.storage],
                PRECISIONS[variable->qualifiers.precision], (unsigned)variable->builtin);
    return name;
}

static void print_leaf(Replay *r, uint32_t index)
{
    const Inst *leaf = &r->module->leaves.items[index];
    const char *subject =
        leaf->op == OP_VARIABLE ? declare_variable(r, leaf->variable) : declare_type(r, leaf->type);
    text_format(r->out, "    leaf[%u] = ir_%s(m, %s", (unsigned)index,
                leaf->op == OP_VARIABLE   ? "variable"
                : leaf->op == OP_CONSTANT ? "constant"
                                          : "undefined",
                subject);
    for (uint32_t i = 0; leaf->op == OP_CONSTANT && i < leaf->type->components; i++)
        text_format(r->out, "%s{0x%llx}%s", i ? ", " : ", (Scalar[]){",
                    (unsigned long long)leaf->value[i].bits,
                    i + 1 == leaf->type->components ? "}" : "");
    text_add(r->out, ");\n");
}

static void declare_func(Replay *r, const Func *func)
{
    const Signature *signature = func->signature;
    Text params = text_open(&r->scratch);
    for (uint32_t i = 0; i < signature->param_count; i++)
        text_format(&params, "%s%s", i ? ", " : "(Variable *[]){",
                    declare_variable(r, signature->params[i]));
    text_add(&params, signature->param_count ? "}" : "NULL");
    const char *result = declare_type(r, signature->result);
    text_format(r->out, "\n    func[%u] = replay_func(m, %s, %s, %s, %u);\n", (unsigned)func->index,
                quoted(r, signature->name), result, text_string(&params),
                (unsigned)signature->param_count);
}

/* ---- Instructions ---- */

static const char *value_text(Replay *r, Ref ref)
{
    return arena_format(&r->scratch, "%s[%u]", ref_is_leaf(ref) ? "leaf" : "value",
                        (unsigned)ref_leaf_index(ref));
}

static const char *list_text(Replay *r, const Ref *refs, uint32_t count)
{
    Text text = text_open(&r->scratch);
    for (uint32_t i = 0; i < count; i++)
        text_format(&text, "%s%s", i ? ", " : "(Ref[]){", value_text(r, refs[i]));
    text_add(&text, count ? "}" : "NULL");
    return text_string(&text);
}

static void add_format(Text *text, const char *format)
{
    text_add(text, ", .format = \"");
    for (; *format; format++)
        text_format(text, strchr("\"\\?", *format) ? "\\%c" : "%c", *format);
    text_add_char(text, '"');
}

/* The fields that the builder reads, and that are not zero. */
static const char *shape_text(Replay *r, const Inst *inst)
{
    Text text = text_open(&r->scratch);
    text_format(&text, "&(Inst){OP_%s, .type = %s", op_name(inst->op), declare_type(r, inst->type));
    if (inst->name) text_format(&text, ", .name = replay_name(m, %s)", quoted(r, inst->name));
    if (op_has(inst->op, OPF_OPENS)) {
        if (inst->compare) text_format(&text, ", .compare = OP_%s", op_name(inst->compare));
        text_format(&text, ", .arg = %s}", list_text(r, inst->arg, ir_header_arg_count(inst->op)));
        return text_string(&text);
    }
    if (inst->precision)
        text_format(&text, ", .precision = PRECISION_%s", PRECISIONS[inst->precision]);
    if (inst->flags & ~INST_HINTS)
        text_format(&text, ", .flags = 0x%x", (unsigned)(inst->flags & ~INST_HINTS));
    if (inst->index) text_format(&text, ", .index = 0x%x", (unsigned)inst->index);
    if (inst->op == OP_CALL)
        text_format(&text, ", .callee = func[%u]", (unsigned)inst->callee->index);
    if (inst->op == OP_DEBUG_PRINT) add_format(&text, inst->format);
    if (op_has(inst->op, OPF_INTRINSIC))
        text_format(&text, ", .builtin = replay_builtin(\"%s\", %u)", builtin_name(inst->builtin),
                    (unsigned)(inst->builtin - builtin_find(builtin_name(inst->builtin))));
    text_format(&text, ", .arg_count = %u}", (unsigned)inst->arg_count);
    return text_string(&text);
}

static const char *slots_text(Replay *r, const Inst *opener)
{
    Text text = text_open(&r->scratch);
    for (uint32_t i = 0; i < opener->index; i++) {
        const Inst *slot = &r->func->insts.items[ir_slot(opener->end, i)];
        text_format(&text, "%s\n        {%s, NULL, PRECISION_%s, %s}", i ? "," : "(SlotDecl[]){",
                    declare_type(r, slot->type), PRECISIONS[slot->precision],
                    opener->op == OP_IF
                        ? "REF_NONE"
                        : value_text(r, opener->arg[ir_header_arg_count(opener->op) + i]));
    }
    text_add(&text, opener->index ? "}" : "NULL");
    return text_string(&text);
}

static const char *statement(Replay *r, Ref ref)
{
    const Inst *inst = &r->func->insts.items[ref];
    const char *args = list_text(r, inst->arg, inst->arg_count);
    unsigned count = inst->arg_count;
    if (op_has(inst->op, OPF_JUMPS))
        return arena_format(&r->scratch, "build_jump(&b, OP_%s, %s, %u)", op_name(inst->op), args,
                            count);
    if (inst->op == OP_CASE)
        return arena_format(&r->scratch, "build_case(&b, %s, %u, %s)", args, count,
                            inst->flags & INST_DEFAULT ? "true" : "false");
    if (inst->op == OP_ELSE || inst->op == OP_END)
        return inst->op == OP_ELSE ? "build_else(&b)" : "build_end(&b)";
    const char *value = value_text(r, ref);
    if (inst->op == OP_SLOT)
        return arena_format(&r->scratch,
                            "builder_name(&b, %s = builder_slot(&b, %u), replay_name(m, %s))",
                            value, (unsigned)inst->index, quoted(r, inst->name));
    const char *shape = shape_text(r, inst);
    if (!op_has(inst->op, OPF_OPENS))
        return arena_format(&r->scratch, "%s = replay_inst(&b, %s, %s)", value, shape, args);
    return arena_format(
        &r->scratch, "b.site.precision = PRECISION_%s;\n    %s = build_open(&b, %s, %s, %u)",
        PRECISIONS[inst->precision], value, shape, slots_text(r, inst), (unsigned)inst->index);
}

static void print_body(Replay *r, const Func *func)
{
    r->func = func;
    text_format(r->out, "    builder_begin(&b, m, (Rules){0}, %u);\n", (unsigned)func->insts.count);
    for (Ref ref = REF_FIRST; ref < func->insts.count; ref++) {
        const char *line = statement(r, ref);
        text_format(r->out, "    %s;\n", line);
    }
    text_format(r->out, "    builder_finish(&b, func[%u]);\n", (unsigned)func->index);
}

void replay_print(Text *out, const Module *module)
{
    Replay r = {out, arena_open(module->context->heap), .module = module};
    const Dialect *dialect = &module->interface->dialect;
    uint32_t longest = 1;
    ARRAY_FOR(i, &module->funcs)
        longest = MAX(longest, module->funcs.items[i]->insts.count);
    text_format(out,
                "#include \"ir/replay.h\"\n\n"
                "Module *build_shader(Context *context, Types *types)\n{\n"
                "    Module *m = replay_module(context, types, STAGE_%s, %u, %s);\n"
                "    Ref leaf[%u], value[%u];\n    Func *func[%u];\n    Builder b;\n\n",
                STAGES[dialect->stage], (unsigned)dialect->version, dialect->es ? "true" : "false",
                (unsigned)module->leaves.count + 1, (unsigned)longest,
                (unsigned)module->funcs.count + 1);
    ARRAY_FOR(i, &module->leaves)
        print_leaf(&r, i);
    ARRAY_FOR(i, &module->funcs) {
        declare_func(&r, module->funcs.items[i]);
        if (module->funcs.items[i]->insts.count) print_body(&r, module->funcs.items[i]);
    }
    text_add(out, "    return m;\n}\n");
    arena_close(&r.scratch);
}
