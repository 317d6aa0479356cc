/* convert.h - numbers in the caller's memory, read as a shader's scalars. */
#ifndef SHALE_EXEC_PIPELINE_CONVERT_H
#define SHALE_EXEC_PIPELINE_CONVERT_H

#include "lang/constant.h"
#include "shale/run.h"

/* Number `index` of those at `data`, which need not be aligned.  Floats become integers by
 * truncation, and stop at the ends of the range. */
Scalar convert_number(const void *data, size_t index, ShaleDataType type, bool is_normalized,
                      ScalarKind wanted);

/* Whether convert_number() would only copy 32 bits. */
bool convert_is_copy(ShaleDataType type, ScalarKind wanted);

#endif
