/* train.c - compiles shaders as an engine's build would, so that gcc can count the branches taken.
 *
 * Usage: shale_train FILE... (each ends in `.vert` or `.frag`)
 *
 * The counts must be the same in every run, or no two builds would be.  Hash tables of addresses
 * would make them differ, so all memory comes from one fixed array; and the compiler is not told
 * which folder a file is in. */
#include <shale/shale.h>
#include <shale/source.h>

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

enum { LARGEST_FILE = 1 << 16, POOL_SIZE = 1 << 24, PAGE_SIZE = 4096 };

typedef struct Pool {
    alignas(PAGE_SIZE) unsigned char bytes[POOL_SIZE];
    size_t used;
} Pool;

static void *pool_allocate(void *user, size_t size)
{
    Pool *pool = user;
    size_t pages = (size + PAGE_SIZE - 1) / PAGE_SIZE;
    if (pages > (POOL_SIZE - pool->used) / PAGE_SIZE) return NULL;
    void *memory = pool->bytes + pool->used;
    pool->used += pages * PAGE_SIZE;
    return memory;
}

static void pool_release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)memory;
    (void)size;
}

static ShaleStatus compile(ShaleProgram *program, const ShaleSource *source, bool is_release)
{
    ShaleCompileOptions reading = {.size = sizeof reading, .flags = SHALE_COMPILE_LENIENT};
    ShaleLinkOptions linking = {.size = sizeof linking, .flags = SHALE_LINK_STAGES_APART};
    ShaleEmitOptions printing = {.size = sizeof printing};
    if (is_release) printing.flags = SHALE_EMIT_MINIFY;
    ShaleText output;
    ShaleStatus status = shale_set_warning(program, "all", is_release);
    if (status == SHALE_OK) status = shale_compile(program, source, &reading);
    if (status == SHALE_OK) status = shale_link(program, &linking);
    if (status == SHALE_OK) status = shale_optimize(program, NULL);
    return status == SHALE_OK ? shale_emit(program, source->stage, &printing, &output) : status;
}

/* A shader is compiled several times while it is worked on, and once more to be minified. */
static bool train_on(const ShaleSource *source)
{
    enum { ROUNDS = 4 };
    static Pool pool;
    ShaleProgramOptions options = {.size = sizeof options,
                                   .allocate = pool_allocate,
                                   .release = pool_release,
                                   .allocator_user = &pool};
    ShaleStatus status = SHALE_OK;
    for (int round = 1; round <= ROUNDS && status == SHALE_OK; round++) {
        pool.used = 0;
        ShaleProgram *program = shale_program_new(&options);
        status = compile(program, source, round == ROUNDS);
        if (status != SHALE_OK)
            (void)fprintf(stderr, "%s: %s\n", source->name, shale_last_error(program));
        shale_program_free(program);
    }
    return status == SHALE_OK;
}

int main(int argc, char **argv)
{
    static char text[LARGEST_FILE];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        if (!file) {
            perror(argv[i]);
            return 2;
        }
        size_t length = fread(text, 1, sizeof text, file);
        (void)fclose(file);
        const char *slash = strrchr(argv[i], '/');
        ShaleSource source = {sizeof source, .name = slash ? slash + 1 : argv[i], text, length};
        if (!shale_stage_from_path(source.name, &source.stage) || !train_on(&source)) return 1;
    }
    return 0;
}
