/* redeclare.c - the uses and redeclarations of built-in variables (GLSL 4.60 sections 4.4.1.3,
 * 4.4.2.4 and 7.1).  A redeclaration changes the one variable that all uses share. */
#include "front/check/declaration.h"

static bool is_in_per_vertex_output(const Variable *variable)
{
    return variable->qualifiers.storage == STORAGE_OUTPUT && variable->builtin &&
           builtin_per_vertex_member(variable->name->text) != BUILTIN_NONE;
}

static bool is_left_out_of_block(Checker *c, const Variable *variable, Span span)
{
    if (!c->per_vertex_output.begin || variable->in_redeclared_block ||
        !is_in_per_vertex_output(variable))
        return false;
    check_error(c, span, "'%s' is not a member of the redeclared 'gl_PerVertex'",
                variable->name->text);
    check_note_declaration(c, c->per_vertex_output, "gl_PerVertex");
    return true;
}

static bool give_work_group_size(Checker *c, Variable *variable, Span span)
{
    const Layout *layout = &c->unit->interface.input_layout;
    if (!layout_has(layout, LAYOUT_LOCAL_SIZE_X) && !c->dialect->vulkan) {
        check_error(c, span,
                    "'gl_WorkGroupSize' has no value before 'layout(local_size_x = N) in;'");
        return false;
    }
    Scalar *size = ARENA_TAKE_N(c->arena, Scalar, 3);
    for (uint32_t i = 0; i < 3; i++)
        size[i] = scalar_from_int(layout_get(layout, LAYOUT_LOCAL_SIZE_X + i, 1));
    variable->value = size;
    return true;
}

static bool check_use(Checker *c, Variable *variable, Span span)
{
    switch (variable->builtin) {
    case BUILTIN_IN:
    case BUILTIN_OUT: interface_size_array(c, variable, span); return true;
    case BUILTIN_WORK_GROUP_SIZE: return variable->value || give_work_group_size(c, variable, span);
    case BUILTIN_LAST_FRAG_DATA:
        if (layout_has(variable->qualifiers.layout, LAYOUT_NONCOHERENT) ||
            dialect_enables(c->dialect, EXT_shader_framebuffer_fetch))
            return true;
        check_error(c, span, "'gl_LastFragData' must be redeclared with 'layout(noncoherent)'");
        return false;
    default: return !is_left_out_of_block(c, variable, span);
    }
}

const Symbol *redeclare_use_builtin(Checker *c, Identifier identifier)
{
    static const Symbol REJECTED = {.kind = SYMBOL_UNKNOWN};
    const Symbol *symbol = scope_find_builtin(c, identifier);
    if (!symbol || symbol->depth != SCOPE_BUILTIN) return symbol;
    return check_use(c, symbol->variable, identifier.span) ? symbol : &REJECTED;
}

bool redeclare_array_size(Checker *c, Variable *variable, Declarator declarator)
{
    uint32_t length = declarator.type->length;
    if (length && length < variable->length_used) {
        check_error(c, declarator.identifier.span,
                    "'%s' cannot have %u elements: the index %u was used", variable->name->text,
                    length, variable->length_used - 1);
        return false;
    }
    variable->type = declarator.type;
    interface_size_array(c, variable, declarator.identifier.span);
    return true;
}

/* The type must be the built-in's own, but may give a size to an array that has none. */
static bool check_same_type(Checker *c, const Type *own, BuiltinVariableId id,
                            Declarator declarator)
{
    const Type *type = declarator.type;
    Identifier identifier = declarator.identifier;
    bool is_resizable = own->kind == TYPE_ARRAY && (!own->length || !type->length);
    if (type != own && !(is_resizable && type->element == own->element)) {
        if (type->kind != TYPE_ERROR)
            check_error(c, identifier.span, "'%s' is of type '%s', not '%s'", identifier.name->text,
                        check_type_name(c, own), check_type_name(c, type));
        return false;
    }
    Limit limit = builtin_variable_size_limit(id);
    if (limit == LIMIT_NONE || type->length <= (uint32_t)check_limit(c, limit)) return true;
    check_error(c, identifier.span, "the size of '%s' is past the limit %s (%d)",
                identifier.name->text, limit_name(limit), (int)check_limit(c, limit));
    return false;
}

static bool retype(Checker *c, Variable *variable, Declarator declarator)
{
    if (!check_same_type(c, variable->type, variable->builtin, declarator)) return false;
    return !declarator.type->length || redeclare_array_size(c, variable, declarator);
}

/* What a redeclaration may add. */
typedef struct Redeclaration {
    bool is_allowed;
    bool precedes_use; /* the first one does, and any others repeat it */
    QualifierSet qualifiers;
    uint64_t keys;
} Redeclaration;

