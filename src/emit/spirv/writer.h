/* writer.h - what the files that write a module's words share.
 *
 * Each section of the module grows on its own.  A type, constant, variable or capability is
 * declared when it is first asked for, so the module has just those that it uses.  That hands out
 * ids, whose order must not be left to the C compiler: no expression here asks for two things. */
#ifndef SHALE_EMIT_SPIRV_WRITER_H
#define SHALE_EMIT_SPIRV_WRITER_H

#include "emit/spirv/plan.h"

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

typedef uint32_t Id; /* 0 for none */
typedef ARRAY(uint32_t) Words;

/* Stands for two arguments: the words, and their number. */
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
#define NO_WORDS NULL, 0

/* In the order of SPIR-V section 2.4. */
typedef enum Section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_ENTRY,
    SECTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    /* These two join SECTION_FUNCTIONS at the end of each function. */
    SECTION_LOCALS,
    SECTION_BODY,
    SECTION_COUNT
} Section;

typedef struct Writer {
    const Plan *plan;
    const Module *module;
    Arena *arena;
    Stage stage;
    bool keeps_names;
    bool keeps_lines;

    Words sections[SECTION_COUNT];
    Id last_id;
    Table interned;   /* positions in SECTION_GLOBALS, plus one */
    PointerMap known; /* to an Id: from a Type, a MemoryLayout, a global Variable, a file name */
    Id *leaf_ids;     /* by leaf: of a constant, or of a local in the present function */
    Id *func_ids;     /* by Func.index */
    Words interface;  /* the variables that the entry point lists */
    MemoryLayouts layouts;
    PointerMap block_layouts; /* by Variable */
    uint32_t global_count;
    bool has_captures;

    /* The function and the instruction that are being written. */
    const Func *func;
    Id *ids; /* by Ref */
    ARRAY(Ref) locals;
    Id block; /* 0 where the code cannot be reached */
    SourcePos pos;
    bool is_relaxed;
    bool is_precise;
    bool is_nonuniform; /* it has used a descriptor that may differ between invocations */
} Writer;

static inline const Inst *spirv_inst(const Writer *w, Ref ref)
{
    return ir_inst(w->module, w->func, ref);
}

static inline const Type *spirv_arg_type(const Writer *w, const Inst *inst, uint32_t index)
{
    return spirv_inst(w, inst->arg[index])->type;
}

static inline Id spirv_new_id(Writer *w)
{
    return ++w->last_id;
}

/* ---- writer.c ---- */

/* The decorations and names of a struct take a member's number, or else this. */
enum { WHOLE = -1 };

void spirv_append(Writer *w, Section section, const uint32_t *words, size_t count);

/* Appends an instruction, and returns where it starts. */
uint32_t spirv_put(Writer *w, Section section, SpvOp op, const uint32_t *words, size_t count);

/* These add to the last instruction of a section, which starts at `start`. */
void spirv_extend(Writer *w, Section section, uint32_t start, const uint32_t *words, size_t count);
void spirv_extend_string(Writer *w, Section section, uint32_t start, const char *text);

/* A type, if `type` is 0, or else a constant.  spirv_intern() reuses one with the same words. */
Id spirv_declare(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count);
Id spirv_intern(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count);

Id spirv_recall(const Writer *w, const void *key);
Id spirv_remember(Writer *w, const void *key, Id id);

/* Once for each address. */
void spirv_require_extension(Writer *w, const char *name);

/* Also declares the extension that the capability needs in this version.  0 is allowed. */
void spirv_require(Writer *w, SpvCapability capability);

void spirv_mode(Writer *w, const uint32_t *words, size_t count);
void spirv_name(Writer *w, Id id, int32_t member, const Name *name);
void spirv_decorate(Writer *w, Id id, int32_t member, SpvDecoration decoration);
void spirv_decorate_with(Writer *w, Id id, int32_t member, SpvDecoration decoration,
                         uint32_t number);
void spirv_decorate_precision(Writer *w, Id id, int32_t member, const Type *type,
                              Precision precision);

/* Instructions of the present block: one with no result, one whose result has a type of SPIR-V's
 * own, and two that have the precision and the `precise` of the present site. */
