/* ledger.h - an allocator that keeps count, and fails when told to.  Its `user` is a Ledger. */
#ifndef SHALE_TESTS_SUPPORT_LEDGER_H
#define SHALE_TESTS_SUPPORT_LEDGER_H

#include <stddef.h>

typedef struct Ledger {
    size_t failing_request; /* counted from 1; 0 for none */
    size_t requests;
    size_t bytes_held;
} Ledger;

void *ledger_allocate(void *user, size_t size);
void ledger_release(void *user, void *memory, size_t size);

#endif
