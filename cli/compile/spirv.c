/* spirv.c - the options that shape SPIR-V. */
#include "compile/spirv.h"

#define FIELD(name) offsetof(SpirvSettings, name)

static const char *read_environment(const Option *option, const char *text, void *field)
{
    static const ShaleSpirvEnvironment CHOICES[] = {SHALE_SPIRV_VULKAN_1_0, SHALE_SPIRV_VULKAN_1_1,
                                                    SHALE_SPIRV_VULKAN_1_2, SHALE_SPIRV_VULKAN_1_3,
                                                    SHALE_SPIRV_OPENGL};
    SpirvSettings *settings = field;
    int choice = 0;
    const char *expected = option_choice(option, text, &choice);
    settings->environment = CHOICES[choice];
    settings->environment_is_given = true;
    return expected;
}

const Option SPIRV_OPTIONS[] = {
    {"--target-env", "vulkan1.0|vulkan1.1|vulkan1.2|vulkan1.3|opengl",
     "what the module is for (default: vulkan1.1)", read_environment, 0},
    {"-g", NULL, "record the source's files and lines", option_flag, FIELD(lines)},
    {"--flip-y", NULL, "negate gl_Position.y, for Vulkan's window", option_flag, FIELD(flip_y)},
    {"--map-depth", NULL, "map gl_Position.z from [-w, w] to [0, w]", option_flag,
     FIELD(map_depth)},
    {"--two-sided", NULL, "give back faces gl_BackColor", option_flag, FIELD(two_sided)},
    {"--descriptor-set", "N", "the set of the resources of OpenGL's GLSL (default: 0)",
     option_number, FIELD(set)},
    {"--first-binding", "N", "choose no binding below this", option_number, FIELD(first_binding)},
    {0},
};

ShaleSpirvOptions spirv_options(const SpirvSettings *settings)
{
    return (ShaleSpirvOptions){
        .size = sizeof(ShaleSpirvOptions),
        .environment = settings->environment,
        .flags = (settings->lines ? SHALE_SPIRV_LINES : 0) |
                 (settings->flip_y ? SHALE_SPIRV_FLIP_Y : 0) |
                 (settings->map_depth ? SHALE_SPIRV_MAP_DEPTH : 0) |
                 (settings->two_sided ? SHALE_SPIRV_TWO_SIDED : 0),
        .set = settings->set,
        .first_binding = settings->first_binding,
    };
}

const char *spirv_given_option(const SpirvSettings *settings)
{
    if (settings->environment_is_given) return "--target-env";
    if (settings->lines) return "-g";
    if (settings->flip_y) return "--flip-y";
    if (settings->map_depth) return "--map-depth";
    if (settings->two_sided) return "--two-sided";
    if (settings->set) return "--descriptor-set";
    return settings->first_binding ? "--first-binding" : NULL;
}
