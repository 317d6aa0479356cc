/* reflection_json.c - prints reflection as docs/reference/linking.md describes it: one resource a
 * line, without the keys that do not apply to it. */
#include "api/reflection.h"

#include "api/json.h"
#include "base/number.h"
#include "base/unicode.h"
#include "lang/descriptor.h"

#include <math.h>

/* Goes up only if a key is removed or changes its meaning. */
enum { FORMAT_VERSION = 1 };

static const char LIST_KEYS[RESOURCE_LIST_COUNT][28] = {
    "inputs",   "outputs", "varyings",        "uniforms",
    "samplers", "images",  "atomic_counters", "subroutine_uniforms",
    "blocks",   "",        "sampler_states",  "specialization_constants"};

/* JSON has no number for an infinity or a NaN. */
static void add_default(Text *out, const ShaleResource *constant)
{
    Scalar value = {constant->default_bits};
    ShaleBaseType type = constant->base_type;
    double real = type == SHALE_TYPE_FLOAT ? scalar_float(value) : scalar_double(value);
    json_add_number(out, "constant_id", constant->constant_id, true);
    text_add(out, ", \"default\": ");
    if (type == SHALE_TYPE_BOOL)
        text_add(out, value.bits ? "true" : "false");
    else if (type == SHALE_TYPE_INT || type == SHALE_TYPE_INT64)
        text_add_signed(out, type == SHALE_TYPE_INT ? scalar_int(value) : (int64_t)value.bits);
    else if (type == SHALE_TYPE_UINT || type == SHALE_TYPE_UINT64)
        text_add_unsigned(out, value.bits);
    else if (!isfinite(real))
        text_add(out, "null");
    else if (type == SHALE_TYPE_FLOAT)
        number_print_float(out, scalar_float(value));
    else
        number_print_double(out, real);
}

static void add_placement(Text *out, const ShaleResource *resource)
{
    json_add_number(out, "location", resource->location, resource->location >= 0);
    json_add_boolean(out, "explicit_location", true,
                     resource->flags & SHALE_RESOURCE_EXPLICIT_LOCATION);
    json_add_number(out, "component", resource->component, resource->component > 0);
    json_add_number(out, "index", resource->index, resource->index > 0);
    json_add_string(out, "descriptor", descriptor_key(resource->descriptor));
    json_add_number(out, "set", resource->set, resource->set >= 0);
    json_add_number(out, "input_attachment_index", resource->input_attachment,
                    resource->input_attachment >= 0);
    json_add_number(out, "binding", resource->binding, resource->binding >= 0);
    json_add_number(out, "offset", resource->offset, resource->offset >= 0);
    json_add_number(out, "array_stride", resource->array_stride, resource->array_stride);
    json_add_number(out, "matrix_stride", resource->matrix_stride, resource->matrix_stride);
    json_add_boolean(out, "row_major", resource->flags & SHALE_RESOURCE_ROW_MAJOR,
                     resource->matrix_stride);
    json_add_number(out, "top_level_array_size", resource->top_level_array_size,
                    resource->top_level_array_stride);
    json_add_number(out, "top_level_array_stride", resource->top_level_array_stride,
                    resource->top_level_array_stride);
    json_add_number(out, "xfb_buffer", resource->feedback_buffer, resource->feedback_buffer >= 0);
    json_add_number(out, "xfb_offset", resource->feedback_offset, resource->feedback_buffer >= 0);
    json_add_number(out, "xfb_stride", resource->feedback_stride, resource->feedback_buffer >= 0);
}

static void print_array(Text *out, const Reflection *reflection, ShaleResource *const *resources,
                        uint32_t first, uint32_t count, size_t indent);

