/* faults.c - the probes for an index out of range, an operation outside its domain, and a NaN or an
 * infinity.  Each condition is computed in the shader, so a sound run never stops at them. */
#include "debug/instrumenter.h"

/* ---- Domains ---- */

typedef enum Subject {
    FIRST,
    SECOND,
    THIRD,
    SIZE_OF_FIRST,
    LAST,
    BEFORE_LAST,
    SUM_OF_LAST_TWO,
    WIDTH, /* of the first, in bits */
    NUMBER,
} Subject;

/* `left <compare> right`, in each component. */
typedef struct Term {
    Subject left : 8;
    Op compare : 8; /* OP_NONE if there is no term */
    Subject right : 8;
    float number;
} Term;

enum {
    INT = 1 << SCALAR_INT,
    UINT = 1 << SCALAR_UINT,
    SIGNED = INT | 1 << SCALAR_INT64,
    INTEGER = SIGNED | UINT | 1 << SCALAR_UINT64,
    REAL = 1 << SCALAR_FLOAT | 1 << SCALAR_DOUBLE,
};

/* The operation is undefined where all of the terms hold. */
typedef struct Domain {
    Op op : 8;
    uint8_t operand_kinds, result_kinds; /* a bit for each ScalarKind; the former, of the first */
    Term terms[2];
    char reason[28];
} Domain;

/* GLSL 4.60 sections 5.4.1, 5.9, 8.1 to 8.3 and 8.8. */
/* clang-format off */
static const Domain DOMAINS[] = {
    {OP_SQRT,         REAL, REAL, {{FIRST, OP_LESS, NUMBER, 0}},                "x < 0"},
    {OP_INVERSE_SQRT, REAL, REAL, {{FIRST, OP_LESS_EQUAL, NUMBER, 0}},          "x <= 0"},
    {OP_LOG,          REAL, REAL, {{FIRST, OP_LESS_EQUAL, NUMBER, 0}},          "x <= 0"},
    {OP_LOG2,         REAL, REAL, {{FIRST, OP_LESS_EQUAL, NUMBER, 0}},          "x <= 0"},
    {OP_POW,          REAL, REAL, {{FIRST, OP_LESS, NUMBER, 0}},                "x < 0"},
    {OP_POW,          REAL, REAL, {{FIRST, OP_EQUAL, NUMBER, 0},
                                   {SECOND, OP_LESS_EQUAL, NUMBER, 0}},         "x = 0 and y <= 0"},
    {OP_ASIN,         REAL, REAL, {{SIZE_OF_FIRST, OP_GREATER, NUMBER, 1}},     "|x| > 1"},
    {OP_ACOS,         REAL, REAL, {{SIZE_OF_FIRST, OP_GREATER, NUMBER, 1}},     "|x| > 1"},
    {OP_ATAN2,        REAL, REAL, {{FIRST, OP_EQUAL, NUMBER, 0},
                                   {SECOND, OP_EQUAL, NUMBER, 0}},              "x = y = 0"},
    {OP_ACOSH,        REAL, REAL, {{FIRST, OP_LESS, NUMBER, 1}},                "x < 1"},
    {OP_ATANH,        REAL, REAL, {{SIZE_OF_FIRST, OP_GREATER_EQUAL, NUMBER, 1}}, "|x| >= 1"},
    {OP_SMOOTHSTEP,   REAL, REAL, {{FIRST, OP_GREATER_EQUAL, SECOND, 0}},       "edge0 >= edge1"},
    {OP_CLAMP,  REAL | INTEGER, REAL | INTEGER, {{SECOND, OP_GREATER, THIRD, 0}}, "minVal > maxVal"},
    {OP_DIV,    INTEGER, INTEGER, {{SECOND, OP_EQUAL, NUMBER, 0}},              "a divisor of 0"},
    {OP_REM,    INTEGER, INTEGER, {{SECOND, OP_EQUAL, NUMBER, 0}},              "a divisor of 0"},
    {OP_REM,    SIGNED,  SIGNED,  {{FIRST, OP_LESS, NUMBER, 0}},                "a negative operand"},
    {OP_REM,    SIGNED,  SIGNED,  {{SECOND, OP_LESS, NUMBER, 0},
                                   {FIRST, OP_GREATER_EQUAL, NUMBER, 0}},       "a negative operand"},
    {OP_SHIFT_LEFT,  INTEGER, INTEGER, {{SECOND, OP_LESS, NUMBER, 0}},          "a negative count"},
    {OP_SHIFT_RIGHT, INTEGER, INTEGER, {{SECOND, OP_LESS, NUMBER, 0}},          "a negative count"},
    {OP_SHIFT_LEFT,  INTEGER, INTEGER, {{SECOND, OP_GREATER_EQUAL, WIDTH, 0}},  "so large a count"},
    {OP_SHIFT_RIGHT, INTEGER, INTEGER, {{SECOND, OP_GREATER_EQUAL, WIDTH, 0}},  "so large a count"},
    {OP_CONVERT, REAL, UINT, {{FIRST, OP_LESS, NUMBER, 0}},                     "a negative number"},
    {OP_CONVERT, REAL, UINT, {{FIRST, OP_GREATER_EQUAL, NUMBER, 0x1p32F}},      "so large a number"},
    {OP_CONVERT, REAL, INT,  {{FIRST, OP_GREATER_EQUAL, NUMBER, 0x1p31F}},      "so large a number"},
    {OP_CONVERT, REAL, INT,  {{FIRST, OP_LESS, NUMBER, -0x1p31F}},              "so large a number"},
#define BITFIELD(op) \
    {op, INTEGER, INTEGER, {{BEFORE_LAST, OP_LESS, NUMBER, 0}},                 "offset < 0"}, \
    {op, INTEGER, INTEGER, {{LAST, OP_LESS, NUMBER, 0}},                        "bits < 0"}, \
    {op, INTEGER, INTEGER, {{SUM_OF_LAST_TWO, OP_GREATER, WIDTH, 0}},           "offset + bits > 32"}
    BITFIELD(OP_BITFIELD_EXTRACT),
    BITFIELD(OP_BITFIELD_INSERT),
#undef BITFIELD
};
/* clang-format on */

