/* spirv.c - writes each stage as SPIR-V, and hands the module to SPIRV-Tools' validator if the
 * build has that. */
#include "targets/outputs.h"

#include "shale/spirv.h"

#ifdef FUZZ_HAS_SPIRV_TOOLS
#include <spirv-tools/libspirv.h>

/* Vulkan allows a component on an array of arrays, which SPIRV-Tools refused until 2024 (its pull
 * request 5820). */
static bool is_false_alarm(const char *error)
{
    return strstr(error, "Component-04924") && strstr(error, "[%_arr_");
}

/* That is a feature of the device, which a module has no way to declare. */
static bool asks_for_scalar_layout(const Input *input)
{
    for (const ShaleSource *source = input->sources; source < input->sources + input->source_count;
         source++)
        if (slice_has((Slice){source->text, source->length}, "GL_EXT_scalar_block_layout"))
            return true;
    return false;
}

static void validate(const Input *input, ShaleText module, ShaleSpirvEnvironment environment)
{
    static const spv_target_env ENVIRONMENTS[] = {
        [SHALE_SPIRV_VULKAN_1_0] = SPV_ENV_VULKAN_1_0,
        [SHALE_SPIRV_VULKAN_1_1] = SPV_ENV_VULKAN_1_1,
        [SHALE_SPIRV_VULKAN_1_2] = SPV_ENV_VULKAN_1_2,
        [SHALE_SPIRV_VULKAN_1_3] = SPV_ENV_VULKAN_1_3,
        [SHALE_SPIRV_OPENGL] = SPV_ENV_OPENGL_4_5,
    };
    spv_context context = spvContextCreate(ENVIRONMENTS[environment]);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, asks_for_scalar_layout(input));
    spv_const_binary_t binary = {(const void *)module.bytes, module.length / sizeof(uint32_t)};
    spv_diagnostic diagnostic = NULL;
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS &&
        !(diagnostic && is_false_alarm(diagnostic->error)))
        fuzz_fail("the SPIR-V is invalid: %s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
}
#else
static void validate(const Input *input, ShaleText module, ShaleSpirvEnvironment environment)
{
    (void)input;
    (void)module;
    (void)environment;
}
#endif

bool to_spirv(const Input *input, ShaleProgram *program)
{
    if (!input_is_linked_whole(input)) return true;
    ShaleSpirvOptions spirv = {.size = sizeof spirv};
    spirv.environment = input_has(input, "spirv-opengl") ? SHALE_SPIRV_OPENGL
                        : input_has(input, "spirv-old")  ? SHALE_SPIRV_VULKAN_1_0
                        : input_has(input, "spirv-new")  ? SHALE_SPIRV_VULKAN_1_3
                                                         : SHALE_SPIRV_VULKAN_1_1;
    if (input_has(input, "spirv-flags"))
        spirv.flags =
            SHALE_SPIRV_LINES | SHALE_SPIRV_FLIP_Y | SHALE_SPIRV_MAP_DEPTH | SHALE_SPIRV_TWO_SIDED;
    ShaleEmitOptions options = {.size = sizeof options,
                                .flags = input_flag(input, "minify", SHALE_EMIT_MINIFY),
                                .format = SHALE_FORMAT_SPIRV,
                                .spirv = &spirv};
    ShaleText text;
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!shale_has_stage(program, stage)) continue;
        if (!check_status(program, shale_emit(program, stage, &options, &text))) return false;
        validate(input, text, spirv.environment);
    }
    return !input_has(input, "dump") ||
           check_status(program, shale_spirv_places_json(program, &spirv, &text));
}
