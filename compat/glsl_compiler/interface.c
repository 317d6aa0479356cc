/* interface.c - prints attributes, varyings and uniforms in the words of Android's compiler. */
#include "interface.h"

#include "host/resources.h"

#include <stdio.h>

static void list_attributes(ShaleProgram *program)
{
    ShaleResource input;
    for (size_t i = 0; resource_at(program, SHALE_RESOURCES_INPUTS, i, &input); i++)
        printf("attribute '%s': location=%d slots=%u\n", input.name, input.location,
               input.columns * resource_element_count(&input));
}

static void list_varyings(ShaleProgram *program, ShaleProgram *fragment_alone, bool has_vertex)
{
    ShaleResourceList list = has_vertex ? SHALE_RESOURCES_VARYINGS : SHALE_RESOURCES_INPUTS;
    ShaleResource varying;
    for (size_t i = 0; resource_at(program, list, i, &varying); i++) {
        if (varying.flags & SHALE_RESOURCE_BUILT_IN) continue;
        ShaleResource input;
        uint32_t element;
        bool is_input =
            resource_named(fragment_alone, SHALE_RESOURCES_INPUTS, varying.name, &input, &element);
        printf("varying '%s': vs_location=%d fs_location=%d\n", varying.name,
               has_vertex ? varying.location : -1, is_input ? varying.location : -1);
    }
}

static void list_uniforms(ShaleProgram *program, ShaleResourceList list)
{
    ShaleResource uniform;
    for (size_t i = 0; resource_at(program, list, i, &uniform); i++)
        printf("uniform '%s': location=%d type=%s\n", uniform.name, uniform.location,
               uniform.type_name);
}

void interface_list(ShaleProgram *program, ShaleProgram *fragment_alone)
{
    bool has_vertex = shale_has_stage(program, SHALE_STAGE_VERTEX);
    if (has_vertex) list_attributes(program);
    list_varyings(program, fragment_alone, has_vertex);
    list_uniforms(program, SHALE_RESOURCES_UNIFORMS);
    list_uniforms(program, SHALE_RESOURCES_SAMPLERS);
}
