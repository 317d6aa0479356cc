/* shield.c - finds the functions that `#pragma optimize(off)` covers (GLSL 4.60 section 3.3).
 *
 * Such a function is printed as it was lowered, and nothing is inlined into it or out of it.  That
 * is how an author keeps a workaround for a driver. */
#include "opt/passes.h"

/* Compares a directive with a text that has no spaces. */
static bool directive_is(const char *directive, const char *text)
{
    for (; *directive; directive++) {
        if (*directive != ' ' && *directive != *text++) return false;
    }
    return !*text;
}

bool func_is_shielded(const Module *module, const Func *func)
{
    bool is_off = false;
    ARRAY_FOR(i, &module->interface->directives) {
        const Directive *directive = &module->interface->directives.items[i];
        if (directive->span.begin > func->signature->span.begin) continue;
        if (directive_is(directive->text, "#pragmaoptimize(off)")) is_off = true;
        if (directive_is(directive->text, "#pragmaoptimize(on)")) is_off = false;
    }
    return is_off;
}
