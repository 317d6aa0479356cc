/* webgl.c - the rules of WebGL 1.0 sections 4.3 and 6, with GLSL ES 1.00 appendix A, and those of
 * WebGL 2.0 section 5, as one walk over a valid unit. */
#include "front/webgl.h"

#include "front/ast_query.h"

typedef struct Walk {
    Diagnostics *diag;
    const Dialect *dialect;
    bool is_webgl_1;
    Arena arena;
    ExprStack chain;
    PointerMap nestings;             /* Record to the levels of struct in it */
    ARRAY(const Variable *) indices; /* of the loops around the code being visited */
} Walk;

ExtensionSet webgl_extensions(void)
{
    static const Extension offered[] = {
        EXT_blend_func_extended,
        EXT_clip_cull_distance,
        EXT_draw_buffers,
        EXT_frag_depth,
        EXT_shader_texture_lod,
        OES_sample_variables,
        OES_shader_multisample_interpolation,
        OES_standard_derivatives,
        OVR_multiview2,
    };
    ExtensionSet set = {0};
    for (size_t i = 0; i < COUNT_OF(offered); i++)
        extension_set_put(&set, offered[i], true);
    return set;
}

/* Declarations. */

static void check_name(Walk *walk, const Name *name, Span span)
{
    if (!name) return;
    uint32_t longest = walk->is_webgl_1 ? WEBGL_1_NAME_LENGTH : WEBGL_2_NAME_LENGTH;
    if (name_starts_with(name, "webgl_") || name_starts_with(name, "_webgl_"))
        diag_error(walk->diag, span, "'%s' starts with a prefix that WebGL reserves", name->text);
    else if (strstr(name->text, "__"))
        diag_error(walk->diag, span, "WebGL reserves names that contain '__', as '%s' does",
                   name->text);
    else if (name->length > longest)
        diag_error(walk->diag, span, "WebGL allows a name only %u characters", longest);
}

/* Checks each struct once, and returns how many levels of struct the type has. */
static uint32_t check_type(Walk *walk, const Type *type)
{
    type = type_innermost(type);
    if (!type_has_members(type)) return 0;
    const Record *record = type->record;
    uint32_t *nesting = pointer_map_get(&walk->nestings, record);
    if (nesting) return *nesting;

    nesting = ARENA_NEW(&walk->arena, uint32_t);
    pointer_map_put(&walk->arena, &walk->nestings, record, nesting);
    check_name(walk, record->name, record->span);
    for (uint32_t i = 0; i < record->member_count; i++) {
        check_name(walk, record->members[i].name, record->members[i].span);
        uint32_t inner = check_type(walk, record->members[i].type);
        *nesting = MAX(*nesting, inner);
    }
    if (type->kind == TYPE_STRUCT && ++*nesting == WEBGL_STRUCT_NESTING + 1)
        diag_error(walk->diag, record->span, "WebGL allows structs to nest only %d deep",
                   WEBGL_STRUCT_NESTING);
    return *nesting;
}

static void check_variable(Walk *walk, const Variable *variable)
{
    if (variable->builtin) return;
    check_name(walk, variable->name, variable->span);
    check_type(walk, variable->type);
    if (layout_get(variable->qualifiers.layout, LAYOUT_PACKING, PACKING_STD140) != PACKING_STD140)
        diag_error(walk->diag, variable->span,
                   "WebGL allows a uniform block no layout but 'std140'");
}

/* Expressions. */

static bool is_loop_index(const Walk *walk, const Variable *variable)
{
    ARRAY_FOR(i, &walk->indices)
        if (walk->indices.items[i] == variable) return true;
    return false;
}

/* Appendix A section 5: only the uniforms of a vertex shader, samplers apart, take any index. */
static void check_index(Walk *walk, const Expr *expr)
{
    const Variable *variable = expr_root_variable(expr);
    if (walk->dialect->stage == STAGE_VERTEX && variable &&
        variable->qualifiers.storage == STORAGE_UNIFORM && !(expr->type->traits & HOLDS_OPAQUE))
        return;
    diag_error(walk->diag, expr->operands[1]->span,
               "WebGL 1 needs this index to be made of constants and loop indices");
}

