/* memory.c - pointers, loads and stores.
 *
 * A place becomes one access chain where it is used.  In a buffer, an array or a struct has a type
 * of its own that carries its layout, and a bool is a uint, so such values are converted part by
 * part on their way in and out. */
#include "emit/spirv/writer.h"

#include "emit/survey.h"

enum { MOST_PARTS = 0xFFFF - 3, MOST_INDICES = 255 };

static Id variable_id(Writer *w, Ref leaf)
{
    const Variable *variable = spirv_inst(w, leaf)->variable;
    if (storage_is_param(variable->qualifiers.storage)) return spirv_recall(w, variable);
    if (!variable_is_local(variable)) return spirv_global(w, variable);
    Id *id = &w->leaf_ids[ref_leaf_index(leaf)];
    if (!*id) {
        *id = spirv_local(w, variable->type);
        spirv_name(w, *id, WHOLE, variable->name);
        spirv_decorate_precision(w, *id, WHOLE, variable->type, variable->qualifiers.precision);
        ARRAY_PUSH(w->arena, &w->locals, leaf);
    }
    return *id;
}

/* Vulkan has two features for each kind of descriptor: to index an array of them by a value that
 * all invocations share, and by any value. */
static void require_dynamic_indexing(Writer *w, const Variable *array, const Inst *index)
{
#define BOTH(name)                                                                                 \
    {                                                                                              \
        SpvCapability##name##ArrayDynamicIndexing, SpvCapability##name##ArrayNonUniformIndexing    \
    }
    static const uint16_t CAPABILITIES[DESCRIPTOR_COUNT][2] = {
        [SHALE_DESCRIPTOR_UNIFORM_BUFFER] = BOTH(UniformBuffer),
        [SHALE_DESCRIPTOR_STORAGE_BUFFER] = BOTH(StorageBuffer),
        [SHALE_DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = BOTH(SampledImage),
        [SHALE_DESCRIPTOR_SAMPLED_IMAGE] = BOTH(SampledImage),
        [SHALE_DESCRIPTOR_SAMPLER] = BOTH(SampledImage),
        [SHALE_DESCRIPTOR_STORAGE_IMAGE] = BOTH(StorageImage),
        [SHALE_DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = BOTH(UniformTexelBuffer),
        [SHALE_DESCRIPTOR_STORAGE_TEXEL_BUFFER] = BOTH(StorageTexelBuffer),
        [SHALE_DESCRIPTOR_INPUT_ATTACHMENT] = BOTH(InputAttachment),
    };
#undef BOTH
    if (!w->plan->is_vulkan || !variable_is_descriptor(array)) return;
    bool is_nonuniform = index->op == OP_NONUNIFORM;
    w->is_nonuniform |= is_nonuniform;
    spirv_require(w, CAPABILITIES[descriptor_of(array)][is_nonuniform]);
}

/* Gathers the base and the indices of an access chain.  Its depth is that of a type. */
static Pointer follow(Writer *w, Ref ref, Words *chain)
{
    const Inst *place = spirv_inst(w, ref);
    if (place->op == OP_VARIABLE) {
        Pointer root = {variable_id(w, ref), place->type, NULL, place->variable};
        root.layout = spirv_block_layout(w, root.root);
        ARRAY_PUSH(w->arena, chain, root.id);
        return root;
    }
    Pointer pointer = follow(w, place->arg[0], chain);
    bool is_member = place->op == OP_MEMBER;
    if (!is_member && ref_is_leaf(place->arg[0]) && !ref_is_leaf(place->arg[1]))
        require_dynamic_indexing(w, pointer.root, spirv_inst(w, place->arg[1]));
    Id index = is_member ? spirv_int(w, place->index) : spirv_value(w, place->arg[1]);
    ARRAY_PUSH(w->arena, chain, index);
    pointer.layout = memory_layout_of_part(pointer.layout, pointer.type, place->index);
    pointer.type = place->type;
    return pointer;
}

static Id pointee_type(Writer *w, const Pointer *pointer)
{
    return spirv_stored_type(w, pointer->type, pointer->layout, pointer->root);
}

/* To a place, or to one component of it. */
static Pointer point_at(Writer *w, Ref place, int32_t component)
{
    uint32_t storage[8];
    Words chain = {storage, 0, COUNT_OF(storage)};
    Pointer pointer = follow(w, place, &chain);
    if (component != WHOLE) {
        Id index = spirv_int(w, (uint32_t)component);
        ARRAY_PUSH(w->arena, &chain, index);
        pointer.type = type_scalar(pointer.type->scalar);
    }
    if (chain.count == 1) return pointer;
    spirv_check_limit(w, chain.count - 1, MOST_INDICES, "indices in a row");
    SpvStorageClass storage_class = spirv_storage_class(w, pointer.root);
    Id type = spirv_pointer_type(w, storage_class, pointee_type(w, &pointer));
    pointer.id = spirv_raw(w, SpvOpAccessChain, type, chain.items, chain.count);
    return pointer;
}

Pointer spirv_pointer(Writer *w, Ref place)
{
    return point_at(w, place, WHOLE);
}

/* ---- Between a value and its form in a buffer ---- */

static bool differs_in_buffer(const Type *type, const MemoryLayout *layout)
{
    return layout && (!type_is_basic(type) || type->scalar == SCALAR_BOOL);
}

Id spirv_bool_to_uint(Writer *w, const Type *type, Id value)
{
    static const Scalar ONES[4] = {{1}, {1}, {1}, {1}};
    const Type *stored = type_with_scalar(type, SCALAR_UINT);
    Id zero = spirv_constant(w, stored, NULL);
    return spirv_op(w, SpvOpSelect, stored, WORDS(value, spirv_constant(w, stored, ONES), zero));
}

static Id uint_to_bool(Writer *w, const Type *type, Id value)
{
    Id zero = spirv_constant(w, type_with_scalar(type, SCALAR_UINT), NULL);
    return spirv_op(w, SpvOpINotEqual, type, WORDS(value, zero));
}

static Id convert(Writer *w, const Type *type, const MemoryLayout *layout, Id value, bool is_store)
{
    if (!differs_in_buffer(type, layout)) return value;
    if (type_is_basic(type)) return (is_store ? spirv_bool_to_uint : uint_to_bool)(w, type, value);
    Id result_type = spirv_stored_type(w, type, is_store ? layout : NULL, NULL);
    if (w->plan->version >= SPIRV_1_4 && !(type->traits & HOLDS_BOOL))
        return spirv_raw(w, SpvOpCopyLogical, result_type, &value, 1);

    if (type->formula)
        spirv_refuse(w->plan, span_at(w->pos), "a copy of an array whose length is specialized");
    uint32_t count = type_part_count(type);
    spirv_check_limit(w, count, MOST_PARTS, "parts in a value that is copied");
    Id *parts = ARENA_TAKE_N(w->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        const Type *part = type_part(type, i);
        const MemoryLayout *part_layout = memory_layout_of_part(layout, type, i);
        Id part_type = spirv_stored_type(w, part, is_store ? NULL : part_layout, NULL);
        parts[i] = spirv_raw(w, SpvOpCompositeExtract, part_type, WORDS(value, i));
        parts[i] = convert(w, part, part_layout, parts[i], is_store);
    }
    return spirv_raw(w, SpvOpCompositeConstruct, result_type, parts, count);
}

/* ---- Loads and stores ---- */

Id spirv_load(Writer *w, Ref place)
{
    const Inst *inst = spirv_inst(w, place);
    bool is_unset = inst->op == OP_VARIABLE && inst->flags & INST_READ_ONLY &&
                    variable_is_local(inst->variable);
    if (is_unset) return spirv_constant(w, inst->type, NULL);
    if (inst->op == OP_VARIABLE && variable_is_specialization_constant(inst->variable))
        return spirv_specialization_constant(w, inst->variable);

    Pointer pointer = spirv_pointer(w, place);
    if (!differs_in_buffer(pointer.type, pointer.layout) && !type_is_opaque(pointer.type))
        return spirv_op(w, SpvOpLoad, pointer.type, &pointer.id, 1);
    Id stored = spirv_raw(w, SpvOpLoad, pointee_type(w, &pointer), &pointer.id, 1);
    return convert(w, pointer.type, pointer.layout, stored, false);
}

static void store_through(Writer *w, Pointer pointer, Id value)
{
    spirv_do(w, SpvOpStore,
             WORDS(pointer.id, convert(w, pointer.type, pointer.layout, value, true)));
}

static void store_merged(Writer *w, Pointer pointer, Swizzle swizzle, Id value)
{
    uint32_t rows = pointer.type->rows;
    uint32_t words[] = {spirv_op(w, SpvOpLoad, pointer.type, &pointer.id, 1), value, 0, 1, 2, 3};
    for (uint32_t i = 0; i < swizzle_count(swizzle); i++)
        words[2 + swizzle_get(swizzle, i)] = rows + i;
    store_through(w, pointer, spirv_op(w, SpvOpVectorShuffle, pointer.type, words, 2 + rows));
}

void spirv_store(Writer *w, Ref place, Swizzle swizzle, Id value)
{
    const Variable *root = spirv_inst(w, ir_place_root(w->func, place))->variable;
    uint32_t count = swizzle_count(swizzle);
    w->is_relaxed = false;
    if (count <= 1) {
        store_through(w, point_at(w, place, count ? (int32_t)swizzle_get(swizzle, 0) : WHOLE),
                      value);
    } else if (!storage_is_interface(root->qualifiers.storage)) {
        store_merged(w, spirv_pointer(w, place), swizzle, value);
    } else {
        /* Another invocation may be writing the other components. */
        for (uint32_t i = 0; i < count; i++) {
            Pointer pointer = point_at(w, place, (int32_t)swizzle_get(swizzle, i));
            store_through(w, pointer,
                          spirv_op(w, SpvOpCompositeExtract, pointer.type, WORDS(value, i)));
        }
    }
}

/* Only memory can be indexed by a value.  A constant gets one variable for all its uses. */
static Id hold_in_memory(Writer *w, Ref whole, SpvStorageClass storage)
{
    const Inst *inst = spirv_inst(w, whole);
    Id value = spirv_value(w, whole);
    if (storage == SpvStorageClassFunction) {
        Id local = spirv_local(w, inst->type);
        spirv_do(w, SpvOpStore, WORDS(local, value));
        return local;
    }
    Id table = spirv_recall(w, inst);
    if (table) return table;
    table = spirv_declare_global(w, storage, spirv_type(w, inst->type), value);
    spirv_name(w, table, WHOLE, inst->name);
    return spirv_remember(w, inst, table);
}

Id spirv_index(Writer *w, const Inst *inst)
{
    Id index = spirv_value(w, inst->arg[1]);
    if (spirv_arg_type(w, inst, 0)->kind == TYPE_VECTOR)
        return spirv_op(w, SpvOpVectorExtractDynamic, inst->type,
                        WORDS(spirv_value(w, inst->arg[0]), index));
    bool is_constant = spirv_inst(w, inst->arg[0])->op == OP_CONSTANT;
    SpvStorageClass storage = is_constant ? SpvStorageClassPrivate : SpvStorageClassFunction;
    Id base = hold_in_memory(w, inst->arg[0], storage);
    Id type = spirv_pointer_type(w, storage, spirv_type(w, inst->type));
    Id pointer = spirv_raw(w, SpvOpAccessChain, type, WORDS(base, index));
    return spirv_op(w, SpvOpLoad, inst->type, &pointer, 1);
}
