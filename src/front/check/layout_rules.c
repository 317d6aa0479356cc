/* layout_rules.c - which layouts a variable, block or member takes, and which it inherits
 * (GLSL 4.60 section 4.4).  What needs a second variable to be wrong is left to the linker. */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"
#include "lang/location.h"
#include "lang/memory_layout.h"

static Span layout_span(const QualifierList *list, Span otherwise)
{
    return list->layout ? qualifier_span(list, KEYWORD_LAYOUT) : otherwise;
}

uint64_t layout_output_keys(const Checker *c)
{
    Stage stage = c->dialect->stage;
    if (stage >= STAGE_FRAGMENT) return 0;
    return KEY(XFB_BUFFER) | KEY(XFB_STRIDE) | (stage == STAGE_GEOMETRY ? KEY(STREAM) : 0);
}

/* The keys for inputs or outputs that pass between stages. */
static uint64_t varying_keys(const Checker *c, Storage storage)
{
    uint64_t inherited = storage == STORAGE_OUTPUT ? layout_output_keys(c) : 0;
    return KEY(LOCATION) | KEY(COMPONENT) | inherited | (inherited ? KEY(XFB_OFFSET) : 0);
}

/* The variable's own layout, over the defaults. */
static Layout *inherit(Checker *c, Variable *variable, const Layout *defaults)
{
    Layout *layout = arena_copy(c->arena, defaults, sizeof *defaults);
    layout_merge(layout, variable->qualifiers.layout, UINT64_MAX >> 1);
    variable->qualifiers.layout = layout;
    return layout;
}

/* Whether `count` things from the key's value on are all below the limit. */
static bool check_range(Checker *c, const Layout *layout, LayoutKey key, uint32_t count,
                        Limit limit, Span span)
{
    /* A descriptor's binding is only a name, and takes nothing from a table. */
    if (!layout_has(layout, key) || (key == LAYOUT_BINDING && c->dialect->vulkan)) return true;
    int64_t last = (int64_t)layout->value[key] + count - 1;
    if (last < check_limit(c, limit)) return true;
    check_error(c, span, "%s %lld is past the limit %s (%d)", layout_word(key, 0), (long long)last,
                limit_name(limit), (int)check_limit(c, limit));
    return false;
}

/* Section 4.4.1. */
static void check_component(Checker *c, const Layout *layout, bool has_location, const Type *type,
                            Span span)
{
    if (!layout_has(layout, LAYOUT_COMPONENT)) return;
    type = type_innermost(type);
    uint32_t width = scalar_is_64_bit(type->scalar) ? 2 : 1;
    uint32_t first = layout->value[LAYOUT_COMPONENT];
    if (!has_location)
        check_error(c, span, "'component' needs a 'location'");
    else if (!type_is_vector_or_scalar(type) && type->kind != TYPE_ERROR)
        check_error(c, span, "'component' is for scalars and vectors, not '%s'",
                    check_type_name(c, type));
    else if (first % width || first + width * type->rows > 4)
        check_error(c, span, "'%s' cannot start at component %u", type->keyword, first);
}

/* Section 4.4.2.1. */
void layout_check_stride(Checker *c, const Layout *layout, int32_t default_buffer, Span span)
{
    if (!layout_has(layout, LAYOUT_XFB_STRIDE)) return;
    int32_t stride = layout->value[LAYOUT_XFB_STRIDE];
    uint32_t buffer = layout_get(layout, LAYOUT_XFB_BUFFER, default_buffer);
    while (c->defaults.xfb_strides.count <= buffer)
        ARRAY_PUSH(&c->scratch, &c->defaults.xfb_strides, -1);
    int32_t *earlier = &c->defaults.xfb_strides.items[buffer];
    if (stride % 4)
        check_error(c, span, "'xfb_stride' must be a multiple of 4, not %d", stride);
    else if (*earlier >= 0 && *earlier != stride)
        check_error(c, span, "buffer %u already has the 'xfb_stride' %d", buffer, *earlier);
    else
        *earlier = stride;
}

