/* run.h - what a ShaleDevice and a ShalePipeline hold, and how their functions refuse. */
#ifndef SHALE_API_RUN_H
#define SHALE_API_RUN_H

#include "api/program.h"
#include "exec/pipeline/pipeline.h"

struct ShaleDevice {
    Device device;
};

struct ShalePipeline {
    Pipeline pipeline;
    ShaleProgram *program;
    ShaleProgram *stand_ins[2]; /* for the vertex and the fragment shader, or NULL */
    char last_error[LAST_ERROR_SIZE];
};

/* As shale_pipeline_new(), for a program that is known to be linked, but with these modules. */
ShaleStatus pipeline_new(ShaleDevice *device, ShaleProgram *program,
                         const Module *const modules[STAGE_COUNT], ShalePipeline **pipeline);

/* Records the text of shale_pipeline_error(), and returns `status`. */
PRINTF_LIKE(3)
ShaleStatus pipeline_refuse(ShalePipeline *pipeline, ShaleStatus status, const char *format, ...);

/* Makes the stand-in, the first time that a program with no vertex shader draws primitives. */
ShaleStatus pipeline_require_vertex_shader(ShalePipeline *pipeline);

/* The status, and the text, for how a draw or dispatch ended. */
ShaleStatus pipeline_report(ShalePipeline *pipeline, Failure failure);

#endif
