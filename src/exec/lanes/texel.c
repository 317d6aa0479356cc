/* texel.c - packs and unpacks texels in lane IR, a channel at a time, as format.c does on
 * the host. */
#include "exec/lanes/texel.h"

#include "exec/lanes/maths.h"

/* Added to a float from 0 up to itself, this leaves the nearest integer in the low 23 bits. */
#define ROUNDER 0x1p23F

/* OpenGL 4.6 section 8.24.  The curve is written around 1, so that white stays exact. */
static LaneValue srgb_to_linear(LaneBuilder *b, LaneValue x)
{
    LaneValue one = lane_float(b, 1);
    LaneValue base = lane_fma(b, lane_sub(b, x, one), lane_float(b, 1 / 1.055F), one);
    return lane_select(b, lane_less_equal(b, x, lane_float(b, 0.04045F)),
                       lane_mul(b, x, lane_float(b, 1 / 12.92F)),
                       lane_pow(b, base, lane_float(b, 2.4F)));
}

/* OpenGL 4.6 section 17.3.7. */
static LaneValue linear_to_srgb(LaneBuilder *b, LaneValue x)
{
    LaneValue power = lane_pow(b, x, lane_float(b, 1 / 2.4F));
    return lane_select(b, lane_less_equal(b, x, lane_float(b, 0.0031308F)),
                       lane_mul(b, x, lane_float(b, 12.92F)),
                       lane_fma(b, power, lane_float(b, 1.055F), lane_float(b, -0.055F)));
}

static LaneValue extract_field(LaneBuilder *b, LaneValue word, uint32_t at, uint32_t bits,
                               bool is_signed)
{
    if (bits == 32) return word;
    if (is_signed)
        return lane_shift(b, LANE_SHR, lane_shift(b, LANE_SHL, word, 32 - at - bits), 32 - bits);
    LaneValue shifted = lane_shift(b, LANE_USHR, word, at);
    return at + bits == 32 ? shifted : lane_and(b, shifted, lane_uint(b, low_bits(bits)));
}

static LaneValue normalize(LaneBuilder *b, LaneValue field, uint32_t bits)
{
    return lane_mul(b, lane_convert(b, LANE_F32, field), lane_float(b, 1 / (float)low_bits(bits)));
}

static LaneValue unpack_channel(LaneBuilder *b, FormatInfo info, uint32_t channel, LaneValue field)
{
    uint32_t bits = info.bits[channel];
    switch (info.kind) {
    case CHANNEL_INT:
    case CHANNEL_UINT: return field;
    case CHANNEL_SNORM: return lane_max(b, normalize(b, field, bits - 1), lane_float(b, -1));
    case CHANNEL_FLOAT:
        if (bits == 32) return lane_bitcast(b, LANE_F32, field);
        return lane_half_to_float(
            b, lane_shift(b, LANE_SHL, field, 10 - small_float_mantissa_bits(bits)));
    default: break;
    }
    LaneValue value = normalize(b, field, bits);
    return format_channel_is_srgb(info, channel) ? srgb_to_linear(b, value) : value;
}

void texel_unpack(LaneBuilder *b, PixelFormat format, const LaneValue *words, LaneValue rgba[4])
{
    FormatInfo info = format_info(format);
    bool is_signed = info.kind == CHANNEL_SNORM || info.kind == CHANNEL_INT;
    for (uint32_t i = 0, at = 0; i < info.channels; at += info.bits[i++]) {
        LaneValue field = extract_field(b, words[at / 32], at % 32, info.bits[i], is_signed);
        rgba[i] = unpack_channel(b, info, i, field);
    }
    for (uint32_t i = info.channels; i < 4; i++)
        rgba[i] = lane_number(b, texel_value_type(format), i == 3);
}

static LaneValue pack_float(LaneBuilder *b, LaneValue value, uint32_t bits)
{
    if (bits == 32) return lane_bitcast(b, LANE_I32, value);
    if (bits == 16) return lane_float_to_half(b, value);
    LaneValue half = lane_float_to_half(b, lane_max(b, lane_float(b, 0), value));
    return lane_shift(b, LANE_USHR, half, 10 - small_float_mantissa_bits(bits));
}

