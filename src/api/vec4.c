/* vec4.c - the public face of the vec4 back end. */
#include "emit/vec4/vec4.h"

#include "api/program.h"

enum {
    KNOWN_LACKS = SHALE_VEC4_LACKS_LOOPS | SHALE_VEC4_LACKS_BRANCHES | SHALE_VEC4_LACKS_ADDRESSING |
                  SHALE_VEC4_LACKS_SATURATION
};

typedef struct Generation {
    ShaleProgram *program;
    Stage stage;
    ShaleVec4Options options;
    const ShaleVec4Code *code;
} Generation;

static void generate(void *data)
{
    Generation *generation = data;
    ShaleProgram *program = generation->program;
    generation->code = vec4_generate(program_module(program, generation->stage), &program->linked,
                                     &generation->options);
}

ShaleStatus shale_vec4_generate(ShaleProgram *program, ShaleStage stage,
                                const ShaleVec4Options *options, const ShaleVec4Code **code)
{
    if (!code) return program_refuse(program, SHALE_ERROR_ARGUMENT, API_NO_OUTPUT);
    *code = NULL;
    Generation generation = {.program = program, .stage = (Stage)stage};
    if (!api_read_struct(&generation.options, sizeof *options, options) ||
        generation.options.lacks & ~(uint32_t)KNOWN_LACKS ||
        generation.options.missing_opcodes >> SHALE_VEC4_END)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, API_BAD_OPTIONS);
    ShaleStatus status = program_require_stage(program, PHASE_LINKED, stage);
    if (status == SHALE_OK) status = program_run(program, generate, &generation);
    if (status == SHALE_OK) *code = generation.code;
    return status;
}

ShaleStatus shale_vec4_arb_options(ShaleStage stage, ShaleVec4Options *options)
{
    if (stage != SHALE_STAGE_VERTEX && stage != SHALE_STAGE_FRAGMENT) return SHALE_ERROR_ARGUMENT;
    ShaleVec4Options ours = arb_options((Stage)stage);
    return api_write_struct(options, &ours, sizeof ours) ? SHALE_OK : SHALE_ERROR_ARGUMENT;
}

const ShaleVec4Summary *shale_vec4_summary(const ShaleVec4Code *code)
{
    return code ? &code->summary : NULL;
}

const ShaleVec4Instruction *shale_vec4_instruction(const ShaleVec4Code *code, size_t index)
{
    return code && index < code->instructions.count ? &code->instructions.items[index] : NULL;
}

const ShaleVec4Binding *shale_vec4_binding(const ShaleVec4Code *code, ShaleVec4File file,
                                           size_t index)
{
    if (!code || (unsigned)file >= VEC4_FILE_COUNT || index >= code->bindings[file].count)
        return NULL;
    return &code->bindings[file].items[index];
}

const char *shale_vec4_opcode_name(ShaleVec4Opcode opcode)
{
    return (unsigned)opcode < VEC4_OPCODE_COUNT ? VEC4_OPCODES[opcode].name : NULL;
}
