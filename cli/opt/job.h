/* job.h - what `shale opt` has been asked to do, and the doing of it for one program. */
#ifndef SHALE_CLI_OPT_JOB_H
#define SHALE_CLI_OPT_JOB_H

#include "compile/batch.h"
#include "compile/spirv.h"

typedef struct Opt {
    CompileSettings compile;
    SpirvSettings spirv;
    Strings inputs;
    Strings outputs; /* one for each input; none for standard output */
    const char *output;
    const char *output_folder;
    ShaleFormat format;
    const char *entry;
    const char *version;
    bool flatten_blocks;
    const char *moves_path;
    Buffer moves; /* of the stages so far */
    const char *array_name;
    bool preprocess_only;
    bool keep_uniforms;
    const char *rename_map;
    Buffer renames; /* the map so far */
    bool verify;
    bool link;
    bool unlinked;
    bool writes_depfile;
    bool writes_empty_rules;
    const char *depfile;
    uint32_t threads;
} Opt;

static inline bool opt_is_binary(const Opt *opt)
{
    return opt->format == SHALE_FORMAT_SPIRV && !opt->array_name && !opt->preprocess_only;
}

/* The `run` of a Batch whose `user` is an Opt: one input, or under --link all of them. */
ExitStatus opt_run_job(void *user, Job *job);

#endif
