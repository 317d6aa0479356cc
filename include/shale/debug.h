/* debug.h - watches a program run: traces an invocation, collects what debugPrintfEXT prints, finds
 * NaNs and other faults, counts costs, and calls single functions.
 *
 * A debugger holds a pipeline, which is set up and drawn with as run.h describes, and takes notes:
 *
 *     ShaleDebugOptions options = {sizeof options, SHALE_DEBUG_TRACE};
 *     shale_debugger_new(device, program, &options, &debugger);
 *     shale_debugger_follow(debugger, SHALE_STAGE_FRAGMENT, x, y, 0);
 *     ShaleRect pixel = shale_debugger_followed_pixel(debugger, height);
 *     ShaleDrawState state = {sizeof state, .scissors = &pixel, .scissor_count = 1};
 *     shale_draw_frame(shale_debugger_pipeline(debugger), &target, &state);
 *     shale_debugger_report(debugger, SHALE_DEBUG_TRACE, NULL, &text);
 *
 * Its pipeline runs in the interpreter, on the caller's thread.  The notes are the same on every
 * machine, and those taken before a draw fails are kept.  shale_pipeline_error() tells why a call
 * here has failed.  What a call hands back lasts until the next draw, or the next call here that
 * hands back anything.
 *
 * An invocation is named by three numbers, of which those that are not listed are 0:
 *
 *     fragment         the whole parts of gl_FragCoord.x and gl_FragCoord.y
 *     compute          gl_GlobalInvocationID
 *     vertex           gl_VertexID, gl_InstanceID
 *     other stages     gl_PrimitiveID or gl_PrimitiveIDIn, and gl_InvocationID if there is one */
#ifndef SHALE_DEBUG_H
#define SHALE_DEBUG_H

#include "run.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Debuggers ---- */

typedef struct ShaleDebugger ShaleDebugger;

/* The kinds of notes.  All but the first run the source as it is written, with the bits of an exact
 * device, and need a program that has not been optimized. */
typedef enum ShaleDebugNotes {
    SHALE_DEBUG_PRINTS = 1 << 0, /* the lines of debugPrintfEXT, in the order of the invocations */
    SHALE_DEBUG_TRACE = 1 << 1,  /* all that one invocation does, with its prints and faults */
    SHALE_DEBUG_FAULTS = 1 << 2, /* each place with a fault, at the first invocation that has it */
    SHALE_DEBUG_COSTS = 1 << 3,  /* the work of each line, the costliest first, and of each pixel */
} ShaleDebugNotes;

typedef struct ShaleDebugOptions {
    size_t size;
    uint32_t notes;         /* ShaleDebugNotes */
    uint32_t width, height; /* of the target, for the cost of each pixel */
    /* Only this many prints are kept, and a longer trace leaves out the middle rounds of loops and
     * then the insides of calls.  0 is 1000. */
    uint32_t most_lines;
} ShaleDebugOptions;

/* The program must be linked, and must outlive the debugger unchanged.  If this fails,
 * shale_last_error() of the program tells why. */
SHALE_API ShaleStatus shale_debugger_new(ShaleDevice *device, ShaleProgram *program,
                                         const ShaleDebugOptions *options,
                                         ShaleDebugger **debugger);

/* Frees its pipeline too.  Does nothing with NULL. */
SHALE_API void shale_debugger_free(ShaleDebugger *debugger);

SHALE_API ShalePipeline *shale_debugger_pipeline(ShaleDebugger *debugger);

/* Chooses the invocation to trace, and forgets the trace so far.  At first it is 0, 0, 0 of the
 * last stage.  A pixel is traced once for each primitive that shades it, up to the last 64. */
SHALE_API ShaleStatus shale_debugger_follow(ShaleDebugger *debugger, ShaleStage stage, uint32_t x,
                                            uint32_t y, uint32_t z);

/* Where that pixel is in a target of this height, whichever way gl_FragCoord counts.  Drawing with
 * this as the scissor saves time; derivatives still see the pixel's neighbours. */
SHALE_API ShaleRect shale_debugger_followed_pixel(const ShaleDebugger *debugger, uint32_t height);

/* Notes add up from draw to draw, until this forgets those of the given ShaleDebugNotes. */
SHALE_API void shale_debugger_forget(ShaleDebugger *debugger, uint32_t notes);

/* Whether a source of the program calls debugPrintfEXT, which other pipelines ignore. */
SHALE_API bool shale_has_prints(const ShaleProgram *program);

/* ---- Reading the notes ---- */

