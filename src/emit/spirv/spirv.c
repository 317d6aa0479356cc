/* spirv.c - adapts a module, writes its functions, and then the entry point that lists what they
 * used. */
#include "emit/spirv/spirv.h"

#include "emit/spirv/adapt.h"
#include "emit/spirv/writer.h"
#include "lang/location.h"

enum {
    MOST_IDS = 4194303,
    GENERATOR = 0, /* the number for a tool that Khronos has not registered */
};

/* ---- Execution modes ---- */

static void add_tessellation_modes(Writer *w, const Layout *in)
{
    static const uint8_t SPACINGS[] = {
        [SPACING_EQUAL] = SpvExecutionModeSpacingEqual,
        [SPACING_FRACTIONAL_EVEN] = SpvExecutionModeSpacingFractionalEven,
        [SPACING_FRACTIONAL_ODD] = SpvExecutionModeSpacingFractionalOdd,
    };
    spirv_mode(w, WORDS(SPACINGS[layout_get(in, LAYOUT_SPACING, SPACING_EQUAL)]));
    bool is_clockwise = layout_get(in, LAYOUT_WINDING, WINDING_CCW) == WINDING_CW;
    spirv_mode(
        w, WORDS(is_clockwise ? SpvExecutionModeVertexOrderCw : SpvExecutionModeVertexOrderCcw));
    if (layout_has(in, LAYOUT_POINT_MODE)) spirv_mode(w, WORDS(SpvExecutionModePointMode));
}

static void add_primitive_mode(Writer *w, const Layout *layout, bool is_output)
{
    static const uint8_t MODES[] = {
        [PRIMITIVE_POINTS] = SpvExecutionModeInputPoints,
        [PRIMITIVE_LINES] = SpvExecutionModeInputLines,
        [PRIMITIVE_LINES_ADJACENCY] = SpvExecutionModeInputLinesAdjacency,
        [PRIMITIVE_TRIANGLES] = SpvExecutionModeTriangles,
        [PRIMITIVE_TRIANGLES_ADJACENCY] = SpvExecutionModeInputTrianglesAdjacency,
        [PRIMITIVE_LINE_STRIP] = SpvExecutionModeOutputLineStrip,
        [PRIMITIVE_TRIANGLE_STRIP] = SpvExecutionModeOutputTriangleStrip,
        [PRIMITIVE_QUADS] = SpvExecutionModeQuads,
        [PRIMITIVE_ISOLINES] = SpvExecutionModeIsolines,
    };
    int32_t primitive = layout_get(layout, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS);
    bool gives_points = is_output && primitive == PRIMITIVE_POINTS;
    spirv_mode(w, WORDS(gives_points ? SpvExecutionModeOutputPoints : MODES[primitive]));
}

/* Vulkan allows no 0 for any of these. */
static void add_count_mode(Writer *w, SpvExecutionMode mode, const Layout *layout, LayoutKey key)
{
    spirv_mode(w, WORDS(mode, (uint32_t)MAX(layout_get(layout, key, 1), 1)));
}

static void add_fragment_modes(Writer *w, const Interface *interface)
{
    const Variable *position = interface_fragment_position(interface);
    const Layout *coord = position ? position->qualifiers.layout : NULL;
    bool is_from_top = w->plan->is_vulkan || layout_has(coord, LAYOUT_ORIGIN_UPPER_LEFT);
    spirv_mode(
        w, WORDS(is_from_top ? SpvExecutionModeOriginUpperLeft : SpvExecutionModeOriginLowerLeft));
    if (!w->plan->is_vulkan && layout_has(coord, LAYOUT_PIXEL_CENTER_INTEGER))
        spirv_mode(w, WORDS(SpvExecutionModePixelCenterInteger));
    if (layout_tests_early(&interface->input_layout))
        spirv_mode(w, WORDS(SpvExecutionModeEarlyFragmentTests));
    if (layout_has(&interface->input_layout, LAYOUT_POST_DEPTH_COVERAGE)) {
        spirv_require(w, SpvCapabilitySampleMaskPostDepthCoverage);
        spirv_mode(w, WORDS(SpvExecutionModePostDepthCoverage));
    }
}

