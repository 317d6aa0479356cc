/* qualifiers.c - leaves each declaration with the qualifiers that the target has.
 *
 * A qualifier is dropped if it is only a hint, or if the host can say the same through the API, as
 * it can a location or a binding; the moves then list it.  Any other is an error. */
#include "emit/translate/translator.h"
#include "front/keyword.h"
#include "lang/location.h"
#include "lang/memory_layout.h"

static void need_keyword(Translator *t, const char *word, Span span)
{
    target_need_feature(t, keyword_find(word)->feature, span, word);
}

/* ---- Layouts ---- */

static Feature feature_of_key(const Translator *t, Storage storage, LayoutKey key, int32_t value)
{
    if (key == LAYOUT_INDEX) return FEATURE_OUTPUT_INDEX;
    if (key == LAYOUT_PACKING && value == PACKING_STD430 && storage == STORAGE_UNIFORM)
        return FEATURE_VULKAN;
    if (key != LAYOUT_LOCATION) return layout_feature(t->target, key, value);
    if (storage == STORAGE_UNIFORM) return FEATURE_UNIFORM_LOCATIONS;
    return storage_is_outermost(storage, t->target->stage) ? FEATURE_ATTRIBUTE_LOCATIONS
                                                           : FEATURE_VARYING_LOCATIONS;
}

static bool host_can_set(const Translator *t, LayoutKey key)
{
    if (t->target->vulkan) return false;
    return key == LAYOUT_LOCATION || key == LAYOUT_BINDING ||
           (key == LAYOUT_INDEX && !t->target->es);
}

static bool changes_no_result(LayoutKey key, int32_t value)
{
    bool is_default = key == LAYOUT_STREAM || key == LAYOUT_XFB_BUFFER || key == LAYOUT_INDEX ||
                      key == LAYOUT_COMPONENT;
    return key == LAYOUT_DEPTH || (is_default && !value) ||
           (key == LAYOUT_INVOCATIONS && value == 1);
}

/* Takes from the layout what the target lacks, and returns whether the host must make up for it. */
static bool translate_layout(Translator *t, Layout *layout, Storage storage, Span span)
{
    bool is_left_to_host = false;
    for (LayoutKey key = 0; key < LAYOUT_KEY_COUNT; key++) {
        if (!layout_has(layout, key)) continue;
        int32_t value = layout->value[key];
        Feature feature = feature_of_key(t, storage, key, value);
        if (target_has(t, feature)) continue;
        is_left_to_host |= host_can_set(t, key);
        if (host_can_set(t, key) || changes_no_result(key, value))
            layout->given &= ~LAYOUT_BIT(key);
        else
            target_need_feature(t, feature, span, layout_word(key, value));
    }
    return is_left_to_host;
}

/* `offset` and `align` may only repeat what the packing gives anyway. */
static void drop_offsets(Translator *t, Variable *block)
{
    uint64_t keys = LAYOUT_BIT(LAYOUT_OFFSET) | LAYOUT_BIT(LAYOUT_ALIGN);
    Record *record = type_innermost(block->type)->record;
    MemoryLayouts layouts = {.arena = &t->scratch};
    const MemoryMember *before =
        memory_layout_of_block(&layouts, block->type, block->qualifiers.layout)->members;
    bool has_any = block->qualifiers.layout && block->qualifiers.layout->given & keys;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Layout *layout = record->members[i].qualifiers.layout;
        has_any |= layout && layout->given & keys;
    }
    /* Only Vulkan lets the members lie in another order than they are declared in. */
    for (uint32_t i = 1; i < record->member_count; i++)
        if (before[i].offset < before[i - 1].offset)
            target_need(t, availability_of(FEATURE_VULKAN), block, record->members[i].span,
                        "an offset before that of an earlier member");
    if (!has_any || t->target->vulkan || target_has(t, FEATURE_ENHANCED_LAYOUTS)) return;

    translator_own_layout(t, &block->qualifiers)->given &= ~keys;
    for (uint32_t i = 0; i < record->member_count; i++)
        translator_own_layout(t, &record->members[i].qualifiers)->given &= ~keys;
    const MemoryMember *after =
        memory_layout_of_block(&layouts, block->type, block->qualifiers.layout)->members;
    for (uint32_t i = 0; i < record->member_count; i++)
        if (after[i].offset != before[i].offset)
            target_need_feature(t, FEATURE_ENHANCED_LAYOUTS, record->members[i].span, "offset");
}

/* The stages then match the block by its name. */
static void drop_block_locations(Translator *t, Variable *block)
{
    Record *record = type_innermost(block->type)->record;
    for (uint32_t i = 0; i <= record->member_count; i++) {
        Qualifiers *qualifiers = i ? &record->members[i - 1].qualifiers : &block->qualifiers;
        if (!layout_has(qualifiers->layout, LAYOUT_LOCATION) || target_places_varying(t, block))
            continue;
        translator_own_layout(t, qualifiers)->given &= ~LAYOUT_BIT(LAYOUT_LOCATION);
        names_note_move(t, block);
    }
}

