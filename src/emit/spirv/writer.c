/* writer.c - encodes instructions (SPIR-V section 2.3), and keeps declarations from repeating. */
#include "emit/spirv/writer.h"

#include "base/hash.h"

enum { MOST_WORDS = 0xFFFF };

void spirv_check_limit(const Writer *w, size_t count, uint32_t most, const char *what)
{
    if (count > most)
        diag_fatal(&w->module->context->diag, span_at(w->pos), "SPIR-V allows at most %u %s", most,
                   what);
}

void spirv_append(Writer *w, Section section, const uint32_t *words, size_t count)
{
    Words *out = &w->sections[section];
    ARRAY_RESERVE(w->arena, out, count);
    for (size_t i = 0; i < count; i++)
        out->items[out->count++] = words[i];
}

void spirv_extend(Writer *w, Section section, uint32_t start, const uint32_t *words, size_t count)
{
    Words *out = &w->sections[section];
    spirv_check_limit(w, out->count - start + count, MOST_WORDS, "words in an instruction");
    spirv_append(w, section, words, count);
    out->items[start] += (uint32_t)count << SpvWordCountShift;
}

uint32_t spirv_put(Writer *w, Section section, SpvOp op, const uint32_t *words, size_t count)
{
    uint32_t start = w->sections[section].count;
    ARRAY_PUSH(w->arena, &w->sections[section], 1U << SpvWordCountShift | op);
    spirv_extend(w, section, start, words, count);
    return start;
}

void spirv_extend_string(Writer *w, Section section, uint32_t start, const char *text)
{
    size_t length = strlen(text);
    for (size_t at = 0; at <= length; at += 4) {
        uint32_t word = 0;
        for (size_t i = 0; i < 4 && at + i < length; i++)
            word |= (uint32_t)(unsigned char)text[at + i] << 8 * i;
        spirv_extend(w, section, start, &word, 1);
    }
}

/* ---- Declarations ---- */

static Id put_with_result(Writer *w, Section section, SpvOp op, Id type, const uint32_t *words,
                          size_t count)
{
    Id head[] = {type, spirv_new_id(w)};
    spirv_extend(w, section, spirv_put(w, section, op, head + !type, 2 - !type), words, count);
    return head[1];
}

Id spirv_declare(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count)
{
    return put_with_result(w, SECTION_GLOBALS, op, type, words, count);
}

Id spirv_intern(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count)
{
    uint64_t state = hash_mix(op, type);
    for (size_t i = 0; i < count; i++)
        state = hash_mix(state, words[i]);
    uint32_t result_at = type ? 2 : 1;
    uint32_t first_word = (uint32_t)(result_at + 1 + count) << SpvWordCountShift | op;

    const Words *globals = &w->sections[SECTION_GLOBALS];
    TableProbe probe = table_probe(&w->interned, hash_finish(state));
    for (uint32_t found; (found = table_next(&probe)) != 0;) {
        const uint32_t *other = &globals->items[found - 1];
        if (other[0] == first_word && (!type || other[1] == type) &&
            (!count || memcmp(other + result_at + 1, words, count * sizeof *words) == 0))
            return other[result_at];
    }
    table_add(w->arena, &w->interned, probe.hash, globals->count + 1);
    return spirv_declare(w, op, type, words, count);
}

Id spirv_recall(const Writer *w, const void *key)
{
    const Id *id = pointer_map_get(&w->known, key);
    return id ? *id : 0;
}

Id spirv_remember(Writer *w, const void *key, Id id)
{
    pointer_map_put(w->arena, &w->known, key, arena_copy(w->arena, &id, sizeof id));
    return id;
}

/* The capabilities that come from an extension, and the version that took it in. */
static const struct {
    uint16_t capability;
    uint8_t core_since; /* SpirvVersion, or 0 for none */
    char extension[41];
} EXTENSIONS[] = {
    {SpvCapabilityDrawParameters, SPIRV_1_3, "SPV_KHR_shader_draw_parameters"},
    {SpvCapabilityMultiView, SPIRV_1_3, "SPV_KHR_multiview"},
    {SpvCapabilityDeviceGroup, SPIRV_1_3, "SPV_KHR_device_group"},
    {SpvCapabilityShaderNonUniform, SPIRV_1_5, "SPV_EXT_descriptor_indexing"},
    {SpvCapabilityDemoteToHelperInvocation, SPIRV_1_6, "SPV_EXT_demote_to_helper_invocation"},
    {SpvCapabilityShaderViewportIndexLayerEXT, 0, "SPV_EXT_shader_viewport_index_layer"},
    {SpvCapabilityStencilExportEXT, 0, "SPV_EXT_shader_stencil_export"},
    {SpvCapabilitySampleMaskPostDepthCoverage, 0, "SPV_KHR_post_depth_coverage"},
    {SpvCapabilitySubgroupBallotKHR, 0, "SPV_KHR_shader_ballot"},
    {SpvCapabilitySubgroupVoteKHR, 0, "SPV_KHR_subgroup_vote"},
    {SpvCapabilityShaderClockKHR, 0, "SPV_KHR_shader_clock"},
    {SpvCapabilityAtomicFloat32AddEXT, 0, "SPV_EXT_shader_atomic_float_add"},
    {SpvCapabilityAtomicFloat32MinMaxEXT, 0, "SPV_EXT_shader_atomic_float_min_max"},
    {SpvCapabilityAtomicStorageOps, 0, "SPV_KHR_shader_atomic_counter_ops"},
};

