/* omitted.c - empty stand-ins for the formats that no browser takes: SPIR-V, and those that are
 * for work on the compiler itself.
 *
 * shale_emit() reaches every format, so the linker cannot drop one.  The package never asks for
 * these, and CMakeLists.txt leaves out the files that they replace. */
#include "emit/spirv/spirv.h"
#include "exec/raster/listing.h"
#include "front/ast.h"
#include "ir/replay.h"

void ast_dump(Text *out, const Unit *unit)
{
    (void)out, (void)unit;
}

void replay_print(Text *out, const Module *module)
{
    (void)out, (void)module;
}

bool listing_print_llvm(Text *out, const Module *module, Stage stage)
{
    (void)out, (void)module, (void)stage;
    return false;
}

void spirv_write(Text *out, const Plan *plan, const Module *source, bool strips)
{
    (void)out, (void)plan, (void)source, (void)strips;
}
