/* strings.inc - packs the column of text in a .def table, and defines a function that reads it.
 *
 * A pointer in each row would have to be relocated when the library loads, and an array as wide as
 * the longest text is mostly padding.  Here the texts are the members of a struct, which have no
 * gaps between them, and offsetof() finds each.
 *
 *     #define LIMIT(id, name, ...) STRING(name)
 *     #define STRINGS_TABLE "lang/limits.def"
 *     #define STRINGS name_of_row
 *     #include "base/strings.inc"
 *
 * defines `static const char *name_of_row(size_t row)`, over the array `name_of_row_offsets`.  A
 * line of the table may give one STRING, and then SAME_STRING for each further row that it stands
 * for. */
#include "base/attributes.h"

#define STRINGS_PASTE(a, b) a##b
#define STRINGS_NAME(a, b) STRINGS_PASTE(a, b)
#define STRINGS_MEMBER STRINGS_NAME(line_, __LINE__)

/* clang-format off */
static const struct STRINGS {
#define SAME_STRING
#define STRING(text) char STRINGS_MEMBER[sizeof(text)];
#include STRINGS_TABLE
#undef STRING
} STRINGS_NAME(STRINGS, _texts) = {
#define STRING(text) text,
#include STRINGS_TABLE
#undef STRING
#undef SAME_STRING
};

static const uint16_t STRINGS_NAME(STRINGS, _offsets)[] = {
#define SAME_STRING offsetof(struct STRINGS, STRINGS_MEMBER),
#define STRING(text) SAME_STRING
#include STRINGS_TABLE
#undef STRING
#undef SAME_STRING
};
/* clang-format on */

static inline const char *STRINGS(size_t row)
{
    return (const char *)&STRINGS_NAME(STRINGS, _texts) + STRINGS_NAME(STRINGS, _offsets)[row];
}

#undef STRINGS
#undef STRINGS_TABLE
