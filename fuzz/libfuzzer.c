/* libfuzzer.c - libFuzzer's entry points, for the target that FUZZ_TARGET names. */
#include "fuzz.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

/* Of processor time, since libFuzzer's own limit counts the time that other processes take. */
enum { SLOW_SECONDS = 10 };

/* NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's API */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

static Strings dictionary;

/* The last input that the target accepted, and the last that it refused. */
static Buffer accepted, refused;

static void stop_slow_input(int signal)
{
    (void)signal;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): the process ends here */
    fuzz_fail("the input is slow: it has taken %d seconds of processor time", SLOW_SECONDS);
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    for (int i = 1; i < *count; i++)
        dictionary_take_flag(&dictionary, (*arguments)[i]);
    signal(SIGPROF, stop_slow_input);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = SLOW_SECONDS}, NULL);
    Buffer *last = FUZZ_TARGET.run((const char *)data, size) ? &accepted : &refused;
    setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
    buffer_truncate(last, 0);
    buffer_add(last, (const char *)data, size);
    return 0;
}

/* libFuzzer mutates each mutant again, and no edit mends a broken shader.  Without this step back,
 * few runs would get past the checker. */
static Slice parent_for(Slice text)
{
    bool is_broken = FUZZ_TARGET.language == LANGUAGE_GLSL && accepted.length &&
                     slices_are_equal(text, slice_of_buffer(&refused));
    return is_broken ? slice_of_buffer(&accepted) : text;
}

static size_t mutate_into(uint8_t *out, size_t most, Slice text, Slice donor, unsigned seed)
{
    Buffer mutant = {0};
    mutate(&(Mutator){{seed}, FUZZ_TARGET.language, &dictionary}, text, donor, &mutant);
    size_t length = mutant.length < most ? mutant.length : most;
    memcpy(out, buffer_string(&mutant), length);
    buffer_free(&mutant);
    return length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    /* libFuzzer stacks its mutations, and hardly any shader survives one of its own. */
    unsigned odds = FUZZ_TARGET.language == LANGUAGE_GLSL ? 24 : 2;
    if (seed % odds == 0) return LLVMFuzzerMutate(data, size, most);
    Slice text = parent_for((Slice){(const char *)data, size});
    return mutate_into(data, most, text, text, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *out, size_t most, unsigned seed)
{
    return mutate_into(out, most, parent_for((Slice){(const char *)data, size}),
                       (Slice){(const char *)donor, donor_size}, seed);
}
/* NOLINTEND(readability-identifier-naming,readability-non-const-parameter) */
