/* program.c - the life of a ShaleProgram, and the checks that all public functions share. */
#include "api/program.h"

#include "base/float_mode.h"

#include <stdio.h>

/* A bound on `size` fields, so that one left unset is refused rather than followed. */
enum { LARGEST_STRUCT = 4096 };

/* The call that leads into each phase. */
static const char *const STEP_NAMES[] = {
    [PHASE_COMPILED] = "shale_compile",
    [PHASE_LINKED] = "shale_link",
    [PHASE_OPTIMIZED] = "shale_optimize",
};

#define STRING(token) #token
#define VERSION_STRING(major, minor, patch) STRING(major) "." STRING(minor) "." STRING(patch)

_Static_assert((int)SHALE_STAGE_COMPUTE == (int)STAGE_COMPUTE && SHALE_STAGE_COUNT == STAGE_COUNT,
               "a ShaleStage is a Stage");

const char *shale_version(void)
{
    return VERSION_STRING(SHALE_VERSION_MAJOR, SHALE_VERSION_MINOR, SHALE_VERSION_PATCH);
}

const char *shale_status_text(ShaleStatus status)
{
    switch (status) {
    case SHALE_OK: return "no error";
    case SHALE_ERROR_SHADER: return "the shader has errors";
    case SHALE_ERROR_ARGUMENT: return "invalid argument";
    case SHALE_ERROR_ORDER: return "call out of order";
    case SHALE_ERROR_MEMORY: return "out of memory";
    case SHALE_ERROR_UNSUPPORTED: return "not supported";
    case SHALE_ERROR_CANCELLED: return "cancelled";
    }
    return "unknown status";
}

const char *shale_stage_name(ShaleStage stage)
{
    return (unsigned)stage < STAGE_COUNT ? stage_name((Stage)stage) : NULL;
}

bool api_version_is_es(uint32_t version)
{
    return version_exists(version, true);
}

bool api_version_exists(uint32_t version)
{
    return version_exists(version, true) || version_exists(version, false);
}

bool api_clear_text(ShaleText *text)
{
    if (text) *text = (ShaleText){"", 0};
    return text != NULL;
}

ShaleText api_text(Text *text)
{
    const char *bytes = text_string(text);
    return (ShaleText){bytes, text->length};
}

static size_t stated_size(const void *given)
{
    size_t size;
    memcpy(&size, given, sizeof size);
    return size >= sizeof size && size <= LARGEST_STRUCT ? size : 0;
}

NO_INLINE bool api_read_struct(void *ours, size_t size, const void *given)
{
    memset(ours, 0, size);
    if (!given) return true;
    size_t given_size = stated_size(given);
    for (size_t i = size; i < given_size; i++) {
        if (((const char *)given)[i]) return false;
    }
    memcpy(ours, given, MIN(size, given_size));
    return given_size != 0;
}

bool api_write_struct(void *given, const void *ours, size_t size)
{
    size_t given_size = given ? stated_size(given) : 0;
    if (!given_size) return false;
    memset(given, 0, given_size);
    memcpy(given, ours, MIN(size, given_size));
    memcpy(given, &given_size, sizeof given_size);
    return true;
}

static void begin_compilation(ShaleProgram *program)
{
    size_t kept = offsetof(ShaleProgram, phase);
    memset((char *)program + kept, 0, sizeof *program - kept);
    program->last_error[0] = '\0';
    program->is_cancelled = false;
    context_init(&program->context, &program->heap);
    program->types.arena = &program->context.arena;
}

ShaleProgram *program_new(const Allocator *allocator)
{
    Heap heap;
    heap_init(&heap, allocator);
    ShaleProgram *program = heap.allocator.allocate(heap.allocator.user, sizeof *program);
    if (!program) return NULL;
    program->heap = heap;
    program->heap.byte_limit = (size_t)LIMITS_DEFAULT.value[LIMIT_MAX_MEMORY_MEGABYTES] * MEGABYTE;
    program->settings = settings_default();
    begin_compilation(program);
    return program;
}

ShaleProgram *shale_program_new(const ShaleProgramOptions *options)
{
    ShaleProgramOptions own;
    if (!api_read_struct(&own, sizeof own, options) || !own.allocate != !own.release) return NULL;
    Allocator allocator = {own.allocate, own.release, .user = own.allocator_user};
    ShaleProgram *program = program_new(own.allocate ? &allocator : NULL);
    if (program && own.memory_limit) {
        program->heap.byte_limit = own.memory_limit;
        program->settings.limits.value[LIMIT_MAX_MEMORY_MEGABYTES] =
            (int32_t)MIN((own.memory_limit - 1) / MEGABYTE + 1, INT32_MAX);
    }
    return program;
}

