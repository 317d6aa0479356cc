/* inputs.c - reads NAME=VALUE options, checks their names against the shaders, and sets
 * uniforms. */
#include "run/run.h"

#include "usage/vocabulary.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Values ---- */

size_t parse_numbers(const char *text, double *numbers, size_t most)
{
    for (size_t count = 0; count < most;) {
        char *end;
        numbers[count] = strtod(text, &end);
        if (end == text || !isfinite(numbers[count++])) break;
        if (!*end) return count;
        if (*end != ',') break;
        text = end + 1;
    }
    return 0;
}

bool parse_extent(const char *text, Extent *extent)
{
    char *end;
    long width = strtol(text, &end, 10);
    if (*end != 'x' && *end != 'X') return false;
    long height = strtol(end + 1, &end, 10);
    *extent = (Extent){(uint32_t)width, (uint32_t)height};
    return !*end && width >= 1 && height >= 1 && width <= PICTURE_MOST_SIDE &&
           height <= PICTURE_MOST_SIDE;
}

/* ---- Assignments ---- */

const char *option_assignment(const Option *option, const char *text, void *field)
{
    size_t length = strcspn(text, "=");
    if (!length || !text[length] || !text[length + 1]) return option->value;
    char *copy = memcpy(memory_new(strlen(text) + 1, 1), text, strlen(text) + 1);
    copy[length] = '\0';
    char *colon = strchr(copy, ':');
    if (colon) *colon = '\0';

    Assignments *list = field;
    list->items = memory_resize(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] =
        (Assignment){copy, colon ? copy : NULL, colon ? colon + 1 : copy, copy + length + 1};
    return NULL;
}

void assignments_free(Assignments *assignments)
{
    for (size_t i = 0; i < assignments->count; i++)
        free(assignments->items[i].text);
    free(assignments->items);
}

static bool is_for_pass(const Assignment *assignment, const Pass *pass)
{
    return !assignment->pass || strcmp(assignment->pass, pass->name) == 0;
}

const Assignment *assignment_for(const Assignments *assignments, const Pass *pass, const char *name)
{
    const Assignment *found = NULL;
    for (size_t i = 0; i < assignments->count; i++) {
        const Assignment *item = &assignments->items[i];
        if (is_for_pass(item, pass) && strcmp(item->name, name) == 0 &&
            (item->pass || !found || !found->pass))
            found = item;
    }
    return found;
}

const Assignment *assignment_for_element(const Assignments *assignments, const Pass *pass,
                                         const ShaleResource *resource, uint32_t element,
                                         Buffer *name)
{
    resource_element_name(resource, element, name);
    const Assignment *found = assignment_for(assignments, pass, name->bytes);
    return found || element ? found : assignment_for(assignments, pass, resource->name);
}

Pass *pass_named(const Run *run, const char *name)
{
    for (size_t i = 0; i < run->pass_count; i++)
        if (strcmp(run->passes[i].name, name) == 0) return &run->passes[i];
    return NULL;
}

/* ---- Names ---- */

/* An option, and the kind of thing that it names. */
typedef struct Naming {
    const char *option;
    const char *noun;
    ShaleResourceList list;
    size_t field; /* of its Assignments in RunSettings */
} Naming;

static const Naming NAMINGS[] = {
    {"--uniform", "uniform", SHALE_RESOURCES_UNIFORMS, offsetof(RunSettings, uniforms)},
    {"--texture", "sampler", SHALE_RESOURCES_SAMPLERS, offsetof(RunSettings, textures)},
    {"--sampler", "separate sampler", SHALE_RESOURCES_SAMPLER_STATES,
     offsetof(RunSettings, samplers)},
    {"--buffer", "block", SHALE_RESOURCES_BLOCKS, offsetof(RunSettings, buffers)},
    {"--image", "image", SHALE_RESOURCES_IMAGES, offsetof(RunSettings, images)},
    {"--attribute", "input", SHALE_RESOURCES_INPUTS, offsetof(RunSettings, attributes)},
};

/* The pipeline knows this state, such as gl_ModelViewMatrix, even where no shader names it. */
static bool is_built_in_state(const char *name)
{
    return strncmp(name, "gl_", strlen("gl_")) == 0;
}

static bool is_declared(const Run *run, const Naming *naming, const Assignment *assignment)
{
    for (const Pass *pass = run->passes; pass < run->passes + run->pass_count; pass++) {
        ShaleResource resource;
        uint32_t element;
        if (!is_for_pass(assignment, pass)) continue;
        if (naming->list == SHALE_RESOURCES_UNIFORMS
                ? uniforms_find(&pass->uniforms, assignment->name, &resource, &element)
                : resource_named(pass->compiler.program, naming->list, assignment->name, &resource,
                                 &element))
            return true;
    }
    return false;
}