static Ref operand(const Instrumenter *in, const Inst *inst, uint32_t index)
{
    return rebuild_value(&in->rb, inst->arg[index]);
}

static Ref build_subject(Instrumenter *in, const Inst *inst, Subject subject)
{
    uint32_t last = inst->arg_count - 1;
    switch (subject) {
    case SIZE_OF_FIRST: return build_unary(in->b, OP_ABS, operand(in, inst, 0));
    case LAST: return operand(in, inst, last);
    case BEFORE_LAST: return operand(in, inst, last - 1);
    case SUM_OF_LAST_TWO:
        return build_binary(in->b, OP_ADD, operand(in, inst, last - 1), operand(in, inst, last));
    default: return operand(in, inst, subject - FIRST);
    }
}

static Ref build_term(Instrumenter *in, const Inst *inst, Term term)
{
    Builder *b = in->b;
    Ref left = build_subject(in, inst, term.left);
    if (term.right == WIDTH) term.number = scalar_is_64_bit(inst->type->scalar) ? 64 : 32;
    Ref right = term.right < WIDTH
                    ? build_subject(in, inst, term.right)
                    : build_number(b, type_scalar(builder_type(b, left)->scalar), term.number);
    return build_binary(b, term.compare, left, right);
}

static Ref build_any(Builder *b, Ref holds)
{
    if (builder_type(b, holds)->kind == TYPE_SCALAR) return holds;
    return build_op(b, OP_ANY, type_scalar(SCALAR_BOOL), &holds, 1);
}

static Ref build_violation(Instrumenter *in, const Inst *inst, const Domain *domain)
{
    Builder *b = in->b;
    Ref holds = build_term(in, inst, domain->terms[0]);
    if (domain->terms[1].compare)
        holds = build_binary(b, OP_AND, holds, build_term(in, inst, domain->terms[1]));
    return build_any(b, holds);
}

/* As the author would write it, with holes for the operands. */
static void add_operation(Instrumenter *in, ProbeDraft *draft, const Inst *inst)
{
    const char *spelling = op_spelling(inst->op);
    if (op_has(inst->op, OPF_INTRINSIC)) spelling = builtin_name(inst->builtin);
    if (inst->op == OP_CONVERT) spelling = inst->type->keyword;
    if (inst->op == OP_BITCAST) spelling = "a cast of the bits ";
    bool is_operator = inst->arg_count == 2 && *spelling < 'a';
    if (!is_operator) text_format(&draft->text, "%s(", spelling);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Inst *arg = rebuild_source(&in->rb, inst->arg[i]);
        if (i) text_format(&draft->text, is_operator ? " %s " : ", ", spelling);
        if (ir_is_place(arg))
            probe_add_place(draft, operand(in, inst, i));
        else if (type_is_basic(arg->type))
            probe_add_hole(draft, operand(in, inst, i));
        else if (arg->op == OP_LOAD)
            probe_add_place(draft, operand(in, arg, 0));
        else
            text_add(&draft->text, arg->name ? arg->name->text : "...");
    }
    text_add(&draft->text, is_operator ? "" : ")");
}

