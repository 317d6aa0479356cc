/* host.h - all that the module asks of JavaScript, and all that it exports beside the library. */
#ifndef SHALE_WEB_HOST_H
#define SHALE_WEB_HOST_H

#include "shale/shale.h"

#include "base/heap.h"

#define FROM_HOST(name) __attribute__((import_module("host"), import_name(name)))

/* Calls web_enter(guard), and returns when that does or when host_throw(guard) is called. */
FROM_HOST("catch") void host_catch(Guard *guard);
FROM_HOST("throw") _Noreturn void host_throw(Guard *guard);
void web_enter(Guard *guard);

FROM_HOST("include") bool host_include(void *user, ShaleInclude *include);

/* JavaScript cannot make a function pointer, so it asks for this one to host_include(). */
ShaleIncludeCallback *web_include_callback(void);

#endif