/* `block` is the layout around a member, or NULL. */
static void check_feedback(Checker *c, const Layout *block, const Layout *layout, const Type *type,
                           Span span)
{
    int32_t default_buffer = layout_get(&c->defaults.output, LAYOUT_XFB_BUFFER, 0);
    layout_check_stride(c, layout, layout_get(block, LAYOUT_XFB_BUFFER, default_buffer), span);
    if (!layout_has(layout, LAYOUT_XFB_OFFSET)) return;
    int32_t alignment = type->traits & HOLDS_64_BITS ? 8 : 4;
    if (layout->value[LAYOUT_XFB_OFFSET] % alignment)
        check_error(c, span, "'xfb_offset' must be a multiple of %d here, not %d", alignment,
                    layout->value[LAYOUT_XFB_OFFSET]);
    else if (type->traits & HOLDS_UNSIZED_ARRAY)
        check_error(c, span, "an array with no size cannot have an 'xfb_offset'");
}

/* EXT_shader_framebuffer_fetch_non_coherent. */
static void check_fetch(Checker *c, const Variable *variable, Span span)
{
    if (!(variable->qualifiers.flags & QUALIFIER_FETCHED)) return;
    if (!layout_has(variable->qualifiers.layout, LAYOUT_NONCOHERENT) &&
        !dialect_enables(c->dialect, EXT_shader_framebuffer_fetch))
        check_error(c, span,
                    "'inout' needs 'layout(noncoherent)', or GL_EXT_shader_framebuffer_fetch");
}

static void apply_to_color_output(Checker *c, const QualifierList *list, const Variable *variable)
{
    uint64_t keys = KEY(LOCATION) | KEY(COMPONENT) | KEY(INDEX) | KEY(YUV);
    if (variable->qualifiers.flags & QUALIFIER_FETCHED) keys |= KEY(NONCOHERENT);
    Span span = layout_span(list, variable->span);
    if (!qualifiers_allow_layout(c, list, keys, "a fragment output")) return;
    check_fetch(c, variable, span);
    const Layout *layout = list->layout;
    if (layout_has(layout, LAYOUT_YUV) && layout->given != KEY(YUV))
        check_error(c, span, "'yuv' cannot be combined with another layout");
    if (!layout_has(layout, LAYOUT_INDEX) ||
        !check_require_word(c, FEATURE_OUTPUT_INDEX, span, "index"))
        return;
    if (!layout_has(layout, LAYOUT_LOCATION))
        check_error(c, span, "'index' needs a 'location'");
    else if (layout->value[LAYOUT_INDEX] > 1)
        check_error(c, span, "'index' must be 0 or 1, not %d", layout->value[LAYOUT_INDEX]);
}

static void apply_to_input_or_output(Checker *c, const QualifierList *list, Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    Stage stage = c->dialect->stage;
    bool is_outermost = storage_is_outermost(storage, stage);
    if (is_outermost && storage == STORAGE_OUTPUT)
        apply_to_color_output(c, list, variable);
    else
        qualifiers_allow_layout(c, list, varying_keys(c, storage),
                                interface_description(c, storage));
    if (storage == STORAGE_OUTPUT && c->defaults.output.given) {
        inherit(c, variable, &c->defaults.output);
        /* The extensions that bring streams and transform feedback are for later versions. */
        if (list->meaning.flags & QUALIFIER_LEGACY && !check_has(c, FEATURE_IN_OUT))
            check_error(c, variable->span, "before GLSL 1.30, a 'varying' cannot inherit a layout");
    }

    const Layout *layout = list->layout;
    if (!layout) return;
    Span span = qualifier_span(list, KEYWORD_LAYOUT);
    bool has_location = layout_has(layout, LAYOUT_LOCATION);
    if (has_location)
        check_require_word(c,
                           is_outermost ? FEATURE_ATTRIBUTE_LOCATIONS : FEATURE_VARYING_LOCATIONS,
                           span, "location");
    check_component(c, layout, has_location, variable->type, span);
    check_feedback(c, NULL, layout, variable->type, span);
}

