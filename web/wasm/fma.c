/* fma.c - fmaf(), for which WebAssembly has no instruction.  The one in Debian 12's
 * wasi-libc rounds twice, so pictures would differ from other machines'. */
#include <math.h>
#include <stdint.h>
#include <string.h>

/* The product is exact as a double.  The sum is rounded to odd, after which rounding it to a float
 * gives what rounding the exact sum would. */
float fmaf(float a, float b, float c)
{
    double product = (double)a * b;
    double sum = product + c;
    double share_of_c = sum - product;
    double error = (product - (sum - share_of_c)) + (c - share_of_c); /* exact, or NaN */

    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    uint64_t is_inexact = fabs(error) > 0;
    uint64_t was_rounded_outwards = error * sum < 0;
    bits = (bits - was_rounded_outwards) | is_inexact;
    memcpy(&sum, &bits, sizeof sum);
    return (float)sum;
}
