/* random_programs.c - checks that random shaders compute the same however they are compiled.
 *
 *     random_programs [--from SEED] [--count N]   prints the first few that fail, each reduced
 *     random_programs --show SEED                 prints a program
 *
 * Each program is run as it is lowered, and compared with itself optimized, and with its printed
 * output compiled again.  The seed also picks the options.  With --formulas the programs are
 * of the generator's other kind, and rounding is allowed for.  With --to VERSION the output is in
 * that version, and the programs that it cannot express are counted. */
#include "shale/verify.h"
#include "support/generator/generator.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 4, MOST_FAILURES = 5 };

typedef enum Fault {
    FAULT_NONE,
    FAULT_SOURCE_REFUSED,
    FAULT_OPTIMIZED_DIFFERS,
    FAULT_OUTPUT_REFUSED,
    FAULT_OUTPUT_DIFFERS,
} Fault;

static const char *const FAULT_TEXTS[] = {
    [FAULT_SOURCE_REFUSED] = "the program does not compile",
    [FAULT_OPTIMIZED_DIFFERS] = "optimizing changes the results",
    [FAULT_OUTPUT_REFUSED] = "the output does not compile",
    [FAULT_OUTPUT_DIFFERS] = "the output gives other results",
};

typedef struct Mode {
    const char *flags; /* of `shale opt` */
    bool optimizes;
    uint32_t optimize_flags;
    uint32_t emit_flags;
} Mode;

static const Mode MODES[] = {
    {"-O1", true, 0, 0}, {"-O0", false, 0, 0},
    {"-O1", true, 0, 0}, {"--minify", true, SHALE_OPTIMIZE_SIZE, SHALE_EMIT_MINIFY},
    {"-O1", true, 0, 0}, {"--exact", true, SHALE_OPTIMIZE_EXACT, 0},
};

typedef struct Bench {
    Heap heap;
    ShaleProgram *reference;
    ShaleProgram *optimized;
    ShaleProgram *printed;
    Generated program;
    const char *version; /* of the output, or NULL */
    uint64_t misfits;
    const char *detail; /* of the last fault */
} Bench;

static const Mode *mode_of(const Recipe *recipe)
{
    return &MODES[recipe->seed % COUNT_OF(MODES)];
}

static void generate(Bench *bench, const Recipe *recipe)
{
    Context context;
    heap_recycle(&bench->heap);
    context_init(&context, &bench->heap);
    bench->program = generate_program(&context, recipe);
}

static bool succeeds(Bench *bench, ShaleProgram *program, ShaleStatus status)
{
    if (status == SHALE_OK) return true;
    ShaleText messages;
    shale_render_diagnostics(program, NULL, &messages);
    bench->detail = messages.length ? messages.bytes : shale_last_error(program);
    return false;
}

static bool build(Bench *bench, ShaleProgram *program, const char *text)
{
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "random.frag", text, strlen(text)};
    shale_program_reset(program);
    shale_set_warning(program, "all", false);
    bool is_webgl_1 =
        program == bench->printed && bench->version && !strcmp(bench->version, "100es");
    ShaleCompileOptions options = {.size = sizeof options,
                                   .flags = is_webgl_1 ? SHALE_COMPILE_WEBGL : 0};
    shale_compile(program, &source, &options);
    return succeeds(bench, program, shale_link(program, NULL));
}

static bool agrees(Bench *bench, ShaleProgram *program, const Recipe *recipe)
{
    ShaleVerifyOptions options = {.size = sizeof options,
                                  .flags = recipe->is_formula ? 0 : SHALE_VERIFY_EXACT,
                                  .rounds = ROUNDS,
                                  .seed = recipe->seed,
                                  .version = program == bench->printed ? bench->version : NULL};
    ShaleVerification result = {.size = sizeof result};
    if (!succeeds(bench, bench->reference,
                  shale_verify(bench->reference, program, SHALE_STAGE_FRAGMENT, &options, &result)))
        return false;
    bench->detail = result.inputs ? result.difference.bytes : "it does not end\n";
    return result.inputs && !result.difference.length;
}

