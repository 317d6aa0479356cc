// textures.hpp - Metal's textures and samplers (Metal Shading Language sections 2.9 and 6.12).
//
// The signatures are Metal's.  The texels are the made-up ones of waves.h.
#pragma once

#include "types.hpp"
#include "waves.h"

namespace metal
{
enum class access { sample, read, write, read_write };
enum class address { clamp_to_edge };
enum class filter { linear };
enum class compare_func { less_equal };
enum class component { x, y, z, w };

struct sampler {
    int number = -1; // the same as its texture's, unless it compares

    sampler() = default;
    constexpr sampler(address /*address*/, filter /*filter*/, compare_func /*comparison*/)
    {
    }
};
} // namespace metal

namespace stand_in
{
using namespace metal;

// These two are the host's.
void note_store(float phase);
[[noreturn]] void wrong_sampler();

template <typename T, STAND_IN_IF(__is_arithmetic(T))> float weigh(int term, T x)
{
    return wave_weight(term) * float(x);
}

template <typename T, int N> float weigh(int term, vec<T, N> x)
{
    float sum = 0;
    for (int i = 0; i < N; i++)
        sum += weigh(term + i, float(x[i]));
    return sum;
}

template <int Term> struct Scalar {
    float phase;
    template <typename T, STAND_IN_IF(__is_same(T, float))>
    explicit Scalar(T x) : phase(weigh(Term, x))
    {
    }
};

// A cube has a type of its own.
template <int N, bool IsCube> struct Gradients {
    float phase;
    Gradients(vec<float, N> x, vec<float, N> y)
        : phase(weigh(TERM_GRADIENT_X, x) + weigh(TERM_GRADIENT_Y, y))
    {
    }
};

enum Shape { CUBE = 1, LAYERED = 2, DEPTH = 4, UNFILTERED = 8 };

// The parameters of a member function are checked as a list: the position, then each part that the
// shape requires, then the optional ones in Metal's order.
template <typename T, int N, int S, access Access> struct Texture {
    int number;

    template <typename... Rest> vec<T, 4> sample(sampler s, vec<float, N> at, Rest... rest) const
    {
        static_assert(!(S & DEPTH));
        return texel(start(s, at) + Located<Sampling>::weigh(rest...));
    }
    template <typename... Rest> T sample_compare(sampler s, vec<float, N> at, Rest... rest) const
    {
        static_assert((S & DEPTH) != 0);
        return texel(start(s, at) + Located<Sampling>::weigh(rest...))[0];
    }
    template <typename... Rest> vec<T, 4> gather(sampler s, vec<float, N> at, Rest... rest) const
    {
        static_assert(!(S & DEPTH));
        return texel(start(s, at) + Located<Gathering>::weigh(rest...));
    }
    template <typename... Rest>
    vec<T, 4> gather_compare(sampler s, vec<float, N> at, Rest... rest) const
    {
        static_assert((S & DEPTH) != 0);
        return texel(start(s, at) + Located<Gathering>::weigh(rest...));
    }
    template <typename Position, typename... Rest> vec<T, 4> read(Position at, Rest... rest) const
    {
        static_assert(Access != access::write);
        return texel(locate(at, rest...));
    }
    template <typename Position, typename... Rest>
    void write(vec<T, 4> value, Position at, Rest... rest) const
    {
        static_assert(Access == access::write || Access == access::read_write);
        note_store(locate(at, rest...) + weigh(TERM_VALUE, value));
    }

    uint get_width(uint level = 0) const
    {
        return wave_size(0) >> level;
    }
    uint get_height(uint level = 0) const
    {
        return wave_size(1) >> level;
    }
    uint get_depth(uint level = 0) const
    {
        return wave_size(2) >> level;
    }
    uint get_array_size() const
    {
        return wave_size(3);
    }
    uint get_num_mip_levels() const
    {
        return WAVE_COUNT;
    }
    uint get_num_samples() const
    {
        return WAVE_COUNT;
    }
    float calculate_clamped_lod(sampler s, vec<float, N> at) const
    {
        return wave(start(s, at), 0);
    }
    float calculate_unclamped_lod(sampler s, vec<float, N> at) const
    {
        return wave(start(s, at), 1);
    }

  private:
    static float wave(float phase, int channel)
    {
        return WAVE_MIDDLE + WAVE_HEIGHT * __builtin_sinf(phase + float(channel));
    }
    static vec<T, 4> texel(float phase)
    {
        return generate<T, 4>(
            [&](int i) { return wave(phase, i) * (is_real<T> ? 1 : WAVE_LEVELS); });
    }
    float start(sampler s, vec<float, N> at) const
    {
        static_assert(Access == access::sample && !(S & UNFILTERED));
        if (s.number != (S & DEPTH ? -1 : number)) wrong_sampler();
        return float(number) + weigh(TERM_POSITION, at);
    }

    // A face, a layer, and a level or sample follow the position, in that order.
    template <typename Position, typename... Rest> float locate(Position at, Rest... rest) const
    {
        constexpr int faces = (S & CUBE) != 0;
        constexpr int layers = (S & LAYERED) != 0;
        static_assert(width<uint, Position> == N - faces && (__is_same(Rest, uint) && ...));
        static_assert(sizeof...(Rest) - faces - layers <= 1);
        uint numbers[4] = {rest...};
        for (int i = 0; i < N - faces; i++)
            bounded(vec<uint, N - faces>(at)[i], __INT_MAX__);
        return float(number) + weigh(TERM_POSITION, at) +
               weigh(TERM_POSITION + 2, faces * (numbers[0] + 6 * layers * numbers[1])) +
               weigh(TERM_LAYER, faces ? 0 : layers * numbers[0]) +
               weigh(TERM_LEVEL, numbers[faces + layers]);
    }

    struct Sampling {
        static float weigh()
        {
            return 0;
        }
        static float weigh(vec<int, N> offset)
        {
            static_assert(!(S & CUBE));
            return stand_in::weigh(TERM_OFFSET, offset);
        }
        template <int Term, typename... Offset> static float weigh(Scalar<Term> x, Offset... offset)
        {
            return x.phase + weigh(offset...);
        }
        template <typename... Offset>
        static float weigh(Gradients<N, (S & CUBE) != 0> x, Offset... offset)
        {
            return x.phase + weigh(offset...);
        }
    };

    struct Gathering {
        static float weigh()
        {
            return wave_weight(TERM_GATHER);
        }
        static float weigh(component c)
        {
            static_assert((S & CUBE) != 0);
            return weigh() + stand_in::weigh(TERM_COMPONENT, int(c));
        }
        static float weigh(int2 offset, component c = component::x)
        {
            return weigh() + Sampling::weigh(offset) + stand_in::weigh(TERM_COMPONENT, int(c));
        }
    };

    template <typename Options, int Left = S &(LAYERED | DEPTH)> struct Located {
        template <typename... Rest> static float weigh(Rest... rest)
        {
            if constexpr (Left != 0)
                return required(rest...);
            else
                return Options::weigh(rest...);
        }
        template <typename First, typename... Rest> static float required(First x, Rest... rest)
        {
            constexpr bool is_layer = (Left & LAYERED) != 0;
            static_assert(is_layer ? __is_same(First, uint) : __is_same(First, float));
            return stand_in::weigh(is_layer ? TERM_LAYER : TERM_REFERENCE, x) +
                   Located<Options, (is_layer ? Left & DEPTH : 0)>::weigh(rest...);
        }
    };
};
} // namespace stand_in

