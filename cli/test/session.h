/* session.h - the state that the commands of a [test] section work on.
 *
 *     session.c      from a file to a verdict; finds each line's command
 *     state.c        fixed-function state
 *     draw.c         vertex data, draws and dispatches
 *     frames.c       where draws go, and the probes that read it
 *     textures.c     test patterns and their sampler state
 *     values.c       uniforms, storage buffers and atomic counters
 *     queries.c      checks of what reflection reports
 *
 * A command reads its operands from `line`, and fails the test through words_fail(). */
#ifndef SHALE_CLI_TEST_SESSION_H
#define SHALE_CLI_TEST_SESSION_H

#include "host/resources.h"
#include "test/script.h"
#include "test/test.h"

enum { SESSION_BINDINGS = 96 };

typedef struct Frame {
    ShaleSurface colors[SHALE_COLOR_TARGETS];
    size_t count;
} Frame;

typedef struct TextureUnit {
    ShaleTexture texture;
    ShaleSampler sampler;
    uint32_t max_level;
} TextureUnit;

/* A column of [vertex data]. */
typedef struct Column {
    Buffer input;
    size_t type; /* a row of the table in draw.c */
    ShaleAttribute attribute;
    Buffer values;
} Column;

typedef struct Session {
    Script script;
    Words *line;
    ShaleProgram *program;
    const ShaleDeviceOptions *device_options;
    ShaleDevice *device; /* these three are made for the first command that needs them */
    ShalePipeline *pipeline;
    Uniforms uniforms;
    Buffer owned; /* pointers to memory that lasts until the test ends */

    ShaleDrawState state;
    ShaleViewport viewports[SHALE_VIEWPORTS];
    ShaleRect scissor;
    ShaleBlendEquation blend; /* kept while blending is off */
    bool is_blending;
    uint32_t patch_size;
    float tessellation_levels[6];
    Column *columns;
    size_t column_count;
    Section list; /* the lines between `newlist` and `endlist` */

    Frame window, drawn, read;
    ShaleSurface depth; /* of the window */
    double cleared_depth[4];
    double clear_color[4], clear_depth, tolerance[4];

    TextureUnit units[SHALE_TEXTURE_UNITS];
    uint32_t active_unit;

    uint32_t block_element;
    Buffer storage[SESSION_BINDINGS], counters[SESSION_BINDINGS];
} Session;

/* A null phrase ends a table.  The first phrase that starts the line counts. */
typedef struct TestCommand {
    const char *phrase;
    void (*run)(Session *session, Words *line); /* NULL if there is nothing to do */
} TestCommand;

extern const TestCommand STATE_COMMANDS[], DRAW_COMMANDS[], FRAME_COMMANDS[], TEXTURE_COMMANDS[],
    VALUE_COMMANDS[], QUERY_COMMANDS[];

/* session.c */

/* Fails the test unless a call on the pipeline went well. */
bool session_check(Session *session, ShaleStatus status);

/* Reads the phrase of a command in the table; NULL if the line starts with none. */
const TestCommand *command_in(const TestCommand *table, Words *line);

/* Zeroed. */
void *session_memory(Session *session, size_t size);

/* state.c */
void state_begin(Session *session);

/* draw.c */
bool draw_read_vertex_data(Session *session, const Section *section);

/* frames.c */

void frames_begin(Session *session);
ShaleTarget frames_target(Session *session);

/* textures.c */

/* Reads a name such as GL_RGBA8. */
ShalePixelFormat words_format(Words *line);

/* Reads a unit's number; NULL, and a failed test, if it has no texture. */
TextureUnit *words_texture(Session *session, Words *line);

/* values.c */

/* A float or double in hexadecimal is its bits. */
Component words_component(Words *line, ShaleBaseType type);

#endif
