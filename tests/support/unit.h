/* unit.h - cmocka, a fresh Context for each test that wants one, and what many tests need. */
#ifndef SHALE_TESTS_SUPPORT_UNIT_H
#define SHALE_TESTS_SUPPORT_UNIT_H

#include "base/context.h"
#include "shale/shale.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Lists a test whose `*state` is a new Context, on a heap of its own with no guard. */
#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, context_setup, context_teardown)

int context_setup(void **state);
int context_teardown(void **state);

/* Moves the seed on.  The numbers are the same on every host. */
static inline uint32_t random_below(uint64_t *seed, size_t bound)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((*seed >> 33) % bound);
}

static inline ShaleStatus compile_fragment(ShaleProgram *program, const char *text, size_t length)
{
    ShaleSource source = {sizeof source, SHALE_STAGE_FRAGMENT, "a.frag", text, length};
    return shale_compile(program, &source, NULL);
}

#endif