static void print_resource(Text *out, const Reflection *reflection, const ShaleResource *resource,
                           size_t indent)
{
    bool is_block = resource->member_count;
    text_add(out, "{\"name\": ");
    text_add_json_string(out, resource->name);
    if (is_block)
        json_add_string(out, "storage",
                        resource->flags & SHALE_RESOURCE_STORAGE         ? "buffer"
                        : resource->flags & SHALE_RESOURCE_PUSH_CONSTANT ? "push_constant"
                                                                         : "uniform");
    json_add_string(out, "type", resource->type_name);
    json_add_number(out, "array_size", resource->array_size,
                    resource->flags & SHALE_RESOURCE_ARRAY);
    json_add_boolean(out, "specialized_size", true,
                     resource->flags & SHALE_RESOURCE_SPECIALIZED_SIZE);
    json_add_string(out, "precision", precision_name((Precision)resource->precision));
    json_add_string(out, "format", resource->image_format);
    json_add_boolean(out, "patch", true, resource->flags & SHALE_RESOURCE_PATCH);
    json_add_boolean(out, "built_in", true, resource->flags & SHALE_RESOURCE_BUILT_IN);
    add_placement(out, resource);
    if (resource->constant_id >= 0) add_default(out, resource);
    json_add_number(out, "size", resource->byte_size, is_block);
    json_add_boolean(out, "used", resource->flags & SHALE_RESOURCE_USED, true);
    if (resource->block < 0) json_add_stages(out, resource->stages);
    if (is_block) {
        text_add(out, ", \"members\": ");
        print_array(out, reflection,
                    reflection->lists[SHALE_RESOURCES_BLOCK_MEMBERS].resources.items,
                    resource->first_member, resource->member_count, indent);
    }
    text_add_char(out, '}');
}

static void start_line(Text *out, size_t indent)
{
    text_add_char(out, '\n');
    text_add_repeated(out, ' ', indent);
}

static void print_array(Text *out, const Reflection *reflection, ShaleResource *const *resources,
                        uint32_t first, uint32_t count, size_t indent)
{
    text_add_char(out, '[');
    for (uint32_t i = 0; i < count; i++) {
        if (i) text_add_char(out, ',');
        start_line(out, indent + 2);
        print_resource(out, reflection, resources[first + i], indent + 2);
    }
    if (count) start_line(out, indent);
    text_add_char(out, ']');
}

static void print_stage(Text *out, const Unit *unit, const ShaleStatistics *statistics)
{
    ShaleStageInfo info = reflection_stage_info(unit);
    text_format(out, "{\"stage\": \"%s\"", stage_key(unit_stage(unit)));
    json_add_number(out, "glsl_version", info.version, true);
    json_add_boolean(out, "es", info.is_es, true);
    json_add_boolean(out, "vulkan", true, info.is_vulkan);
    if (info.local_size[0])
        text_format(out, ", \"local_size\": [%u, %u, %u]", info.local_size[0], info.local_size[1],
                    info.local_size[2]);
    json_add_string(out, "input_primitive", info.input_primitive);
    json_add_string(out, "output_primitive", info.output_primitive);
    json_add_number(out, "output_vertices", info.output_vertices, info.output_vertices);
    json_add_number(out, "invocations", info.invocations, info.invocations);

    text_add(out, ", \"statistics\": {\"arithmetic\": ");
    text_add_unsigned(out, statistics->arithmetic);
    text_add(out, ", \"lookups\": ");
    text_add_unsigned(out, statistics->lookups);
    text_add(out, ", \"branches\": ");
    text_add_unsigned(out, statistics->branches);
    text_add(out, ", \"live_values\": ");
    text_add_unsigned(out, statistics->live_values);
    text_add(out, "}}");
}

void reflection_print_json(Text *out, const ShaleProgram *program,
                           const ShaleStatistics *statistics)
{
    text_format(out, "{\n  \"version\": %d,\n  \"stages\": [", FORMAT_VERSION);
    const char *separator = "";
    size_t list_count = SHALE_RESOURCES_BLOCK_MEMBERS;
    FOR_EACH_STAGE(unit, &program->linked) {
        if (unit->interface.dialect.vulkan) list_count = RESOURCE_LIST_COUNT;
        text_format(out, "%s\n    ", separator);
        print_stage(out, unit, &statistics[unit_stage(unit)]);
        separator = ",";
    }
    text_add(out, "\n  ]");
    for (size_t i = 0; i < list_count; i++) {
        if (i == SHALE_RESOURCES_BLOCK_MEMBERS) continue;
        const ResourceList *list = &program->reflection->lists[i];
        text_format(out, ",\n  \"%s\": ", LIST_KEYS[i]);
        print_array(out, program->reflection, list->resources.items, 0, list->resources.count, 2);
    }
    text_add(out, "\n}\n");
}
