/* spirv.h - what shale_emit() needs for SHALE_FORMAT_SPIRV. */
#ifndef SHALE_API_SPIRV_H
#define SHALE_API_SPIRV_H

#include "api/program.h"
#include "emit/spirv/spirv.h"

/* Copies the caller's options, and refuses them, or a program whose stages were not matched. */
ShaleStatus api_read_spirv_options(ShaleProgram *program, ShaleSpirvOptions *ours,
                                   const ShaleSpirvOptions *given);

/* Only within program_run(). */
static inline Plan *api_spirv_plan(ShaleProgram *program, const ShaleSpirvOptions *options)
{
    return spirv_plan(&program->context, &program->types, &program->linked, options);
}

#endif