/* The channel is in the low bits of the result, and those above it may hold anything. */
static LaneValue pack_channel(LaneBuilder *b, FormatInfo info, uint32_t channel, LaneValue value)
{
    uint32_t bits = info.bits[channel];
    uint32_t most = low_bits(bits - 1);
    LaneValue one = lane_float(b, 1);
    switch (info.kind) {
    case CHANNEL_FLOAT: return pack_float(b, value, bits);
    case CHANNEL_UINT:
        return bits == 32 ? value : lane_umin(b, value, lane_uint(b, low_bits(bits)));
    case CHANNEL_INT:
        return bits == 32 ? value : lane_clamp(b, value, lane_uint(b, ~most), lane_uint(b, most));
    case CHANNEL_SNORM:
        value = lane_clamp(b, value, lane_float(b, -1), one);
        value = lane_fma(b, value, lane_float(b, (float)most), lane_float(b, 1.5F * ROUNDER));
        return lane_bitcast(b, LANE_I32, value);
    default: break;
    }
    value = lane_clamp(b, value, lane_float(b, 0), one);
    if (format_channel_is_srgb(info, channel)) value = linear_to_srgb(b, value);
    value = lane_fma(b, value, lane_float(b, (float)low_bits(bits)), lane_float(b, ROUNDER));
    return lane_bitcast(b, LANE_I32, value);
}

void texel_pack(LaneBuilder *b, PixelFormat format, const LaneValue rgba[4], LaneValue *words)
{
    FormatInfo info = format_info(format);
    bool is_unorm = info.kind == CHANNEL_UNORM || info.kind == CHANNEL_SRGB;
    for (uint32_t i = 0, at = 0; i < info.channels; at += info.bits[i++]) {
        uint32_t shift = at % 32;
        LaneValue value = format_is_integer(format) ? lane_convert(b, LANE_I32, rgba[i])
                                                    : lane_bitcast(b, LANE_F32, rgba[i]);
        LaneValue field = pack_channel(b, info, i, value);
        /* Above a UNORM channel lies only ROUNDER's exponent, in the top byte. */
        if (shift + info.bits[i] < 32 && !(is_unorm && shift >= 8))
            field = lane_and(b, field, lane_uint(b, low_bits(info.bits[i])));
        words[at / 32] =
            shift ? lane_or(b, words[at / 32], lane_shift(b, LANE_SHL, field, shift)) : field;
    }
}

static LaneType word_format(PixelFormat format)
{
    uint32_t size = format_info(format).size;
    return size == 1 ? LANE_U8 : size == 2 ? LANE_U16 : LANE_I32;
}

void texel_load(LaneBuilder *b, PixelFormat format, LaneValue pointer, LaneValue offset,
                LaneMemory memory, LaneValue rgba[4])
{
    LaneValue words[4] = {0};
    uint32_t count = format_word_count(format);
    for (uint32_t i = 0; i < count; i += 2) {
        LaneValue base = lane_offset(b, pointer, lane_uint(b, 4 * i));
        if (i + 1 == count) {
            words[i] = lane_load(b, word_format(format), base, offset, memory);
        } else {
            LaneValue pair = lane_load(b, LANE_I64, base, offset, memory);
            words[i] = lane_low(b, pair);
            words[i + 1] = lane_high(b, pair);
        }
    }
    texel_unpack(b, format, words, rgba);
}

void texel_store(LaneBuilder *b, PixelFormat format, LaneValue pointer, LaneValue offset,
                 const LaneValue rgba[4], LaneValue mask)
{
    LaneValue words[4] = {0};
    texel_pack(b, format, rgba, words);
    for (uint32_t i = 0; i < format_word_count(format); i++)
        lane_store(b, word_format(format), lane_offset(b, pointer, lane_uint(b, 4 * i)), offset,
                   words[i], mask);
}