static Fault find_fault(Bench *bench, const Recipe *recipe)
{
    const Mode *mode = mode_of(recipe);
    generate(bench, recipe);
    if (!build(bench, bench->reference, bench->program.text) ||
        !build(bench, bench->optimized, bench->program.text))
        return FAULT_SOURCE_REFUSED;

    if (mode->optimizes) {
        ShaleOptimizeOptions options = {.size = sizeof options, .flags = mode->optimize_flags};
        if (!succeeds(bench, bench->optimized, shale_optimize(bench->optimized, &options)) ||
            !agrees(bench, bench->optimized, recipe))
            return FAULT_OPTIMIZED_DIFFERS;
    }

    ShaleEmitOptions options = {
        .size = sizeof options, .flags = mode->emit_flags, .version = bench->version};
    ShaleText output;
    if (!succeeds(bench, bench->optimized,
                  shale_emit(bench->optimized, SHALE_STAGE_FRAGMENT, &options, &output))) {
        bool is_misfit = strstr(bench->detail, "and the target is");
        bench->misfits += is_misfit;
        return is_misfit ? FAULT_NONE : FAULT_OUTPUT_REFUSED;
    }
    if (!build(bench, bench->printed, output.bytes)) return FAULT_OUTPUT_REFUSED;
    return agrees(bench, bench->printed, recipe) ? FAULT_NONE : FAULT_OUTPUT_DIFFERS;
}

static bool drop_keeps_fault(Bench *bench, const Recipe *recipe, Fault fault, size_t *length)
{
    generate(bench, recipe);
    size_t shorter = strlen(bench->program.text);
    if (shorter >= *length || find_fault(bench, recipe) != fault) return false;
    *length = shorter;
    return true;
}

/* Drops one piece after another for as long as the fault stays, and prints what is left. */
static void report(Bench *bench, Recipe recipe, Fault fault)
{
    uint32_t count = bench->program.piece_count;
    bool *is_dropped = calloc(count, sizeof *is_dropped);
    recipe.is_dropped = is_dropped;
    size_t length = strlen(bench->program.text);
    for (bool has_shrunk = is_dropped && fault != FAULT_SOURCE_REFUSED; has_shrunk;) {
        has_shrunk = false;
        for (uint32_t i = 0; i < count; i++) {
            if (is_dropped[i]) continue;
            is_dropped[i] = true;
            is_dropped[i] = drop_keeps_fault(bench, &recipe, fault, &length);
            has_shrunk |= is_dropped[i];
        }
    }
    find_fault(bench, &recipe);
    printf("seed %" PRIu64 ", %s: %s\n%s\n%s\n", recipe.seed, mode_of(&recipe)->flags,
           FAULT_TEXTS[fault], bench->detail, bench->program.text);
    fflush(stdout);
    free(is_dropped);
}

static int check_range(Bench *bench, Recipe recipe, uint64_t count)
{
    uint64_t done = 0;
    uint32_t failures = 0;
    for (; done < count && failures < MOST_FAILURES; done++, recipe.seed++) {
        Fault fault = find_fault(bench, &recipe);
        if (fault == FAULT_NONE) continue;
        report(bench, recipe, fault);
        failures++;
    }
    printf("%" PRIu64 " programs, %u failed\n", done, failures);
    if (bench->version) printf("%" PRIu64 " do not fit %s\n", bench->misfits, bench->version);
    return failures != 0;
}

typedef struct Request {
    Recipe first;
    uint64_t count;
    const char *version;
    bool shows;
} Request;

static bool read_request(char **words, Request *request)
{
    for (; *words; words++) {
        bool is_count = strcmp(*words, "--count") == 0;
        bool is_show = strcmp(*words, "--show") == 0;
        if (strcmp(*words, "--formulas") == 0)
            request->first.is_formula = true;
        else if (words[1] && strcmp(*words, "--to") == 0)
            request->version = *++words;
        else if (words[1] && (is_count || is_show || strcmp(*words, "--from") == 0))
            *(is_count ? &request->count : &request->first.seed) = strtoull(*++words, NULL, 10);
        else
            return false;
        request->shows |= is_show;
    }
    return true;
}

int main(int argc, char **argv)
{
    Request request = {.count = 100};
    if (argc < 1 || !read_request(argv + 1, &request)) {
        fputs("usage: random_programs [--formulas] [--to VERSION] [--from SEED] [--count N] "
              "[--show SEED]\n",
              stderr);
        return 2;
    }

    Bench bench = {.reference = shale_program_new(NULL),
                   .optimized = shale_program_new(NULL),
                   .printed = shale_program_new(NULL),
                   .version = request.version};
    heap_init(&bench.heap, NULL);
    int status = 0;
    if (request.shows) {
        generate(&bench, &request.first);
        fputs(bench.program.text, stdout);
    } else {
        status = check_range(&bench, request.first, request.count);
    }
    shale_program_free(bench.reference);
    shale_program_free(bench.optimized);
    shale_program_free(bench.printed);
    heap_destroy(&bench.heap);
    return status;
}