static Redeclaration redeclaration_of(const Checker *c, const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    QualifierSet interpolated = interface_qualifiers(c, storage);
    /* Section 4.5.1: those that take an interpolation can also be captured. */
    uint64_t captured =
        storage == STORAGE_OUTPUT ? KEY(XFB_BUFFER) | KEY(XFB_STRIDE) | KEY(XFB_OFFSET) : 0;
    switch (variable->builtin) {
    case BUILTIN_TEX_COORD: return (Redeclaration){true, false, interpolated, captured};
    case BUILTIN_CLIP_DISTANCE:
    case BUILTIN_CULL_DISTANCE:
    case BUILTIN_SAMPLE_MASK:
    case BUILTIN_SAMPLE_MASK_IN: return (Redeclaration){true, false, WITH(INVARIANT), 0};
    case BUILTIN_FRAG_COORD:
        return (Redeclaration){check_has(c, FEATURE_COORDINATE_LAYOUTS), true, WITH(LAYOUT),
                               KEY(ORIGIN_UPPER_LEFT) | KEY(PIXEL_CENTER_INTEGER)};
    case BUILTIN_FRAG_DEPTH:
        return (Redeclaration){check_has(c, FEATURE_DEPTH_LAYOUTS), true, WITH(LAYOUT), KEY(DEPTH)};
    case BUILTIN_LAST_FRAG_DATA: return (Redeclaration){true, true, WITH(LAYOUT), KEY(NONCOHERENT)};
    case BUILTIN_COLOR:
    case BUILTIN_SECONDARY_COLOR:
    case BUILTIN_FRONT_COLOR:
    case BUILTIN_BACK_COLOR:
    case BUILTIN_FRONT_SECONDARY_COLOR:
    case BUILTIN_BACK_SECONDARY_COLOR:
        return (Redeclaration){check_has(c, FEATURE_FLAT), false, interpolated, captured};
    default: {
        bool is_separable = dialect_enables(c->dialect, ARB_separate_shader_objects) ||
                            dialect_enables(c->dialect, EXT_separate_shader_objects) ||
                            check_since(c, 0, 310);
        return (Redeclaration){is_separable && is_in_per_vertex_output(variable), true,
                               WITH(INVARIANT), 0};
    }
    }
}

static bool layouts_agree(const Layout *a, const Layout *b)
{
    for (LayoutKey key = 0; key < LAYOUT_KEY_COUNT; key++)
        if (layout_get(a, key, -1) != layout_get(b, key, -1)) return false;
    return true;
}

static bool check_redeclaration(Checker *c, const QualifierList *list, const Variable *variable,
                                Span span)
{
    const char *name = variable->name->text;
    Redeclaration rule = redeclaration_of(c, variable);
    /* EXT_shader_framebuffer_fetch declares its input with no storage qualifier. */
    Storage storage =
        variable->builtin == BUILTIN_LAST_FRAG_DATA ? STORAGE_LOCAL : variable->qualifiers.storage;
    bool is_first = !variable->span.begin;
    const char *problem = NULL;
    if (!is_first && rule.precedes_use && !layouts_agree(variable->qualifiers.layout, list->layout))
        problem = "with another layout than before";
    if (!is_first && !rule.precedes_use && variable->type->length) problem = "once it has a size";
    if (is_first && rule.precedes_use && variable->usage) problem = "after it is used";
    if (list->meaning.storage != storage) problem = "with another storage qualifier than its own";
    if (variable->in_redeclared_block) problem = "outside the redeclared 'gl_PerVertex'";
    /* A layout that the dialect lacks has been reported. */
    if (!rule.is_allowed && !(list->layout && (list->layout->given & rule.keys))) problem = "here";
    if (problem) {
        check_error(c, span, "'%s' cannot be redeclared %s", name, problem);
        return false;
    }
    /* Section 4.8.1: no input of a later version is invariant. */
    if (storage && !(interface_qualifiers(c, storage) & WITH(INVARIANT)))
        rule.qualifiers &= ~WITH(INVARIANT);
    return !is_left_out_of_block(c, variable, span) &&
           (!storage || interface_check_storage(c, list)) &&
           qualifiers_allow(
               c, list, rule.qualifiers | WITH_STORAGE | WITH_PRECISION | WITH(PRECISE), name) &&
           qualifiers_allow_layout(c, list, rule.keys, name);
}

static void add_qualifiers(Variable *variable, const Qualifiers *added, Span span)
{
    Qualifiers *qualifiers = &variable->qualifiers;
    qualifiers->flags |= added->flags;
    qualifiers->layout = added->layout;
    if (added->interpolation) qualifiers->interpolation = added->interpolation;
    if (added->precision) qualifiers->precision = added->precision;
    variable->is_redeclared = true;
    variable->span = span;
}

