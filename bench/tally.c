/* tally.c - a process times one thing, so the allocator's counts are the process's. */
#include "tally.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *const ENDINGS[SHALE_STAGE_COUNT] = {".vert", ".tesc", ".tese",
                                                       ".geom", ".frag", ".comp"};

static atomic_size_t held;
static atomic_size_t peak;

double milliseconds(uint32_t threads)
{
    struct timespec now;
    clock_gettime(threads == 1 ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

ShaleSource source_read(const char *path)
{
    ShaleSource source = {sizeof source, .name = path};
    const char *ending = strrchr(path, '.');
    while (ending && source.stage < SHALE_STAGE_COUNT && strcmp(ending, ENDINGS[source.stage]) != 0)
        source.stage++;
    require(ending && source.stage < SHALE_STAGE_COUNT, "a file's name tells no stage");

    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "a file cannot be opened");
    source.length = (size_t)ftell(file);
    char *text = calloc(source.length + 1, 1);
    rewind(file);
    require(text && fread(text, 1, source.length, file) == source.length, "a file cannot be read");
    fclose(file);
    source.text = text;
    return source;
}

void *tally_allocate(void *user, size_t size)
{
    (void)user;
    size_t now = atomic_fetch_add(&held, size) + size;
    for (size_t most = atomic_load(&peak);
         now > most && !atomic_compare_exchange_weak(&peak, &most, now);) {
    }
    return malloc(size);
}

void tally_release(void *user, void *memory, size_t size)
{
    (void)user;
    held -= size;
    free(memory);
}

size_t tally_take_peak(void)
{
    return atomic_exchange(&peak, atomic_load(&held));
}

ShaleProgram *tally_program_new(void)
{
    return shale_program_new(&(ShaleProgramOptions){
        sizeof(ShaleProgramOptions), .allocate = tally_allocate, .release = tally_release});
}
