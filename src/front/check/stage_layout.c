/* stage_layout.c - declarations that are only a layout and a storage, such as
 * `layout(triangles) in;` (GLSL 4.60 section 4.4).  They describe the stage, and then must all
 * agree, or they set defaults for the declarations after them. */
#include "front/check/declaration.h"
#include "front/check/vulkan.h"

#define LOCAL_SIZE_KEYS (KEY(LOCAL_SIZE_X) | KEY(LOCAL_SIZE_Y) | KEY(LOCAL_SIZE_Z))
#define LOCAL_SIZE_ID_KEYS (KEY(LOCAL_SIZE_X_ID) | KEY(LOCAL_SIZE_Y_ID) | KEY(LOCAL_SIZE_Z_ID))
#define PRIMITIVE(name) (1U << PRIMITIVE_##name)

typedef struct StageRule {
    uint64_t keys;
    uint32_t primitives;
} StageRule;

static const StageRule INPUT_RULES[STAGE_COUNT] = {
    [STAGE_VERTEX] = {KEY(NUM_VIEWS), 0},
    [STAGE_TESS_EVALUATION] = {KEY(PRIMITIVE) | KEY(SPACING) | KEY(WINDING) | KEY(POINT_MODE),
                               PRIMITIVE(TRIANGLES) | PRIMITIVE(QUADS) | PRIMITIVE(ISOLINES)},
    [STAGE_GEOMETRY] = {KEY(PRIMITIVE) | KEY(INVOCATIONS),
                        PRIMITIVE(POINTS) | PRIMITIVE(LINES) | PRIMITIVE(LINES_ADJACENCY) |
                            PRIMITIVE(TRIANGLES) | PRIMITIVE(TRIANGLES_ADJACENCY)},
    [STAGE_FRAGMENT] = {KEY(EARLY_FRAGMENT_TESTS) | KEY(POST_DEPTH_COVERAGE), 0},
    [STAGE_COMPUTE] = {LOCAL_SIZE_KEYS | LOCAL_SIZE_ID_KEYS, 0},
};

static const StageRule OUTPUT_RULES[STAGE_COUNT] = {
    [STAGE_TESS_CONTROL] = {KEY(VERTICES), 0},
    [STAGE_GEOMETRY] = {KEY(PRIMITIVE) | KEY(MAX_VERTICES),
                        PRIMITIVE(POINTS) | PRIMITIVE(LINE_STRIP) | PRIMITIVE(TRIANGLE_STRIP)},
    [STAGE_FRAGMENT] = {KEY(BLEND_SUPPORT), 0},
};

static bool check_keys(Checker *c, const QualifierList *list, StageRule rule, uint64_t inherited)
{
    Text what = text_open(&c->scratch);
    text_format(&what, "the %s of a %s shader", list->words & WITH(IN) ? "inputs" : "outputs",
                stage_name(c->dialect->stage));
    uint64_t keys = rule.keys | inherited;
    if (!(rule.primitives >> layout_get(list->layout, LAYOUT_PRIMITIVE, 0) & 1))
        keys &= ~KEY(PRIMITIVE);
    return qualifiers_allow_layout(c, list, keys, text_string(&what));
}

static void report_conflict(Checker *c, const Layout *earlier, LayoutKey key, Span span)
{
    Layout conflicting = {0};
    layout_merge(&conflicting, earlier, LAYOUT_BIT(key));
    Text text = text_open(&c->scratch);
    layout_print(&text, &conflicting);
    check_error(c, span, "this contradicts the earlier '%s'", text_string(&text));
}

static void merge_agreeing(Checker *c, Layout *stage, const Layout *layout, uint64_t keys,
                           Span span)
{
    for (LayoutKey key = 0; key < LAYOUT_KEY_COUNT; key++) {
        if (!(keys & LAYOUT_BIT(key)) || !layout_has(layout, key)) continue;
        int32_t value = layout->value[key];
        if (key == LAYOUT_BLEND_SUPPORT) {
            value |= layout_get(stage, key, 0);
        } else if (layout_get(stage, key, value) != value) {
            report_conflict(c, stage, key, span);
            return;
        }
        layout_set(stage, key, value);
    }
}

/* Section 4.4.1.4: a size that is left out is 1. */
static void complete_local_size(Checker *c, Layout *layout, Span span)
{
    int64_t invocations = 1;
    int32_t limit = check_limit(c, LIMIT_MAX_COMPUTE_WORK_GROUP_INVOCATIONS);
    for (LayoutKey key = LAYOUT_LOCAL_SIZE_X; key <= LAYOUT_LOCAL_SIZE_Z; key++) {
        layout_set(layout, key, layout_get(layout, key, 1));
        if (invocations <= limit) invocations *= layout->value[key];
    }
    if (invocations > limit)
        check_error(c, span, "the work group is past the limit %s (%d)",
                    limit_name(LIMIT_MAX_COMPUTE_WORK_GROUP_INVOCATIONS), limit);
}

