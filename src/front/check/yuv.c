/* yuv.c - EXT_YUV_target's conversions, written in terms that every later step already knows.
 *
 * Both directions are affine maps.  So a standard is a struct of two matrices, whose members the
 * source cannot name, and a conversion is `vec4(color, 1) * matrix`. */
#include "front/check/yuv.h"

enum { CHANNELS = 3, TERMS = 4, DIRECTIONS = 2 };

/* The members of the struct. */
static const char CONVERSIONS[DIRECTIONS][12] = {"rgb_2_yuv", "yuv_2_rgb"};

/* ITU-R BT.601, JFIF and ITU-R BT.709. */
typedef struct Standard {
    char name[20];
    double red, blue; /* their shares of the luma */
    /* In steps of 1/255. */
    double black, luma_range, chroma_range;
} Standard;

static const Standard STANDARDS[] = {
    {"itu_601", 0.299, 0.114, 16, 219, 224},
    {"itu_601_full_range", 0.299, 0.114, 0, 255, 255},
    {"itu_709", 0.2126, 0.0722, 16, 219, 224},
};

const Type *yuv_standard_type(Checker *c)
{
    if (c->yuv_standard) return c->yuv_standard;
    Names *names = &c->context->names;
    Record *record = ARENA_NEW(c->arena, Record);
    *record = (Record){.name = name_intern_string(names, "yuvCscStandardEXT"),
                       .members = ARENA_NEW_N(c->arena, Member, DIRECTIONS),
                       .member_count = DIRECTIONS};
    for (uint32_t i = 0; i < DIRECTIONS; i++)
        record->members[i] = (Member){.name = name_intern_string(names, CONVERSIONS[i]),
                                      .type = type_matrix(SCALAR_FLOAT, CHANNELS, TERMS),
                                      .qualifiers.precision = PRECISION_HIGH};
    Type *type = arena_copy(c->arena, type_declare(c->types, TYPE_STRUCT, record), sizeof *type);
    type->traits |= HOLDS_YUV_STANDARD;
    return c->yuv_standard = type;
}

static void write_matrices(const Standard *standard, Scalar *out)
{
    double r = standard->red;
    double b = standard->blue;
    double g = 1 - r - b;
    double black = standard->black / 255;
    double gray = 128.0 / 255;
    double y = standard->luma_range / 255;
    double u = standard->chroma_range / 255 / (2 * (1 - b)); /* for each unit of blue - luma */
    double v = standard->chroma_range / 255 / (2 * (1 - r)); /* for each unit of red - luma */
    const double columns[DIRECTIONS * CHANNELS][TERMS] = {
        {y * r, y * g, y * b, black},
        {-u * r, -u * g, u * (1 - b), gray},
        {v * (1 - r), -v * g, -v * b, gray},

        {1 / y, 0, 1 / v, -black / y - gray / v},
        {1 / y, -b / g / u, -r / g / v, -black / y + gray * (b / u + r / v) / g},
        {1 / y, 1 / u, 0, -black / y - gray / u},
    };
    for (size_t i = 0; i < COUNT_OF(columns) * TERMS; i++)
        out[i] = scalar_from_float((float)columns[i / TERMS][i % TERMS]);
}

Expr *yuv_standard(Checker *c, Identifier keyword)
{
    const Standard *standard = STANDARDS;
    while (!name_is(keyword.name, standard->name))
        standard++;
    Expr *expr = expr_new(c, EXPR_LITERAL, yuv_standard_type(c), keyword.span, 0);
    Scalar *value = ARENA_TAKE_N(c->arena, Scalar, expr->type->components);
    write_matrices(standard, value);
    expr->value = value;
    return expr;
}

static Expr *apply_matrix(Checker *c, Expr *color, Expr *matrix, Span span)
{
    Expr *terms[] = {color, expr_literal(c, SCALAR_FLOAT, scalar_from_float(1), span)};
    Expr *point = expr_construct(c, type_vector(SCALAR_FLOAT, TERMS),
                                 (Arguments){terms, COUNT_OF(terms), span});
    Expr *product = expr_binary(c, (Operator){TOKEN_STAR, OP_MUL, span}, point, matrix);
    product->precision = point->precision;
    product->span = span;
    return product;
}

Expr *yuv_convert(Checker *c, Identifier callee, Arguments arguments)
{
    uint32_t direction = 0;
    while (direction < DIRECTIONS && !name_is(callee.name, CONVERSIONS[direction]))
        direction++;
    if (direction == DIRECTIONS) return NULL;

    Span span = arguments.span;
    if (!check_require_word(c, FEATURE_YUV, callee.span, callee.name->text))
        return expr_error(c, span);
    if (arguments.count != 2) {
        check_error(c, span, "'%s' takes a colour and a standard", callee.name->text);
        return expr_error(c, span);
    }
    Expr *color =
        expr_coerce(c, arguments.items[0], type_vector(SCALAR_FLOAT, CHANNELS), "the colour");
    Expr *standard = expr_coerce(c, arguments.items[1], yuv_standard_type(c), "the standard");
    if (expr_is_error(color) || expr_is_error(standard)) return expr_error(c, span);
    return apply_matrix(c, color, expr_member(c, standard, direction, span), span);
}