/* WebGL 1.0 section 6: there is one draw buffer, unless an extension gives more. */
static void check_draw_buffer(Walk *walk, const Expr *expr)
{
    const Expr *array = expr->operands[0];
    const Expr *index = expr->operands[1];
    if (array->kind != EXPR_VARIABLE || array->variable->builtin != BUILTIN_FRAG_DATA) return;
    if (!index->value)
        diag_error(walk->diag, index->span, "WebGL needs a constant index into 'gl_FragData'");
    else if (index->value->bits && !dialect_enables(walk->dialect, EXT_draw_buffers))
        diag_error(walk->diag, index->span,
                   "in WebGL 1, this draw buffer needs GL_EXT_draw_buffers");
}

static void check_writes(Walk *walk, const Expr *expr)
{
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        if (!expr_writes_operand(expr, i)) continue;
        const Variable *variable = expr_root_variable(expr->operands[i]);
        if (is_loop_index(walk, variable))
            diag_error(walk->diag, expr->operands[i]->span,
                       "WebGL 1 does not let a loop's body change its index '%s'",
                       variable->name->text);
    }
}

static void check_selection(Walk *walk, const Expr *expr)
{
    for (uint32_t i = 0; i < expr->operand_count; i++) {
        const Type *type = expr->operands[i]->type;
        if (type->kind != TYPE_VOID && !(type->traits & HOLDS_ARRAY)) continue;
        diag_error(walk->diag, expr->operands[i]->span, "WebGL 2 does not allow '%s' on '%s'",
                   expr->kind == EXPR_SEQUENCE ? "," : "?:", type_name(&walk->arena, type));
        return;
    }
}

/* Both return whether the value is a constant-index-expression: one made only of constants and loop
 * indices. */
static bool visit(Walk *walk, const Expr *expr);

static bool visit_rest(Walk *walk, const Expr *expr, bool first_is_indexable)
{
    bool rest_is_indexable = true;
    for (uint32_t i = 1; i < expr->operand_count; i++)
        rest_is_indexable &= visit(walk, expr->operands[i]);

    if (walk->is_webgl_1) {
        if (expr->kind == EXPR_INDEX && !rest_is_indexable) check_index(walk, expr);
        if (expr->kind == EXPR_INDEX && rest_is_indexable) check_draw_buffer(walk, expr);
        if (expr->has_effects) check_writes(walk, expr);
    } else if (expr->kind == EXPR_SEQUENCE || expr->kind == EXPR_CONDITIONAL) {
        check_selection(walk, expr);
    }
    return first_is_indexable && rest_is_indexable && !expr->has_effects;
}

static bool visit(Walk *walk, const Expr *expr)
{
    uint32_t base = walk->chain.count;
    for (; expr->operand_count; expr = expr->operands[0])
        ARRAY_PUSH(&walk->arena, &walk->chain, expr);
    bool is_indexable =
        expr->value || (expr->kind == EXPR_VARIABLE && is_loop_index(walk, expr->variable));
    while (walk->chain.count > base)
        is_indexable = visit_rest(walk, ARRAY_POP(&walk->chain), is_indexable);
    return is_indexable;
}

/* Statements. */

static bool is_index_declaration(const Stmt *init)
{
    if (!init || init->next || init->kind != STMT_DECLARE) return false;
    const Type *type = init->variable->type;
    return type->kind == TYPE_SCALAR && type->scalar != SCALAR_BOOL && init->expr &&
           init->expr->value;
}

static bool is_index_test(const Expr *test, const Variable *index)
{
    return test && test->kind == EXPR_OPERATION && test->op >= OP_LESS &&
           test->op <= OP_NOT_EQUAL && expr_is_variable(test->operands[0], index) &&
           test->operands[1]->value;
}

