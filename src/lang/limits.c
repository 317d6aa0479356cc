/* limits.c - the limits' names, defaults and presets, from limits.def. */
#include "lang/limits.h"

#include "base/ascii.h"

/* The columns of limits.def that hold a version's minimum. */
static const struct {
    uint16_t version;
    bool es;
} PRESETS[] = {{110, false}, {130, false}, {150, false}, {400, false}, {420, false},
               {430, false}, {100, true},  {300, true},  {310, true},  {320, true}};

static const int32_t MINIMUMS[LIMIT_COUNT][COUNT_OF(PRESETS)] = {
#define LIMIT(id, name, value, ...) {__VA_ARGS__},
#include "lang/limits.def"
#undef LIMIT
};

const Limits LIMITS_DEFAULT = {{
#define LIMIT(id, name, value, ...) value,
#include "lang/limits.def"
#undef LIMIT
}};

#define LIMIT(id, name, ...) STRING(name)
#define STRINGS_TABLE "lang/limits.def"
#define STRINGS name_of_row
#include "base/strings.inc"
#undef LIMIT

enum { FIRST_COMPILER_LIMIT = LIMIT_MAX_NESTING };

const char *limit_name(Limit limit)
{
    return name_of_row(limit);
}

static bool is_spelling_of(const char *name, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '_') continue;
        if (!*name || lower_case(*name++) != lower_case(text[i])) return false;
    }
    return !*name;
}

Limit limit_find(const char *name, size_t length)
{
    size_t prefix = length > 3 && is_spelling_of("gl", name, 3) ? 3 : 0;
    Limit limit = 0;
    while (limit < LIMIT_COUNT &&
           !is_spelling_of(limit_name(limit), name + prefix, length - prefix))
        limit++;
    return limit;
}

bool limit_allows(Limit limit, int64_t value)
{
    if (LIMITS_DEFAULT.value[limit] < 0) return value >= INT32_MIN && value <= 0;
    int32_t most = (int)limit >= FIRST_COMPILER_LIMIT ? MINIMUMS[limit][0] : 0;
    return value >= 0 && value <= (most ? most : INT32_MAX);
}

static bool is_version(unsigned version, bool es)
{
    if (version % 10) return false;
    if (es) return version == 100 || (version >= 300 && version <= 320);
    return (version >= 110 && version <= 150) || version == 330 ||
           (version >= 400 && version <= 460);
}

bool limits_set_minimum(Limits *limits, unsigned version, bool es)
{
    if (!is_version(version, es)) return false;
    size_t column = 0;
    for (size_t i = 0; i < COUNT_OF(PRESETS); i++)
        if (PRESETS[i].es == es && PRESETS[i].version <= version) column = i;
    for (size_t limit = 0; limit < FIRST_COMPILER_LIMIT; limit++)
        limits->value[limit] = MINIMUMS[limit][column];
    return true;
}
