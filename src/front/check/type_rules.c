/* type_rules.c - the arrays and structs that a shader may declare (GLSL 4.60 sections 4.1.8 and
 * 4.1.9).  Every new type passes the limits here, so later walks over types may recurse. */
#include "front/check/declaration.h"

static const Type *within_limits(Checker *c, const Type *type, Span span)
{
    if (type->depth > check_limit(c, LIMIT_MAX_TYPE_DEPTH))
        check_refuse(c, span, "the depth of this type", LIMIT_MAX_TYPE_DEPTH);
    if (type->components > (uint32_t)check_limit(c, LIMIT_MAX_TYPE_COMPONENTS))
        check_refuse(c, span, "the size of this type", LIMIT_MAX_TYPE_COMPONENTS);
    return type;
}

const Type *declared_array(Checker *c, const Type *element, uint32_t length, Span span)
{
    if (element->kind == TYPE_VOID) {
        check_error(c, span, "there is no array of 'void'");
        return type_error();
    }
    if (element->kind == TYPE_ARRAY && !check_require(c, FEATURE_ARRAYS_OF_ARRAYS, span))
        return type_error();
    return within_limits(c, type_array(c->types, element, length), span);
}

bool declared_records_agree(const Record *a, const Record *b)
{
    if (a->name != b->name || a->member_count != b->member_count) return false;
    for (uint32_t i = 0; i < a->member_count; i++) {
        const Member *left = &a->members[i];
        const Member *right = &b->members[i];
        if (left->name != right->name || left->type != right->type ||
            left->qualifiers.precision != right->qualifiers.precision)
            return false;
    }
    return true;
}

static void check_member_names(Checker *c, const Record *record)
{
    uint32_t mark = ++c->record_count;
    for (const Member *member = record->members; member < record->members + record->member_count;
         member++) {
        Word *word = check_word(c, member->name);
        if (word->member_mark == mark) {
            const Member *earlier = record->members;
            while (earlier->name != member->name)
                earlier++;
            check_error(c, member->span, "there is already a member '%s'", member->name->text);
            check_note(c, earlier->span, "the earlier declaration is here");
        }
        word->member_mark = mark;
    }
}

const Type *declared_record(Checker *c, TypeKind kind, Record *record)
{
    check_member_names(c, record);
    Types *types = c->types;
    bool is_shared = kind == TYPE_STRUCT && !record->is_local;
    /* Section 4.2: the same struct in two units is one type. */
    for (uint32_t i = 0; is_shared && i < c->earlier_structs; i++)
        if (declared_records_agree(types->global_structs.items[i]->record, record))
            return types->global_structs.items[i];
    const Type *type = within_limits(c, type_declare(types, kind, record), record->span);
    if (is_shared) ARRAY_PUSH(types->arena, &types->global_structs, type);
    return type;
}

const Type *declared_type(Checker *c, Declarator declarator, Unsized unsized, const char *what)
{
    const Type *type = declarator.type;
    Span span = declarator.identifier.span;
    if (type->kind == TYPE_VOID) {
        check_error(c, span, "%s cannot be 'void'", what);
        return type_error();
    }
    if (type->kind != TYPE_ARRAY || unsized == UNSIZED_ANY) return type;
    const Type *level = unsized == UNSIZED_OUTERMOST ? type->element : type;
    for (; level->kind == TYPE_ARRAY; level = level->element) {
        if (level->length) continue;
        check_error(c, span, "%s needs a size for its array '%s'", what, check_type_name(c, type));
        return type_error();
    }
    return type;
}

Member declare_struct_member(Checker *c, const QualifierList *list, Declarator declarator)
{
    const char *what = "a member of a struct";
    qualifiers_allow(c, list, WITH_PRECISION, what);
    scope_check_name(c, declarator.identifier);
    declarator.type = declared_type(c, declarator, UNSIZED_NEVER, what);
    TypeKind kind = type_innermost(declarator.type)->kind;
    /* These need qualifiers that a member cannot have. */
    if (kind > TYPE_SAMPLER || (kind == TYPE_SAMPLER && c->dialect->vulkan))
        check_error(c, declarator.identifier.span, "%s cannot be of type '%s'", what,
                    check_type_name(c, declarator.type));
    Precision precision = qualifiers_resolve(c, list, STORAGE_LOCAL, declarator).precision;
    return (Member){.name = declarator.identifier.name,
                    .type = declarator.type,
                    .qualifiers.precision = precision,
                    .span = declarator.identifier.span};
}