static ExitStatus report_undeclared(const Run *run, const Naming *naming,
                                    const Assignment *assignment)
{
    static const Naming CONSTANTS = {.list = SHALE_RESOURCES_SPECIALIZATION_CONSTANTS};
    if (is_declared(run, &CONSTANTS, assignment))
        return report_error(NULL, "'%s' is set with --specialize, not %s", assignment->name,
                            naming->option);
    for (size_t i = 0; i < LENGTH_OF(NAMINGS); i++)
        if (is_declared(run, &NAMINGS[i], assignment))
            return report_error(NULL, "'%s' is set with %s, not %s", assignment->name,
                                NAMINGS[i].option, naming->option);

    const Pass *pass = assignment->pass ? pass_named(run, assignment->pass) : run_image_pass(run);
    Buffer names = {0};
    resource_add_names(pass->compiler.program, naming->list, &names);
    if (naming->list == SHALE_RESOURCES_UNIFORMS)
        resource_add_names(pass->compiler.program, SHALE_RESOURCES_BLOCK_MEMBERS, &names);
    report_misspelling(assignment->name, buffer_string(&names),
                       "the shader has no %s '%s'; it declares %s", naming->noun, assignment->name,
                       names.length ? names.bytes : "none");
    buffer_free(&names);
    return EXIT_TROUBLE;
}

ExitStatus inputs_check_names(const Run *run)
{
    ExitStatus status = EXIT_OK;
    for (const Naming *naming = NAMINGS; naming < NAMINGS + LENGTH_OF(NAMINGS); naming++) {
        const Assignments *list = (const void *)((const char *)&run->settings + naming->field);
        for (size_t i = 0; i < list->count; i++) {
            const Assignment *item = &list->items[i];
            if (item->pass && !pass_named(run, item->pass))
                status = report_error(NULL, "%s names the pass '%s', but no --pass does",
                                      naming->option, item->pass);
            else if (!is_declared(run, naming, item) &&
                     !(naming->list == SHALE_RESOURCES_UNIFORMS && is_built_in_state(item->name)))
                status = report_undeclared(run, naming, item);
        }
    }
    return status;
}

/* ---- Uniforms ---- */

static bool parse_integer(const char *word, ShaleBaseType type, Component *value)
{
    char *end;
    errno = 0;
    int base = strpbrk(word, "xX") ? 16 : 10;
    bool is_signed = type == SHALE_TYPE_INT || type == SHALE_TYPE_INT64;
    uint64_t bits = is_signed ? (uint64_t)strtoll(word, &end, base) : strtoull(word, &end, base);
    if (errno || end == word || *end || (!is_signed && strchr(word, '-'))) return false;
    if (type == SHALE_TYPE_INT64 || type == SHALE_TYPE_UINT64) {
        value->u64 = bits;
        return true;
    }
    value->u32 = (uint32_t)bits;
    return bits + (is_signed ? UINT64_C(1) << 31 : 0) <= UINT32_MAX;
}

static bool parse_component(const char *word, ShaleBaseType type, Component *value)
{
    char *end;
    switch (type) {
    case SHALE_TYPE_FLOAT: value->f = strtof(word, &end); return end != word && !*end;
    case SHALE_TYPE_DOUBLE: value->d = strtod(word, &end); return end != word && !*end;
    case SHALE_TYPE_BOOL:
        value->u32 = strcmp(word, "true") == 0 || strcmp(word, "1") == 0;
        return value->u32 || strcmp(word, "false") == 0 || strcmp(word, "0") == 0;
    default: return parse_integer(word, type, value);
    }
}

Strings split_at_commas(const char *text)
{
    Strings words = {0};
    for (;; text++) {
        size_t length = strcspn(text, ",");
        strings_add(&words, text, length);
        text += length;
        if (!*text) return words;
    }
}

static ExitStatus set_uniform(const Pass *pass, const Assignment *assignment,
                              const ShaleResource *uniform)
{
    const char *name = assignment->name;
    Strings words = split_at_commas(assignment->value);
    Component *values = memory_new(words.count, sizeof *values);
    size_t components = (size_t)uniform->rows * uniform->columns;
    ExitStatus status = EXIT_OK;
    if (uniform->flags & SHALE_RESOURCE_ARRAY ? words.count % components
                                              : words.count != components)
        status = report_error(NULL, "the %s '%s' takes %zu value%s%s, not %zu", uniform->type_name,
                              name, components, components == 1 ? "" : "s",
                              uniform->array_size ? " for each element" : "", words.count);
    for (size_t i = 0; i < words.count && status == EXIT_OK; i++)
        if (!parse_component(words.items[i], uniform->base_type, &values[i]))
            status = report_error(NULL, "'%s' is no value for the %s '%s'", words.items[i],
                                  uniform->type_name, name);
    const char *problem = status == EXIT_OK ? uniforms_set(&pass->uniforms, name, 0,
                                                           uniform->base_type, values, words.count)
                                            : NULL;
    if (problem) status = report_error(NULL, "cannot set '%s': %s", name, problem);
    free(values);
    strings_free(&words);
    return status;
}

ExitStatus inputs_set_uniforms(const Run *run, const Pass *pass)
{
    static const ShaleResource ANY_FLOATS = {.type_name = "state",
                                             .flags = SHALE_RESOURCE_ARRAY,
                                             .base_type = SHALE_TYPE_FLOAT,
                                             .rows = 1,
                                             .columns = 1};
    const Assignments *list = &run->settings.uniforms;
    ExitStatus status = EXIT_OK;
    for (size_t i = 0; i < list->count; i++) {
        const Assignment *item = &list->items[i];
        if (assignment_for(list, pass, item->name) != item) continue;
        ShaleResource uniform;
        uint32_t element;
        if (uniforms_find(&pass->uniforms, item->name, &uniform, &element))
            status = exit_worse(status, set_uniform(pass, item, &uniform));
        else if (is_built_in_state(item->name))
            status = exit_worse(status, set_uniform(pass, item, &ANY_FLOATS));
    }
    return status;
}
