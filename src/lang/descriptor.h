/* descriptor.h - the type of Vulkan descriptor that a variable needs. */
#ifndef SHALE_LANG_DESCRIPTOR_H
#define SHALE_LANG_DESCRIPTOR_H

#include "shale/reflect.h"

#include "lang/variable.h"

enum { DESCRIPTOR_COUNT = SHALE_DESCRIPTOR_INPUT_ATTACHMENT + 1 };

/* SHALE_DESCRIPTOR_NONE for any other variable, such as an atomic counter. */
ShaleDescriptor descriptor_of(const Variable *variable);

/* As in JSON: "uniform_buffer"; "" for none. */
const char *descriptor_key(ShaleDescriptor descriptor);

#endif