void spirv_require_extension(Writer *w, const char *name)
{
    if (spirv_recall(w, name)) return;
    spirv_remember(w, name, 1);
    uint32_t start = spirv_put(w, SECTION_EXTENSIONS, SpvOpExtension, NO_WORDS);
    spirv_extend_string(w, SECTION_EXTENSIONS, start, name);
}

void spirv_require(Writer *w, SpvCapability capability)
{
    const Words *declared = &w->sections[SECTION_CAPABILITIES];
    if (!capability) return;
    for (uint32_t i = 1; i < declared->count; i += 2)
        if (declared->items[i] == capability) return;
    spirv_put(w, SECTION_CAPABILITIES, SpvOpCapability, WORDS(capability));

    /* The others of this extension follow its first. */
    if (capability > SpvCapabilityShaderNonUniform &&
        capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing)
        capability = SpvCapabilityShaderNonUniform;
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        bool is_core = EXTENSIONS[i].core_since && w->plan->version >= EXTENSIONS[i].core_since;
        if (EXTENSIONS[i].capability != capability || is_core) continue;
        spirv_require_extension(w, EXTENSIONS[i].extension);
    }
}

void spirv_mode(Writer *w, const uint32_t *words, size_t count)
{
    Id entry = w->func_ids[w->module->main->index];
    uint32_t start = spirv_put(w, SECTION_MODES, SpvOpExecutionMode, &entry, 1);
    spirv_extend(w, SECTION_MODES, start, words, count);
}

static Id declare_text(Writer *w, Section section, SpvOp op, const char *text)
{
    Id id = spirv_recall(w, text);
    if (id) return id;
    uint32_t start = w->sections[section].count;
    id = put_with_result(w, section, op, 0, NO_WORDS);
    spirv_extend_string(w, section, start, text);
    return spirv_remember(w, text, id);
}

Id spirv_import(Writer *w, const char *name)
{
    return declare_text(w, SECTION_IMPORTS, SpvOpExtInstImport, name);
}

Id spirv_standard_import(Writer *w)
{
    return spirv_import(w, "GLSL.std.450");
}

Id spirv_string(Writer *w, const char *text)
{
    return declare_text(w, SECTION_SOURCES, SpvOpString, text);
}

/* ---- Names and decorations ---- */

/* Begins an instruction about an id or, with the opcode after `op`, about a member of it. */
static uint32_t annotate(Writer *w, Section section, SpvOp op, Id id, int32_t member)
{
    bool is_member = member != WHOLE;
    return spirv_put(w, section, op + is_member, (uint32_t[]){id, (uint32_t)member}, 1 + is_member);
}

_Static_assert(SpvOpMemberName == SpvOpName + 1 && SpvOpMemberDecorate == SpvOpDecorate + 1,
               "see annotate()");

void spirv_name(Writer *w, Id id, int32_t member, const Name *name)
{
    if (!name || !w->keeps_names) return;
    spirv_extend_string(w, SECTION_NAMES, annotate(w, SECTION_NAMES, SpvOpName, id, member),
                        name->text);
}

void spirv_decorate(Writer *w, Id id, int32_t member, SpvDecoration decoration)
{
    uint32_t start = annotate(w, SECTION_DECORATIONS, SpvOpDecorate, id, member);
    spirv_extend(w, SECTION_DECORATIONS, start, WORDS(decoration));
}

void spirv_decorate_with(Writer *w, Id id, int32_t member, SpvDecoration decoration,
                         uint32_t number)
{
    uint32_t start = annotate(w, SECTION_DECORATIONS, SpvOpDecorate, id, member);
    spirv_extend(w, SECTION_DECORATIONS, start, WORDS(decoration, number));
}

static bool can_be_relaxed(const Type *type)
{
    ScalarKind scalar = type_innermost(type)->scalar;
    return scalar == SCALAR_FLOAT || scalar == SCALAR_INT || scalar == SCALAR_UINT;
}

void spirv_decorate_precision(Writer *w, Id id, int32_t member, const Type *type,
                              Precision precision)
{
    if (precision_is_reduced(ir_precision(w->module, precision)) && can_be_relaxed(type))
        spirv_decorate(w, id, member, SpvDecorationRelaxedPrecision);
}

/* ---- Code ---- */

void spirv_do(Writer *w, SpvOp op, const uint32_t *words, size_t count)
{
    spirv_put(w, SECTION_BODY, op, words, count);
}

Id spirv_raw(Writer *w, SpvOp op, Id type, const uint32_t *words, size_t count)
{
    Id id = put_with_result(w, SECTION_BODY, op, type, words, count);
    if (w->is_nonuniform) {
        spirv_require(w, SpvCapabilityShaderNonUniform);
        spirv_decorate(w, id, WHOLE, SpvDecorationNonUniform);
    }
    return id;
}

Id spirv_op(Writer *w, SpvOp op, const Type *type, const uint32_t *words, size_t count)
{
    Id id = spirv_raw(w, op, spirv_type(w, type), words, count);
    if (w->is_relaxed && can_be_relaxed(type))
        spirv_decorate(w, id, WHOLE, SpvDecorationRelaxedPrecision);
    bool is_arithmetic = (op >= SpvOpFNegate && op <= SpvOpDot) || op == SpvOpExtInst;
    if (w->is_precise && is_arithmetic && scalar_is_float(type->scalar))
        spirv_decorate(w, id, WHOLE, SpvDecorationNoContraction);
    return id;
}

Id spirv_standard(Writer *w, enum GLSLstd450 op, const Type *type, const Id *args, size_t count)
{
    uint32_t start = w->sections[SECTION_BODY].count;
    Id id = spirv_op(w, SpvOpExtInst, type, WORDS(spirv_standard_import(w), op));
    spirv_extend(w, SECTION_BODY, start, args, count);
    return id;
}
