/* words.c - the names that Metal has a use for. */
#include "emit/metal/interface.h"
#include "emit/metal/metal.h"

/* Each word has a space on either side. */
static const char KEYWORDS[] =
    /* C++14 section 2.12. */
    " alignas alignof and and_eq asm auto bitand bitor break case catch char16_t char32_t class"
    " compl const const_cast constexpr continue decltype default delete do double dynamic_cast else"
    " enum explicit export extern false for friend goto if inline mutable namespace new noexcept "
    "not"
    " not_eq nullptr operator or or_eq private protected public register reinterpret_cast return"
    " signed sizeof static static_assert static_cast struct switch template this thread_local throw"
    " true try typedef typeid typename union unsigned using virtual void volatile wchar_t while xor"
    " xor_eq"
    /* Metal's own, and its macros. */
    " array constant device fragment kernel object_data ray_data thread threadgroup"
    " threadgroup_imageblock vertex assert CHAR_BIT FLT_DIG FLT_EPSILON FLT_MANT_DIG FLT_MAX"
    " FLT_MAX_10_EXP FLT_MAX_EXP FLT_MIN FLT_MIN_10_EXP FLT_MIN_EXP FLT_RADIX HALF_DIG HALF_EPSILON"
    " HALF_MANT_DIG HALF_MAX HALF_MAX_10_EXP HALF_MAX_EXP HALF_MIN HALF_MIN_10_EXP HALF_MIN_EXP"
    " HALF_RADIX HUGE_VALF HUGE_VALH INFINITY INT_MAX INT_MIN MAXFLOAT MAXHALF NAN NULL SHRT_MAX"
    " SHRT_MIN UINT_MAX USHRT_MAX ";

/* Besides those that GLSL has too. */
static const char LIBRARY[] =
    " absdiff access addsat address as_type atan2 bias border_color clz compare_func component "
    "coord"
    " copysign cospi ctz dfdx dfdy discard_fragment distance_squared exp10 extract_bits fabs fast"
    " fdim filter fmax fmin fmod gradient2d gradient3d gradientcube hadd ilogb insert_bits isfinite"
    " isnormal isordered isunordered length_squared level log10 mad24 madhi madsat main matrix"
    " median3 mem_flags metal min_lod_clamp mip_filter mul24 mulhi nextafter popcount powr precise"
    " ptrdiff_t reverse_bits rhadd rint rotate rsqrt sampler saturate select signbit sincos sinpi"
    " size_t subsat tanpi threadgroup_barrier vec ";

static const char LIBRARY_PREFIXES[][16] = {
    "_mtl",      "xlatMtl",   "atomic_",   "memory_order", "simd_",
    "quad_",     "pack_",     "unpack_",   "depth2d",      "depthcube",
    "texture1d", "texture2d", "texture3d", "texturecube",  "texture_buffer",
};

static const char SCALAR_TYPES[][8] = {"bfloat", "bool",  "char",  "float", "half",  "int",
                                       "long",   "short", "uchar", "uint",  "ulong", "ushort"};

static const char *after_prefix(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0 ? word + strlen(prefix) : NULL;
}

static bool is_listed(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *found = list; (found = strstr(found + 1, word)) != NULL;)
        if (found[-1] == ' ' && found[length] == ' ') return true;
    return false;
}

static bool is_size(char digit)
{
    return digit >= '2' && digit <= '4';
}

/* `half`, `packed_int3`, `float4x4`. */
static bool is_type_name(const char *word)
{
    const char *unpacked = after_prefix(word, "packed_");
    for (size_t i = 0; i < COUNT_OF(SCALAR_TYPES); i++) {
        const char *rest = after_prefix(unpacked ? unpacked : word, SCALAR_TYPES[i]);
        if (!rest) continue;
        if (is_size(rest[0])) rest += rest[1] == 'x' && is_size(rest[2]) ? 3 : 1;
        if (!*rest) return true;
    }
    return false;
}

/* `M_PI_F`, `M_SQRT2_H`. */
static bool is_maths_macro(const char *word)
{
    const char *suffix = strrchr(word, '_');
    return after_prefix(word, "M_") && (strcmp(suffix, "_F") == 0 || strcmp(suffix, "_H") == 0);
}

static bool is_keyword(const char *word)
{
    return is_listed(KEYWORDS, word) || is_type_name(word) || is_maths_macro(word);
}

static bool is_reserved(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(LIBRARY_PREFIXES); i++)
        if (after_prefix(word, LIBRARY_PREFIXES[i])) return true;
    return is_keyword(word) || is_listed(LIBRARY, word) || builtin_find(word);
}

bool metal_is_keyword(const Name *word)
{
    return is_keyword(word->text);
}

bool metal_is_reserved(const Name *word)
{
    return is_reserved(word->text);
}

bool metal_is_entry_name(const char *name)
{
    for (const char *letter = name; *letter; letter++)
        if (!is_name_character(*letter)) return false;
    if (*name < 'A') return false;
    return after_prefix(name, METAL_DEFAULT_ENTRY) || !is_reserved(name);
}

/* GLSL keeps names with `__` from authors, so the new name is no other member's. */
const char *metal_member_name(Arena *arena, const Member *member)
{
    const char *name = member->name->text;
    return is_keyword(name) ? arena_format(arena, "%s__", name) : name;
}