/* ES 3.20 sections 4.4.7 and 4.10, against GLSL 4.60 section 4.4.8. */
static void check_image(Translator *t, const Variable *image)
{
    static const Availability UNFORMATTED_READS = {SINCE(0, 0, EXT_shader_image_load_formatted)};
    int32_t format = layout_get(image->qualifiers.layout, LAYOUT_IMAGE_FORMAT, -1);
    unsigned flags = image->qualifiers.flags;
    const Availability *desktop = availability_of(FEATURE_DESKTOP_IMAGES);
    if (!target_has(t, FEATURE_IMAGES)) return; /* its type is reported */
    if (format < 0)
        target_need(t, flags & QUALIFIER_WRITEONLY ? desktop : &UNFORMATTED_READS, image,
                    image->span, "an image with no format");
    else if (!image_format_is_atomic(format) &&
             !(flags & (QUALIFIER_READONLY | QUALIFIER_WRITEONLY)))
        target_need(t, desktop, image, image->span, "reading and writing one '%s' image",
                    layout_word(LAYOUT_IMAGE_FORMAT, format));
}

/* ---- Words ---- */

/* GLSL 1.20 section 4.6.1 and ES 1.00 section 4.6.4 want both ends of a varying `invariant`. */
static bool may_be_invariant(const Translator *t, Storage storage)
{
    if (storage == STORAGE_INPUT) return !dialect_since(t->target, 420, 300);
    return t->target->stage != STAGE_FRAGMENT || dialect_since(t->target, 130, 100);
}

static void translate_words(Translator *t, Qualifiers *qualifiers, Storage storage,
                            const Type *type, Span span)
{
    static const struct {
        uint16_t flags;
        char word[10];
    } WORDS[] = {
        {QUALIFIER_CENTROID, "centroid"},
        {QUALIFIER_SAMPLE, "sample"},
        {QUALIFIER_INVARIANT, "invariant"},
        {QUALIFIER_PRECISE, "precise"},
    };
    if (!may_be_invariant(t, storage)) qualifiers->flags &= (uint16_t)~QUALIFIER_INVARIANT;
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (qualifiers->flags & WORDS[i].flags) need_keyword(t, WORDS[i].word, span);
    if (qualifiers->flags & QUALIFIER_FETCHED)
        target_need_feature(t, FEATURE_FETCHED_OUTPUTS, span, "");
    if (!storage_is_in_or_out(storage) || type_innermost(type)->kind == TYPE_BLOCK) return;

    bool has_integers = type->traits & HOLDS_INTEGER;
    if (has_integers && !target_need_feature(t, FEATURE_INTEGER_INTERFACES, span, "")) return;
    if (has_integers && !storage_is_outermost(storage, t->target->stage))
        qualifiers->interpolation = INTERPOLATION_FLAT;
    if (qualifiers->interpolation == INTERPOLATION_SMOOTH && !target_has(t, FEATURE_SMOOTH))
        qualifiers->interpolation = INTERPOLATION_UNSTATED;
    if (qualifiers->interpolation == INTERPOLATION_FLAT) need_keyword(t, "flat", span);
    if (qualifiers->interpolation == INTERPOLATION_NOPERSPECTIVE)
        need_keyword(t, "noperspective", span);
}

/* ---- Declarations ---- */

static const Availability DESKTOP_NESTING = {SINCE(430, 0, ARB_arrays_of_arrays)};

static void translate_in_or_out(Translator *t, Variable *variable)
{
    const Type *type = variable->type;
    Qualifiers *qualifiers = &variable->qualifiers;
    qualifiers->flags &= (uint16_t)~QUALIFIER_LEGACY;
    if (variable->builtin) return;
    if (t->target->stage == STAGE_FRAGMENT && qualifiers->storage == STORAGE_OUTPUT &&
        !target_has(t, FEATURE_INTEGER_INTERFACES) && !(type->traits & HOLDS_INTEGER))
        target_need_feature(t, FEATURE_IN_OUT, variable->span, "");
    if (t->target->stage == STAGE_VERTEX && qualifiers->storage == STORAGE_INPUT) {
        if (type->kind == TYPE_ARRAY)
            target_need_feature(t, FEATURE_ARRAY_ATTRIBUTES, variable->span, "");
        if (type->traits & HOLDS_64_BITS && type->traits & HOLDS_FLOAT)
            target_need_feature(t, FEATURE_DOUBLE_ATTRIBUTES, variable->span, "");
    }
    type = variable_vertex_type(variable, t->target->stage);
    if (t->target->es && type->depth > 1 && type_innermost(type)->kind != TYPE_BLOCK)
        target_need(t, &DESKTOP_NESTING, variable, variable->span,
                    "an input or output of type '%s'", type_name(&t->scratch, type));
}