static void add_modes(Writer *w)
{
    const Interface *interface = w->module->interface;
    const Layout *in = &interface->input_layout;
    const Layout *out = &interface->output_layout;
    switch (w->stage) {
    case STAGE_TESS_CONTROL:
        add_count_mode(w, SpvExecutionModeOutputVertices, out, LAYOUT_VERTICES);
        break;
    case STAGE_TESS_EVALUATION:
        add_primitive_mode(w, in, false);
        add_tessellation_modes(w, in);
        break;
    case STAGE_GEOMETRY:
        add_primitive_mode(w, in, false);
        add_primitive_mode(w, out, true);
        add_count_mode(w, SpvExecutionModeInvocations, in, LAYOUT_INVOCATIONS);
        add_count_mode(w, SpvExecutionModeOutputVertices, out, LAYOUT_MAX_VERTICES);
        break;
    case STAGE_FRAGMENT: add_fragment_modes(w, interface); break;
    case STAGE_COMPUTE: spirv_work_group_size(w); break;
    default: break;
    }
    if (w->has_captures) {
        spirv_require(w, SpvCapabilityTransformFeedback);
        spirv_mode(w, WORDS(SpvExecutionModeXfb));
    }
}

/* ---- The module ---- */

/* The next stage may read a varying that this one never writes, and Vulkan wants it declared.  And
 * some inputs make the shader run for each sample, even if the optimizer finds them unused. */
static bool matters_unused(const Variable *variable, Stage stage)
{
    Storage storage = variable->qualifiers.storage;
    if (stage != STAGE_FRAGMENT) return storage == STORAGE_OUTPUT && !variable->builtin;
    return storage == STORAGE_INPUT && variable->usage &&
           (variable->qualifiers.flags & QUALIFIER_SAMPLE ||
            variable->builtin == BUILTIN_SAMPLE_ID || variable->builtin == BUILTIN_SAMPLE_POSITION);
}

static void declare_unused(Writer *w)
{
    const StagePlan *stage = &w->plan->stages[w->stage];
    ARRAY_FOR(i, &stage->for_fragments)
        spirv_global(w, stage->for_fragments.items[i]);
    ARRAY_FOR(i, &w->module->interface->globals) {
        const Variable *variable = w->module->interface->globals.items[i];
        if (!matters_unused(variable, w->stage)) continue;
        const Home *home = pointer_map_get(&w->plan->homes, variable);
        spirv_global(w, home->variable);
    }
}

static void warn_if_moved(const Plan *plan, const Variable *variable, const Home *home,
                          LayoutKey key)
{
    int32_t given = layout_get(variable->qualifiers.layout, key, -1);
    int32_t now = layout_get(home->variable->qualifiers.layout, key, given);
    if (given >= 0 && now != given && home->member < 0)
        diag_warning(&plan->context->diag, WARNING_PORTABILITY, variable->span,
                     "%s %d is taken in Vulkan, so '%s' has moved to %d", layout_word(key, 0),
                     given, variable_host_name(variable)->text, now);
}

/* Tells of what the source says, and a host that trusted it would miss. */
static void warn_of_changes(const Plan *plan, const Interface *interface)
{
    for (uint32_t i = 0; plan->is_vulkan && i < interface->globals.count; i++) {
        const Variable *variable = interface->globals.items[i];
        const Home *home = pointer_map_get(&plan->homes, variable);
        if (!home || home->members) continue;
        warn_if_moved(plan, variable, home, LAYOUT_LOCATION);
        warn_if_moved(plan, variable, home, LAYOUT_BINDING);
        if (variable->value)
            diag_warning(&plan->context->diag, WARNING_PORTABILITY, variable->span,
                         "a uniform has no initializer in Vulkan, so the host must set '%s'",
                         variable->name->text);
    }
}

/* The linker counts varyings as a driver would pack them, and SPIR-V leaves no room for that. */
static void warn_of_locations(const Plan *plan, const Module *module)
{
    Stage stage = module->interface->dialect.stage;
    if (stage >= STAGE_FRAGMENT) return;
    Limit limit = limit_for_stage(LIMIT_MAX_VERTEX_OUTPUT_COMPONENTS, stage);
    int64_t available = module->limits->value[limit] / 4;
    ARRAY_FOR(i, &plan->stages[stage].ports) {
        const Home *home = plan->stages[stage].ports.items[i];
        const Variable *port = home->variable;
        int64_t end = (int64_t)port->qualifiers.layout->value[LAYOUT_LOCATION] +
                      location_count(variable_vertex_type(port, stage), LOCATION_VARYING);
        if (port->qualifiers.storage != STORAGE_OUTPUT || !port->usage || end <= available)
            continue;
        diag_warning(&plan->context->diag, WARNING_PORTABILITY, port->span,
                     "varyings are not packed in SPIR-V, so '%s' goes past " LIMIT_FORMAT,
                     home->name, LIMIT_ARGUMENTS(module->limits, limit));
        return;
    }
}

