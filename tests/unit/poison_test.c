/* poison_test.c - AddressSanitizer sees inside arenas, without which fuzzing would miss most
 * overruns. */
#include "base/arena.h"
#include "support/unit.h"

#ifdef SHALE_ADDRESS_SANITIZER
static void only_what_is_handed_out_may_be_touched(void **state)
{
    static const size_t SIZES[] = {1, 7, 8, 9, 64, 4000, 4096, 100000};
    Arena arena = arena_open(((Context *)*state)->heap);
    char *taken[COUNT_OF(SIZES)];
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        taken[i] = arena_take(&arena, SIZES[i]);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        assert_null(__asan_region_is_poisoned(taken[i], SIZES[i]));
        assert_true(__asan_address_is_poisoned(taken[i] + SIZES[i]));
    }
    arena_close(&arena);
    for (size_t i = 0; i < COUNT_OF(SIZES); i++)
        assert_true(__asan_address_is_poisoned(taken[i]));
}
#else
static void only_what_is_handed_out_may_be_touched(void **state)
{
    (void)state;
    skip();
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {CONTEXT_TEST(only_what_is_handed_out_may_be_touched)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
