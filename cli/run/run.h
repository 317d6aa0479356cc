/* run.h - what the files of `shale run` share.
 *
 *     ../run.c       the options, and the order of the steps
 *     pass.c         compiles one program, and runs it for one frame
 *     shadertoy.c    makes a whole shader of a mainImage(), and keeps its uniforms up to date
 *     inputs.c       matches NAME=VALUE options with what the shaders declare; uniforms
 *     textures.c     --texture and --sampler
 *     storage.c      --buffer, --image and --save
 *     scene.c        vertex inputs and the camera
 *     frames.c       the loop over frames, their files and their times
 *     debugging.c    --trace, --find-nan, --heatmap and debugPrintfEXT */
#ifndef SHALE_CLI_RUN_RUN_H
#define SHALE_CLI_RUN_RUN_H

#include "compile/compiler.h"
#include "host/picture.h"
#include "host/progress.h"
#include "host/resources.h"
#include "run/mesh.h"
#include "shale/debug.h"

/* An option of the form [PASS:]NAME=VALUE. */
typedef struct Assignment {
    char *text;       /* holds the next three */
    const char *pass; /* NULL for each pass that declares the name */
    const char *name;
    const char *value;
} Assignment;

typedef struct Assignments {
    Assignment *items;
    size_t count;
} Assignments;

typedef struct Extent {
    uint32_t width, height;
} Extent;

typedef struct Camera {
    double yaw, pitch; /* in degrees */
    double distance;   /* in the mesh's radii */
} Camera;

/* The invocation to trace: [PASS:]X[,Y[,Z]]. */
typedef struct Followed {
    const char *text;
    size_t pass_length;
    size_t count; /* of the numbers; 0 if nothing is traced */
    bool is_vertex;
    uint32_t at[3];
} Followed;

typedef struct DebugSettings {
    Followed followed;
    const char *heatmap;
    uint32_t most_lines;
    bool finds_faults, gives_json, watches;
} DebugSettings;

typedef struct RunSettings {
    CompileSettings compile;
    ShaleDeviceOptions device;
    Strings paths;
    const char *output;
    Extent size;
    uint32_t frames;
    double fps, start;
    double clear[4];
    bool keeps_alpha, prints_time;
    Assignments uniforms, textures, samplers;
    Assignments passes;
    const char *common;
    const char *mesh;
    Assignments attributes;
    Camera camera;
    uint32_t groups[3];
    Assignments buffers, images, saves;
    DebugSettings debug;
    const char *entry; /* what `shale eval` runs in place of main */
} RunSettings;

extern const RunSettings RUN_DEFAULTS;

typedef struct Pass Pass;

/* A sampler that reads the latest frame of a pass. */
typedef struct Feed {
    const char *name;
    const Pass *from;
    ShaleSampler sampler;
} Feed;

/* A storage buffer or an image, which shaders may write and --save may keep. */
typedef struct Store {
    Buffer name;
    Buffer bytes;
    ShaleSurface image;
} Store;

/* A program that runs once for each frame. */
struct Pass {
    const char *name;
    Compiler compiler;
    ShalePipeline *pipeline;
    ShaleDebugger *debugger; /* which then holds the pipeline; or NULL */
    uint32_t notes;          /* the ShaleDebugNotes that it takes */
    ShaleRect only;          /* unless it is empty, all of the frame that is drawn */
    Uniforms uniforms;
    bool computes, draws_vertices;
    bool is_read;        /* by a Feed */
    ShaleSurface latest; /* the frame that was finished last */
    ShaleSurface next;   /* if the pass is read, where it draws meanwhile */
    uint32_t groups[3];
    Feed *feeds;
    size_t feed_count;
};

typedef struct Run {
    RunSettings settings;
    PictureKind output_kind;
    unsigned picture_flags; /* PictureFlag */
    ShaleDevice *device;
    Progress progress;
    bool counts_rows; /* and not frames */
    Pass *passes;     /* in the order that they run; the last, named "image", makes the output */
    size_t pass_count;
    Mesh mesh;
    ShaleSurface depth;
    Store *stores;
    size_t store_count;
    Buffer texels;  /* pointers to the memory of textures */
    double started; /* by clock_seconds(), moved on by the time that files took */
} Run;

static inline Pass *run_image_pass(const Run *run)
{
    return &run->passes[run->pass_count - 1];
}

