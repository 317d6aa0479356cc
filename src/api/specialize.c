/* specialize.c - turns a uniform or a specialization constant into a constant, before its stage is
 * lowered.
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
    if (variable_is_specialization_constant(variable)) return true;
    return variable->qualifiers.storage == STORAGE_UNIFORM && variable->name &&
           !variable->builtin && type_innermost(variable->type)->kind != TYPE_BLOCK;
}

static bool goes_by(const Variable *variable, const char *name, Arena *scratch)
{
    if (name_is(variable->name, name) || name_is(variable_host_name(variable), name)) return true;
    if (!variable_is_specialization_constant(variable)) return false;
    Text id = text_open(scratch);
    text_add_signed(&id, variable->qualifiers.layout->value[LAYOUT_CONSTANT_ID]);
    return strcmp(text_string(&id), name) == 0;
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

/* A variable that the request names. */
typedef struct Change {
    Interface *interface;
    Variable *variable;
    const Scalar *value;
} Change;

typedef ARRAY(Change) Changes;

static void add_change(Specialization *request, Changes *changes, Change change, Arena *scratch)
{
    if (type_is_basic(type_innermost(change.variable->type)))
        change.value = read_value(request, change.variable->type);
    else
        request->status = program_refuse(
            request->program, SHALE_ERROR_ARGUMENT,
            "'%s' cannot be a constant: it is not a scalar, vector, matrix or array of them",
            request->name);
    ARRAY_PUSH(scratch, changes, change);
}

static Changes find_changes(Specialization *request, Arena *scratch)
{
    ShaleProgram *program = request->program;
    Suggestion near = suggest_begin(request->name);
    Changes changes = {0};
    const char *noun = "uniform";
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        Unit *unit = program->linked.stages[stage];
        if (unit && unit->interface.dialect.vulkan) noun = "specialization constant";
        for (uint32_t i = 0; unit && i < unit->interface.globals.count && !request->status; i++) {
            Variable *variable = unit->interface.globals.items[i];
            if (!is_loose_uniform(variable)) continue;
            if (goes_by(variable, request->name, scratch))
                add_change(request, &changes, (Change){&unit->interface, variable, NULL}, scratch);
            else
                suggest_consider(&near, variable->name->text);
        }
    }
    if (!changes.count)
        request->status = program_refuse_name(program, noun, request->name, near.best);
    return changes;
}

/* An axis whose `local_size_*_id` is the constant's id gets a plain size. */
static void settle_work_group(ShaleProgram *program, const Change *change)
{
    Layout *layout = &change->interface->input_layout;
    const Limits *limits = &program->settings.limits;
    int64_t invocations = 1;
    for (uint32_t axis = 0; axis < COUNT_OF(change->interface->work_group_size); axis++) {
        if (change->interface->work_group_size[axis] == change->variable) {
            change->interface->work_group_size[axis] = NULL;
            layout->given &= ~LAYOUT_BIT(LAYOUT_LOCAL_SIZE_X_ID + axis);
            layout_set(layout, LAYOUT_LOCAL_SIZE_X + axis, scalar_int(*change->value));
        }
        int32_t size = layout_get(layout, LAYOUT_LOCAL_SIZE_X + axis, 1);
        Limit limit = LIMIT_MAX_COMPUTE_WORK_GROUP_SIZE_X + axis;
        if (size > 0 && size <= limits->value[limit])
            limit = LIMIT_MAX_COMPUTE_WORK_GROUP_INVOCATIONS;
        invocations *= size;
        if (size < 1 || invocations > limits->value[limit])
            diag_fatal(&program->context.diag, change->variable->span,
                       "this specialization leaves the work group empty, or past " LIMIT_FORMAT,
                       LIMIT_ARGUMENTS(limits, limit));
    }
}

static void settle_array_lengths(ShaleProgram *program, const Change *change)
{
    ARRAY_FOR(i, &change->interface->formulas) {
        Formula *formula = change->interface->formulas.items[i];
        formula_evaluate(formula);
        bool is_known = !formula->variable || formula->variable == change->variable;
        for (uint32_t arg = 0; arg < op_info(formula->op)->arg_count; arg++)
            is_known &= formula->arg[arg]->op == OP_CONSTANT;
        if (!is_known) continue;
        formula->op = OP_CONSTANT;
        formula->variable = NULL;
    }
    const Limits *limits = &program->settings.limits;
    type_resize_specialized(&program->types);
    ARRAY_FOR(i, &program->types.specialized) {
        const Type *type = program->types.specialized.items[i];
        if ((type->formula && (int32_t)type->length < 1) ||
            type->components > (uint32_t)limits->value[LIMIT_MAX_TYPE_COMPONENTS])
            diag_fatal(&program->context.diag, change->variable->span,
                       "this specialization leaves '%s' with no elements, or past " LIMIT_FORMAT,
                       type_name(&program->context.arena, type),
                       LIMIT_ARGUMENTS(limits, LIMIT_MAX_TYPE_COMPONENTS));
    }
}

static void apply(ShaleProgram *program, const Change *change)
{
    Variable *variable = change->variable;
    bool sizes_things = variable_is_specialization_constant(variable);
    variable->value = change->value;
    variable->qualifiers = (Qualifiers){.storage = STORAGE_GLOBAL,
                                        .precision = variable->qualifiers.precision,
                                        .flags = QUALIFIER_CONST};
    program->modules[change->interface->dialect.stage] = NULL;
    program->reflection = NULL;
    if (variable->builtin == BUILTIN_WORK_GROUP_SIZE) settle_work_group(program, change);
    if (sizes_things) settle_array_lengths(program, change);
}

static void specialize(void *data)
{
    Specialization *request = data;
    Arena scratch = arena_open(&request->program->heap);
    Changes changes = find_changes(request, &scratch);
    for (uint32_t i = 0; i < changes.count && !request->status; i++)
        apply(request->program, &changes.items[i]);
    arena_close(&scratch);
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