_Static_assert((int)STAGE_GEOMETRY == (int)SpvExecutionModelGeometry &&
                   (int)STAGE_COMPUTE == (int)SpvExecutionModelGLCompute,
               "the stages are the execution models");

static void add_entry_point(Writer *w)
{
    spirv_put(w, SECTION_ENTRY, SpvOpMemoryModel,
              WORDS(SpvAddressingModelLogical, SpvMemoryModelGLSL450));
    uint32_t start = spirv_put(w, SECTION_ENTRY, SpvOpEntryPoint,
                               WORDS(w->stage, w->func_ids[w->module->main->index]));
    spirv_extend_string(w, SECTION_ENTRY, start, "main");
    spirv_extend(w, SECTION_ENTRY, start, w->interface.items, w->interface.count);
}

static void add_source(Writer *w)
{
    const Dialect *dialect = &w->module->interface->dialect;
    const Sources *sources = &w->module->context->sources;
    const char *file = source_locate_line(sources, w->module->main->signature->span.begin).file;
    uint32_t words[] = {dialect->es ? SpvSourceLanguageESSL : SpvSourceLanguageGLSL,
                        dialect->version, w->keeps_lines && file ? spirv_string(w, file) : 0};
    spirv_put(w, SECTION_SOURCES, SpvOpSource, words, 2 + !!words[2]);
}

static void write_module(Writer *w)
{
    const Module *module = w->module;
    spirv_require(w, w->stage == STAGE_GEOMETRY ? SpvCapabilityGeometry
                     : w->stage == STAGE_TESS_CONTROL || w->stage == STAGE_TESS_EVALUATION
                         ? SpvCapabilityTessellation
                         : SpvCapabilityShader);
    ARRAY_FOR(i, &module->funcs)
        w->func_ids[i] = spirv_new_id(w);
    ARRAY_FOR(i, &module->funcs)
        spirv_function(w, module->funcs.items[i]);
    declare_unused(w);
    add_modes(w);
    add_entry_point(w);
    if (w->keeps_names) add_source(w);
    spirv_check_limit(w, w->last_id + 1, MOST_IDS, "ids");
}

static void add_words(Text *out, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t word = words[i];
        const unsigned char bytes[] = {word & 0xFF, word >> 8 & 0xFF, word >> 16 & 0xFF,
                                       (unsigned char)(word >> 24)};
        text_add_bytes(out, (const char *)bytes, sizeof bytes);
    }
}

static void join_sections(Text *out, const Writer *w)
{
    uint32_t version = (w->plan->version >> 4U) << 16 | (w->plan->version & 0xFU) << 8;
    const uint32_t header[] = {SpvMagicNumber, version, GENERATOR, w->last_id + 1, 0};
    size_t count = COUNT_OF(header);
    for (Section section = 0; section < SECTION_COUNT; section++)
        count += w->sections[section].count;
    text_grow(out, count * sizeof(uint32_t));
    add_words(out, header, COUNT_OF(header));
    for (Section section = 0; section < SECTION_COUNT; section++)
        add_words(out, w->sections[section].items, w->sections[section].count);
}

void spirv_write(Text *out, const Plan *plan, const Module *source, bool strips)
{
    warn_of_changes(plan, source->interface);
    warn_of_locations(plan, source);
    const Module *module = spirv_adapt(plan, source);
    Arena arena = arena_open(module->context->heap);
    Writer w = {
        .plan = plan,
        .module = module,
        .arena = &arena,
        .stage = module->interface->dialect.stage,
        .keeps_names = !strips,
        .keeps_lines = !strips && plan->options.flags & SHALE_SPIRV_LINES,
        .leaf_ids = ARENA_NEW_N(&arena, Id, module->leaves.count),
        .func_ids = ARENA_NEW_N(&arena, Id, module->funcs.count),
        .layouts.arena = &arena,
    };
    write_module(&w);
    join_sections(out, &w);
    ARRAY_FOR(i, &module->funcs)
        arena_close(&module->funcs.items[i]->storage);
    arena_close(&arena);
}
