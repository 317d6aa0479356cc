/* fragment_kernel.c - runs `main` on inputs that are already interpolated, then blends and packs
 * its colours.  The pixels themselves are moved by quads.c. */
#include "exec/raster/fragment_kernel.h"

#include "exec/lanes/texel.h"
#include "exec/raster/blend.h"

typedef struct FragmentKernel {
    LaneValue helpers;
} FragmentKernel;

const Port *fragment_output(const Shader *shader, BuiltinVariableId id)
{
    ARRAY_FOR(i, &shader->outputs.list)
        if (shader->outputs.list.items[i].variable->builtin == id)
            return &shader->outputs.list.items[i];
    return NULL;
}

bool fragment_coord_has(const Shader *shader, LayoutKey key)
{
    if (shader->pipeline->is_vulkan) return false; /* there row 0 is the top already */
    ARRAY_FOR(i, &shader->inputs.list) {
        const Variable *variable = shader->inputs.list.items[i].variable;
        if (variable->builtin == BUILTIN_FRAG_COORD)
            return layout_has(variable->qualifiers.layout, key);
    }
    return false;
}

/* Whether an output's signal is a channel of that target's colour. */
static bool goes_to(const Port *port, const Signal *signal, uint32_t target, uint32_t index)
{
    bool is_there = signal->name.slot / 4 == target;
    switch (signal->name.builtin) {
    case BUILTIN_FRAG_COLOR: return index == 0;
    case BUILTIN_SECONDARY_FRAG_COLOR: return index == 1;
    case BUILTIN_FRAG_DATA: return is_there && index == 0;
    case BUILTIN_SECONDARY_FRAG_DATA: return is_there && index == 1;
    case BUILTIN_NONE:
        return is_there &&
               layout_get(port->variable->qualifiers.layout, LAYOUT_INDEX, 0) == (int32_t)index;
    default: return false;
    }
}

ColorState color_state(const Shader *shader, const Target *target, const ShaleDrawState *state)
{
    ColorState colors = {.samples = target->samples};
    if (ports_count(&shader->inputs, BUILTIN_LAST_FRAG_DATA)) colors.read = UINT32_MAX;
    for (uint32_t t = 0; t < SHALE_COLOR_TARGETS; t++) {
        if (!target->colors[t].pixels) continue;
        colors.bound |= 1U << t;
        colors.formats[t] = target->formats[t];
        colors.blends[t] = state->blend[t];
        if (blend_reads_target(&colors.blends[t], colors.formats[t])) colors.read |= 1U << t;
        ARRAY_FOR(p, &shader->outputs.list) {
            const Port *port = &shader->outputs.list.items[p];
            for (uint32_t i = 0; i < port->signal_count; i++) {
                if (!goes_to(port, &port->signals[i], t, 0)) continue;
                colors.written |= 1U << t;
                if (port->variable->qualifiers.flags & QUALIFIER_FETCHED) colors.read |= 1U << t;
            }
        }
    }
    colors.read &= colors.bound;
    return colors;
}

void fragment_color(Host *host, LaneShader *run, uint32_t target, uint32_t index, LaneValue rgba[4])
{
    const ColorState *state = host->variant->recipe.state;
    for (uint32_t i = 0; i < 4; i++)
        rgba[i] = lane_number(host->b, texel_value_type(state->formats[target]), i == 3);
    ARRAY_FOR(p, &host->shader->outputs.list) {
        const Port *port = &host->shader->outputs.list.items[p];
        for (uint32_t i = 0; i < port->signal_count; i++)
            if (goes_to(port, &port->signals[i], target, index))
                rgba[port->signals[i].name.slot % 4] = lane_shader_output(run, port->variable, i);
    }
}

static uint32_t color_row(const Host *host, uint32_t target, uint32_t word)
{
    return shader_own_row(host->shader, ROW_COLORS + 4 * target + word);
}

static void load_target_color(Host *host, uint32_t target, LaneValue rgba[4])
{
    const ColorState *state = host->variant->recipe.state;
    if (target >= SHALE_COLOR_TARGETS || !(state->read >> target & 1)) {
        rgba[0] = rgba[1] = rgba[2] = rgba[3] = lane_float(host->b, 0);
        return;
    }
    LaneValue words[4];
    for (uint32_t i = 0; i < format_word_count(state->formats[target]); i++)
        words[i] = host_load_row(host, LANE_I32, color_row(host, target, i), LANE_MUTABLE);
    texel_unpack(host->b, state->formats[target], words, rgba);
}

