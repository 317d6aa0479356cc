/* replay.c - what the code from replay_print() calls besides the builder. */
#include "ir/replay.h"

#include "ir/fold.h"

Module *replay_module(Context *context, Types *types, Stage stage, uint16_t version, bool is_es)
{
    Interface *interface = ARENA_NEW(&context->arena, Interface);
    interface->dialect = (Dialect){stage, version, .es = is_es};
    return ir_module_new(context, types, interface);
}

const Name *replay_name(Module *module, const char *text)
{
    return text ? name_intern_string(&module->context->names, text) : NULL;
}

const Type *replay_type(const char *keyword)
{
    for (uint32_t i = 1; i < TYPE_TABLE_SIZE; i++)
        if (strcmp(TYPE_TABLE[i].keyword, keyword) == 0) return &TYPE_TABLE[i];
    return type_error();
}

const Type *replay_record(Module *module, TypeKind kind, const char *name, const Member *members,
                          uint32_t count)
{
    Arena *arena = &module->context->arena;
    Record *record = ARENA_NEW(arena, Record);
    record->name = replay_name(module, name);
    record->members = arena_copy(arena, members, count * sizeof *members);
    record->member_count = count;
    return type_declare(module->types, kind, record);
}

Variable *replay_variable(Module *module, const char *name, const Type *type, Storage storage,
                          Precision precision, BuiltinVariableId builtin)
{
    Variable *variable =
        variable_new(&module->context->arena, replay_name(module, name), type, storage);
    variable->qualifiers.precision = precision;
    variable->builtin = builtin;
    return variable;
}

Func *replay_func(Module *module, const char *name, const Type *result, Variable *const *params,
                  uint32_t count)
{
    Arena *arena = &module->context->arena;
    Signature *signature = ARENA_NEW(arena, Signature);
    *signature = (Signature){replay_name(module, name), .result = result,
                             .params = arena_copy(arena, params, count * sizeof(Variable *)),
                             .param_count = count};
    Func *func = ir_func_new(module, signature);
    func->index = module->funcs.count;
    func->is_exported = strcmp(name, "main") == 0;
    if (func->is_exported) module->main = func;
    ARRAY_PUSH(arena, &module->funcs, func);
    return func;
}

Ref replay_inst(Builder *b, Inst *inst, Ref *args)
{
    inst->arg = args;
    b->out.contents |= ir_contents_of(inst);
    return builder_append(b, inst);
}

const Builtin *replay_builtin(const char *name, uint32_t number)
{
    const Builtin *row = builtin_find(name);
    while (row && number--)
        row = builtin_next(row);
    return row;
}
