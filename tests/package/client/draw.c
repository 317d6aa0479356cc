/* draw.c - optimizes the fragment shader on standard input, draws one pixel of it with the JIT, and
 * prints that pixel. */
#include <shale/run.h>

#include <stdio.h>

int main(void)
{
    char text[1024];
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "<stdin>", text,
                          fread(text, 1, sizeof text, stdin)};
    ShaleProgram *program = shale_program_new(NULL);
    shale_compile(program, &source, NULL);
    shale_link(program, NULL);
    ShaleStatus status = shale_optimize(program, NULL);

    ShaleDevice *device = NULL;
    ShalePipeline *pipeline = NULL;
    ShaleDeviceOptions options = {.size = sizeof options, .engine = SHALE_ENGINE_JIT};
    unsigned char pixel[4];
    ShaleSurface surface = {.pixels = pixel, .format = SHALE_PIXEL_RGBA8, .width = 1, .height = 1};
    ShaleTarget target = {.size = sizeof target, .colors = {&surface}};
    if (status == SHALE_OK) status = shale_device_new(&options, &device);
    if (status == SHALE_OK) status = shale_pipeline_new(device, program, &pipeline);
    if (status == SHALE_OK) status = shale_draw_frame(pipeline, &target, NULL);
    if (status == SHALE_OK)
        printf("%d %d %d %d\n", pixel[0], pixel[1], pixel[2], pixel[3]);
    else
        puts(shale_status_text(status));

    shale_pipeline_free(pipeline);
    shale_device_free(device);
    shale_program_free(program);
    return status != SHALE_OK;
}