/* Section 4.4.8. */
static void check_image_format(Checker *c, const Variable *variable, Span span)
{
    enum {
        FLOAT = SCALAR_FLOAT,
        UNORM = FLOAT,
        SNORM = FLOAT,
        INT = SCALAR_INT,
        UINT = SCALAR_UINT
    };
    static const uint8_t SCALARS[IMAGE_FORMAT_COUNT] = {
#define IMAGE_FORMAT(id, word, channels, bits, meaning) meaning,
#include "lang/image_formats.def"
#undef IMAGE_FORMAT
    };
    const Type *type = type_innermost(variable->type);
    unsigned flags = variable->qualifiers.flags;
    int32_t format = layout_get(variable->qualifiers.layout, LAYOUT_IMAGE_FORMAT, -1);

    if (format < 0) {
        bool may_omit = (flags & QUALIFIER_WRITEONLY) ||
                        dialect_enables(c->dialect, EXT_shader_image_load_formatted);
        if (c->dialect->es || !may_omit)
            check_error(c, span, "the image '%s' needs a format, such as 'layout(rgba8)'%s",
                        variable->name->text, c->dialect->es ? "" : ", or to be 'writeonly'");
    } else if (SCALARS[format] != type->scalar) {
        check_error(c, span, "the format '%s' does not suit '%s'",
                    layout_word(LAYOUT_IMAGE_FORMAT, format), type->keyword);
    } else if (c->dialect->es && !image_format_is_atomic(format) &&
               !(flags & (QUALIFIER_READONLY | QUALIFIER_WRITEONLY))) {
        check_error(c, span, "an image of the format '%s' must be 'readonly' or 'writeonly'",
                    layout_word(LAYOUT_IMAGE_FORMAT, format));
    }
}

int32_t *layout_counter_offset(Checker *c, const Layout *layout, Span span)
{
    if (!layout_has(layout, LAYOUT_BINDING)) {
        check_error(c, span, "an atomic counter needs 'layout(binding = N)'");
        return NULL;
    }
    if (!check_range(c, layout, LAYOUT_BINDING, 1, LIMIT_MAX_ATOMIC_COUNTER_BINDINGS, span))
        return NULL;
    if (layout_get(layout, LAYOUT_OFFSET, 0) % 4) {
        check_error(c, span, "the 'offset' of an atomic counter must be a multiple of 4");
        return NULL;
    }
    uint32_t binding = layout->value[LAYOUT_BINDING];
    while (c->defaults.counter_offsets.count <= binding)
        ARRAY_PUSH(&c->scratch, &c->defaults.counter_offsets, 0);
    int32_t *offset = &c->defaults.counter_offsets.items[binding];
    *offset = layout_get(layout, LAYOUT_OFFSET, *offset);
    return offset;
}

/* Section 4.4.7: a counter follows the one before it, unless it says where it is. */
static void place_counter(Checker *c, Variable *variable, Span span)
{
    int32_t *offset = layout_counter_offset(c, variable->qualifiers.layout, span);
    if (!offset) return;
    if (variable->type->traits & HOLDS_UNSIZED_ARRAY)
        check_error(c, variable->span, "an array of atomic counters needs a size");
    Layout *layout = inherit(c, variable, &(Layout){0});
    layout_set(layout, LAYOUT_OFFSET, *offset);
    uint32_t size = 4 * type_instance_count(variable->type);
    if (check_range(c, layout, LAYOUT_OFFSET, size, LIMIT_MAX_ATOMIC_COUNTER_BUFFER_SIZE, span))
        *offset += (int32_t)size;
}

