/* vertex_kernel.c - wraps `main` in the code that hands its outputs on.
 *
 * A vertex or evaluation shader leaves its record in rows.  A geometry shader writes one at each
 * EmitVertex(), and a control shader works on its patch's records in place. */
#include "exec/raster/vertex_kernel.h"

typedef struct Emitter {
    LaneVariable count;
    LaneVariable starts_strip;
} Emitter;

static bool is_legacy_color(BuiltinVariableId id)
{
    return id >= BUILTIN_FRONT_COLOR && id <= BUILTIN_BACK_SECONDARY_COLOR;
}

/* The record that the outputs now make, as I32 words. */
static LaneValue *record_words(Host *host, LaneShader *run)
{
    LaneBuilder *b = host->b;
    const Shader *shader = host->shader;
    LaneValue *words = ARENA_TAKE_N(lane_arena(b), LaneValue, shader_record_words(shader));
    for (uint32_t i = 0; i < shader_record_words(shader); i++)
        words[i] = lane_uint(b, 0);

    ARRAY_FOR(p, &shader->outputs.list) {
        const Port *port = &shader->outputs.list.items[p];
        for (uint32_t i = 0; i < port->signal_count; i++) {
            const Signal *signal = &port->signals[i];
            LaneValue value = lane_shader_output(run, port->variable, i);
            /* OpenGL 4.6 compatibility profile, section 13.1. */
            if (shader->is_last_before_raster && is_legacy_color(signal->name.builtin))
                value = lane_clamp(b, value, lane_float(b, 0), lane_float(b, 1));
            if (scalar_is_64_bit(signal->scalar)) {
                value = lane_bitcast(b, LANE_I64, value);
                words[signal->word + 1] = lane_high(b, value);
                value = lane_low(b, value);
            }
            words[signal->word] = lane_bitcast(b, LANE_I32, value);
        }
    }
    return words;
}

static void emit_vertex(Host *host, const LaneIntrinsic *call, LaneValue mask)
{
    LaneBuilder *b = host->b;
    const Emitter *emitter = host->stage;
    uint32_t most = geometry_max_vertices(host->shader);
    uint32_t word_count = shader_record_words(host->shader);
    LaneValue count = lane_get(b, emitter->count);
    mask = lane_and(b, mask, lane_less(b, count, lane_uint(b, most)));

    LaneValue lane = lane_add(b, host->first_lane, lane_index(b));
    LaneValue record =
        lane_scale(b, lane_add(b, lane_scale(b, lane, most), count), 4 * (word_count + 1));
    const LaneValue *words = record_words(host, call->shader);
    LaneValue starts = lane_get(b, emitter->starts_strip);
    for (uint32_t i = 0; i <= word_count; i++) {
        LaneValue out =
            lane_offset(b, BATCH_FIELD(b, LANE_POINTER, out_vertices), lane_uint(b, 4 * i));
        lane_store(b, LANE_I32, out, record,
                   i < word_count ? words[i] : lane_bitcast(b, LANE_I32, starts), mask);
    }
    lane_set(b, emitter->count, lane_select(b, mask, lane_add(b, count, lane_uint(b, 1)), count));
    lane_set(b, emitter->starts_strip, lane_and_not(b, starts, mask));
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the hook's type */
static void geometry_intrinsic(Host *host, const LaneIntrinsic *call, LaneValue *result)
{
    (void)result;
    LaneBuilder *b = host->b;
    const Emitter *emitter = host->stage;
    LaneValue mask = call->mask;
    if (call->arg_count) /* only stream 0 is drawn */
        mask = lane_and(b, mask, lane_equal(b, call->args[0].value[0], lane_int(b, 0)));
    if (call->builtin->op == OP_EMIT_VERTEX)
        emit_vertex(host, call, mask);
    else
        lane_set(b, emitter->starts_strip, lane_or(b, lane_get(b, emitter->starts_strip), mask));
}

static bool emit_vertex_stage(Host *host)
{
    LaneBuilder *b = host->b;
    const Shader *shader = host->shader;
    host_begin_batch(host);
    LaneValue primitive =
        host_load_row(host, LANE_I32, shader_own_row(shader, ROW_PRIMITIVE), LANE_FIXED);
    host->primitive = lane_select(b, host->active, primitive, lane_uint(b, 0));
    Emitter emitter = {0};
    if (shader->stage == STAGE_GEOMETRY) {
        emitter.count = lane_variable(b, lane_uint(b, 0), LANE_VARYING);
        emitter.starts_strip = lane_variable(b, lane_bool(b, true), LANE_VARYING);
        host->stage = &emitter;
        host->intrinsic = geometry_intrinsic;
    }

    LaneShader *run = host_run_main(host, host->active, lane_bool(b, false));
    if (!run) return false;
    if (shader->stage == STAGE_GEOMETRY) {
        host_store_row(host, shader_own_row(shader, ROW_EMITTED), lane_get(b, emitter.count));
    } else if (shader->stage != STAGE_TESS_CONTROL) {
        const LaneValue *words = record_words(host, run);
        for (uint32_t i = 0; i < shader_record_words(shader); i++)
            host_store_row(host, shader_own_row(shader, ROW_RECORD + i), words[i]);
    }
    host_end_batch(host);
    return true;
}

Recipe vertex_recipe(const Shader *shader)
{
    return (Recipe){.emit = emit_vertex_stage,
                    .row_count = shader_own_row(shader, ROW_RECORD + shader_record_words(shader))};
}
