/* includes.h - finds #include files on disk, and remembers them for a depfile. */
#ifndef SHALE_CLI_INCLUDES_H
#define SHALE_CLI_INCLUDES_H

#include "io/files.h"
#include "shale/shale.h"

typedef struct Includes {
    const Strings *folders;
    Strings found; /* each file once, under the first name that reached it */
    FileIdentity *identities;
    Buffer text;
} Includes;

/* Takes an Includes.  A "quoted" path is tried beside the including file, and then, like an
 * <angled> one, in each folder. */
ShaleIncludeCallback includes_find;

/* Forgets the files, and frees all memory. */
void includes_clear(Includes *includes);

#endif
