/* compute.h - runs a compute shader's work groups on all threads. */
#ifndef SHALE_EXEC_PIPELINE_COMPUTE_H
#define SHALE_EXEC_PIPELINE_COMPUTE_H

#include "exec/pipeline/variant.h"

Recipe compute_recipe(void);
Failure pipeline_dispatch(Pipeline *pipeline, const uint32_t work_groups[3]);

#endif