static void size_earlier_arrays(Checker *c, Storage storage, Span span)
{
    ARRAY_FOR(i, &c->unit->interface.globals) {
        Variable *variable = c->unit->interface.globals.items[i];
        if (variable->qualifiers.storage == storage && variable->type->kind == TYPE_ARRAY)
            interface_size_array(c, variable, span);
    }
}

static void declare_inputs(Checker *c, const QualifierList *list, Span span)
{
    StageRule rule = INPUT_RULES[c->dialect->stage];
    if (!check_keys(c, list, rule, 0)) return;
    Layout *stage = &c->unit->interface.input_layout;
    bool had_primitive = layout_has(stage, LAYOUT_PRIMITIVE);
    if (list->layout->given & LOCAL_SIZE_KEYS) complete_local_size(c, list->layout, span);
    merge_agreeing(c, stage, list->layout, rule.keys, span);
    if (stage->given & LOCAL_SIZE_ID_KEYS) specialization_declare_work_group(c, span);
    if (!had_primitive && layout_has(stage, LAYOUT_PRIMITIVE))
        size_earlier_arrays(c, STORAGE_INPUT, span);
}

static void declare_outputs(Checker *c, const QualifierList *list, Span span)
{
    StageRule rule = OUTPUT_RULES[c->dialect->stage];
    if (!check_keys(c, list, rule, layout_output_keys(c))) return;
    Interface *interface = &c->unit->interface;
    bool had_vertices = layout_has(&interface->output_layout, LAYOUT_VERTICES);
    merge_agreeing(c, &interface->output_layout, list->layout, rule.keys, span);
    if (!had_vertices && layout_has(&interface->output_layout, LAYOUT_VERTICES))
        size_earlier_arrays(c, STORAGE_OUTPUT, span);

    layout_merge(&c->defaults.output, list->layout, KEY(STREAM) | KEY(XFB_BUFFER));
    if (!layout_has(list->layout, LAYOUT_XFB_STRIDE)) return;
    Layout *stride = ARENA_NEW(c->arena, Layout);
    layout_set(stride, LAYOUT_XFB_BUFFER, layout_get(&c->defaults.output, LAYOUT_XFB_BUFFER, 0));
    layout_merge(stride, list->layout, KEY(XFB_STRIDE));
    layout_check_stride(c, stride, 0, span);
    ARRAY_PUSH(c->arena, &interface->xfb_strides, stride);
}

static void declare_block_defaults(Checker *c, const QualifierList *list, Layout *defaults)
{
    uint64_t keys = KEY(PACKING) | KEY(MATRIX_ORDER);
    if (defaults == &c->defaults.uniform &&
        layout_get(list->layout, LAYOUT_PACKING, 0) == PACKING_STD430 &&
        !check_has(c, FEATURE_SCALAR_LAYOUT))
        keys &= ~KEY(PACKING);
    if (qualifiers_allow_layout(c, list, keys, "a default for blocks"))
        layout_merge(defaults, list->layout, keys);
}

void declare_layout(Checker *c, const QualifierList *list)
{
    QualifierSet storages = WITH(IN) | WITH(OUT) | WITH(UNIFORM) | WITH(BUFFER);
    if (!list->layout || !(list->words & storages) || !scope_is_global(c)) {
        check_error(c, cursor_span(c), "expected a type after the qualifiers");
        return;
    }
    if (!qualifiers_allow(c, list, WITH(LAYOUT) | storages, "a declaration with no type")) return;
    Span span = qualifier_span(list, KEYWORD_LAYOUT);
    switch (list->meaning.storage) {
    case STORAGE_INPUT: declare_inputs(c, list, span); break;
    case STORAGE_OUTPUT: declare_outputs(c, list, span); break;
    case STORAGE_UNIFORM: declare_block_defaults(c, list, &c->defaults.uniform); break;
    default: declare_block_defaults(c, list, &c->defaults.buffer);
    }
}

/* Section 4.4.7: `layout(binding = B, offset = N) uniform atomic_uint;` */
void declare_counter_defaults(Checker *c, const QualifierList *list)
{
    if (list->layout &&
        qualifiers_allow_layout(c, list, KEY(BINDING) | KEY(OFFSET), "an atomic counter"))
        layout_counter_offset(c, list->layout, qualifier_span(list, KEYWORD_LAYOUT));
}
