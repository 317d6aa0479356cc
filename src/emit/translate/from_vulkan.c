/* from_vulkan.c - replaces what GL_KHR_vulkan_glsl adds to the language by what OpenGL has.
 *
 *     a specialization constant   its value
 *     sampler2D(t, s)             a sampler for each such pair, called `t_s`
 *     a subpass input             a sampler, from which the fragment's own texel is fetched
 *     sets and bindings           one range of bindings for each kind of resource
 *     gl_InstanceIndex            gl_InstanceID, which leaves out the first instance, plus that
 *
 * Push constants are flattened by blocks.c. */
#include "emit/translate/translator.h"
#include "lang/location.h"
#include "opt/opt.h"

#include <stdlib.h>

/* ---- Textures and samplers ---- */

static bool is_half_of_sampler(const Type *type)
{
    TypeKind kind = type_innermost(type)->kind;
    return kind == TYPE_TEXTURE || kind == TYPE_SAMPLER_STATE;
}

static _Noreturn void refuse(const Translator *t, SourcePos pos, const char *what)
{
    diag_fatal(&t->context->diag, span_at(pos), "%s needs Vulkan GLSL", what);
}

/* The place that an opaque value was loaded from. */
static Ref place_of(const Translator *t, const Rebuild *rb, Ref value)
{
    const Inst *load = rebuild_source(rb, value);
    if (load->op != OP_LOAD) refuse(t, load->pos, "passing this texture or sampler");
    return load->arg[0];
}

static void print_sampler(const Translator *t, Text *out, const Rebuild *rb, Ref place)
{
    const Inst *inst = rebuild_source(rb, place);
    if (inst->op == OP_VARIABLE) {
        text_add(out, names_origin(t, inst->variable));
        return;
    }
    const Scalar *index = builder_constant(rb->b, inst->arg[1]);
    if (!index) refuse(t, inst->pos, "an array with no size");
    print_sampler(t, out, rb, inst->arg[0]);
    text_format(out, "[%u]", (unsigned)scalar_uint(*index));
}

/* `t+s[1]` gives `t_s_1`. */
static const Name *name_of_pair(Translator *t, const Name *pair)
{
    Text name = text_open(&t->scratch);
    for (const char *at = pair->text; *at; at++)
        if (*at != ']') text_add_char(&name, *at == '+' || *at == '[' ? '_' : *at);
    return names_fresh(t, "%s", text_string(&name));
}

/* `sampler` is REF_NONE for a function that takes the texture alone. */
static Ref combine(Translator *t, Rebuild *rb, const Type *type, Ref texture, Ref sampler)
{
    Ref place = place_of(t, rb, texture);
    const Variable *root = rebuild_source(rb, ir_place_root(rb->source, place))->variable;
    Text origin = text_open(&t->scratch);
    text_format(&origin, sampler ? "%s+" : "%s", names_origin(t, root));
    if (sampler) print_sampler(t, &origin, rb, place_of(t, rb, sampler));

    const Name *pair = name_intern(&t->context->names, origin.bytes, origin.length);
    PointerMap *pairs = &t->combined[type->is_shadow];
    Variable *combined = pointer_map_get(pairs, pair);
    if (!combined) {
        bool keeps_name = !sampler;
        combined = translator_declare(t, root, keeps_name ? root->name : name_of_pair(t, pair),
                                      with_dimensions_of(t->module->types, root->type, type));
        combined->is_runtime_array = root->is_runtime_array;
        combined->qualifiers.layout = root->qualifiers.layout;
        names_set_origin(t, combined, "%s", pair->text);
        pointer_map_put(&t->scratch, pairs, pair, combined);
    }
    return build_load(rb->b, same_elements(rb, place, combined));
}

static Ref fetch_own_texel(Translator *t, Builder *b, const Inst *load)
{
    Variable *coordinate = builtins_get(t, "gl_FragCoord", span_at(load->pos));
    Site site = b->site;
    b->site.precision = PRECISION_HIGH;
    Ref position = build_load(b, ir_variable(t->module, coordinate));
    position = build_convert(b, build_swizzle(b, position, swizzle_range(0, 2)), SCALAR_INT);
    b->site = site;
    bool has_sample = load->arg_count == 2;
    Ref args[] = {load->arg[0], position,
                  has_sample ? load->arg[1] : ir_zero(t->module, type_scalar(SCALAR_INT))};
    return build_inst(b, &(Inst){.op = OP_TEXTURE,
                                 .type = load->type,
                                 .arg = args,
                                 .arg_count = COUNT_OF(args),
                                 .builtin = fetch_row(
                                     LOOKUP_FETCH | (has_sample ? LOOKUP_SAMPLE : LOOKUP_LEVEL))});
}

static const Type *sampler_like(const Type *type)
{
    return type_opaque_like(TYPE_SAMPLER, type_innermost(type), false);
}

/* ---- The code ---- */

