/* settings.c - limits, warnings, extensions and passes, set by name. */
#include "api/program.h"

#include "base/suggest.h"
#include "opt/opt.h"

#include <inttypes.h>

static const char *const WARNING_NAMES[] = {
#define WARNING(id, name) name,
#include "base/warnings.def"
#undef WARNING
};

/* Warnings and extensions are numbered from 1 in the compiler, and from 0 in these lists. */
const char *shale_name_at(ShaleNameList list, size_t index)
{
    switch (list) {
    case SHALE_NAMES_LIMITS: return index < LIMIT_COUNT ? limit_name((Limit)index) : NULL;
    case SHALE_NAMES_WARNINGS: return index < COUNT_OF(WARNING_NAMES) ? WARNING_NAMES[index] : NULL;
    case SHALE_NAMES_EXTENSIONS:
        return index < EXTENSION_COUNT - 1 ? extension_name((Extension)(index + 1)) : NULL;
    case SHALE_NAMES_PASSES: return index < OPT_COUNT ? opt_name((Optimization)index) : NULL;
    }
    return NULL;
}

const char *shale_suggest(const char *word, const char *const *candidates, size_t count)
{
    if (!word || !candidates) return NULL;
    Suggestion suggestion = suggest_begin(word);
    for (size_t i = 0; i < count; i++) {
        if (candidates[i]) suggest_consider(&suggestion, candidates[i]);
    }
    return suggestion.best;
}

Settings settings_default(void)
{
    Settings settings = {.limits = LIMITS_DEFAULT};
    memset(&settings.extensions, 0xFF, sizeof settings.extensions);
    return settings;
}

/* A name that is not misspelt may be cut short, or lack a prefix such as "GL_". */
static ShaleStatus refuse_name(ShaleProgram *program, ShaleNameList list, const char *name)
{
    static const char *const nouns[] = {"limit", "warning", "extension", "pass"};
    if (!name) return program_refuse(program, SHALE_ERROR_ARGUMENT, "the name is null");

    Suggestion suggestion = suggest_begin(name);
    const char *longer = NULL;
    const char *known;
    for (size_t i = 0; (known = shale_name_at(list, i)) != NULL; i++) {
        suggest_consider(&suggestion, known);
        if (!longer && strlen(name) > 2 && strstr(known, name)) longer = known;
    }
    return program_refuse_name(program, nouns[list], name,
                               suggestion.best ? suggestion.best : longer);
}

ShaleStatus settings_find_name(ShaleProgram *program, ShaleNameList list, const char *name,
                               size_t *index)
{
    const char *known;
    for (*index = 0; name && (known = shale_name_at(list, *index)) != NULL; ++*index) {
        if (*name == *known && strcmp(name, known) == 0) return SHALE_OK;
    }
    return refuse_name(program, list, name);
}

static void set_bit(uint64_t *word, size_t bit, bool value)
{
    *word = (*word & ~((uint64_t)1 << bit)) | (uint64_t)value << bit;
}

static void set_switch(Settings *settings, ShaleNameList list, size_t index, bool is_on)
{
    if (list == SHALE_NAMES_WARNINGS)
        set_bit(&settings->silenced_warnings, index + 1, !is_on);
    else if (list == SHALE_NAMES_EXTENSIONS)
        set_bit(&settings->extensions.words[(index + 1) / 64], (index + 1) % 64, is_on);
    else
        set_bit(&settings->disabled_passes, index, !is_on);
}

static ShaleStatus set_switches(ShaleProgram *program, ShaleNameList list, const char *name,
                                bool is_on)
{
    ShaleStatus status = program_require_exactly(program, PHASE_EMPTY);
    if (status) return status;
    size_t index;
    if (name && strcmp(name, "all") == 0) {
        for (index = 0; shale_name_at(list, index); index++)
            set_switch(&program->settings, list, index, is_on);
        return SHALE_OK;
    }
    status = settings_find_name(program, list, name, &index);
    if (status == SHALE_OK) set_switch(&program->settings, list, index, is_on);
    return status;
}

ShaleStatus shale_set_warning(ShaleProgram *program, const char *name, bool enabled)
{
    return set_switches(program, SHALE_NAMES_WARNINGS, name, enabled);
}

ShaleStatus shale_set_extension(ShaleProgram *program, const char *name, bool available)
{
    return set_switches(program, SHALE_NAMES_EXTENSIONS, name, available);
}

ShaleStatus shale_set_pass(ShaleProgram *program, const char *name, bool enabled)
{
    return set_switches(program, SHALE_NAMES_PASSES, name, enabled);
}

ShaleStatus shale_set_limit(ShaleProgram *program, const char *name, int64_t value)
{
    ShaleStatus status = program_require_exactly(program, PHASE_EMPTY);
    if (status) return status;
    Limit limit = name ? limit_find(name, strlen(name)) : LIMIT_NONE;
    if (limit == LIMIT_NONE) return refuse_name(program, SHALE_NAMES_LIMITS, name);
    if (!limit_allows(limit, value))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "%" PRId64 " is out of range for %s",
                              value, limit_name(limit));
    program->settings.limits.value[limit] = (int32_t)value;
    if (limit == LIMIT_MAX_MEMORY_MEGABYTES)
        program->heap.byte_limit = (size_t)MIN((uint64_t)value * MEGABYTE, SIZE_MAX);
    return SHALE_OK;
}

ShaleStatus shale_get_limit(ShaleProgram *program, const char *name, int64_t *value)
{
    if (!program || !value) return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Limit limit = name ? limit_find(name, strlen(name)) : LIMIT_NONE;
    if (limit == LIMIT_NONE) return refuse_name(program, SHALE_NAMES_LIMITS, name);
    *value = program->settings.limits.value[limit];
    return SHALE_OK;
}

ShaleStatus shale_set_minimum_limits(ShaleProgram *program, uint32_t version)
{
    ShaleStatus status = program_require_exactly(program, PHASE_EMPTY);
    if (status) return status;
    if (api_version_exists(version) &&
        limits_set_minimum(&program->settings.limits, version, api_version_is_es(version)))
        return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, "there is no GLSL version %" PRIu32,
                          version);
}
