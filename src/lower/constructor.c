/* constructor.c - lowers the constructors of GLSL 4.60 section 5.4, which convert, flatten, drop
 * and fill, to the IR's, which only join parts. */
#include "lower/lowering.h"

/* Reads the components of a constructor's arguments in order, as many at a time as it can. */
typedef struct Reader {
    const Ref *arg;
    uint32_t column;
    uint32_t row;
} Reader;

static Ref read_run(Builder *b, Reader *reader, uint32_t most)
{
    const Type *type = builder_type(b, *reader->arg);
    Ref column =
        type->kind == TYPE_MATRIX ? build_part(b, *reader->arg, reader->column) : *reader->arg;
    uint32_t count = MIN(most, type->rows - reader->row);
    Ref run = build_swizzle(b, column, swizzle_range(reader->row, count));

    reader->row += count;
    if (reader->row == type->rows) {
        reader->row = 0;
        if (++reader->column == type->columns) *reader = (Reader){.arg = reader->arg + 1};
    }
    return run;
}

static Ref read_vector(Builder *b, Reader *reader, const Type *type)
{
    Ref parts[4];
    uint32_t count = 0;
    for (uint32_t filled = 0; filled < type->rows; count++) {
        parts[count] = build_convert(b, read_run(b, reader, type->rows - filled), type->scalar);
        filled += builder_type(b, parts[count])->rows;
    }
    return count == 1 ? parts[0] : build_op(b, OP_CONSTRUCT, type, parts, count);
}

/* A column that starts with `head`, if that is not REF_NONE, and goes on as in a
 * diagonal matrix. */
static Ref fill_column(Builder *b, const Type *type, uint32_t column, Ref head, Ref diagonal)
{
    Ref parts[4] = {head};
    uint32_t count = head != REF_NONE;
    for (uint32_t row = count ? builder_type(b, head)->rows : 0; row < type->rows; row++)
        parts[count++] = row == column ? diagonal : ir_zero(b->module, type_scalar(type->scalar));
    return count == 1 ? head : build_op(b, OP_CONSTRUCT, type, parts, count);
}

static Ref resized_column(Builder *b, const Type *type, uint32_t column, Ref matrix)
{
    const Type *source = builder_type(b, matrix);
    Ref head = REF_NONE;
    if (column < source->columns) {
        Swizzle kept = swizzle_range(0, MIN(source->rows, type->rows));
        head =
            build_convert(b, build_swizzle(b, build_part(b, matrix, column), kept), type->scalar);
    }
    return fill_column(b, type, column, head, build_number(b, type_scalar(type->scalar), 1));
}

static Ref lower_matrix(Builder *b, const Type *type, const Ref *args, uint32_t count)
{
    const Type *first = builder_type(b, args[0]);
    const Type *column_type = type_part(type, 0);
    if (first->columns == type->columns && first->rows == type->rows)
        return build_convert(b, args[0], type->scalar);

    bool is_diagonal = count == 1 && first->kind == TYPE_SCALAR;
    Ref diagonal = is_diagonal ? build_convert(b, args[0], type->scalar) : REF_NONE;
    Reader reader = {.arg = args};
    Ref columns[4];
    for (uint32_t i = 0; i < type->columns; i++) {
        if (is_diagonal)
            columns[i] = fill_column(b, column_type, i, REF_NONE, diagonal);
        else if (count == 1 && first->kind == TYPE_MATRIX)
            columns[i] = resized_column(b, column_type, i, args[0]);
        else
            columns[i] = read_vector(b, &reader, column_type);
    }
    return build_op(b, OP_CONSTRUCT, type, columns, type->columns);
}

Ref lower_constructor(Builder *b, const Type *type, const Ref *args, uint32_t count)
{
    if (!type_is_basic(type)) return build_op(b, OP_CONSTRUCT, type, args, count);
    if (type->kind == TYPE_MATRIX) return lower_matrix(b, type, args, count);
    if (count == 1 && builder_type(b, args[0])->kind == TYPE_SCALAR)
        return build_splat(b, type, build_convert(b, args[0], type->scalar));
    return read_vector(b, &(Reader){.arg = args}, type);
}
