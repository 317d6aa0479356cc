/* number.h - decimal text to floats and back, exactly and whatever the locale. */
#ifndef SHALE_BASE_NUMBER_H
#define SHALE_BASE_NUMBER_H

#include "base/text.h"

/* The value nearest to `digits[.digits][e[+-]digits]`, which the caller has already matched;
 * either run of digits beside the point may be empty.  Too large a value is infinity. */
float number_read_float(const char *text, size_t length);
double number_read_double(const char *text, size_t length);

/* The float nearest to digits * 10^exponent, unless that is hard to tell: then false. */
bool number_scale_quickly(uint64_t digits, int exponent, float *value);

/* The fewest digits that read back as the same bits, always with a point or an exponent:
 * `1.0`, `-0.25`, `1e-10`.  What is not finite prints as `inf`, `-inf` or `nan`. */
void number_print_float(Text *out, float value);
void number_print_double(Text *out, double value);

/* The same digits in the fewest characters: `1.`, `-.25`, `1e3`, `15e-6`. */
void number_print_float_compact(Text *out, float value);

#endif
