/* shale.h - check, link, optimize and print GLSL.
 *
 * A ShaleProgram is one compilation.  It moves one way through these steps:
 *
 *     ShaleProgram *program = shale_program_new(NULL);
 *     ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", text, strlen(text)};
 *     ShaleText output;
 *     shale_compile(program, &source, NULL);             once for each source
 *     shale_link(program, NULL);
 *     shale_optimize(program, NULL);                     may be left out
 *     if (shale_emit(program, source.stage, NULL, &output) != SHALE_OK)
 *         shale_render_diagnostics(program, NULL, &output);
 *     puts(output.bytes);
 *     shale_program_free(program);
 *
 * Errors.  No function prints, exits or reads a file.  A null pointer, an unknown value or a call
 * out of order gives a status and changes nothing.  Once a step has failed on the shader or for
 * memory, the later steps return the same status, so it is enough to test the last.
 *
 * Structs.  A struct that starts with `size` may gain fields at its end.  Zero it, and set `size`
 * to its sizeof.  Zero is the default of every field, and a null pointer to options means all the
 * defaults.  Enums may gain values.
 *
 * Memory.  What the caller passes in is not used after the call returns.  What a function hands
 * back belongs to the program, and lasts until the program is reset or freed.
 *
 * Threads.  Programs share nothing.  Each may be used by one thread at a time, except that any
 * thread may cancel it.  A thread needs 256 KB of stack.  Its floating-point mode changes no
 * result, and is left as it was found; callbacks run in the default mode. */
#ifndef SHALE_SHALE_H
#define SHALE_SHALE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SHALE_VERSION_MAJOR 0
#define SHALE_VERSION_MINOR 1
#define SHALE_VERSION_PATCH 0

#if defined(_WIN32) && defined(SHALE_BUILDING_LIBRARY)
#define SHALE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SHALE_API __attribute__((visibility("default")))
#else
#define SHALE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics ---- */

typedef enum ShaleStatus {
    SHALE_OK = 0,
    SHALE_ERROR_SHADER = 1,      /* a shader is wrong, or past a limit: see the diagnostics */
    SHALE_ERROR_ARGUMENT = 2,    /* a null pointer, or a value or name that is not known */
    SHALE_ERROR_ORDER = 3,       /* the call does not fit the step that the program has reached */
    SHALE_ERROR_MEMORY = 4,      /* the allocator failed, or the memory limit was reached */
    SHALE_ERROR_UNSUPPORTED = 5, /* this build or this machine cannot do it */
    SHALE_ERROR_CANCELLED = 6,
} ShaleStatus;

/* In pipeline order. */
typedef enum ShaleStage {
    SHALE_STAGE_VERTEX = 0,
    SHALE_STAGE_TESS_CONTROL = 1,
    SHALE_STAGE_TESS_EVALUATION = 2,
    SHALE_STAGE_GEOMETRY = 3,
    SHALE_STAGE_FRAGMENT = 4,
    SHALE_STAGE_COMPUTE = 5,
} ShaleStage;

#define SHALE_STAGE_COUNT 6

/* A result.  It has a NUL after its last byte; after a failure it is empty, never null. */
typedef struct ShaleText {
    const char *bytes;
    size_t length;
} ShaleText;

/* The version of the library in use, such as "0.1.0". */
SHALE_API const char *shale_version(void);

/* A few words, such as "out of memory". */
SHALE_API const char *shale_status_text(ShaleStatus status);

/* "vertex", "tessellation control", ...; NULL if there is no such stage. */
SHALE_API const char *shale_stage_name(ShaleStage stage);

/* ---- Programs ---- */

typedef struct ShaleProgram ShaleProgram;

typedef struct ShaleProgramOptions {
    size_t size;
    /* The allocator: give both functions, or neither for malloc and free.  `allocate` returns NULL,
     * or memory aligned as malloc's is.  It is asked for few and large blocks. */
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory, size_t size);
    void *allocator_user;
    size_t memory_limit; /* in bytes; if not 0, it replaces the limit MaxMemoryMegabytes */
} ShaleProgramOptions;

