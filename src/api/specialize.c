/* specialize.c - turns a uniform into a constant, before its stage is lowered.
 *
 * The front end reads the value, as the arguments of a constructor in a shader of one line, so
 * every constant expression works and no second parser is needed. */
#include "api/program.h"

#include "base/suggest.h"
#include "front/front.h"
#include "lang/eval.h"

typedef struct Specialization {
    ShaleProgram *program;
    const char *name;
    const char *value_text;
    ShaleStatus status;
} Specialization;

static bool is_loose_uniform(const Variable *variable)
{
    return variable->qualifiers.storage == STORAGE_UNIFORM && variable->name &&
           !variable->builtin && type_innermost(variable->type)->kind != TYPE_BLOCK;
}

/* Offers the names of the others to `near`. */
static Variable *find_uniform(const Unit *unit, const char *name, Suggestion *near)
{
    if (!unit) return NULL;
    ARRAY_FOR(i, &unit->interface.globals) {
        Variable *variable = unit->interface.globals.items[i];
        if (!is_loose_uniform(variable)) continue;
        if (name_is(variable->name, name)) return variable;
        suggest_consider(near, variable->name->text);
    }
    return NULL;
}

/* The constant, in the program's arena; or NULL, with the reason recorded. */
static const Scalar *read_value(Specialization *request, const Type *type)
{
    ShaleProgram *program = request->program;
    Context scratch;
    context_init(&scratch, &program->heap);
    Types types = {.arena = &scratch.arena};
    const char *spelling = type_name(&scratch.arena, type);
    Text text = text_open(&scratch.arena);
    text_format(&text, "#version 460\n#extension GL_ARB_gpu_shader_int64 : enable\n");
    text_format(&text, "const %s value = %s(%s);", spelling, spelling, request->value_text);
    const Unit *unit = front_compile(&scratch, &types, &(SourceText){"", text.bytes, text.length},
                                     &(FrontOptions){.limits = &LIMITS_DEFAULT});

    const Scalar *value = NULL;
    const Variable *constant =
        unit->interface.globals.count == 1 ? unit->interface.globals.items[0] : NULL;
    if (!scratch.diag.error_count && constant && constant->value &&
        constant_is_finite((Constant){constant->type, constant->value}))
        value =
            arena_copy(&program->context.arena, constant->value, type->components * sizeof *value);
    else
        request->status =
            program_refuse(program, SHALE_ERROR_ARGUMENT, "'%.80s' is not a value for the %s '%s'",
                           request->value_text, spelling, request->name);
    arena_close(&scratch.arena);
    return value;
}

static void specialize(void *data)
{
    Specialization *request = data;
    ShaleProgram *program = request->program;
    Suggestion near = suggest_begin(request->name);
    Variable *uniforms[STAGE_COUNT];
    const Scalar *values[STAGE_COUNT] = {0};
    bool is_found = false;
    for (Stage stage = 0; stage < STAGE_COUNT && !request->status; stage++) {
        uniforms[stage] = find_uniform(program->linked.stages[stage], request->name, &near);
        if (!uniforms[stage]) continue;
        is_found = true;
        const Type *type = uniforms[stage]->type;
        if (type_is_basic(type_innermost(type)))
            values[stage] = read_value(request, type);
        else
            request->status = program_refuse(
                program, SHALE_ERROR_ARGUMENT,
                "'%s' cannot be a constant: it is not a scalar, vector, matrix or array of them",
                request->name);
    }
    if (!is_found)
        request->status = program_refuse_name(program, "uniform", request->name, near.best);

    for (Stage stage = 0; stage < STAGE_COUNT && !request->status; stage++) {
        if (!values[stage]) continue;
        Variable *variable = uniforms[stage];
        variable->value = values[stage];
        variable->qualifiers.storage = STORAGE_GLOBAL;
        variable->qualifiers.flags = QUALIFIER_CONST;
        program->modules[stage] = NULL;
        program->reflection = NULL;
    }
}

ShaleStatus shale_specialize(ShaleProgram *program, const char *name, const char *value)
{
    ShaleStatus status = program_require_exactly(program, PHASE_LINKED);
    if (status) return status;
    if (!name || !value)
        return program_refuse(program, SHALE_ERROR_ARGUMENT, "the name or the value is null");
    Specialization request = {program, name, value, SHALE_OK};
    status = program_run(program, specialize, &request);
    return status ? status : request.status;
}