typedef struct ShaleValue {
    const char *type;      /* as in "vec3"; NULL if there is no value */
    const char *text;      /* as in "(1.0, 0.5, nan)", with digits that give back the same bits */
    const double *numbers; /* by columns, elements and members; true is 1 */
    size_t count;
} ShaleValue;

typedef enum ShaleEventKind {
    /* These are found in a trace. */
    SHALE_EVENT_START = 0,      /* of an invocation */
    SHALE_EVENT_INPUT = 1,      /* a name and a value, as have the next three */
    SHALE_EVENT_OUTPUT = 2,     /* when `main` ends */
    SHALE_EVENT_ARGUMENT = 3,   /* follows ENTER */
    SHALE_EVENT_ASSIGNMENT = 4, /* a vector is given whole, whichever components were written */
    SHALE_EVENT_STATEMENT = 5,  /* one that assigns nothing, or a call that is about to be made */
    SHALE_EVENT_CONDITION = 6,  /* the value that an `if` or a `switch` tests */
    SHALE_EVENT_ENTER = 7,      /* the function's name */
    SHALE_EVENT_RETURN = 8,     /* the value, if any */
    SHALE_EVENT_ROUND = 9,      /* `count` is its number, from 1; may have the loop's index */
    SHALE_EVENT_LOOP_END = 10,  /* after `count` rounds */
    SHALE_EVENT_DISCARD = 11,
    SHALE_EVENT_GAP = 12, /* `count` rounds or events are left out */

    SHALE_EVENT_PRINT = 13,

    /* Faults.  Outside a trace, `count` tells how often it happened. */
    SHALE_EVENT_NOT_FINITE = 14, /* a NaN or an infinity is made, or comes in from outside */
    SHALE_EVENT_DOMAIN = 15,     /* an operation is undefined for its operands */
    SHALE_EVENT_INDEX = 16,      /* an index is out of range */
    SHALE_EVENT_UNSET = 17,      /* a value that was never set decides or leaves the shader */

    SHALE_EVENT_COST = 18, /* `count` is the work of a line, in simple operations on a component */
} ShaleEventKind;

typedef struct ShaleEvent {
    size_t size;
    ShaleEventKind kind;
    ShaleStage stage;
    uint32_t invocation[3];
    uint32_t depth; /* of calls; 0 in `main` */
    const char *file;
    uint32_t line, column; /* as in ShaleDiagnostic */
    const char *text;      /* for people: "uv = (0.5, 0.25)", a printed line, what the fault is */
    const char *name;      /* as in "lights[2].color"; or NULL */
    ShaleValue value;
    uint64_t count;
} ShaleEvent;

/* Here and below, `notes` is one kind. */
SHALE_API size_t shale_debugger_event_count(ShaleDebugger *debugger, ShaleDebugNotes notes);

/* Fills in `event`, whose `size` the caller has set. */
SHALE_API ShaleStatus shale_debugger_get_event(ShaleDebugger *debugger, ShaleDebugNotes notes,
                                               size_t index, ShaleEvent *event);

/* The events as text that is safe to show.  SHALE_RENDER_JSON gives an object on one line for each:
 * "version", the members of ShaleEvent that it has, and "source", the text of its line. */
SHALE_API ShaleStatus shale_debugger_report(ShaleDebugger *debugger, ShaleDebugNotes notes,
                                            const ShaleRenderOptions *options, ShaleText *output);

/* The work of each of `width` * `height` pixels, in the target's order; NULL if it is not
 * counted. */
SHALE_API const uint64_t *shale_debugger_pixel_costs(ShaleDebugger *debugger);

/* ---- Calling a function ---- */

/* Like shale_compile(), but `entry` takes the place of `main`, which the source need not have.  It
 * is an expression, such as "twice(1.25)", which sees the source's names and macros.  Or it names a
 * function, as in "twice" or, among overloads, "twice(vec2)".  Link the program, make a debugger
 * for it, and set any uniforms and textures; then call it any number of times. */
SHALE_API ShaleStatus shale_compile_entry(ShaleProgram *program, const ShaleSource *source,
                                          const ShaleCompileOptions *options, const char *entry);

/* Runs the entry once.  `arguments` are the components of a function's `in` and `inout` parameters,
 * in order.  `results` receives the value, and then each `out` and `inout` parameter, as far as
 * `result_count` goes; the rest have no type. */
SHALE_API ShaleStatus shale_debugger_call(ShaleDebugger *debugger, const double *arguments,
                                          size_t argument_count, ShaleValue *results,
                                          size_t result_count);

#ifdef __cplusplus
}
#endif

#endif