namespace metal
{
typedef stand_in::Scalar<TERM_LEVEL> level;
typedef stand_in::Scalar<TERM_BIAS> bias;
typedef stand_in::Gradients<2, false> gradient2d;
typedef stand_in::Gradients<3, false> gradient3d;
typedef stand_in::Gradients<3, true> gradientcube;

#define STAND_IN_TEXTURE(name, size, shape)                                                        \
    template <typename T, access Access = access::sample>                                          \
    using name = stand_in::Texture<T, size, (shape), Access>
STAND_IN_TEXTURE(texture2d, 2, 0);
STAND_IN_TEXTURE(texture2d_array, 2, stand_in::LAYERED);
STAND_IN_TEXTURE(texture3d, 3, 0);
STAND_IN_TEXTURE(texturecube, 3, stand_in::CUBE);
STAND_IN_TEXTURE(texturecube_array, 3, stand_in::CUBE | stand_in::LAYERED);
STAND_IN_TEXTURE(texture_buffer, 1, stand_in::UNFILTERED);
STAND_IN_TEXTURE(texture2d_ms, 2, stand_in::UNFILTERED);
STAND_IN_TEXTURE(texture2d_ms_array, 2, stand_in::UNFILTERED | stand_in::LAYERED);
STAND_IN_TEXTURE(depth2d, 2, stand_in::DEPTH);
STAND_IN_TEXTURE(depth2d_array, 2, stand_in::DEPTH | stand_in::LAYERED);
STAND_IN_TEXTURE(depthcube, 3, stand_in::DEPTH | stand_in::CUBE);
STAND_IN_TEXTURE(depthcube_array, 3, stand_in::DEPTH | stand_in::CUBE | stand_in::LAYERED);
} // namespace metal
