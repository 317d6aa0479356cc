/* literal.c - gives numbers their type and value (GLSL 4.60 sections 4.1.3 and 4.1.4). */
#include "base/number.h"
#include "front/preprocess/state.h"

typedef struct Suffix {
    char lower[3];
    char upper[3];
    ScalarKind scalar;
    Availability availability;
} Suffix;

static const Suffix SUFFIXES[] = {
    {"f", "F", SCALAR_FLOAT, {SINCE(120, 300)}},
    {"u", "U", SCALAR_UINT, {SINCE(130, 300, EXT_gpu_shader4)}},
    {"lf", "LF", SCALAR_DOUBLE, {SINCE(400, 0, ARB_gpu_shader_fp64)}},
    {"l", "L", SCALAR_INT64, {SINCE(0, 0, ARB_gpu_shader_int64)}},
    {"ul", "UL", SCALAR_UINT64, {SINCE(0, 0, ARB_gpu_shader_int64)}},
};

/* The part of a number before its suffix. */
typedef struct Digits {
    uint32_t length;
    unsigned base;
    uint64_t value; /* of an integer */
    bool is_float;
    bool overflows;
    bool has_bad_digit; /* an 8 or 9 in an octal integer */
} Digits;

static unsigned digit_value(char c)
{
    unsigned letter = (unsigned char)((c | 0x20) - 'a');
    if (is_digit(c)) return (unsigned)(c - '0');
    return letter < 6 ? letter + 10 : 16;
}

/* The lexer has made sure that what follows the token could not continue it. */
static const char *skip_fraction_and_exponent(const char *at)
{
    if (*at == '.') {
        do
            at++;
        while (is_digit(*at));
    }
    if ((*at | 0x20) != 'e') return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    while (is_digit(*exponent))
        at = ++exponent;
    return at;
}

static Digits read_digits(const char *text)
{
    bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x' && digit_value(text[2]) < 16;
    Digits digits = {.base = is_hex ? 16 : text[0] == '0' ? 8 : 10};
    const char *at = is_hex ? text + 2 : text;
    for (unsigned digit; (digit = digit_value(*at)) < MAX(digits.base, 10); at++) {
        if (UNLIKELY(digits.value >> 59))
            digits.overflows |= digits.value > (UINT64_MAX - digit) / digits.base;
        digits.has_bad_digit |= digit >= digits.base;
        digits.value = digits.value * digits.base + digit;
    }
    const char *end = is_hex ? at : skip_fraction_and_exponent(at);
    digits.is_float = end != at;
    digits.length = (uint32_t)(end - text);
    return digits;
}

/* NULL if the rest of the token is no suffix for such digits. */
static const Suffix *find_suffix(const Token *token, const Digits *digits)
{
    const char *text = token->text + digits->length;
    size_t length = token->length - digits->length;
    for (const Suffix *suffix = SUFFIXES; suffix != SUFFIXES + COUNT_OF(SUFFIXES); suffix++) {
        if (length == strlen(suffix->lower) &&
            scalar_is_float(suffix->scalar) == digits->is_float &&
            (!memcmp(text, suffix->lower, length) || !memcmp(text, suffix->upper, length)))
            return suffix;
    }
    return NULL;
}

bool literal_read_integer(const Token *token, uint64_t *value)
{
    Digits digits = read_digits(token->text);
    *value = digits.value;
    return !digits.is_float && !digits.overflows && !digits.has_bad_digit &&
           (digits.length == token->length || find_suffix(token, &digits));
}

static void report_suffix(Preprocessor *pp, const Token *token, const Digits *digits,
                          const Suffix *suffix)
{
    int length = (int)(token->length - digits->length);
    const char *text = token->text + digits->length;
    if (!suffix) {
        diag_error(pp->diag, token->span, "invalid suffix '%.*s' on %s", length, text,
                   digits->is_float ? "a floating-point number" : "an integer");
    } else if (suffix->scalar == SCALAR_FLOAT && !pp->dialect->es) {
        /* Desktop drivers all accept it. */
        diag_warning(pp->diag, WARNING_PORTABILITY, token->span, "the suffix '%c' needs GLSL 1.20",
                     *text);
    } else {
        const char *what = arena_format(&pp->arena, "the suffix '%.*s'", length, text);
        dialect_require(pp->dialect, &suffix->availability, pp->diag, token->span, what);
    }
}

