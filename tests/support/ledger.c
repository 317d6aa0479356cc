/* ledger.c - new memory is filled with a pattern, so that nothing can rely on its being zero. */
#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

void *ledger_allocate(void *user, size_t size)
{
    Ledger *ledger = user;
    void *memory = ++ledger->requests == ledger->failing_request ? NULL : malloc(size);
    if (!memory) return NULL;
    ledger->bytes_held += size;
    return memset(memory, 0xA5, size);
}

void ledger_release(void *user, void *memory, size_t size)
{
    ((Ledger *)user)->bytes_held -= size;
    free(memory);
}