void spirv_do(Writer *w, SpvOp op, const uint32_t *words, size_t count);
Id spirv_raw(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count);
Id spirv_op(Writer *w, SpvOp op, const Type *type, const uint32_t *words, size_t count);
Id spirv_standard(Writer *w, enum GLSLstd450 op, const Type *type, const Id *args, size_t count);

/* Sets of instructions, such as GLSL.std.450, and strings: once for each address of a text. */
Id spirv_import(Writer *w, const char *name);
Id spirv_standard_import(Writer *w);
Id spirv_string(Writer *w, const char *text);

/* Refuses the shader if `count` is past one of the limits of SPIR-V section 2.17. */
void spirv_check_limit(const Writer *w, size_t count, uint32_t most, const char *what);

/* ---- types.c ---- */

Id spirv_type(Writer *w, const Type *type);

/* The type of a place: in a buffer if it has a layout, and part of the variable. */
Id spirv_stored_type(Writer *w, const Type *type, const MemoryLayout *layout,
                     const Variable *variable);

/* Of a sampler, the image that it holds. */
Id spirv_image_type(Writer *w, const Type *type, const Variable *variable);

/* Whether a value of the type is an image joined with a sampler. */
bool spirv_is_sampled_image(const Writer *w, const Type *type);

Id spirv_pointer_type(Writer *w, SpvStorageClass storage, Id pointee);

/* A null value gives zeros. */
Id spirv_constant(Writer *w, const Type *type, const Scalar *value);
Id spirv_int(Writer *w, uint32_t number);
Id spirv_uint(Writer *w, uint32_t number);

/* The value of an operand; the next, with a scalar repeated to fill `rows` components. */
Id spirv_value(Writer *w, Ref ref);
Id spirv_value_of_size(Writer *w, Ref ref, uint32_t rows);

/* ---- specialization.c ---- */

Id spirv_specialization_constant(Writer *w, const Variable *variable);
Id spirv_formula(Writer *w, const Formula *formula);
void spirv_work_group_size(Writer *w);

/* ---- variables.c ---- */

SpvStorageClass spirv_storage_class(const Writer *w, const Variable *variable);

/* NULL unless the variable is a block in a buffer, or an array of them. */
const MemoryLayout *spirv_block_layout(Writer *w, const Variable *variable);

/* For the struct that has just been declared as the type of a block. */
void spirv_decorate_block(Writer *w, Id type, const Variable *variable);

Id spirv_declare_global(Writer *w, SpvStorageClass storage, Id type, Id initializer);
Id spirv_global(Writer *w, const Variable *variable);
Id spirv_local(Writer *w, const Type *type);

/* ---- memory.c ---- */

typedef struct Pointer {
    Id id;
    const Type *type;
    const MemoryLayout *layout; /* NULL outside buffers */
    const Variable *root;
} Pointer;

Pointer spirv_pointer(Writer *w, Ref place);
Id spirv_load(Writer *w, Ref place);
void spirv_store(Writer *w, Ref place, Swizzle swizzle, Id value);

Id spirv_bool_to_uint(Writer *w, const Type *type, Id value);

/* An INDEX. */
Id spirv_index(Writer *w, const Inst *inst);

/* ---- The rest ---- */

void spirv_function(Writer *w, const Func *func); /* control.c */

/* These return the result, if there is one. */
Id spirv_operation(Writer *w, const Inst *inst);              /* operations.c: any but control */
Id spirv_intrinsic(Writer *w, const Inst *inst);              /* intrinsics.c */
uint32_t spirv_fence_semantics(const Writer *w, Fence fence); /* likewise */
Id spirv_subgroup(Writer *w, const Inst *inst);               /* subgroups.c */
Id spirv_image_operation(Writer *w, const Inst *inst);        /* images.c */

/* Ends the work with an error, which names a function or variable, before SPIR-V 1.3. */
void spirv_need_subgroups(const Writer *w, const char *name);

/* Of an operator, by the kind of its first operand. */
uint32_t spirv_opcode(Op op, ScalarKind kind);

Id spirv_binary(Writer *w, Op op, const Type *operand_type, Id x, Id y);
Id spirv_swizzle(Writer *w, const Type *vector, Id value, Swizzle swizzle);

/* A pointer to the texel that the first operands of an IMAGE_ATOMIC name. */
Id spirv_texel_pointer(Writer *w, const Inst *inst);

#endif
