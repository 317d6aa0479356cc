/* draw.c - times one scene on shale's engines and on llvmpipe, in one process.
 *
 *     bench_draw auto,interp,jit,llvmpipe ROUNDS THREADS WIDTH HEIGHT TRIANGLES FILE...
 *
 * The first argument picks the contenders.  They take turns, so that a busy machine slows all
 * alike, and their results are compared, so that none can win by doing less.  A line for each has
 * its name, the milliseconds from source to first result, those of its best later round, and the
 * peak of shale's bytes in its first round. */
#include "scene.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Contender {
    const char *name;
    ShaleEngine engine;
    bool is_peer;
    Loaded loaded;
    double first, steady;
    size_t bytes;
} Contender;

static void load(Contender *contender, const Scene *scene)
{
    if (contender->is_peer)
        llvmpipe_load(scene);
    else
        loaded_open(&contender->loaded, scene, contender->engine);
}

static void run(const Contender *contender, const Scene *scene)
{
    if (contender->is_peer)
        llvmpipe_run(scene);
    else
        loaded_run(&contender->loaded, scene);
}

/* Loads LLVM and makes Mesa's built-in functions, which happen once in a process. */
static void warm_up(Contender *contender, const Scene *scene)
{
    static const char TEXT[] = "void main() { gl_FragColor = abs(gl_FragCoord) * 0.0; }";
    Scene trivial = {SCENE_FRAME, .threads = 1, .width = 1, .height = 1, .texels = scene->texels};
    trivial.sources[SHALE_STAGE_FRAGMENT] =
        (ShaleSource){sizeof(ShaleSource), SHALE_STAGE_FRAGMENT, NULL, TEXT, sizeof TEXT - 1};
    load(contender, &trivial);
    run(contender, &trivial);
    if (!contender->is_peer) loaded_close(&contender->loaded);
}

static void start(Contender *contender, const Scene *scene)
{
    contender->loaded.result = calloc(scene_result_size(scene), 1);
    contender->loaded.depths = calloc(scene_result_size(scene), 1);
    require(contender->loaded.result && contender->loaded.depths, "out of memory");
    if (contender->is_peer) printf("# %s\n", llvmpipe_open(scene));
    if (contender->is_peer || contender->engine == SHALE_ENGINE_JIT) warm_up(contender, scene);

    tally_take_peak();
    double before = milliseconds(scene->threads);
    load(contender, scene);
    run(contender, scene);
    contender->first = milliseconds(scene->threads) - before;
    contender->steady = INFINITY;
    contender->bytes = contender->is_peer ? 0 : tally_take_peak();
}

/* Rounding may move a silhouette, or what is chaotic, but no more than a few pixels in a
 * hundred. */
static bool is_near(const Scene *scene, const void *ours, const void *theirs)
{
    size_t size = scene_result_size(scene);
    size_t different = 0;
    if (scene->kind == SCENE_COMPUTE) {
        for (size_t i = 0; i < ITEMS; i++)
            different += !(fabsf(((const float *)ours)[i] - ((const float *)theirs)[i]) < 1e-3F);
        return different == 0;
    }
    for (size_t i = 0; i < size; i++)
        different += abs(((const uint8_t *)ours)[i] - ((const uint8_t *)theirs)[i]) > 3;
    return different <= size / (scene->kind == SCENE_MESH ? 10000 : 50);
}

static void check_result(const Contender *contender, const Scene *scene, const void *expected)
{
    void *result = contender->loaded.result;
    if (contender->is_peer) {
        llvmpipe_read(scene, result);
        require(is_near(scene, expected, result), "llvmpipe's result differs");
    } else {
        require(!memcmp(expected, result, scene_result_size(scene)), "the engines' bits differ");
    }
}

static uint32_t count_from(const char *text)
{
    long count = strtol(text, NULL, 10);
    require(count > 0 && count <= INT32_MAX, "a count must be positive");
    return (uint32_t)count;
}

static void read_scene(Scene *scene, char **arguments)
{
    scene->threads = count_from(arguments[0]);
    scene->width = count_from(arguments[1]);
    scene->height = count_from(arguments[2]);
    for (char **path = arguments + 4; *path; path++) {
        ShaleSource source = source_read(*path);
        scene->sources[source.stage] = source;
        if (source.stage == SHALE_STAGE_VERTEX) scene->kind = SCENE_MESH;
        if (source.stage == SHALE_STAGE_COMPUTE) scene->kind = SCENE_COMPUTE;
    }
    scene_fill(scene, count_from(arguments[3]));
}

int main(int argc, char **argv)
{
    static Scene scene;
    static Contender contenders[] = {{"auto", .engine = SHALE_ENGINE_AUTO},
                                     {"interp", .engine = SHALE_ENGINE_INTERPRETER},
                                     {"jit", .engine = SHALE_ENGINE_JIT},
                                     {"llvmpipe", .is_peer = true}};
    require(argc > 7, "usage: bench_draw CONTENDERS ROUNDS THREADS WIDTH HEIGHT TRIANGLES FILE...");
    read_scene(&scene, argv + 3);
    Contender *end = contenders;
    for (size_t i = 0; i < sizeof contenders / sizeof *contenders; i++)
        if (strstr(argv[1], contenders[i].name)) *end++ = contenders[i];

    for (Contender *contender = contenders; contender < end; contender++)
        start(contender, &scene);
    for (uint32_t round = count_from(argv[2]); round > 0; round--) {
        for (Contender *contender = contenders; contender < end; contender++) {
            double before = milliseconds(scene.threads);
            run(contender, &scene);
            contender->steady = fmin(contender->steady, milliseconds(scene.threads) - before);
        }
    }
    for (const Contender *contender = contenders; contender < end; contender++) {
        check_result(contender, &scene, contenders[0].loaded.result);
        printf("%s %f %f %zu\n", contender->name, contender->first, contender->steady,
               contender->bytes);
    }
    return 0;
}