/* An empty program, or NULL if there is no memory or the options are wrong. */
SHALE_API ShaleProgram *shale_program_new(const ShaleProgramOptions *options);

/* Frees the program and all that it handed back.  NULL is allowed. */
SHALE_API void shale_program_free(ShaleProgram *program);

/* Empties the program for another compilation, whatever went wrong in the last.  It keeps its
 * settings and its warm memory, which makes this the fast way through a batch. */
SHALE_API void shale_program_reset(ShaleProgram *program);

/* Makes the step in progress fail soon with SHALE_ERROR_CANCELLED, and so every later one, until
 * the program is reset.  May be called from any thread, or from a signal handler.  NULL is allowed.
 */
SHALE_API void shale_program_cancel(ShaleProgram *program);

/* One line on why the latest call that failed did so, such as "unknown warning 'unusd'; did you
 * mean 'unused-variable'?".  Never null, and valid until the next call on the program. */
SHALE_API const char *shale_last_error(const ShaleProgram *program);

/* ---- Settings ----
 *
 * These describe the implementation that shaders are checked against.  Make them before the first
 * source is compiled.  They are named by text, so that a tool can pass on what its user typed. */

typedef enum ShaleNameList {
    SHALE_NAMES_LIMITS = 0,
    SHALE_NAMES_WARNINGS = 1,
    SHALE_NAMES_EXTENSIONS = 2,
    SHALE_NAMES_PASSES = 3,
} ShaleNameList;

/* The names that the settings take, one for each index from 0; NULL past the last. */
SHALE_API const char *shale_name_at(ShaleNameList list, size_t index);

/* Sets a limit, such as "MaxDrawBuffers" or "MaxSteps": docs/reference/limits.md lists them.  The
 * defaults are generous.  A pipeline keeps to the limits of its program. */
SHALE_API ShaleStatus shale_set_limit(ShaleProgram *program, const char *name, int64_t value);

/* Reads a limit, at any step. */
SHALE_API ShaleStatus shale_get_limit(ShaleProgram *program, const char *name, int64_t *value);

/* Sets the resource limits to the least that a GLSL version guarantees. */
SHALE_API ShaleStatus shale_set_minimum_limits(ShaleProgram *program, uint32_t version);

/* Switches a warning, or "all", on or off.  All are on at first. */
SHALE_API ShaleStatus shale_set_warning(ShaleProgram *program, const char *name, bool enabled);

/* Makes an extension, such as "GL_OES_standard_derivatives", or "all", available to shaders or not.
 * All are available at first. */
SHALE_API ShaleStatus shale_set_extension(ShaleProgram *program, const char *name, bool available);

/* Switches an optimization, or "all", on or off.  All are on at first. */
SHALE_API ShaleStatus shale_set_pass(ShaleProgram *program, const char *name, bool enabled);

/* ---- Compiling ---- */

typedef struct ShaleSource {
    size_t size;
    ShaleStage stage;
    const char *name; /* for messages; may be null */
    const char *text; /* need not end with a NUL */
    size_t length;
} ShaleSource;

/* An #include line.  The library fills in the question, and the callback the answer. */
typedef struct ShaleInclude {
    size_t size;
    const char *path;     /* as written, without its quotes or angle brackets */
    const char *includer; /* the name of the file that holds the line */
    bool is_angled;

    /* The answer is copied before the callback is called again or shale_compile() returns. */
    const char *name; /* for messages and #pragma once: the same file has the same name */
    const char *text;
    size_t length;
} ShaleInclude;

/* Returns false if there is no such file.  It must not call the program. */
typedef bool ShaleIncludeCallback(void *user, ShaleInclude *include);

typedef enum ShaleCompileFlag {
    SHALE_COMPILE_WARNINGS_ARE_ERRORS = 1 << 0,
    SHALE_COMPILE_WARN_EXTENSIONS = 1 << 1, /* as if each enabled extension were set to `warn` */
    SHALE_COMPILE_WEBGL = 1 << 2,           /* add WebGL 1's or 2's rules, by the version */
    /* Only warn about what glsl-optimizer let pass: `#extension` after code, and in GLSL ES a
     * missing default precision and a global whose initializer is not constant.  The output is
     * legal. */
    SHALE_COMPILE_LENIENT = 1 << 3,
    SHALE_COMPILE_VULKAN = 1 << 4, /* the source is Vulkan GLSL (GL_KHR_vulkan_glsl) */
} ShaleCompileFlag;

