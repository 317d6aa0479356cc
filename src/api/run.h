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
    ShaleProgram *stand_ins; /* for the stages that the program lacks, or NULL */
    char last_error[LAST_ERROR_SIZE];
};

/* Records the text of shale_pipeline_error(), and returns `status`. */
PRINTF_LIKE(3)
ShaleStatus pipeline_refuse(ShalePipeline *pipeline, ShaleStatus status, const char *format, ...);

/* The status, and the text, for how a draw or dispatch ended. */
ShaleStatus pipeline_report(ShalePipeline *pipeline, Failure failure);

#endif