static void apply_to_uniform(Checker *c, const QualifierList *list, Variable *variable)
{
    TypeKind kind = type_innermost(variable->type)->kind;
    if (kind == TYPE_ERROR || (!list->layout && kind != TYPE_IMAGE && kind != TYPE_ATOMIC_COUNTER))
        return;
    /* Outside Vulkan, the word `set` has been refused already. */
    uint64_t keys = KEY(LOCATION) | KEY(SET);
    if (kind == TYPE_SAMPLER) keys |= KEY(BINDING);
    if (kind == TYPE_IMAGE) keys |= KEY(BINDING) | KEY(IMAGE_FORMAT);
    if (c->dialect->vulkan) keys |= KEY(BINDING);
    if (kind == TYPE_SUBPASS_INPUT) keys |= KEY(INPUT_ATTACHMENT);
    if (kind == TYPE_ATOMIC_COUNTER) keys = KEY(BINDING) | KEY(OFFSET);
    if (list->layout && list->layout->given & ~keys) {
        const char *type = check_type_name(c, variable->type);
        qualifiers_allow_layout(c, list, keys,
                                arena_format(&c->scratch, "a uniform of type '%s'", type));
        return;
    }

    const Layout *layout = list->layout;
    Span span = layout_span(list, variable->span);
    if (layout_has(layout, LAYOUT_LOCATION) &&
        check_require_word(c, FEATURE_UNIFORM_LOCATIONS, span, "location"))
        check_range(c, layout, LAYOUT_LOCATION, location_count(variable->type, LOCATION_UNIFORM),
                    kind == TYPE_SUBROUTINE ? LIMIT_MAX_SUBROUTINE_UNIFORM_LOCATIONS
                                            : LIMIT_MAX_UNIFORM_LOCATIONS,
                    span);
    if (kind == TYPE_ATOMIC_COUNTER)
        place_counter(c, variable, span);
    else
        check_range(c, layout, LAYOUT_BINDING, type_instance_count(variable->type),
                    kind == TYPE_IMAGE ? LIMIT_MAX_IMAGE_UNITS
                                       : LIMIT_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
                    span);
    if (kind == TYPE_IMAGE) check_image_format(c, variable, span);
}

void layout_apply_to_variable(Checker *c, const QualifierList *list, Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    if (storage == STORAGE_UNIFORM) apply_to_uniform(c, list, variable);
    if (storage_is_in_or_out(storage)) apply_to_input_or_output(c, list, variable);
}

/* A member may repeat the stream or the buffer of its block, but not choose another. */
static void check_same_as_block(Checker *c, const QualifierList *block, const Layout *layout,
                                LayoutKey key, Span span)
{
    int32_t expected = layout_get(block->layout, key, layout_get(&c->defaults.output, key, 0));
    if (layout_get(layout, key, expected) != expected)
        check_error(c, span, "this member's '%s' differs from its block's, which is %d",
                    layout_word(key, 0), expected);
}

void layout_check_member(Checker *c, const QualifierList *block, const QualifierList *list,
                         const Member *member)
{
    const Layout *layout = list->layout;
    if (!layout) return;
    Storage storage = block->meaning.storage;
    uint64_t keys = storage_is_resource(storage) ? KEY(MATRIX_ORDER) | KEY(OFFSET) | KEY(ALIGN)
                                                 : varying_keys(c, storage);
    if (!qualifiers_allow_layout(c, list, keys, "a member of this block")) return;
    Span span = qualifier_span(list, KEYWORD_LAYOUT);
    if (layout_has(layout, LAYOUT_OFFSET) && !c->dialect->vulkan)
        check_require_word(c, FEATURE_ENHANCED_LAYOUTS, span, "offset");
    if (layout_has(layout, LAYOUT_LOCATION))
        check_require_word(c, FEATURE_BLOCK_LOCATIONS, span, "location");
    check_component(c, layout,
                    layout_has(layout, LAYOUT_LOCATION) ||
                        layout_has(block->layout, LAYOUT_LOCATION),
                    member->type, span);
    check_feedback(c, block->layout, layout, member->type, span);
    check_same_as_block(c, block, layout, LAYOUT_STREAM, span);
    check_same_as_block(c, block, layout, LAYOUT_XFB_BUFFER, span);
}

static uint32_t count_members_with(const Record *record, uint64_t keys)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Layout *layout = record->members[i].qualifiers.layout;
        count += layout && (layout->given & keys);
    }
    return count;
}