typedef struct ShaleCompileOptions {
    size_t size;
    uint32_t flags; /* ShaleCompileFlag */
    /* For a source with no #version line; 0 means 110, or for WebGL 100.  100, 300, 310 and 320 are
     * GLSL ES. */
    uint32_t default_version;
    const char *const *defines; /* each "NAME", which means 1, or "NAME=TEXT" */
    size_t define_count;
    ShaleIncludeCallback *include; /* if null, #include is an error */
    void *include_user;
} ShaleCompileOptions;

/* Checks a source and adds it to the program.  It needs no `main`, and a stage may have several.
 * After a source that is wrong, more can still be compiled, for their messages. */
SHALE_API ShaleStatus shale_compile(ShaleProgram *program, const ShaleSource *source,
                                    const ShaleCompileOptions *options);

/* Runs the preprocessor alone.  The source is not added to the program, but its messages are. */
SHALE_API ShaleStatus shale_preprocess(ShaleProgram *program, const ShaleSource *source,
                                       const ShaleCompileOptions *options, ShaleText *output);

/* Whether a source of that stage has been compiled. */
SHALE_API bool shale_has_stage(const ShaleProgram *program, ShaleStage stage);

/* ---- Linking ---- */

typedef enum ShaleLinkFlag {
    SHALE_LINK_SEPARABLE = 1 << 0, /* as GL_PROGRAM_SEPARABLE */
    /* The program is all there is, as for glLinkProgram.  Without this flag, a missing stage is
     * taken to be whatever suits its neighbours. */
    SHALE_LINK_COMPLETE = 1 << 1,
    /* Only joins each stage, for a driver to link later: enough to optimize and emit, but not to
     * run.  Resources get no locations, and are not counted against the limits. */
    SHALE_LINK_STAGES_APART = 1 << 2,
    /* The same for sources that others of their stage will join: no definition is missed, not even
     * `main`, and the optimizer keeps every function and global. */
    SHALE_LINK_OPEN = 1 << 3,
    /* Gives each sampler, image and block with no binding one of its own.  Reflection reports it
     * and shale's engines use it; GLSL output leaves it to the host to tell the driver. */
    SHALE_LINK_ASSIGN_BINDINGS = 1 << 4,
} ShaleLinkFlag;

typedef struct ShaleLinkOptions {
    size_t size;
    uint64_t flags; /* ShaleLinkFlag */
} ShaleLinkOptions;

/* Joins the sources of each stage, matches the stages with each other, and assigns locations. */
SHALE_API ShaleStatus shale_link(ShaleProgram *program, const ShaleLinkOptions *options);

/* ---- Optimizing ---- */

typedef enum ShaleOptimizeFlag {
    SHALE_OPTIMIZE_EXACT = 1 << 0, /* change no bit of any result */
    SHALE_OPTIMIZE_SIZE = 1 << 1,  /* inline and unroll only where the text gets shorter */
    /* Drops the varyings that the next stage does not read, and moves constant ones into it.  The
     * stages then work only with each other, and transform feedback sees only the outputs that the
     * source marks for it.  Has no effect unless the link matched the stages, as not separable. */
    SHALE_OPTIMIZE_ACROSS_STAGES = 1 << 3,
    SHALE_OPTIMIZE_FOR_RUNNING = 1 << 2, /* unroll less, since the JIT gains little from it */
} ShaleOptimizeFlag;

typedef struct ShaleOptimizeOptions {
    size_t size;
    uint32_t flags;        /* ShaleOptimizeFlag */
    uint32_t unroll_limit; /* the most rounds of a loop that is unrolled; 0 for the default */
    /* If these are not null, `dump` receives the IR after each run of the pass with that name. */
    const char *dump_after;
    ShaleText *dump;
} ShaleOptimizeOptions;