static bool is_index_step(const Expr *step, const Variable *index)
{
    if (!step || (step->op != OP_ADD && step->op != OP_SUB)) return false;
    if (!expr_is_variable(step->operands[0], index)) return false;
    return step->kind == EXPR_PRE_STEP || step->kind == EXPR_POST_STEP ||
           (step->kind == EXPR_ASSIGN && step->operands[1]->value);
}

/* Appendix A section 4: the part of a loop that is not as it must be, or NULL. */
static const char *loop_fault(const Stmt *loop)
{
    if (loop->kind == STMT_DO || (!loop->init && !loop->step)) return "be a 'for' with an index";
    if (!is_index_declaration(loop->init))
        return "declare one int or float index, set to a constant";
    if (!is_index_test(loop->expr, loop->init->variable))
        return "compare its index with a constant, as in 'i < 8'";
    if (!is_index_step(loop->step, loop->init->variable))
        return "step its index by a constant, with '++', '--', '+=' or '-='";
    return NULL;
}

static void visit_list(Walk *walk, const Stmt *list);

static void visit_loop(Walk *walk, const Stmt *loop)
{
    const char *fault = walk->is_webgl_1 ? loop_fault(loop) : NULL;
    if (fault) diag_error(walk->diag, loop->span, "in WebGL 1, a loop must %s", fault);

    const Stmt *init = loop->kind == STMT_FOR ? loop->init : NULL;
    visit_list(walk, init);
    if (loop->expr) visit(walk, loop->expr);
    if (loop->step) visit(walk, loop->step);

    /* A faulty loop has its index too, so that one mistake gives one message. */
    bool has_index = init && init->kind == STMT_DECLARE;
    if (has_index) ARRAY_PUSH(&walk->arena, &walk->indices, init->variable);
    visit_list(walk, loop->body);
    if (has_index) walk->indices.count--;
}

static void visit_statement(Walk *walk, const Stmt *stmt)
{
    if (stmt->kind == STMT_FOR || stmt->kind == STMT_DO) {
        visit_loop(walk, stmt);
        return;
    }
    if (stmt->kind == STMT_DECLARE && stmt->variable->qualifiers.storage == STORAGE_LOCAL)
        check_variable(walk, stmt->variable);
    if (stmt->expr) visit(walk, stmt->expr);
    visit_list(walk, stmt->body);
}

static void visit_list(Walk *walk, const Stmt *list)
{
    for (const Stmt *stmt = list; stmt; stmt = stmt->next) {
        const Stmt *branch = stmt;
        visit_statement(walk, branch);
        while (branch->kind == STMT_IF && branch->otherwise && !branch->otherwise->next)
            visit_statement(walk, branch = branch->otherwise);
        if (branch->kind == STMT_IF) visit_list(walk, branch->otherwise);
    }
}

static void visit_function(Walk *walk, const Function *function)
{
    const Signature *signature = &function->signature;
    check_name(walk, signature->name, signature->span);
    check_type(walk, signature->result);
    for (uint32_t i = 0; i < signature->param_count; i++)
        check_variable(walk, signature->params[i]);
    visit_list(walk, function->body);
}

void webgl_check(Context *context, const Unit *unit)
{
    const Dialect *dialect = &unit->interface.dialect;
    if (!dialect->es || dialect->version > 300) {
        Span span = unit->main ? unit->main->signature.span : span_at(SOURCE_POS_NONE);
        diag_error(&context->diag, span, "WebGL takes only '#version 100' and '#version 300 es'");
        return;
    }

    Walk walk = {.diag = &context->diag,
                 .dialect = dialect,
                 .is_webgl_1 = dialect->version == 100,
                 .arena = arena_open(context->heap)};
    ARRAY_FOR(i, &unit->interface.globals)
        check_variable(&walk, unit->interface.globals.items[i]);
    visit_list(&walk, unit->initializers);
    ARRAY_FOR(i, &unit->functions)
        visit_function(&walk, unit->functions.items[i]);
    arena_close(&walk.arena);
}