/* Section 4.4.5. */
static void check_offsets(Checker *c, const Variable *block)
{
    const Record *record = type_innermost(block->type)->record;
    MemoryLayouts layouts = {.arena = &c->scratch};
    const MemoryLayout *layout =
        memory_layout_of_block(&layouts, block->type, block->qualifiers.layout);
    const MemoryMember *placed = layout->members;
    for (uint32_t i = 0; i < record->member_count; i++) {
        const Member *member = &record->members[i];
        if (!layout_has(member->qualifiers.layout, LAYOUT_OFFSET)) continue;
        uint32_t offset = member->qualifiers.layout->value[LAYOUT_OFFSET];
        uint64_t taken = i ? (uint64_t)placed[i - 1].offset + placed[i - 1].layout->size : 0;
        if (offset % MAX(placed[i].layout->alignment, 1))
            check_error(c, member->span, "the offset of '%s' must be a multiple of %u, not %u",
                        member->name->text, placed[i].layout->alignment, offset);
        else if (offset < taken && !c->dialect->vulkan)
            check_error(c, member->span,
                        "the offset of '%s' is %u, but the members before it end at %llu",
                        member->name->text, offset, (unsigned long long)taken);
    }
    if (c->dialect->vulkan) vulkan_check_overlaps(c, layout);
}

static void apply_to_buffer_block(Checker *c, const QualifierList *list, Variable *block)
{
    bool is_uniform = block->qualifiers.storage == STORAGE_UNIFORM;
    bool is_pushed = is_uniform && variable_is_push_constant(block);
    uint64_t place = is_pushed ? KEY(PUSH_CONSTANT) : KEY(SET) | KEY(BINDING);
    qualifiers_allow_layout(c, list, KEY(PACKING) | KEY(MATRIX_ORDER) | KEY(ALIGN) | place,
                            is_pushed    ? "push constants"
                            : is_uniform ? "a uniform block"
                                         : "a buffer block");
    if (is_pushed && !layout_has(list->layout, LAYOUT_PACKING))
        layout_set(list->layout, LAYOUT_PACKING, PACKING_STD430);
    const Layout *defaults = is_uniform ? &c->defaults.uniform : &c->defaults.buffer;
    const Layout *layout = defaults->given ? inherit(c, block, defaults) : list->layout;
    Span span = layout_span(list, block->span);
    Packing packing = layout_get(layout, LAYOUT_PACKING, PACKING_SHARED);
    if (is_uniform && packing == PACKING_STD430 && !is_pushed &&
        !check_has(c, FEATURE_SCALAR_LAYOUT))
        check_error(c, span, "'std430' is for buffer blocks, not uniform blocks");
    check_range(c, layout, LAYOUT_BINDING, type_instance_count(block->type),
                is_uniform ? LIMIT_MAX_UNIFORM_BUFFER_BINDINGS : LIMIT_MAX_STORAGE_BUFFER_BINDINGS,
                span);

    const Record *record = type_innermost(block->type)->record;
    if (!layout_has(layout, LAYOUT_ALIGN) && !count_members_with(record, KEY(OFFSET) | KEY(ALIGN)))
        return;
    if (packing < PACKING_STD140)
        check_error(c, span, "'offset' and 'align' need a block that is 'std140' or 'std430'");
    else
        check_offsets(c, block);
}

static void apply_to_varying_block(Checker *c, const QualifierList *list, Variable *block)
{
    Storage storage = block->qualifiers.storage;
    qualifiers_allow_layout(c, list, varying_keys(c, storage) & ~KEY(COMPONENT),
                            storage == STORAGE_INPUT ? "an input block" : "an output block");
    if (storage == STORAGE_OUTPUT && c->defaults.output.given)
        inherit(c, block, &c->defaults.output);
    Span span = layout_span(list, block->span);
    const Type *type = type_innermost(block->type);
    check_feedback(c, NULL, list->layout, type, span);

    bool has_location = layout_has(list->layout, LAYOUT_LOCATION);
    if (has_location) check_require_word(c, FEATURE_BLOCK_LOCATIONS, span, "location");
    uint32_t located = count_members_with(type->record, KEY(LOCATION));
    if (located && located != type->record->member_count && !has_location)
        check_error(c, span,
                    "a block with no 'location' must give one to all of its members or to none");
    else if (located && variable_vertex_type(block, c->dialect->stage)->kind == TYPE_ARRAY)
        check_error(c, span, "the members of an array of blocks cannot have locations");
}

void layout_apply_to_block(Checker *c, const QualifierList *list, Variable *variable)
{
    if (storage_is_resource(variable->qualifiers.storage))
        apply_to_buffer_block(c, list, variable);
    else
        apply_to_varying_block(c, list, variable);
}
