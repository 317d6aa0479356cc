/* blend.c - the factors are a table in all but name: ShaleBlendFactor lists four for
 * each colour. */
#include "exec/raster/blend.h"

static LaneValue weigh(LaneBuilder *b, const BlendColors *colors, BlendColor color,
                       uint32_t channel, ShaleBlendFactor factor)
{
    LaneValue value = colors->of[color][channel];
    LaneValue one = lane_float(b, 1);
    if (factor == SHALE_FACTOR_ZERO) return lane_float(b, 0);
    if (factor == SHALE_FACTOR_ONE) return value;
    if (factor == SHALE_FACTOR_SOURCE_ALPHA_SATURATE) {
        LaneValue room = lane_sub(b, one, colors->of[BLEND_TARGET][3]);
        return channel == 3 ? value
                            : lane_mul(b, value, lane_min(b, colors->of[BLEND_SOURCE][3], room));
    }
    uint32_t code = factor - SHALE_FACTOR_SOURCE_COLOR;
    bool is_alpha = code & 2;
    bool is_one_minus = code & 1;
    LaneValue weight = colors->of[code / 4][is_alpha ? 3 : channel];
    return lane_mul(b, value, is_one_minus ? lane_sub(b, one, weight) : weight);
}

static LaneValue blend_channel(LaneBuilder *b, const ShaleBlendEquation *equation,
                               const BlendColors *colors, uint32_t channel)
{
    LaneValue source = colors->of[BLEND_SOURCE][channel];
    if (equation->operation == SHALE_BLEND_OFF) return source;
    if (equation->operation == SHALE_BLEND_MIN)
        return lane_min(b, source, colors->of[BLEND_TARGET][channel]);
    if (equation->operation == SHALE_BLEND_MAX)
        return lane_max(b, source, colors->of[BLEND_TARGET][channel]);

    source = weigh(b, colors, BLEND_SOURCE, channel, equation->source);
    LaneValue target = weigh(b, colors, BLEND_TARGET, channel, equation->target);
    if (equation->operation == SHALE_BLEND_ADD) return lane_add(b, source, target);
    return equation->operation == SHALE_BLEND_SUBTRACT ? lane_sub(b, source, target)
                                                       : lane_sub(b, target, source);
}

static bool is_blended(const ShaleBlend *blend, PixelFormat format)
{
    return (blend->color.operation || blend->alpha.operation) && !format_is_integer(format);
}

bool blend_reads_target(const ShaleBlend *blend, PixelFormat format)
{
    return blend->kept_channels || is_blended(blend, format);
}

/* What is blended into a normalized format is first clamped to its range. */
static BlendColors operands(LaneBuilder *b, const BlendColors *colors, ChannelKind kind)
{
    BlendColors clamped;
    for (BlendColor color = 0; color < BLEND_COLOR_COUNT; color++) {
        for (uint32_t i = 0; i < 4; i++) {
            LaneValue value = lane_bitcast(b, LANE_F32, colors->of[color][i]);
            if (kind != CHANNEL_FLOAT && color != BLEND_TARGET)
                value = lane_clamp(b, value, lane_float(b, kind == CHANNEL_SNORM ? -1 : 0),
                                   lane_float(b, 1));
            clamped.of[color][i] = value;
        }
    }
    return clamped;
}

void blend_emit(LaneBuilder *b, const ShaleBlend *blend, PixelFormat format,
                const BlendColors *colors, LaneValue result[4])
{
    memcpy(result, colors->of[BLEND_SOURCE], 4 * sizeof *result);
    if (is_blended(blend, format)) {
        BlendColors clamped = operands(b, colors, format_info(format).kind);
        for (uint32_t i = 0; i < 4; i++)
            result[i] = blend_channel(b, i < 3 ? &blend->color : &blend->alpha, &clamped, i);
    }
    for (uint32_t i = 0; i < 4; i++)
        if (blend->kept_channels >> i & 1) result[i] = colors->of[BLEND_TARGET][i];
}
