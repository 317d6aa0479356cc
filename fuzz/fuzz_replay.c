/* fuzz_replay.c - runs a fuzz target without libFuzzer, in any build: on files, and on mutants of
 * them.
 *
 *     fuzz_replay TARGET [-dict=FILE] [-mutants=N] [-seed=N] [-last=FILE] FILE...
 *
 * A mutant that the target accepts is mutated further, so changes build up.  `-last` names a file
 * that always holds the input being run, and so after a crash holds its cause. */
#include "fuzz.h"

#include "io/files.h"

#include <stdio.h>
#include <stdlib.h>

enum { GENERATIONS = 24, LONGEST_MUTANT = 8192 };

typedef struct Replay {
    const FuzzTarget *target;
    Strings dictionary;
    unsigned long mutants, seed;
    const char *last_path;
    Buffer *files;
    size_t file_count;
} Replay;

static const FuzzTarget *target_named(const char *name)
{
    static const FuzzTarget *const TARGETS[] = {&FUZZ_PREPROCESS, &FUZZ_COMPILE, &FUZZ_INTERPRET,
                                                &FUZZ_SHADER_TEST, &FUZZ_MESH};
    for (size_t i = 0; i < LENGTH_OF(TARGETS); i++)
        if (strcmp(name, TARGETS[i]->name) == 0) return TARGETS[i];
    report_usage("there is no target '%s'", name);
}

/* NULL if the argument is not that flag. */
static const char *value_of(const char *argument, const char *flag)
{
    return strncmp(argument, flag, strlen(flag)) == 0 ? argument + strlen(flag) : NULL;
}

static void take_argument(Replay *replay, const char *argument)
{
    const char *value;
    if ((value = value_of(argument, "-mutants="))) {
        replay->mutants = strtoul(value, NULL, 10);
    } else if ((value = value_of(argument, "-seed="))) {
        replay->seed = strtoul(value, NULL, 10);
    } else if ((value = value_of(argument, "-last="))) {
        replay->last_path = value;
    } else if (!dictionary_take_flag(&replay->dictionary, argument)) {
        replay->files = memory_grow(replay->files, replay->file_count, sizeof(Buffer));
        Buffer *file = &replay->files[replay->file_count++];
        *file = (Buffer){0};
        if (file_read(argument, file, NULL) != EXIT_OK) exit(EXIT_TROUBLE);
    }
}

static bool run(const Replay *replay, Slice input)
{
    FILE *last = replay->last_path ? fopen(replay->last_path, "wb") : NULL;
    if (last) {
        fwrite(input.bytes, 1, input.length, last);
        fclose(last);
    }
    char *exact = memcpy(memory_new(input.length, 1), input.bytes, input.length);
    bool is_accepted = replay->target->run(exact, input.length);
    free(exact);
    return is_accepted;
}

static Slice any_file(const Replay *replay, Random *random)
{
    return slice_of_buffer(&replay->files[random_below(random, replay->file_count)]);
}

/* Returns how many were accepted. */
static size_t run_mutants(const Replay *replay)
{
    Mutator mutator = {{replay->seed}, replay->target->language, &replay->dictionary};
    Buffer parent = {0};
    size_t accepted = 0;
    for (size_t i = 0; i < replay->mutants; i++) {
        if (i % GENERATIONS == 0) buffer_free(&parent);
        Slice text = parent.length ? slice_of_buffer(&parent) : any_file(replay, &mutator.random);
        Buffer mutant = {0};
        mutate(&mutator, text, any_file(replay, &mutator.random), &mutant);
        if (mutant.length <= LONGEST_MUTANT && run(replay, slice_of_buffer(&mutant))) {
            accepted++;
            buffer_truncate(&parent, 0);
            buffer_add(&parent, mutant.bytes, mutant.length);
        }
        buffer_free(&mutant);
    }
    buffer_free(&parent);
    return accepted;
}

int main(int argc, char **argv)
{
    if (argc < 3) report_usage("give a target and its inputs; see docs/fuzzing.md");
    Replay replay = {.target = target_named(argv[1])};
    for (int i = 2; i < argc; i++)
        take_argument(&replay, argv[i]);
    if (!replay.file_count) report_usage("give at least one input");

    size_t accepted = 0;
    for (size_t i = 0; i < replay.file_count; i++)
        accepted += run(&replay, slice_of_buffer(&replay.files[i]));
    size_t accepted_mutants = run_mutants(&replay);
    printf("accepted %zu of %zu files and %zu of %lu mutants\n", accepted, replay.file_count,
           accepted_mutants, replay.mutants);

    for (size_t i = 0; i < replay.file_count; i++)
        buffer_free(&replay.files[i]);
    free(replay.files);
    strings_free(&replay.dictionary);
    return EXIT_OK;
}
