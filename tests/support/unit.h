/* unit.h - cmocka, and a fresh Context for each test that wants one. */
#ifndef SHALE_TESTS_SUPPORT_UNIT_H
#define SHALE_TESTS_SUPPORT_UNIT_H

#include "base/context.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Lists a test whose `*state` is a new Context, on a heap of its own with no guard. */
#define CONTEXT_TEST(test) cmocka_unit_test_setup_teardown(test, context_setup, context_teardown)

int context_setup(void **state);
int context_teardown(void **state);

#endif
