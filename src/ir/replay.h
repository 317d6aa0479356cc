/* replay.h - a module as C code that builds it again, and the few helpers which that code calls.
 *
 * The code defines `Module *build_shader(Context *, Types *)`.  It keeps every instruction, and of
 * each declaration its name, type, storage and precision. */
#ifndef SHALE_IR_REPLAY_H
#define SHALE_IR_REPLAY_H

#include "ir/builder.h"

void replay_print(Text *out, const Module *module);

Module *replay_module(Context *context, Types *types, Stage stage, uint16_t version, bool is_es);

/* Here and below, a name may be NULL. */
const Name *replay_name(Module *module, const char *text);
const Type *replay_type(const char *keyword);
const Type *replay_record(Module *module, TypeKind kind, const char *name, const Member *members,
                          uint32_t count);
Variable *replay_variable(Module *module, const char *name, const Type *type, Storage storage,
                          Precision precision, BuiltinVariableId builtin);

/* Adds a function with no body yet to the module. */
Func *replay_func(Module *module, const char *name, const Type *result, Variable *const *params,
                  uint32_t count);

/* Adds an instruction exactly as it is given, with these operands. */
Ref replay_inst(Builder *b, Inst *inst, Ref *args);

/* The row that is `number` after the first of its name. */
const Builtin *replay_builtin(const char *name, uint32_t number);

#endif
