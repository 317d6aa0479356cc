/* unit.c - the fixture of unit.h. */
#include "support/unit.h"

typedef struct Fixture {
    Context context; /* first, so that the state is a pointer to it */
    Heap heap;
} Fixture;

int context_setup(void **state)
{
    Fixture *fixture = test_malloc(sizeof *fixture);
    heap_init(&fixture->heap, NULL);
    context_init(&fixture->context, &fixture->heap);
    *state = fixture;
    return 0;
}

int context_teardown(void **state)
{
    Fixture *fixture = *state;
    heap_destroy(&fixture->heap);
    test_free(fixture);
    return 0;
}
