/* reduce.c - adds up a million numbers with a compute shader.
 *
 *     cc -I include examples/reduce.c build/lib/libshale.a -lm -pthread && ./a.out */
#include <shale/run.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 1000000, GROUP_SIZE = 256 };

/* Each group sums its part as a tree in shared memory, and adds that to the total. */
static const char SHADER[] =
    "#version 430\n"
    "layout(local_size_x = 256) in;\n"
    "layout(std430) readonly buffer Numbers { uint numbers[]; };\n"
    "layout(std430) buffer Total { uint total; };\n"
    "shared uint partial[256];\n"
    "void main() {\n"
    "    uint own = gl_LocalInvocationIndex, i = gl_GlobalInvocationID.x;\n"
    "    partial[own] = i < uint(numbers.length()) ? numbers[i] : 0u;\n"
    "    for (uint span = 128u; span > 0u; span /= 2u) {\n"
    "        barrier();\n"
    "        if (own < span) partial[own] += partial[own + span];\n"
    "    }\n"
    "    if (own == 0u) atomicAdd(total, partial[0]);\n"
    "}\n";

static uint32_t numbers[COUNT];

static void check(const ShalePipeline *pipeline, ShaleStatus status)
{
    if (status == SHALE_OK) return;
    fprintf(stderr, "%s\n", pipeline ? shale_pipeline_error(pipeline) : shale_status_text(status));
    exit(1);
}

int main(void)
{
    ShaleProgram *program = shale_program_new(NULL);
    ShaleSource source = {sizeof source, SHALE_STAGE_COMPUTE, "reduce.comp", SHADER,
                          strlen(SHADER)};
    shale_compile(program, &source, NULL);
    shale_link(program, NULL);
    check(NULL, shale_optimize(program, NULL));

    ShaleDevice *device;
    ShalePipeline *pipeline;
    check(NULL, shale_device_new(NULL, &device));
    check(NULL, shale_pipeline_new(device, program, &pipeline));

    uint32_t total = 0;
    for (uint32_t i = 0; i < COUNT; i++)
        numbers[i] = i % 1000;
    check(pipeline, shale_set_buffer(pipeline, "Numbers", numbers, sizeof numbers));
    check(pipeline, shale_set_buffer(pipeline, "Total", &total, sizeof total));
    check(pipeline, shale_dispatch(pipeline, (COUNT + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1));
    printf("total: %lu\n", (unsigned long)total);

    shale_pipeline_free(pipeline);
    shale_device_free(device);
    shale_program_free(program);
    return 0;
}