static void store_target_color(Host *host, LaneShader *run, uint32_t target)
{
    LaneBuilder *b = host->b;
    const ColorState *state = host->variant->recipe.state;
    BlendColors colors;
    fragment_color(host, run, target, 0, colors.of[BLEND_SOURCE]);
    fragment_color(host, run, target, 1, colors.of[BLEND_SOURCE1]);
    load_target_color(host, target, colors.of[BLEND_TARGET]);
    for (uint32_t i = 0; i < 4; i++)
        colors.of[BLEND_CONSTANT][i] = ENVIRONMENT_ELEMENT(b, LANE_F32, blend_color, i);

    LaneValue rgba[4];
    LaneValue words[4];
    blend_emit(b, &state->blends[target], state->formats[target], &colors, rgba);
    texel_pack(b, state->formats[target], rgba, words);
    for (uint32_t i = 0; i < format_word_count(state->formats[target]); i++)
        host_store_row(host, color_row(host, target, i), words[i]);
}

static LaneValue sample_position(LaneBuilder *b, LaneValue sample, uint32_t axis)
{
    LaneValue start = lane_uint(b, (uint32_t)offsetof(Environment, sample_positions) + 4 * axis);
    LaneValue offset = lane_scale(b, lane_and(b, sample, lane_uint(b, MAX_SAMPLES - 1)), 8);
    return lane_load(b, LANE_F32, lane_draw(b), lane_add(b, start, offset), LANE_FIXED);
}

static LaneValue sample_bit(LaneBuilder *b)
{
    return lane_binary(b, LANE_SHL, lane_uint(b, 1), BATCH_FIELD(b, LANE_I32, sample));
}

static LaneValue fragment_signal(Host *host, const Port *port, const Signal *signal)
{
    LaneBuilder *b = host->b;
    const FragmentKernel *kernel = host->stage;
    uint32_t slot = signal->name.slot;
    if (port->variable->qualifiers.storage == STORAGE_OUTPUT ||
        signal->name.builtin == BUILTIN_LAST_FRAG_DATA) {
        LaneValue rgba[4];
        load_target_color(host, slot / 4, rgba);
        return lane_bitcast(b, lane_type_of_scalar(signal->scalar), rgba[slot % 4]);
    }
    switch (signal->name.builtin) {
    case BUILTIN_HELPER_INVOCATION: return kernel->helpers;
    case BUILTIN_SAMPLE_ID: return BATCH_FIELD(b, LANE_I32, sample);
    case BUILTIN_SAMPLE_POSITION: return sample_position(b, BATCH_FIELD(b, LANE_I32, sample), slot);
    case BUILTIN_SAMPLE_MASK_IN:
        return lane_select(b, kernel->helpers, lane_uint(b, 0), sample_bit(b));
    default: return LANE_NONE;
    }
}

/* A value that is linear on the screen, `step` pixels away: the product of two rows, or one alone.
 * The slopes come from the quad, whose four lanes always hold their inputs. */
static LaneValue extrapolate(Host *host, LaneValue row, LaneValue factor_row,
                             const LaneValue step[2])
{
    LaneBuilder *b = host->b;
    LaneValue index = lane_index(b);
    LaneValue lanes[] = {
        index, lane_and_not(b, index, lane_uint(b, 1)), lane_or(b, index, lane_uint(b, 1)),
        lane_and_not(b, index, lane_uint(b, 2)), lane_or(b, index, lane_uint(b, 2))};
    LaneValue at[COUNT_OF(lanes)];
    for (size_t i = 0; i < COUNT_OF(lanes); i++) {
        at[i] = host_gather_row(host, LANE_F32, row, lanes[i]);
        if (factor_row)
            at[i] = lane_mul(b, at[i], host_gather_row(host, LANE_F32, factor_row, lanes[i]));
    }
    LaneValue across = lane_fma(b, lane_sub(b, at[2], at[1]), step[0], at[0]);
    return lane_fma(b, lane_sub(b, at[4], at[3]), step[1], across);
}