/* Turns a loose uniform or a specialization constant of a linked program into a constant, before
 * shale_optimize().  A specialization constant also goes by its id, as in "7".  The value is what
 * would stand in the brackets of its type's constructor: "true", "1, 0.5, 0". */
SHALE_API ShaleStatus shale_specialize(ShaleProgram *program, const char *name, const char *value);

/* Optimizes every stage of a linked program, once. */
SHALE_API ShaleStatus shale_optimize(ShaleProgram *program, const ShaleOptimizeOptions *options);

/* ---- Printing ---- */

typedef enum ShaleFormat {
    SHALE_FORMAT_GLSL = 0, /* in the version of the source, unless another is asked for */
    /* IR, AST and LLVM are for people to read, and change with the compiler. */
    SHALE_FORMAT_IR = 1,
    SHALE_FORMAT_AST = 2,     /* needs no link */
    SHALE_FORMAT_LLVM = 3,    /* what the JIT compiles, if every texture and target is RGBA8 */
    SHALE_FORMAT_VEC4 = 4,    /* a listing of the code of vec4.h, for hardware that lacks nothing */
    SHALE_FORMAT_ARB = 5,     /* ARB_vertex_program or ARB_fragment_program text */
    SHALE_FORMAT_METAL = 6,   /* see docs/reference/metal.md; it cannot be minified */
    SHALE_FORMAT_BUILDER = 7, /* C that builds the IR again, for work on the compiler itself */
    SHALE_FORMAT_SPIRV = 8,   /* a binary module: see spirv.h.  Minifying strips its names */
} ShaleFormat;

typedef enum ShaleEmitFlag {
    SHALE_EMIT_MINIFY = 1 << 0, /* short names and no spare characters; the interface stays */
    /* Otherwise an optimized shader leaves out each loose uniform that it does not read, unless
     * that has a location or a binding. */
    SHALE_EMIT_KEEP_UNIFORMS = 1 << 1,
    SHALE_EMIT_LOWER_PRECISION = 1 << 2, /* the IR shows mediump and lowp as 16-bit operations */
    /* With a `version`, uniform blocks become loose uniforms even if that version has blocks. */
    SHALE_EMIT_FLATTEN_BLOCKS = 1 << 3,
} ShaleEmitFlag;

typedef struct ShaleEmitOptions {
    size_t size;
    uint32_t flags; /* ShaleEmitFlag */
    ShaleFormat format;
    /* If not null, GLSL output gives the interface short names too.  On entry, this is the map of
     * names that earlier calls left, or empty; on success, it also has the names that were added.
     * Pass one map through all shaders that must agree.  It is text: a version line, then a line
     * "OLD NEW" for each name. */
    ShaleText *renames;
    const char *entry; /* the name of Metal's entry point; null for "xlatMtlMain" */
    /* The version of GLSL to print, or null for the source's: "100es", "330", "150compatibility",
     * "450vulkan".  What that cannot express is an error in the shader.  See
     * docs/reference/translation.md. */
    const char *version;
    /* If not null, receives what the host must find in another way in that version: the line
     * "shale-moves 1", and then lines such as "vert uniform Camera.view Camera_view". */
    ShaleText *moves;
    const struct ShaleSpirvOptions *spirv; /* see spirv.h; null for the defaults */
} ShaleEmitOptions;

/* Whether the text is one that ShaleEmitOptions takes as its `version`. */
SHALE_API bool shale_is_version(const char *version);

/* Prints one stage of a linked program, before or after shale_optimize(), any number of times. */
SHALE_API ShaleStatus shale_emit(ShaleProgram *program, ShaleStage stage,
                                 const ShaleEmitOptions *options, ShaleText *output);

/* Writes any output as the definition of a static array in C or C++: of `uint32_t` for SPIR-V, and
 * otherwise of `char`, with a NUL at its end.  The name must be an identifier that C leaves free.
 */
SHALE_API ShaleStatus shale_make_c_array(ShaleProgram *program, const char *name, ShaleText data,
                                         ShaleText *output);

/* ---- Statistics ---- */