static ScalarKind read_suffix(Preprocessor *pp, const Token *token, const Digits *digits)
{
    const Suffix *suffix = find_suffix(token, digits);
    if (!suffix ||
        !dialect_since(pp->dialect, suffix->availability.desktop, suffix->availability.es))
        report_suffix(pp, token, digits, suffix);
    if (suffix) return suffix->scalar;
    /* A guess at what was meant spares a second message about the type. */
    return digits->is_float || strchr("eEfF", token->text[digits->length]) ? SCALAR_FLOAT
                                                                           : SCALAR_INT;
}

static Scalar integer_value(Preprocessor *pp, const Token *token, const Digits *digits)
{
    bool is_wide = scalar_is_64_bit(token->scalar);
    uint64_t most = is_wide ? UINT64_MAX : UINT32_MAX;
    int length = (int)token->length;
    if (digits->has_bad_digit) {
        diag_error(pp->diag, token->span, "'%.*s' starts with 0, so its digits must be octal",
                   length, token->text);
    } else if (digits->overflows || digits->value > most) {
        /* The first versions leave the range of an integer open. */
        if (is_wide || dialect_since(pp->dialect, 130, 300))
            diag_error(pp->diag, token->span, "'%.*s' does not fit in %d bits", length, token->text,
                       is_wide ? 64 : 32);
        else
            diag_warning(pp->diag, WARNING_LITERAL_RANGE, token->span,
                         "'%.*s' does not fit in 32 bits", length, token->text);
    } else if (digits->base == 10 && scalar_is_signed_integer(token->scalar) &&
               digits->value > most / 2 + 1) {
        diag_warning(pp->diag, WARNING_LITERAL_RANGE, token->span,
                     "'%.*s' is too large for a signed integer, and becomes negative", length,
                     token->text);
    }
    return (Scalar){digits->value & most};
}

/* Nearly all numbers are like `12` or `0.25`, and need no message.  False for the others. */
static bool read_plain_number(Token *token)
{
    enum { MOST_CHARACTERS = 18, MOST_INTEGER_DIGITS = 9 };
    if (token->length > MOST_CHARACTERS) return false;
    const char *at = token->text;
    const char *end = at + token->length;
    const char *point = NULL;
    uint64_t digits = 0;
    for (; at != end; at++) {
        if (!is_digit(*at) && *at != '.') return false;
        point = *at == '.' ? at : point;
        digits = *at == '.' ? digits : 10 * digits + (uint64_t)(*at - '0');
    }

    float value;
    if (point && number_scale_quickly(digits, (int)(point + 1 - end), &value)) {
        token->scalar = SCALAR_FLOAT;
        token->value = scalar_from_float(value);
        return true;
    }
    bool is_octal = token->text[0] == '0' && digits;
    if (point || is_octal || token->length > MOST_INTEGER_DIGITS) return false;
    token->scalar = SCALAR_INT;
    token->value = (Scalar){digits};
    return true;
}

NO_INLINE static void read_any_number(Preprocessor *pp, Token *token)
{
    Digits digits = read_digits(token->text);
    if (digits.length == token->length)
        token->scalar = digits.is_float ? SCALAR_FLOAT : SCALAR_INT;
    else
        token->scalar = read_suffix(pp, token, &digits);

    if (token->scalar == SCALAR_FLOAT)
        token->value = scalar_from_float(number_read_float(token->text, digits.length));
    else if (token->scalar == SCALAR_DOUBLE)
        token->value = scalar_from_double(number_read_double(token->text, digits.length));
    else
        token->value = integer_value(pp, token, &digits);
}

void literal_read(Preprocessor *pp, Token *token)
{
    token->kind = TOKEN_LITERAL;
    if (!read_plain_number(token)) read_any_number(pp, token);
}