static Ref instance_index(Translator *t, Builder *b)
{
    Span span = span_at(b->site.pos);
    Variable *instance = builtins_get(t, "gl_InstanceID", span);
    if (!instance) return ir_zero(t->module, type_scalar(SCALAR_INT));
    if (!t->base_instance && dialect_since(t->target, 460, 0))
        t->base_instance = builtins_get(t, "gl_BaseInstance", span);
    if (!t->base_instance) {
        t->base_instance =
            translator_declare(t, instance, names_fresh(t, "shale_BaseInstance"), instance->type);
        t->base_instance->qualifiers.storage = STORAGE_UNIFORM;
        names_set_origin(t, t->base_instance, "gl_BaseInstance");
    }
    Ref number = build_load(b, ir_variable(t->module, instance));
    return build_binary(b, OP_ADD, number, build_load(b, ir_variable(t->module, t->base_instance)));
}

/* REF_NONE unless the variable is one of Vulkan's own. */
static Ref load_variable(Translator *t, Builder *b, const Variable *variable)
{
    if (variable_is_specialization_constant(variable)) {
        t->is_untidy = true;
        return ir_constant(t->module, variable->type, variable->value);
    }
    return variable->builtin == BUILTIN_INSTANCE_INDEX ? instance_index(t, b) : REF_NONE;
}

/* REF_NONE if the instruction stays. */
static Ref rewrite_value(Translator *t, Rebuild *rb, Ref ref)
{
    const Inst *inst = rebuild_source(rb, ref);
    const Inst *first = rebuild_source(rb, inst->arg[0]);
    if (inst->op == OP_COMBINE) return combine(t, rb, inst->type, inst->arg[0], inst->arg[1]);
    if (inst->op == OP_LOAD && first->op == OP_VARIABLE && type_is_basic(inst->type))
        return load_variable(t, rb->b, first->variable);

    bool is_of_subpass = type_innermost(inst->type)->kind == TYPE_SUBPASS_INPUT;
    bool takes_texture = first->type->kind == TYPE_TEXTURE;
    if (!is_of_subpass && !takes_texture && inst->op != OP_SUBPASS_LOAD) return REF_NONE;
    Inst shape = translator_shape(rb, ref);
    if (inst->op == OP_SUBPASS_LOAD) return fetch_own_texel(t, rb->b, &shape);
    if (is_of_subpass)
        shape.type = with_dimensions_of(t->module->types, inst->type, sampler_like(inst->type));
    else
        shape.arg[0] = combine(t, rb, sampler_like(first->type), inst->arg[0], REF_NONE);
    return build_inst(rb->b, &shape);
}

static bool rewrite_instruction(Translator *t, Rebuild *rb, Ref ref, void *state)
{
    (void)state;
    const Inst *inst = rebuild_source(rb, ref);
    if (is_half_of_sampler(inst->type)) return true;
    if (!inst->arg_count || op_has(inst->op, OPF_CONTROL)) return false;
    for (uint32_t i = 0; inst->op == OP_CALL && i < inst->arg_count; i++)
        if (type_innermost(operand_type(t, rb->source, inst, i))->kind >= TYPE_TEXTURE &&
            type_innermost(operand_type(t, rb->source, inst, i))->kind <= TYPE_SUBPASS_INPUT)
            refuse(t, inst->pos, "passing this texture or sampler");
    Ref value = rewrite_value(t, rb, ref);
    if (value) rebuild_set(rb, ref, value);
    return value;
}

/* ---- Bindings ---- */

typedef struct Descriptor {
    uint64_t key; /* by kind, set and binding */
    uint32_t count;
    Variable *variable; /* NULL if it is another stage's */
} Descriptor;

typedef ARRAY(Descriptor) Descriptors;

enum { KIND_SHIFT = 62, SET_SHIFT = 31 };

static void add_descriptors(Translator *t, Descriptors *all, const Interface *interface)
{
    ARRAY_FOR(i, &interface->globals) {
        Variable *variable = interface->globals.items[i];
        TypeKind type = type_innermost(variable->type)->kind;
        if (!variable_is_descriptor(variable) || type == TYPE_SAMPLER_STATE) continue;
        uint64_t kind = type == TYPE_BLOCK ? variable->qualifiers.storage == STORAGE_BUFFER
                                           : 2 + (type == TYPE_IMAGE);
        const Layout *layout = variable->qualifiers.layout;
        Descriptor descriptor = {
            kind << KIND_SHIFT | (uint64_t)layout_get(layout, LAYOUT_SET, 0) << SET_SHIFT |
                (uint64_t)layout_get(layout, LAYOUT_BINDING, 0),
            type_instance_count(variable->type), interface == t->interface ? variable : NULL};
        ARRAY_PUSH(&t->scratch, all, descriptor);
    }
}

static int compare_descriptors(const void *left, const void *right)
{
    const Descriptor *a = left;
    const Descriptor *b = right;
    return a->key < b->key ? -1 : a->key > b->key;
}