/* The work of one invocation if it took every branch.  A function counts at each call.  A loop
 * counts once for each round if its header is constant, and otherwise once. */
typedef struct ShaleStatistics {
    size_t size;
    uint64_t arithmetic;  /* operators and built-in functions, by component */
    uint64_t lookups;     /* in textures and images */
    uint64_t branches;    /* `if`, `switch`, `discard`, and the test of a loop */
    uint64_t live_values; /* the most components that are held at once: a guide to registers */
} ShaleStatistics;

/* Measures one stage of a linked program, before or after shale_optimize().  The caller sets
 * `size`. */
SHALE_API ShaleStatus shale_get_statistics(ShaleProgram *program, ShaleStage stage,
                                           ShaleStatistics *statistics);

/* What the code of a stage holds, each thing once, however often it runs and however wide it is. */
typedef struct ShaleCounts {
    size_t size;
    uint32_t operations; /* operators, built-in functions, and stores of constants */
    uint32_t lookups;    /* in textures; and `discard` */
    uint32_t branches;   /* `if`, `switch`, loops and `return` */
} ShaleCounts;

/* Like shale_get_statistics(). */
SHALE_API ShaleStatus shale_get_counts(ShaleProgram *program, ShaleStage stage,
                                       ShaleCounts *counts);

/* ---- Diagnostics ---- */

typedef enum ShaleSeverity {
    SHALE_SEVERITY_NOTE = 0, /* belongs to the warning or error before it */
    SHALE_SEVERITY_WARNING = 1,
    SHALE_SEVERITY_ERROR = 2,
} ShaleSeverity;

/* Lines follow #line.  Lines and columns count from 1, columns in bytes.  The strings may hold any
 * bytes that the shader does; shale_render_diagnostics() makes them safe to show. */
typedef struct ShaleDiagnostic {
    size_t size;
    ShaleSeverity severity;
    uint32_t source_number; /* the value of __FILE__ */
    const char *message;
    const char *warning; /* its name, also when it was made an error; otherwise null */
    /* A message about the whole program has zeros for its place, and no file if there are several.
     */
    const char *file;
    uint32_t line;
    uint32_t column;
    uint32_t end_line; /* where the text after the range starts */
    uint32_t end_column;
} ShaleDiagnostic;

/* How many errors, warnings and notes are listed. */
SHALE_API size_t shale_diagnostic_count(const ShaleProgram *program);

/* How many errors were found.  Only the first few are listed. */
SHALE_API size_t shale_error_count(const ShaleProgram *program);

/* Fills in `diagnostic`, whose `size` the caller has set. */
SHALE_API ShaleStatus shale_get_diagnostic(ShaleProgram *program, size_t index,
                                           ShaleDiagnostic *diagnostic);

typedef enum ShaleRenderStyle {
    SHALE_RENDER_FULL = 0,  /* "file:line:column: error: text", the line, and the range marked */
    SHALE_RENDER_SHORT = 1, /* the first of those lines alone */
    SHALE_RENDER_JSON = 2,  /* an object on one line for each error or warning, with its notes */
} ShaleRenderStyle;

typedef enum ShaleRenderFlag {
    SHALE_RENDER_COLOR = 1 << 0, /* with ANSI escapes */
} ShaleRenderFlag;

typedef struct ShaleRenderOptions {
    size_t size;
    uint32_t flags; /* ShaleRenderFlag */
    ShaleRenderStyle style;
} ShaleRenderOptions;

/* All the diagnostics so far, as valid UTF-8 in which no control character of a shader is raw. */
SHALE_API ShaleStatus shale_render_diagnostics(ShaleProgram *program,
                                               const ShaleRenderOptions *options,
                                               ShaleText *output);

/* ---- For tools that write messages of their own ---- */

/* How many bytes at the start of the text are safe to show: valid UTF-8 with no control character.
 */
SHALE_API size_t shale_printable_length(const char *text, size_t length);

/* Whichever of the candidates `word` is most likely a misspelling of, or NULL if none is near. */
SHALE_API const char *shale_suggest(const char *word, const char *const *candidates, size_t count);

#ifdef __cplusplus
}
#endif

#endif
