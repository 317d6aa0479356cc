/* program.h - what a ShaleProgram holds, and the steps that every public function shares.
 *
 * A public function checks its arguments, asks program_require() whether it is in order, and does
 * its work through program_run(), which is where running out of memory becomes a status. */
#ifndef SHALE_API_PROGRAM_H
#define SHALE_API_PROGRAM_H

#include "shale/shale.h"

#include "api/messages.h"
#include "base/text.h"
#include "ir/ir.h"
#include "lang/limits.h"
#include "link/link.h"

typedef enum Phase { PHASE_EMPTY, PHASE_COMPILED, PHASE_LINKED, PHASE_OPTIMIZED } Phase;

enum { LAST_ERROR_SIZE = 256, MEGABYTE = 1 << 20 };

#define API_BAD_OPTIONS "the options have a wrong size, or a value that is not known"
#define API_NO_OUTPUT "the result is null, or its size is wrong"
#define API_PAST_MEMORY_LIMIT(limits)                                                              \
    "the memory that is needed is past " LIMIT_FORMAT,                                             \
        LIMIT_ARGUMENTS(limits, LIMIT_MAX_MEMORY_MEGABYTES)

typedef struct Settings {
    Limits limits;
    ExtensionSet extensions;    /* those that are available */
    uint64_t silenced_warnings; /* a bit for each Warning */
    uint64_t disabled_passes;
} Settings;

struct ShaleProgram {
    /* These outlive a reset. */
    Heap heap;
    Settings settings;
    char last_error[LAST_ERROR_SIZE];
    atomic_int is_cancelled; /* other threads write this; a reset clears it */

    Phase phase;
    ShaleStatus failure; /* what spoiled the compilation, or SHALE_OK */
    Context context;
    Messages messages;
    Types types;
    ARRAY(Unit *) units;
    const char *name; /* of its source, if it has just one */
    StageSet stages;
    Program linked;               /* from PHASE_LINKED on */
    Module *modules[STAGE_COUNT]; /* see program_module() */
    LinkMode link_mode;
    bool is_separable;
    struct Reflection *reflection; /* made on first use */
};

/* With the default settings; NULL if there is no memory.  A null allocator means malloc
 * and free. */
ShaleProgram *program_new(const Allocator *allocator);

Settings settings_default(void);

/* Finds the index that shale_name_at() gives the name for, or refuses it. */
ShaleStatus settings_find_name(ShaleProgram *program, ShaleNameList list, const char *name,
                               size_t *index);

/* Records the text of shale_last_error(), and returns `status`.  The program may be null. */
PRINTF_LIKE(3)
ShaleStatus program_refuse(ShaleProgram *program, ShaleStatus status, const char *format, ...);

/* Refuses with "unknown NOUN 'NAME'", and suggests `near` unless it is null. */
ShaleStatus program_refuse_name(ShaleProgram *program, const char *noun, const char *name,
                                const char *near);

/* Refuses because the heap has run out, and names the limit if that was why. */
ShaleStatus program_refuse_memory(ShaleProgram *program, const Heap *heap);

/* SHALE_OK if the program is not null, has not failed, and has reached `phase` or a later one. */
ShaleStatus program_require(ShaleProgram *program, Phase phase);

/* The same, and it must have gone no further. */
ShaleStatus program_require_exactly(ShaleProgram *program, Phase phase);

/* The same as program_require(), and the program must have the stage. */
ShaleStatus program_require_stage(ShaleProgram *program, Phase phase, ShaleStage stage);

/* Refuses a program that was linked as open, since it may lack `main` or a function's body. */
ShaleStatus program_require_whole(ShaleProgram *program);

/* Runs work(data) under the heap's guard, in the default floating-point mode.  An error that it
 * reports, running out of memory or being cancelled spoils the program and is returned. */
ShaleStatus program_run(ShaleProgram *program, void (*work)(void *data), void *data);

/* The IR of a stage that the linked program has, lowered on first use.  Only within
 * program_run(). */
NEVER_NULL Module *program_module(ShaleProgram *program, Stage stage);

/* Sets the text to empty; false if it is null. */
bool api_clear_text(ShaleText *text);

/* Only within program_run(). */
ShaleText api_text(Text *text);

/* Whether a GLSL version exists, and whether it is one of GLSL ES: no number is used by both. */
bool api_version_exists(uint32_t version);
bool api_version_is_es(uint32_t version);

/* Copies a caller's struct that starts with `size` into ours, of `size` bytes.  Fields that the
 * caller lacks, or all if `given` is null, are zero.  False if its size is impossible, or it sets a
 * field that this version does not know. */
bool api_read_struct(void *ours, size_t size, const void *given);

/* The other way: fills as much of the caller's struct as both know, and leaves its `size`. */
bool api_write_struct(void *given, const void *ours, size_t size);

#endif