/* In order of set and binding, each keeps its number unless an earlier one of its kind has reached
 * that far, or OpenGL has no such number.  An array takes a binding for each element in OpenGL, and
 * only one in Vulkan. */
static void renumber_bindings(Translator *t)
{
    static const Limit LIMITS[] = {LIMIT_MAX_UNIFORM_BUFFER_BINDINGS,
                                   LIMIT_MAX_STORAGE_BUFFER_BINDINGS,
                                   LIMIT_MAX_COMBINED_TEXTURE_IMAGE_UNITS, LIMIT_MAX_IMAGE_UNITS};
    Descriptors all = {0};
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Interface *interface = t->options->stages[stage];
        if (stage == t->target->stage) interface = t->interface;
        if (interface) add_descriptors(t, &all, interface);
    }
    if (all.count) qsort(all.items, all.count, sizeof *all.items, compare_descriptors);
    int64_t binding = 0;
    int64_t end = 0;
    ARRAY_FOR(i, &all) {
        const Descriptor *descriptor = &all.items[i];
        int64_t own = (int64_t)(descriptor->key & INT32_MAX);
        if (i && descriptor[-1].key >> KIND_SHIFT != descriptor->key >> KIND_SHIFT) end = 0;
        Limit limit = LIMITS[descriptor->key >> KIND_SHIFT];
        int64_t last_start = (int64_t)t->module->limits->value[limit] - descriptor->count;
        if (!i || descriptor[-1].key != descriptor->key)
            binding = own > last_start ? end : MAX(own, end);
        end = MAX(end, binding + descriptor->count);
        if (!descriptor->variable) continue;
        if (binding > last_start)
            diag_error(&t->context->diag, descriptor->variable->span,
                       "in OpenGL, the binding of '%s' is past " LIMIT_FORMAT,
                       names_origin(t, descriptor->variable),
                       LIMIT_ARGUMENTS(t->module->limits, limit));
        Layout *layout = translator_own_layout(t, &descriptor->variable->qualifiers);
        if (binding != own || layout_get(layout, LAYOUT_SET, 0))
            names_note_move(t, descriptor->variable);
        layout_set(layout, LAYOUT_BINDING, (int32_t)MIN(binding, INT32_MAX));
        layout->given &= ~(LAYOUT_BIT(LAYOUT_SET) | LAYOUT_BIT(LAYOUT_INPUT_ATTACHMENT));
    }
}

/* The first sampler of a texture has the texture's binding; the host binds any others. */
static void unbind_later_pairs(Translator *t, uint32_t first_pair)
{
    PointerMap bound = {0};
    for (uint32_t i = first_pair; i < t->interface->globals.count; i++) {
        Variable *pair = t->interface->globals.items[i];
        const Layout *layout = pair->qualifiers.layout;
        if (!layout) continue;
        if (pointer_map_get(&bound, layout)) pair->qualifiers.layout = NULL;
        pointer_map_put(&t->scratch, &bound, layout, pair);
    }
}

/* ---- The interface ---- */

static bool replace_subpass_input(Translator *t, Variable *variable)
{
    if (type_innermost(variable->type)->kind != TYPE_SUBPASS_INPUT) return false;
    const Type *type =
        with_dimensions_of(t->module->types, variable->type, sampler_like(variable->type));
    Variable *sampler = translator_declare(t, variable, variable->name, type);
    sampler->qualifiers.layout = variable->qualifiers.layout;
    names_set_origin(t, sampler, "%s", names_origin(t, variable));
    names_note_move(t, sampler);
    translator_replace(t, variable, ir_variable(t->module, sampler));
    return true;
}

static bool is_gone(Translator *t, Variable *variable)
{
    if (is_half_of_sampler(variable->type) || variable_is_specialization_constant(variable))
        return true;
    if (variable->is_runtime_array) refuse(t, variable->span.begin, "an array with no size");
    return false;
}

static void fix_work_group_size(Translator *t)
{
    Layout *layout = &t->interface->input_layout;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const Variable *size = t->interface->work_group_size[axis];
        if (size) layout_set(layout, LAYOUT_LOCAL_SIZE_X + axis, scalar_int(*size->value));
        layout->given &= ~LAYOUT_BIT(LAYOUT_LOCAL_SIZE_X_ID + axis);
        t->interface->work_group_size[axis] = NULL;
    }
    if (t->target->stage == STAGE_COMPUTE && !layout_has(layout, LAYOUT_LOCAL_SIZE_X))
        layout_set(layout, LAYOUT_LOCAL_SIZE_X, 1);
}

void translate_from_vulkan(Translator *t)
{
    if (!t->source->vulkan || t->target->vulkan) return;
    opt_inline_opaque(t->module);
    translate_sampler_state_indices(t);
    fix_work_group_size(t);
    renumber_bindings(t);
    translator_filter(t, replace_subpass_input);
    uint32_t first_pair = t->interface->globals.count;
    translator_rewrite_all(t, rewrite_instruction, NULL);
    unbind_later_pairs(t, first_pair);
    translator_filter(t, is_gone);
}