static void translate_members(Translator *t, Variable *block)
{
    Storage storage = block->qualifiers.storage;
    Record *record = type_innermost(block->type)->record;
    if (storage == STORAGE_BUFFER && !target_has(t, FEATURE_BUFFER)) {
        need_keyword(t, "buffer", block->span);
        return;
    }
    /* ES 3.20 section 4.3.9. */
    if (t->target->es && variable_vertex_type(block, t->target->stage)->depth >
                             type_innermost(block->type)->depth + 1)
        target_need(t, &DESKTOP_NESTING, block, block->span, "an array of arrays of blocks");
    (storage_is_in_or_out(storage) ? drop_block_locations : drop_offsets)(t, block);
    for (Member *member = record->members; member < record->members + record->member_count;
         member++) {
        if (t->target->es && !block->builtin) member->is_implicitly_sized = false;
        if (t->target->es && !block->name && member->name == record->name)
            target_need(t, availability_of(FEATURE_NEVER), record, member->span,
                        "a member with the name of its block");
        translate_words(t, &member->qualifiers, storage, member->type, member->span);
        if (member->qualifiers.layout)
            translate_layout(t, translator_own_layout(t, &member->qualifiers), storage,
                             member->span);
    }
}

static void settle_redeclaration(Translator *t, Variable *variable)
{
    if (variable->builtin == BUILTIN_FRAG_DEPTH && !variable->qualifiers.flags &&
        !layout_has(variable->qualifiers.layout, LAYOUT_DEPTH))
        variable->is_redeclared = false;
    /* EXT_clip_cull_distance: only a constant index gives these a size. */
    if (t->target->es && builtin_variable_size_limit(variable->builtin) != LIMIT_NONE) {
        variable->is_redeclared = true;
        variable->is_implicitly_sized = false;
    }
}

static void translate_variable(Translator *t, Variable *variable)
{
    Qualifiers *qualifiers = &variable->qualifiers;
    Storage storage = qualifiers->storage;
    const Type *inner = type_innermost(variable->type);
    const Layout *whole = qualifiers->layout;
    if (storage_is_in_or_out(storage)) translate_in_or_out(t, variable);
    if (inner->kind == TYPE_BLOCK) translate_members(t, variable);
    if (inner->kind == TYPE_IMAGE) check_image(t, variable);
    if (storage == STORAGE_UNIFORM && variable->value &&
        !variable_is_specialization_constant(variable))
        target_need_feature(t, FEATURE_UNIFORM_INITIALIZERS, variable->span, "");
    if (t->target->es && !variable->builtin && !variable->is_runtime_array &&
        !variable_is_per_vertex(variable, t->target->stage))
        variable->is_implicitly_sized = false;
    /* The type of a built-in asks for nothing, and its own qualifiers are never printed. */
    if (!variable->builtin || variable->is_redeclared)
        translate_words(t, qualifiers, storage, variable->builtin ? type_void() : variable->type,
                        variable->span);

    if (qualifiers->layout &&
        translate_layout(t, translator_own_layout(t, qualifiers), storage, variable->span))
        names_note_move(t, variable);
    if (variable->builtin) {
        settle_redeclaration(t, variable);
        return;
    }
    /* The extensions that bring `layout` to the versions before 1.30 bring `in` and `out` too. */
    bool has_layout = qualifiers->layout && qualifiers->layout->given;
    if (storage_is_in_or_out(storage) && !has_layout && !dialect_since(t->target, 130, 300))
        qualifiers->flags |= QUALIFIER_LEGACY;
    const Name *name = inner->kind == TYPE_BLOCK ? inner->record->name : variable->name;
    if (storage_is_interface(storage) &&
        (pointer_map_get(&t->moved, variable) || !name_is(name, names_origin(t, variable))))
        names_report(t, storage, names_origin(t, variable), name->text, whole);
}

void translate_qualifiers(Translator *t)
{
    Interface *interface = t->interface;
    ARRAY_FOR(i, &interface->globals)
        translate_variable(t, interface->globals.items[i]);

    /* These statements keep no place of their own. */
    const Func *main = t->module->main;
    Span span = main ? main->signature->span : span_at(SOURCE_POS_NONE);
    translate_layout(t, &interface->input_layout, STORAGE_INPUT, span);
    translate_layout(t, &interface->output_layout, STORAGE_OUTPUT, span);
    if (interface->per_vertex_layout) {
        Layout *layout =
            arena_copy(&t->context->arena, interface->per_vertex_layout, sizeof *layout);
        translate_layout(t, layout, STORAGE_OUTPUT, span);
        interface->per_vertex_layout = layout;
    }
    if (interface->xfb_strides.count)
        target_need_feature(t, FEATURE_ENHANCED_LAYOUTS, span, "xfb_stride");
}