/* Returns whether the operation was outside its domain, or REF_NONE if it cannot be. */
static Ref check_domains(Instrumenter *in, const Inst *inst, Ref result)
{
    Ref any = REF_NONE;
    for (const Domain *domain = DOMAINS; domain < DOMAINS + COUNT_OF(DOMAINS); domain++) {
        if (domain->op != inst->op || !(domain->result_kinds >> inst->type->scalar & 1) ||
            !(domain->operand_kinds >> builder_type(in->b, operand(in, inst, 0))->scalar & 1))
            continue;
        Ref violation = build_violation(in, inst, domain);
        ProbeDraft draft = probe_draft(in->b, violation);
        add_operation(in, &draft, inst);
        text_format(&draft.text, " is undefined for %s; here it gives ", domain->reason);
        probe_add_hole(&draft, result);
        probe_build(&draft, (Probe){.kind = PROBE_DOMAIN});
        any = any ? build_binary(in->b, OP_OR, any, violation) : violation;
    }
    return any;
}

/* ---- NaN and infinity ---- */

static bool is_real(const Type *type)
{
    return type_is_basic(type) && scalar_is_float(type->scalar);
}

/* Zero times a component is NaN unless that is finite. */
static Ref build_is_not_finite(Builder *b, Ref value)
{
    const Type *type = builder_type(b, value);
    const Type *scalar = type_scalar(type->scalar);
    Ref zeros = build_number(b, type_vector(type->scalar, type->rows), 0);
    Ref sum = REF_NONE;
    for (uint32_t i = 0; i < type->columns; i++) {
        Ref column = type->kind == TYPE_MATRIX ? build_part(b, value, i) : value;
        Ref dot = build_op(b, OP_DOT, scalar, (Ref[]){column, zeros}, 2);
        sum = i ? build_binary(b, OP_ADD, sum, dot) : dot;
    }
    return build_unary(b, OP_IS_NAN, sum);
}

static bool can_leave_the_finite(const Instrumenter *in, const Inst *inst)
{
    Op op = inst->op;
    if (op < OP_NEG || !is_real(inst->type)) return false;
    if (in->options.narrows && precision_is_reduced(inst->precision)) return true;
    if (op == OP_CONVERT) return builder_type(in->b, operand(in, inst, 0))->scalar == SCALAR_DOUBLE;
    return op != OP_NEG && op != OP_SELECT && op != OP_STEP && op != OP_TRANSPOSE &&
           !(op >= OP_ABS && op <= OP_CEIL) && !(op >= OP_MIN && op <= OP_CLAMP);
}

static void check_result(Instrumenter *in, const Inst *inst, Ref result, Ref is_reported)
{
    Builder *b = in->b;
    Ref is_suspect = build_is_not_finite(b, result);
    if (is_reported)
        is_suspect = build_binary(b, OP_AND, is_suspect, build_unary(b, OP_NOT, is_reported));
    ProbeDraft draft = probe_draft(b, is_suspect);
    if (inst->op == OP_LOAD) {
        text_add_char(&draft.text, '\'');
        probe_add_place(&draft, operand(in, inst, 0));
        text_add(&draft.text, "' holds ");
    } else {
        add_operation(in, &draft, inst);
        text_add(&draft.text, " gives ");
    }
    probe_add_hole(&draft, result);
    if (in->options.narrows && precision_is_reduced(inst->precision))
        text_add(&draft.text, " in 16 bits");
    probe_build(&draft, (Probe){PROBE_NOT_FINITE, .is_by_component = op_is_by_component(inst->op)});
}

static bool loads_from_outside(const Instrumenter *in, const Inst *inst)
{
    if (inst->op != OP_LOAD || !is_real(inst->type)) return false;
    const Inst *root = rebuild_source(&in->rb, ir_place_root(in->rb.source, inst->arg[0]));
    Storage storage = root->variable->qualifiers.storage;
    return storage == STORAGE_INPUT || storage_is_resource(storage);
}

void faults_check_after(Instrumenter *in, const Inst *inst, Ref result)
{
    Ref is_reported = type_is_basic(inst->type) ? check_domains(in, inst, result) : REF_NONE;
    if (can_leave_the_finite(in, inst) || loads_from_outside(in, inst))
        check_result(in, inst, result, is_reported);
}