bool redeclare_variable(Checker *c, const QualifierList *list, Declarator declarator)
{
    const Symbol *symbol = scope_find_builtin(c, declarator.identifier);
    if (!symbol || symbol->depth != SCOPE_BUILTIN) return symbol && symbol->kind == SYMBOL_UNKNOWN;
    Variable *variable = symbol->variable;
    Span span = declarator.identifier.span;
    if (!check_redeclaration(c, list, variable, span) || !retype(c, variable, declarator))
        return true;
    add_qualifiers(variable, &list->meaning, span);
    if (list->layout && c->dialect->stage != STAGE_FRAGMENT)
        layout_apply_to_variable(c, list, variable);
    return true;
}

static void report_foreign_member(Checker *c, const Member *member)
{
    check_error(c, member->span, "'gl_PerVertex' has no member '%s' here", member->name->text);
}

static Declarator member_declarator(const Member *member)
{
    return (Declarator){{member->name, member->span}, member->type};
}

static void redeclare_output_member(Checker *c, const Member *member)
{
    Declarator declarator = member_declarator(member);
    /* The extensions that give these to earlier stages add them to the block. */
    bool is_added =
        c->dialect->stage != STAGE_GEOMETRY &&
        (name_is(member->name, "gl_Layer") || name_is(member->name, "gl_ViewportIndex"));
    if (!is_added && builtin_per_vertex_member(member->name->text) == BUILTIN_NONE) {
        report_foreign_member(c, member);
        return;
    }
    const Symbol *symbol = scope_find_builtin(c, declarator.identifier);
    if (symbol->depth != SCOPE_BUILTIN) return;
    retype(c, symbol->variable, declarator);
    add_qualifiers(symbol->variable, &member->qualifiers, member->span);
    symbol->variable->in_redeclared_block = true;
}

/* The unnamed block, whose members are variables of their own. */
static void redeclare_outputs(Checker *c, const Variable *block)
{
    Interface *interface = &c->unit->interface;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (!is_in_per_vertex_output(variable)) continue;
        check_error(c, block->span,
                    "'gl_PerVertex' must be redeclared before '%s' is used or declared",
                    variable->name->text);
        return;
    }
    const Record *record = block->type->record;
    for (uint32_t i = 0; i < record->member_count; i++)
        redeclare_output_member(c, &record->members[i]);
    interface->per_vertex_layout = block->qualifiers.layout;
    c->per_vertex_output = block->span;
}

/* gl_in or gl_out, which takes the new block as its type. */
static void redeclare_vertices(Checker *c, const Variable *block)
{
    if (scope_find(c, block->name)) {
        check_error(c, block->span, "'%s' can be redeclared only once, before it is used",
                    block->name->text);
        return;
    }
    const Symbol *symbol = scope_find_builtin(c, (Identifier){block->name, block->span});
    if (symbol->depth != SCOPE_BUILTIN) return;
    Variable *variable = symbol->variable;
    const Record *own = variable->type->element->record;
    const Record *record = block->type->element->record;
    for (const Member *member = record->members; member < record->members + record->member_count;
         member++) {
        uint32_t i = 0;
        while (i < own->member_count && own->members[i].name != member->name)
            i++;
        if (i == own->member_count)
            report_foreign_member(c, member);
        else
            check_same_type(c, own->members[i].type, builtin_per_vertex_member(member->name->text),
                            member_declarator(member));
    }
    variable->type = block->type;
    add_qualifiers(variable, &block->qualifiers, block->span);
    interface_size_array(c, variable, block->span);
}

void redeclare_per_vertex(Checker *c, const QualifierList *list, Declarator instance)
{
    Storage storage = list->meaning.storage;
    Stage stage = c->dialect->stage;
    Variable block = {.name = instance.identifier.name,
                      .type = instance.type,
                      .qualifiers = list->meaning,
                      .span = instance.identifier.span};
    layout_apply_to_block(c, list, &block);
    if (interface_is_per_vertex(c, &block.qualifiers)) {
        const char *name = storage == STORAGE_INPUT ? "gl_in" : "gl_out";
        bool is_one_array =
            block.type->kind == TYPE_ARRAY && block.type->element->kind == TYPE_BLOCK;
        if (is_one_array && name_is(block.name, name))
            redeclare_vertices(c, &block);
        else
            check_error(c, block.span, "this 'gl_PerVertex' must be redeclared as '%s[]'", name);
    } else if (storage == STORAGE_INPUT || stage == STAGE_TESS_CONTROL || stage >= STAGE_FRAGMENT) {
        if (!c->diag->error_count)
            check_error(c, block.span, "this stage has no such 'gl_PerVertex'");
    } else if (block.name) {
        check_error(c, block.span, "this 'gl_PerVertex' takes no instance name");
    } else {
        redeclare_outputs(c, &block);
    }
}