void shale_program_free(ShaleProgram *program)
{
    if (!program) return;
    Allocator allocator = program->heap.allocator;
    heap_destroy(&program->heap);
    allocator.release(allocator.user, program, sizeof *program);
}

void shale_program_reset(ShaleProgram *program)
{
    if (!program) return;
    heap_recycle(&program->heap);
    begin_compilation(program);
}

void shale_program_cancel(ShaleProgram *program)
{
    if (program) program->is_cancelled = true;
}

const char *shale_last_error(const ShaleProgram *program)
{
    return program ? program->last_error : "the program is null";
}

ShaleStatus program_refuse(ShaleProgram *program, ShaleStatus status, const char *format, ...)
{
    if (!program) return status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(program->last_error, sizeof program->last_error, format, arguments);
    va_end(arguments);
    return status;
}

ShaleStatus program_refuse_name(ShaleProgram *program, const char *noun, const char *name,
                                const char *near)
{
    return program_refuse(program, SHALE_ERROR_ARGUMENT, "unknown %s '%.100s'%s%s%s", noun, name,
                          near ? "; did you mean '" : "", near ? near : "", near ? "'?" : "");
}

ShaleStatus program_refuse_memory(ShaleProgram *program, const Heap *heap)
{
    if (!heap->has_met_limit) return program_refuse(program, SHALE_ERROR_MEMORY, "out of memory");
    return program_refuse(program, SHALE_ERROR_MEMORY,
                          API_PAST_MEMORY_LIMIT(&program->settings.limits));
}

static ShaleStatus report_failure(ShaleProgram *program, ShaleStatus failure)
{
    if (failure == SHALE_ERROR_MEMORY) return program_refuse_memory(program, &program->heap);
    return program_refuse(program, failure, "%s", shale_status_text(failure));
}

ShaleStatus program_require(ShaleProgram *program, Phase phase)
{
    if (!program) return SHALE_ERROR_ARGUMENT;
    if (program->failure) return report_failure(program, program->failure);
    if (program->phase >= phase) return SHALE_OK;
    return program_refuse(program, SHALE_ERROR_ORDER, "call %s() first", STEP_NAMES[phase]);
}

ShaleStatus program_require_exactly(ShaleProgram *program, Phase phase)
{
    ShaleStatus status = program_require(program, phase);
    if (status || program->phase == phase) return status;
    return program_refuse(program, SHALE_ERROR_ORDER, "it is too late after %s()",
                          STEP_NAMES[phase + 1]);
}

bool shale_has_stage(const ShaleProgram *program, ShaleStage stage)
{
    return program && shale_stage_name(stage) && program->stages & STAGE_BIT(stage);
}

ShaleStatus program_require_stage(ShaleProgram *program, Phase phase, ShaleStage stage)
{
    ShaleStatus status = program_require(program, phase);
    if (status || shale_has_stage(program, stage)) return status;
    return program_refuse(program, SHALE_ERROR_ARGUMENT, "the program has no such stage");
}

ShaleStatus program_require_whole(ShaleProgram *program)
{
    ShaleStatus status = program_require(program, PHASE_LINKED);
    if (status || program->link_mode != LINK_LONE_UNIT) return status;
    return program_refuse(program, SHALE_ERROR_ORDER, "the program was not linked to be run");
}

static void collect_messages(void *data)
{
    ShaleProgram *program = data;
    messages_collect(&program->messages, &program->context, program->name);
}

/* The messages so far can be read after a cancellation, so only the work itself watches for one. */
static Outcome run_unless_cancelled(ShaleProgram *program, void (*work)(void *data), void *data)
{
    if (program->is_cancelled) return OUTCOME_STOPPED;
    FloatMode hosts;
    float_mode_enter(&hosts);
    program->heap.halt = &program->is_cancelled;
    Outcome outcome = heap_guard(&program->heap, work, data);
    program->heap.halt = NULL;
    float_mode_leave(&hosts);
    return outcome;
}

ShaleStatus program_run(ShaleProgram *program, void (*work)(void *data), void *data)
{
    uint32_t earlier_errors = program->context.diag.error_count;
    Outcome outcome = run_unless_cancelled(program, work, data);
    if (heap_guard(&program->heap, collect_messages, program) != OUTCOME_FINISHED)
        outcome = OUTCOME_OUT_OF_MEMORY;
    /* Even if the work has finished: a kernel that is halted returns as if out of steps. */
    if (program->is_cancelled)
        program->failure = SHALE_ERROR_CANCELLED;
    else if (outcome == OUTCOME_OUT_OF_MEMORY)
        program->failure = SHALE_ERROR_MEMORY;
    else if (outcome != OUTCOME_FINISHED || program->context.diag.error_count != earlier_errors)
        program->failure = SHALE_ERROR_SHADER;
    else
        return SHALE_OK;
    return report_failure(program, program->failure);
}
