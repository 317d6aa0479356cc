/* spirv.c - tells the host where the SPIR-V output expects everything. */
#include "api/spirv.h"

#include "api/json.h"

enum {
    KNOWN_FLAGS =
        SHALE_SPIRV_LINES | SHALE_SPIRV_FLIP_Y | SHALE_SPIRV_MAP_DEPTH | SHALE_SPIRV_TWO_SIDED,
    MOST_SET_OR_BINDING = 1 << 30,
    FORMAT_VERSION = 1, /* goes up only if a key is removed or changes its meaning */
};

ShaleStatus api_read_spirv_options(ShaleProgram *program, ShaleSpirvOptions *ours,
                                   const ShaleSpirvOptions *given)
{
    if (!api_read_struct(ours, sizeof *ours, given) || ours->flags & ~(uint32_t)KNOWN_FLAGS ||
        (unsigned)ours->environment > SHALE_SPIRV_OPENGL || ours->set > MOST_SET_OR_BINDING ||
        ours->first_binding > MOST_SET_OR_BINDING)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    ShaleStatus status = program_require(program, PHASE_LINKED);
    if (status || program->link_mode == LINK_PARTIAL || program->link_mode == LINK_COMPLETE)
        return status;
    return program_refuse(program, SHALE_ERROR_ORDER,
                          "SPIR-V needs locations, which a link of the stages apart does not give");
}

static void print_place(Text *out, const ShaleSpirvPlace *place)
{
    static const char KINDS[][16] = {"input",      "output",     "uniform",       "atomic_counter",
                                     "subroutine", "descriptor", "push_constants"};
    text_format(out, "{\"kind\": \"%s\"", KINDS[place->kind]);
    json_add_string(out, "name", place->name);
    json_add_string(out, "descriptor", descriptor_key(place->descriptor));
    json_add_string(out, "type", place->type_name);
    json_add_number(out, "array_size", place->array_size == UINT32_MAX ? 0 : place->array_size,
                    place->array_size);
    json_add_number(out, "location", place->location, place->location >= 0);
    json_add_number(out, "component", place->component, place->component > 0);
    json_add_number(out, "index", place->index, place->index >= 0);
    json_add_number(out, "set", place->set, place->set >= 0);
    json_add_number(out, "binding", place->binding, place->binding >= 0);
    json_add_number(out, "offset", place->offset, place->offset >= 0);
    json_add_number(out, "array_stride", place->array_stride, place->array_stride);
    json_add_number(out, "matrix_stride", place->matrix_stride, place->matrix_stride);
    json_add_number(out, "size", place->byte_size, place->byte_size);
    if (place->initial_bytes) {
        text_add(out, ", \"initial_bytes\": \"");
        for (uint32_t i = 0; i < place->byte_size; i++)
            text_format(out, "%02x", place->initial_bytes[i]);
        text_add_char(out, '"');
    }
    json_add_stages(out, place->stages);
    text_add_char(out, '}');
}

typedef struct Listing {
    ShaleProgram *program;
    ShaleSpirvOptions options;
    bool prints;
    const ShaleSpirvPlace *first;
    ShaleText json;
} Listing;

static void list_places(void *data)
{
    Listing *listing = data;
    listing->first = spirv_places(api_spirv_plan(listing->program, &listing->options));
    if (!listing->prints) return;
    Text out = text_open(&listing->program->context.arena);
    text_format(&out, "{\n  \"version\": %d,\n  \"places\": [", FORMAT_VERSION);
    for (const ShaleSpirvPlace *place = listing->first; place; place = place->next) {
        text_add(&out, "\n    ");
        print_place(&out, place);
        text_add(&out, place->next ? "," : "\n  ");
    }
    text_add(&out, "]\n}\n");
    listing->json = api_text(&out);
}

static ShaleStatus run_listing(Listing *listing, const ShaleSpirvOptions *options)
{
    ShaleStatus status = api_read_spirv_options(listing->program, &listing->options, options);
    return status ? status : program_run(listing->program, list_places, listing);
}

ShaleStatus shale_spirv_places(ShaleProgram *program, const ShaleSpirvOptions *options,
                               const ShaleSpirvPlace **first)
{
    if (!first) return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Listing listing = {.program = program};
    ShaleStatus status = run_listing(&listing, options);
    *first = status ? NULL : listing.first;
    return status;
}

ShaleStatus shale_spirv_places_json(ShaleProgram *program, const ShaleSpirvOptions *options,
                                    ShaleText *output)
{
    if (!api_clear_text(output))
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    Listing listing = {.program = program, .prints = true};
    ShaleStatus status = run_listing(&listing, options);
    if (!status) *output = listing.json;
    return status;
}
