/* parse_type.c - the grammar of types: names, array sizes, structs and the members of blocks. */
#include "front/check/parser.h"
#include "front/check/vulkan.h"
#include "front/check/yuv.h"

bool parse_is_at_type(Checker *c)
{
    if (!cursor_at_name(c)) return false;
    const Name *name = c->cursor.token.name;
    const Symbol *symbol = scope_find(c, name);
    if (symbol && symbol->kind != SYMBOL_UNKNOWN) return symbol->kind == SYMBOL_TYPE;
    return cursor_peek(c)->kind == TOKEN_IDENTIFIER || scope_find_type(c, name);
}

/* 0 after an error.  A size that specialization can change also gives its formula. */
static uint32_t parse_array_size(Checker *c, const Formula **formula)
{
    uint32_t sequences_before = c->sequence_count;
    Expr *expr = parse_conditional(c);
    int64_t size;
    *formula = c->dialect->vulkan && !expr->value ? specialization_formula(c, expr) : NULL;
    if (*formula) expr = expr_literal(c, expr->type->scalar, (*formula)->value, expr->span);
    if (!expr_integer_constant(c, expr, "an array size", &size)) return 0;
    if (c->sequence_count != sequences_before && check_since(c, 120, 300))
        check_error(c, expr->span, "an array size must be a constant expression, which has no ','");
    else if (size <= 0)
        check_error(c, expr->span, "an array size must be positive, not %lld", (long long)size);
    else
        return (uint32_t)size;
    return 0;
}

NO_INLINE static const Type *parse_brackets(Checker *c, const Type *element)
{
    Span start = cursor_span(c);
    cursor_advance(c);
    bool is_sized = !cursor_at(c, TOKEN_RIGHT_BRACKET);
    const Formula *formula = NULL;
    uint32_t length = is_sized ? parse_array_size(c, &formula) : 0;
    cursor_expect(c, TOKEN_RIGHT_BRACKET);
    check_nest(c);
    element = parse_array_sizes(c, element);
    check_unnest(c);
    if (is_sized && !length) return type_error();
    const Type *type = declared_array(c, element, length, cursor_span_from(c, start));
    if (!formula || type->kind == TYPE_ERROR) return type;
    return type_specialized_array(c->types, element, formula);
}

const Type *parse_array_sizes(Checker *c, const Type *element)
{
    return cursor_at(c, TOKEN_LEFT_BRACKET) ? parse_brackets(c, element) : element;
}

static void parse_member_declaration(Checker *c, const QualifierList *block)
{
    QualifierList list;
    parse_qualifiers(c, &list, false);
    /* GLSL 1.20 section 4.1.8 withdrew these. */
    if (c->cursor.keyword == KEYWORD_STRUCT && (block || check_since(c, 120, 100)))
        check_error(c, cursor_span(c), "a struct cannot be defined inside a %s",
                    block ? "block" : "struct");
    const Type *type = parse_type(c);
    do {
        Declarator declarator = {cursor_expect_name(c), NULL};
        if (!declarator.identifier.name) return;
        declarator.type = parse_array_sizes(c, type);
        Member member = block ? declare_block_member(c, block, &list, declarator)
                              : declare_struct_member(c, &list, declarator);
        ARRAY_PUSH(&c->scratch, &c->members, member);
        if (cursor_at(c, TOKEN_ASSIGN)) {
            check_error(c, cursor_span(c), "a member cannot have an initializer");
            cursor_advance(c);
            parse_initializer(c, type_error());
        }
    } while (cursor_accept(c, TOKEN_COMMA));
    cursor_expect(c, TOKEN_SEMICOLON);
}

Record *parse_members(Checker *c, Identifier name, const QualifierList *block)
{
    Record *record = ARENA_NEW(c->arena, Record);
    *record = (Record){.name = name.name, .span = name.span, .is_local = !scope_is_global(c)};
    Span opener = cursor_span(c);
    cursor_expect(c, TOKEN_LEFT_BRACE);
    if (c->cursor.is_stuck) return record;
    if (cursor_at(c, TOKEN_RIGHT_BRACE))
        check_error(c, cursor_span(c), "a %s needs a member", block ? "block" : "struct");

    uint32_t first = c->members.count;
    check_nest(c);
    while (cursor_has_item(c))
        parse_member_declaration(c, block);
    check_unnest(c);
    cursor_close_brace(c, opener);

    record->member_count = c->members.count - first;
    record->members = ARENA_TAKE_N(c->arena, Member, record->member_count);
    for (uint32_t i = record->member_count; i-- > 0;)
        record->members[i] = ARRAY_POP(&c->members);
    return record;
}

NO_INLINE static const Type *parse_struct(Checker *c)
{
    Identifier name = {NULL, cursor_take_keyword(c)};
    if (!cursor_at(c, TOKEN_LEFT_BRACE)) name = cursor_expect_name(c);
    Record *record = parse_members(c, name, NULL);
    const Type *type =
        record->member_count ? declared_record(c, TYPE_STRUCT, record) : type_error();
    if (name.name) scope_declare(c, SYMBOL_TYPE, name)->type = type;
    return type;
}

static const Type *parse_type_keyword(Checker *c)
{
    Word *word = check_word(c, c->cursor.token.name);
    if (!word->type) word->type = keyword_type(word->keyword);
    const Type *type = word->type;
    if (!word->settled_kind && !check_has(c, word->keyword->feature)) type = type_error();
    cursor_take_keyword(c);
    return type;
}

/* EXT_gpu_shader4's spelling of `uint`. */
static const Type *parse_unsigned_int(Checker *c)
{
    cursor_take_keyword(c);
    if (cursor_at(c, TOKEN_IDENTIFIER) && name_is(c->cursor.token.name, "int"))
        cursor_advance(c);
    else
        cursor_fail(c, "'int'");
    return type_scalar(SCALAR_UINT);
}

static const Type *parse_type_name(Checker *c)
{
    if (!cursor_at_name(c)) {
        cursor_fail(c, "a type");
        return type_error();
    }
    Identifier identifier = cursor_take_identifier(c);
    const Type *type = scope_find_type(c, identifier.name);
    if (type) return type;
    const Symbol *symbol = scope_find(c, identifier.name);
    if (!symbol) {
        scope_report_unknown(c, identifier, ROLE_TYPE);
    } else if (symbol->kind != SYMBOL_UNKNOWN) {
        check_error(c, identifier.span, "'%s' is a variable, not a type", identifier.name->text);
        check_note_declaration(c, symbol->identifier.span, identifier.name->text);
    }
    return type_error();
}

const Type *parse_type(Checker *c)
{
    const Type *type;
    switch (c->cursor.keyword) {
    case KEYWORD_TYPE: type = parse_type_keyword(c); break;
    case KEYWORD_STRUCT: type = parse_struct(c); break;
    case KEYWORD_YUV_TYPE:
        cursor_take_keyword(c);
        type = yuv_standard_type(c);
        break;
    case KEYWORD_UNSIGNED: type = parse_unsigned_int(c); break;
    default: type = parse_type_name(c);
    }
    if (!cursor_at(c, TOKEN_LEFT_BRACKET)) return type;
    bool is_allowed = check_require(c, FEATURE_ARRAY_TYPES, cursor_span(c));
    return parse_array_sizes(c, is_allowed ? type : type_error());
}
