/* rig.c - each shader is named after its stage, as in "a.frag". */
#include "support/rig.h"

#include "support/unit.h"

ShaleProgram *rig_compile(RigShaders shaders)
{
    static const char *const NAMES[] = {"a.vert", "a.tesc", "a.tese", "a.geom", "a.frag", "a.comp"};
    const char *texts[] = {shaders.vertex,   shaders.control,  shaders.evaluation,
                           shaders.geometry, shaders.fragment, shaders.compute};
    ShaleProgram *program = shale_program_new(NULL);
    ShaleCompileOptions options = {sizeof options, shaders.is_vulkan ? SHALE_COMPILE_VULKAN : 0,
                                   .default_version = 450};
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++) {
        if (!texts[stage]) continue;
        ShaleSource source = {sizeof source, stage, NAMES[stage], texts[stage],
                              strlen(texts[stage])};
        shale_compile(program, &source, &options);
    }
    shale_link(program, NULL);
    if (shale_optimize(program, NULL) != SHALE_OK) {
        ShaleText messages;
        shale_render_diagnostics(program, NULL, &messages);
        fail_msg("%s", messages.bytes);
    }
    return program;
}

Rig rig_open_on(const ShaleDeviceOptions *options, RigShaders shaders)
{
    Rig rig = {.program = rig_compile(shaders)};
    assert_int_equal(shale_device_new(options, &rig.device), SHALE_OK);
    assert_int_equal(shale_pipeline_new(rig.device, rig.program, &rig.pipeline), SHALE_OK);
    return rig;
}

Rig rig_open(RigShaders shaders)
{
    ShaleDeviceOptions options = {sizeof options, SHALE_ENGINE_INTERPRETER, .threads = 3,
                                  .step_limit = 100000};
    return rig_open_on(&options, shaders);
}

void rig_close(Rig *rig)
{
    shale_pipeline_free(rig->pipeline);
    shale_device_free(rig->device);
    shale_program_free(rig->program);
}

void rig_set_attribute(const Rig *rig, const char *name, const void *floats, uint32_t components,
                       size_t count)
{
    ShaleAttribute attribute = {sizeof attribute, floats, count, components * sizeof(float),
                                .components = components};
    assert_int_equal(shale_set_attribute(rig->pipeline, name, &attribute), SHALE_OK);
}