/* A signal that is interpolated as the place is: only a block's members differ in that. */
static const Signal *signal_like(const Host *host, const Port *port, const LanePlace *place)
{
    for (uint32_t i = 0; i < place->step_count; i++) {
        const LaneStep *step = &place->steps[i];
        if (step->whole->kind == TYPE_BLOCK)
            return &port->signals[type_part_offset(step->whole,
                                                   lane_known_uint(host->b, step->index))];
    }
    return port->signals;
}

/* Inputs are interpolated at the sample being shaded, which is also where the centroid is taken. */
static void interpolate_elsewhere(Host *host, const LaneIntrinsic *call, LaneValue *result)
{
    LaneBuilder *b = host->b;
    Op op = call->builtin->op;
    const Port *port = ports_get(&host->shader->inputs, call->place.variable);
    const Signal *signal = signal_like(host, port, &call->place);
    if (op == OP_INTERPOLATE_AT_CENTROID || signal->interpolation == INTERPOLATION_FLAT) {
        *result = host->hooks.load(host, &call->place);
        return;
    }
    LaneValue step[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        LaneValue wanted = op == OP_INTERPOLATE_AT_SAMPLE
                               ? sample_position(b, call->args[1].value[0], axis)
                               : lane_add(b, call->args[1].value[axis], lane_float(b, 0.5F));
        step[axis] =
            lane_sub(b, wanted, sample_position(b, BATCH_FIELD(b, LANE_I32, sample), axis));
    }
    LaneValue row = host_place_word(host, port, &call->place);
    LaneValue inverse_w = lane_uint(b, shader_own_row(host->shader, ROW_INVERSE_W));
    if (signal->interpolation == INTERPOLATION_NOPERSPECTIVE)
        *result = extrapolate(host, row, LANE_NONE, step);
    else
        *result = lane_div(b, extrapolate(host, row, inverse_w, step),
                           extrapolate(host, inverse_w, LANE_NONE, step));
}

static void store_results(Host *host, LaneShader *run)
{
    LaneBuilder *b = host->b;
    const Shader *shader = host->shader;
    const ColorState *state = host->variant->recipe.state;
    for (uint32_t target = 0; target < SHALE_COLOR_TARGETS; target++)
        if (state->written >> target & 1) store_target_color(host, run, target);

    const Port *depth = fragment_output(shader, BUILTIN_FRAG_DEPTH);
    if (depth)
        host_store_row(host, shader_own_row(shader, ROW_DEPTH),
                       lane_shader_output(run, depth->variable, 0));
    LaneValue survivors = lane_shader_survivors(run);
    const Port *mask = fragment_output(shader, BUILTIN_SAMPLE_MASK);
    if (mask && state->samples > 1) {
        LaneValue kept = lane_and(b, lane_shader_output(run, mask->variable, 0), sample_bit(b));
        survivors = lane_and(b, survivors, lane_not_equal(b, kept, lane_uint(b, 0)));
    }
    host_store_row(host, shader_own_row(shader, ROW_SURVIVORS),
                   lane_bitcast(b, LANE_I32, survivors));
}

static bool emit_fragments(Host *host)
{
    LaneBuilder *b = host->b;
    const Shader *shader = host->shader;
    host_begin_batch(host);
    LaneValue coverage =
        host_load_row(host, LANE_I32, shader_own_row(shader, ROW_COVERAGE), LANE_FIXED);
    LaneValue covered = lane_and(b, host->active, lane_bitcast(b, LANE_BOOL, coverage));
    bool needs_helpers = shader->traits & SHADER_READS_QUADS;
    FragmentKernel kernel = {needs_helpers ? lane_and_not(b, host->active, covered)
                                           : lane_bool(b, false)};
    host->stage = &kernel;
    host->signal = fragment_signal;
    host->intrinsic = interpolate_elsewhere;

    LaneShader *run = host_run_main(host, needs_helpers ? host->active : covered, kernel.helpers);
    if (!run) return false;
    store_results(host, run);
    host_end_batch(host);
    return true;
}

Recipe fragment_recipe(const Shader *shader, const ColorState *state)
{
    return (Recipe){emit_fragments, state, sizeof *state,
                    shader_own_row(shader, FRAGMENT_ROW_COUNT)};
}
