/* plan.c - decides, once for a draw, how each input of the fragment shader is interpolated and when
 * depth is tested. */
#include "exec/raster/plan.h"

static Interpolation interpolation_of(const Signal *signal, const ShaleDrawState *state)
{
    BuiltinVariableId id = signal->name.builtin;
    if (signal->scalar != SCALAR_FLOAT) return INTERPOLATION_FLAT;
    if (signal->interpolation) return signal->interpolation;
    bool is_color = id == BUILTIN_COLOR || id == BUILTIN_SECONDARY_COLOR;
    return is_color && state->flat_colors ? INTERPOLATION_FLAT : INTERPOLATION_SMOOTH;
}

/* False if the stage before does not write the signal, whose row then stays zero. */
static bool find_words(const Ports *outputs, const Signal *signal, const ShaleDrawState *state,
                       uint32_t words[2])
{
    SignalName name = signal->name;
    if (!outputs) {
        words[0] = words[1] = VERTEX_FIXED_WORDS + signal->word;
        return name.builtin != BUILTIN_FRAG_COORD && name.builtin != BUILTIN_FRONT_FACING;
    }
    if (name.builtin == BUILTIN_PRIMITIVE_ID) return false;
    if (name.builtin != BUILTIN_COLOR && name.builtin != BUILTIN_SECONDARY_COLOR) {
        words[0] = words[1] = ports_source(outputs, HOME_VERTEX, signal);
        return words[0] != WORD_NONE;
    }
    bool is_first = name.builtin == BUILTIN_COLOR;
    name.builtin = is_first ? BUILTIN_FRONT_COLOR : BUILTIN_FRONT_SECONDARY_COLOR;
    words[0] = words[1] = ports_find(outputs, HOME_VERTEX, name);
    name.builtin = is_first ? BUILTIN_BACK_COLOR : BUILTIN_BACK_SECONDARY_COLOR;
    uint32_t back = state->two_sided_colors ? ports_find(outputs, HOME_VERTEX, name) : WORD_NONE;
    /* A side that is not written is undefined, and may as well be the other. */
    if (back != WORD_NONE) words[1] = back;
    if (words[0] == WORD_NONE) words[0] = back;
    return words[0] != WORD_NONE;
}

static void add_interpolants(FragmentPlan *plan, Arena *arena, const Ports *outputs,
                             const ShaleDrawState *state, Interpolation interpolation)
{
    const Ports *inputs = &plan->shader->inputs;
    ARRAY_FOR(p, &inputs->list) {
        const Port *port = &inputs->list.items[p];
        for (uint32_t i = 0; i < port->signal_count; i++) {
            const Signal *signal = &port->signals[i];
            uint32_t words[2];
            plan->is_per_sample |= signal->is_per_sample;
            if (interpolation_of(signal, state) != interpolation ||
                !find_words(outputs, signal, state, words))
                continue;
            for (uint32_t half = 0; half <= scalar_is_64_bit(signal->scalar); half++)
                ARRAY_PUSH(arena, &plan->interpolants,
                           (Interpolant){signal->word + half, {words[0] + half, words[1] + half}});
        }
    }
}

/* Whether nobody could tell if a hidden fragment was shaded (OpenGL 4.6 section 14.9). */
static bool gives_only_colors(const Shader *shader)
{
    return !((shader->traits & (SHADER_DISCARDS | SHADER_WRITES_MEMORY)) ||
             fragment_output(shader, BUILTIN_FRAG_DEPTH) ||
             fragment_output(shader, BUILTIN_SAMPLE_MASK));
}

static bool may_defer(const FragmentPlan *plan)
{
    const Shader *shader = plan->shader;
    const Code *code = shader->variant->best;
    for (uint32_t i = 0; i < plan->perspective_end; i++)
        if (plan->interpolants.items[i].word[0] != plan->interpolants.items[i].word[1])
            return false;
    for (BuiltinVariableId id = BUILTIN_SUBGROUP_INVOCATION; id <= BUILTIN_SUBGROUP_LT_MASK; id++)
        if (ports_count(&shader->inputs, id)) return false;
    return gives_only_colors(shader) && !code->crosses_lanes &&
           !(shader->traits & SHADER_INTERPOLATES) && !plan->colors->read &&
           plan->target->samples == 1 && plan->target->layers == 1 &&
           plan->linear_end == plan->perspective_end && plan->point_coord_row == WORD_NONE;
}

/* A word that no input wants goes to a row that the kernel only writes. */
static void add_bundles(FragmentPlan *plan, Arena *arena)
{
    uint32_t spare = shader_own_row(plan->shader, ROW_SURVIVORS);
    Bundle *last = NULL;
    for (uint32_t i = 0; i < plan->perspective_end; i++) {
        const Interpolant *interpolant = &plan->interpolants.items[i];
        uint32_t word = interpolant->word[0];
        if (!last || last->word != (word & ~3U) || last->rows[word % 4] != spare) {
            ARRAY_PUSH(arena, &plan->bundles, (Bundle){word & ~3U, {spare, spare, spare, spare}});
            last = &ARRAY_LAST(&plan->bundles);
        }
        last->rows[word % 4] = interpolant->row;
    }
}

void fragment_plan(FragmentPlan *plan, Arena *arena, const Ports *vertex_outputs,
                   const ShaleDrawState *state)
{
    const Shader *shader = plan->shader;
    const Ports *inputs = &shader->inputs;
    plan->is_per_sample = (shader->traits & SHADER_INTERPOLATES) ||
                          ports_count(inputs, BUILTIN_SAMPLE_ID) ||
                          ports_count(inputs, BUILTIN_SAMPLE_POSITION);
    add_interpolants(plan, arena, vertex_outputs, state, INTERPOLATION_SMOOTH);
    plan->perspective_end = plan->interpolants.count;
    add_interpolants(plan, arena, vertex_outputs, state, INTERPOLATION_NOPERSPECTIVE);
    plan->linear_end = plan->interpolants.count;
    add_interpolants(plan, arena, vertex_outputs, state, INTERPOLATION_FLAT);

    plan->coordinate_row = ports_row(inputs, BUILTIN_FRAG_COORD);
    plan->point_coord_row = ports_row(inputs, BUILTIN_POINT_COORD);
    plan->facing_row = ports_row(inputs, BUILTIN_FRONT_FACING);
    plan->primitive_id_row = ports_row(inputs, BUILTIN_PRIMITIVE_ID);
    plan->coordinate_offset = fragment_coord_has(shader, LAYOUT_PIXEL_CENTER_INTEGER) ? -0.5F : 0;
    plan->counts_from_top = fragment_coord_has(shader, LAYOUT_ORIGIN_UPPER_LEFT);

    bool tests_depth = state->depth_test && plan->target->depth.pixels;
    plan->tests_depth_early =
        tests_depth &&
        (gives_only_colors(shader) || layout_tests_early(&shader->module->interface->input_layout));
    plan->tests_depth_late = tests_depth && !plan->tests_depth_early;
    plan->writes_depth = !state->depth_is_read_only;
    plan->depth_compare = state->depth_compare;

    plan->may_defer = vertex_outputs && may_defer(plan);
    if (plan->may_defer) add_bundles(plan, arena);
}
