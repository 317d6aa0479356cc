/* host.c - pointers to the host's functions. */
#include "host.h"

ShaleIncludeCallback *web_include_callback(void)
{
    return host_include;
}