/* Where a value passes into a variable, parameter or result that has fewer bits. */
static void check_narrowing(Instrumenter *in, Ref value, Precision precision)
{
    Builder *b = in->b;
    const Type *type = builder_type(b, value);
    if (!in->options.narrows || !is_real(type) || !precision_is_reduced(precision)) return;
    b->site.precision = precision;
    Ref narrow = build_binary(b, OP_MUL, value, build_number(b, type_scalar(type->scalar), 1));
    b->site.precision = PRECISION_NONE;
    ProbeDraft draft = probe_draft(b, build_is_not_finite(b, narrow));
    probe_add_hole(&draft, value);
    text_add(&draft.text, " becomes ");
    probe_add_hole(&draft, narrow);
    text_add(&draft.text, " in 16 bits");
    probe_build(&draft, (Probe){PROBE_NOT_FINITE, .is_by_component = true});
}

/* ---- Indices ---- */

static Ref build_is_outside(Builder *b, Ref index, Ref count)
{
    return build_any(b, build_binary(b, OP_GREATER_EQUAL, build_convert(b, index, SCALAR_UINT),
                                     build_convert(b, count, SCALAR_UINT)));
}

static void check_index(Instrumenter *in, const Inst *inst)
{
    Builder *b = in->b;
    Ref whole = operand(in, inst, 0);
    Ref index = operand(in, inst, 1);
    const Inst *indexed = builder_inst(b, whole);
    const Type *integer = type_scalar(SCALAR_INT);
    uint32_t known = type_part_count(indexed->type);
    if (!known && indexed->op != OP_MEMBER) return;
    Ref count =
        known ? build_number(b, integer, known) : build_op(b, OP_ARRAY_LENGTH, integer, &whole, 1);
    ProbeDraft draft = probe_draft(b, build_is_outside(b, index, count));
    text_add(&draft.text, "the index ");
    probe_add_hole(&draft, index);
    text_add(&draft.text, " is out of range for '");
    if (ir_is_place(indexed))
        probe_add_place(&draft, whole);
    else if (indexed->name)
        text_add(&draft.text, indexed->name->text);
    else
        type_print(&draft.text, indexed->type);
    text_add(&draft.text, "', whose length is ");
    probe_add_hole(&draft, count);
    probe_build(&draft, (Probe){.kind = PROBE_INDEX});
}

/* What texelFetch() gives outside the texture is undefined. */
static void check_texel(Instrumenter *in, const Inst *inst)
{
    Builder *b = in->b;
    Ref texture = operand(in, inst, 0);
    Ref texel = operand(in, inst, 1);
    bool has_level = inst->arg_count > 2 && !(inst->builtin->variant & LOOKUP_SAMPLE);
    Ref size = build_inst(b, &(Inst){.op = OP_TEXTURE_SIZE,
                                     .type = builder_type(b, texel),
                                     .arg = (Ref[]){texture, operand(in, inst, 1 + has_level)},
                                     .arg_count = 1 + has_level,
                                     .builtin = builtin_find("textureSize")});
    ProbeDraft draft = probe_draft(b, build_is_outside(b, texel, size));
    text_add(&draft.text, "the texel ");
    probe_add_hole(&draft, texel);
    text_add(&draft.text, " is outside the texture, whose size is ");
    probe_add_hole(&draft, size);
    probe_build(&draft, (Probe){.kind = PROBE_INDEX});
}

void faults_check_before(Instrumenter *in, const Inst *inst)
{
    if (inst->op == OP_ELEMENT || inst->op == OP_INDEX) check_index(in, inst);
    if (inst->op == OP_TEXTURE &&
        (inst->builtin->variant & (LOOKUP_FETCH | LOOKUP_OFFSET)) == LOOKUP_FETCH)
        check_texel(in, inst);
    if (inst->op == OP_STORE)
        check_narrowing(in, operand(in, inst, 1), rebuild_source(&in->rb, inst->arg[0])->precision);
    if (inst->op == OP_RETURN && inst->arg_count)
        check_narrowing(in, operand(in, inst, 0), in->rb.source->signature->qualifiers.precision);
    for (uint32_t i = 0; inst->op == OP_CALL && i < inst->arg_count; i++) {
        const Qualifiers *param = &inst->callee->signature->params[i]->qualifiers;
        if (param->storage == STORAGE_PARAM_IN)
            check_narrowing(in, operand(in, inst, i), param->precision);
    }
}
