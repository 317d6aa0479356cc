/* poison.h - tells AddressSanitizer which bytes of a block an arena has handed out. */
#ifndef SHALE_BASE_POISON_H
#define SHALE_BASE_POISON_H

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SHALE_ADDRESS_SANITIZER
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define SHALE_ADDRESS_SANITIZER
#endif

#ifdef SHALE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#define POISON(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#define UNPOISON(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#define POISON_GAP 8 /* untouchable bytes after each allocation */
#else
#define POISON(memory, size) ((void)0)
#define UNPOISON(memory, size) ((void)0)
#define POISON_GAP 0
#endif

#endif
