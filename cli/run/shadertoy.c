/* shadertoy.c - gives a shader from Shadertoy its channels and its Common tab, and keeps the usual
 * uniforms up to date in any shader that declares them. */
#include "run/run.h"

#include "io/files.h"

#include "shale/source.h"

#include <stdio.h>
#include <string.h>

static const char *const CHANNELS[SHALE_SHADERTOY_CHANNELS] = {"iChannel0", "iChannel1",
                                                               "iChannel2", "iChannel3"};

ExitStatus shadertoy_wrap(const Run *run, Pass *pass, ShaleSource *source)
{
    ShaleShadertoyOptions options = {.size = sizeof options};
    for (size_t i = 0; i < LENGTH_OF(CHANNELS); i++) {
        const Assignment *texture = assignment_for(&run->settings.textures, pass, CHANNELS[i]);
        if (texture) options.channel_types[i] = texture_sampler_type(texture->value);
    }
    const char *path = run->settings.common;
    Buffer text = {0};
    ExitStatus status = path ? file_read_text(path, &text, NULL) : EXIT_OK;
    if (status == EXIT_OK) {
        ShaleSource common = {sizeof common, source->stage, path ? path_for_messages(path) : NULL,
                              buffer_string(&text), text.length};
        if (path) options.common = &common;
        ShaleText whole;
        ShaleStatus result = shale_wrap_shadertoy(pass->compiler.program, source, &options, &whole);
        status = compiler_status(&pass->compiler, result, NULL);
        source->text = whole.bytes;
        source->length = whole.length;
    }
    buffer_free(&text);
    return status;
}

/* A shader may declare fewer components than are offered, as in `vec2 iResolution`. */
static void offer(const Run *run, const Pass *pass, const char *name, const double values[3])
{
    ShaleResource uniform;
    uint32_t element;
    if (!resource_named(pass->compiler.program, SHALE_RESOURCES_UNIFORMS, name, &uniform,
                        &element) ||
        assignment_for(&run->settings.uniforms, pass, uniform.name) ||
        assignment_for(&run->settings.uniforms, pass, name))
        return;
    shale_set_uniform(pass->pipeline, name, SHALE_DATA_DOUBLE, values,
                      uniform.rows < 3 ? uniform.rows : 3);
}

void shadertoy_begin_frame(const Run *run, const Pass *pass, uint32_t frame)
{
    const RunSettings *settings = &run->settings;
    const double time[3] = {settings->start + frame / settings->fps};
    offer(run, pass, "iTime", time);
    offer(run, pass, "iGlobalTime", time);
    offer(run, pass, "u_time", time);
    offer(run, pass, "iFrame", (const double[3]){frame});
    if (frame) return;

    const double size[3] = {settings->size.width, settings->size.height, 1};
    offer(run, pass, "iResolution", size);
    offer(run, pass, "u_resolution", size);
    offer(run, pass, "iTimeDelta", (const double[3]){1 / settings->fps});
    offer(run, pass, "iFrameRate", (const double[3]){settings->fps});
    offer(run, pass, "iSampleRate", (const double[3]){44100});
}

void shadertoy_note_texture(const Run *run, const Pass *pass, const char *name,
                            const ShaleTexture *texture)
{
    for (int i = 0; i < SHALE_SHADERTOY_CHANNELS; i++) {
        if (strcmp(name, CHANNELS[i]) != 0) continue;
        char element[sizeof "iChannelResolution[0]"];
        snprintf(element, sizeof element, "iChannelResolution[%d]", i);
        offer(run, pass, element,
              (const double[3]){texture->width, texture->height,
                                texture->is_3d ? texture->layers : 1});
    }
}
