/* attributes.h - compiler hints, and the few macros that every file wants. */
#ifndef SHALE_BASE_ATTRIBUTES_H
#define SHALE_BASE_ATTRIBUTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define NO_INLINE __attribute__((noinline)) /* for a slow path, or one that is warmer if shared */
#define ALWAYS_INLINE __attribute__((always_inline))
#define COLD __attribute__((cold)) /* so the code that leads to a call is kept out of the way */
#define NEVER_NULL __attribute__((returns_nonnull))
#else
#define PRINTF_LIKE(format_index)
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define NO_INLINE
#define ALWAYS_INLINE
#define COLD
#define NEVER_NULL
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* MinGW's printf is C's, but to its gcc the plain name means Microsoft's. */
#if defined(__MINGW32__) && !defined(__clang__)
#undef PRINTF_LIKE
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#endif

#endif
