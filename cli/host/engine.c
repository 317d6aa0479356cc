/* engine.c - from the command line to a ShaleDevice. */
#include "host/engine.h"

static const char *read_step_limit(const Option *option, const char *text, void *field)
{
    (void)option;
    uint64_t *limit = field;
    return parse_decimal(text, UINT32_MAX, limit) && *limit ? NULL
                                                            : "a number from 1 to 4294967295";
}

static const char *read_vectors(const Option *option, const char *text, void *field)
{
    static const ShaleVectors CHOICES[] = {SHALE_VECTORS_WIDEST, SHALE_VECTORS_512,
                                           SHALE_VECTORS_256, SHALE_VECTORS_128,
                                           SHALE_VECTORS_BASELINE};
    int place;
    const char *expected = option_choice(option, text, &place);
    if (!expected) *(ShaleVectors *)field = CHOICES[place];
    return expected;
}

const Option ENGINE_OPTIONS[] = {
    {"--engine", "auto|interp|jit", "auto starts in the interpreter, and compiles long work",
     option_choice, offsetof(ShaleDeviceOptions, engine)},
    {"--vectors", "widest|512|256|128|baseline", "the size of the engines' vectors, in bits",
     read_vectors, offsetof(ShaleDeviceOptions, vectors)},
    {"--step-limit", "N", "stop a shader after N rounds of its loops", read_step_limit,
     offsetof(ShaleDeviceOptions, step_limit)},
    {0},
};

ShaleDevice *engine_open(ShaleDeviceOptions options)
{
    options.size = sizeof options;
    ShaleDevice *device;
    ShaleStatus status = shale_device_new(&options, &device);
    if (status == SHALE_ERROR_UNSUPPORTED)
        report_usage("the JIT cannot be loaded; use --engine interp, or build shale with LLVM");
    if (status != SHALE_OK) report_usage("cannot start the engine: %s", shale_status_text(status));
    return device;
}