/* Whether row 0 of a target, texture or image is the top of its picture, and not the bottom. */
static inline bool run_starts_at_top(const Run *run)
{
    return run->settings.compile.vulkan;
}

/* ../run.c: the first steps of a run, and its last. */

void run_plan(Run *run);
ExitStatus run_prepare(Run *run); /* compiles the passes, and binds their inputs */
void run_close(Run *run);
void run_settings_free(RunSettings *settings);

/* pass.c */

ExitStatus pass_compile(Run *run, Pass *pass, const char *const *paths, size_t count);
void pass_make_targets(Run *run, Pass *pass);
ExitStatus pass_run(Run *run, Pass *pass);
void pass_free(Pass *pass);

/* Reports a failed call on the pass's pipeline. */
ExitStatus pass_status(const Pass *pass, ShaleStatus status);

/* shadertoy.c */

/* If the source is from Shadertoy, gives it the text of a whole shader. */
ExitStatus shadertoy_wrap(const Run *run, Pass *pass, ShaleSource *source);

/* Sets the clock and the size, in the uniforms that are declared and not given by --uniform. */
void shadertoy_begin_frame(const Run *run, const Pass *pass, uint32_t frame);
void shadertoy_note_texture(const Run *run, const Pass *pass, const char *name,
                            const ShaleTexture *texture);

/* inputs.c */

OptionReader option_assignment; /* adds to an Assignments */
void assignments_free(Assignments *assignments);

/* The one that counts for this name in a pass, or NULL: the last, unless another names the pass. */
const Assignment *assignment_for(const Assignments *assignments, const Pass *pass,
                                 const char *name);

/* The same for an element of a resource, whose name it leaves in `name`.  An array's own name
 * stands for its first element. */
const Assignment *assignment_for_element(const Assignments *assignments, const Pass *pass,
                                         const ShaleResource *resource, uint32_t element,
                                         Buffer *name);

/* NULL if there is none. */
Pass *pass_named(const Run *run, const char *name);

/* Reports each option that names something which no shader declares, with what they do declare. */
ExitStatus inputs_check_names(const Run *run);
ExitStatus inputs_set_uniforms(const Run *run, const Pass *pass);

/* Reads up to `most` numbers with commas between; 0 if the text is anything else. */
size_t parse_numbers(const char *text, double *numbers, size_t most);
bool parse_extent(const char *text, Extent *extent);
Strings split_at_commas(const char *text);

/* textures.c */

/* The type of sampler that suits the value of a --texture, such as "samplerCube". */
const char *texture_sampler_type(const char *value);

/* Adds the picture files that the value names. */
void texture_add_paths(const char *value, Strings *paths);
ExitStatus textures_bind(Run *run, Pass *pass);
ExitStatus textures_bind_feeds(const Run *run, const Pass *pass);
void textures_free(Run *run);

/* storage.c */

ExitStatus storage_bind(Run *run, Pass *pass);

/* The first that any pass declares, or NULL. */
const ShaleSurface *storage_first_image(const Run *run);
ExitStatus storage_check_saves(const Run *run);
ExitStatus storage_save(const Run *run);
void storage_free(Run *run);

/* scene.c */

ExitStatus scene_load(Run *run);

/* For a linked fragment shader: a vertex shader that feeds its inputs from the mesh. */
void scene_write_vertex_shader(const Run *run, ShaleProgram *fragment, Buffer *out);
ExitStatus scene_bind(const Run *run, const Pass *pass);

/* frames.c */

/* Settles the kind of output, and exits if the path is of no use. */
void frames_plan(Run *run, const Strings *inputs);
ExitStatus frames_run(Run *run);

/* debugging.c, in the order of their use.  The options are for a RunSettings. */

extern const Option FOLLOWING_OPTIONS[];
extern const Option DEBUG_OPTIONS[];

void debugging_plan(Run *run, const Strings *inputs);

/* Makes the pass's pipeline, inside a debugger if anything is to be seen of it. */
ShaleStatus debugging_open_pipeline(const Run *run, Pass *pass);
ExitStatus debugging_aim(const Run *run, Pass *pass);
void debugging_before_draw(const Pass *pass);
ExitStatus debugging_after_draw(Run *run, const Pass *pass, bool has_failed);
ExitStatus debugging_finish(const Run *run);

/* picture_write() for a target or an image of the run. */
ExitStatus frames_write_picture(const Run *run, const char *path, const ShaleSurface *surface,
                                unsigned flags);

#endif
