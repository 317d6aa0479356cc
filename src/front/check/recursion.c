/* recursion.c - finds a cycle of calls within one unit (GLSL 4.60 section 6.1.1), so that checking
 * a shader needs no link to refuse it.  The search is depth first, on a stack of its own. */
#include "front/check/declaration.h"

typedef struct Visit {
    const Function *function;
    uint32_t calls_followed;
    bool is_open;
    struct Visit *caller;
} Visit;

static Visit *open_visit(Checker *c, PointerMap *visits, const Function *function, Visit *caller)
{
    Visit *visit = ARENA_NEW(&c->scratch, Visit);
    *visit = (Visit){.function = function, .is_open = true, .caller = caller};
    pointer_map_put(&c->scratch, visits, function, visit);
    return visit;
}

static void report_cycle(Checker *c, const Visit *last, const Call *call)
{
    enum { MOST_NOTES = 8 };
    check_error(c, call->span, "'%s' is called from within itself, and GLSL has no recursion",
                call->callee->signature.name->text);
    for (int i = 0; i < MOST_NOTES && last->function != call->callee; i++, last = last->caller) {
        const Function *caller = last->caller->function;
        check_note(c, caller->calls.items[last->caller->calls_followed - 1].span,
                   "'%s' calls '%s' here", caller->signature.name->text,
                   last->function->signature.name->text);
    }
}

static void search(Checker *c, PointerMap *visits, const Function *start)
{
    Visit *visit = open_visit(c, visits, start, NULL);
    while (visit) {
        if (visit->calls_followed == visit->function->calls.count) {
            visit->is_open = false;
            visit = visit->caller;
            continue;
        }
        const Call *call = &visit->function->calls.items[visit->calls_followed++];
        const Visit *known = pointer_map_get(visits, call->callee);
        if (!known)
            visit = open_visit(c, visits, call->callee, visit);
        else if (known->is_open)
            report_cycle(c, visit, call);
    }
}

void recursion_check(Checker *c)
{
    if (!c->has_forward_call) return;
    PointerMap visits = {0};
    ARRAY_FOR(i, &c->unit->functions) {
        const Function *function = c->unit->functions.items[i];
        if (!pointer_map_get(&visits, function)) search(c, &visits, function);
    }
}
