/* rig.h - a program, a device and a pipeline, made from shader texts in one step. */
#ifndef SHALE_TESTS_SUPPORT_RIG_H
#define SHALE_TESTS_SUPPORT_RIG_H

#include "shale/run.h"

/* Shaders are GLSL 4.50 unless they say otherwise.  Any may be NULL. */
typedef struct RigShaders {
    const char *vertex, *control, *evaluation, *geometry, *fragment, *compute;
    bool is_vulkan;
} RigShaders;

typedef struct Rig {
    ShaleProgram *program;
    ShaleDevice *device;
    ShalePipeline *pipeline;
} Rig;

/* These fail the test if a step fails. */
ShaleProgram *rig_compile(RigShaders shaders);
Rig rig_open_on(const ShaleDeviceOptions *options, RigShaders shaders);
Rig rig_open(RigShaders shaders);
void rig_close(Rig *rig);

/* Binds tightly packed vectors of floats. */
void rig_set_attribute(const Rig *rig, const char *name, const void *floats, uint32_t components,
                       size_t count);

#endif
