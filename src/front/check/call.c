/* call.c - chooses among overloads, and passes the arguments (GLSL 4.60 section 6.1). */
#include "front/check/yuv.h"

enum { MOST_OVERLOADS_LISTED = 4 };

const Builtin *expr_builtins_named(Checker *c, const Name *name)
{
    Word *word = check_word(c, name);
    if (word->keyword) return NULL;
    if (!word->builtins_are_known) word->builtins = builtin_named(name);
    word->builtins_are_known = true;
    return word->builtins;
}

/* False if an argument is already known to be wrong. */
static bool open_resolution(Checker *c, Arguments arguments, Resolution *call)
{
    ARRAY_RESERVE(&c->scratch, &c->argument_types, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        if (expr_is_error(arguments.items[i])) return false;
        c->argument_types.items[i] = arguments.items[i]->type;
    }
    resolution_open(call, &c->scratch, c->dialect, c->argument_types.items, arguments.count);
    return true;
}

static const char *call_text(Checker *c, const char *name, const Resolution *call)
{
    Text text = text_open(&c->scratch);
    text_format(&text, "%s(", name);
    for (uint32_t i = 0; i < call->arg_count; i++) {
        if (i) text_add(&text, ", ");
        type_print(&text, call->args[i]);
    }
    text_add_char(&text, ')');
    return text_string(&text);
}

static void note_candidate(Checker *c, const Candidate *candidate, const char *name,
                           uint32_t param_count, Span call_span)
{
    Text text = text_open(&c->scratch);
    candidate_print(&text, candidate, name, param_count);
    check_note(c, candidate->signature ? candidate->signature->span : call_span, "candidate: %s",
               text_string(&text));
}

static void note_signature(Checker *c, const Signature *signature)
{
    const Type **params = ARENA_TAKE_N(&c->scratch, const Type *, signature->param_count);
    for (uint32_t i = 0; i < signature->param_count; i++)
        params[i] = signature->params[i]->type;
    Candidate candidate = {.signature = signature, .result = signature->result, .params = params};
    note_candidate(c, &candidate, signature->name->text, signature->param_count, signature->span);
}

static bool signature_has_error(const Signature *signature)
{
    for (uint32_t i = 0; i < signature->param_count; i++)
        if (signature->params[i]->type->kind == TYPE_ERROR) return true;
    return false;
}

/* Lists the user's overloads with as many parameters as the call has arguments, and then others. */
static uint32_t note_user_overloads(Checker *c, const Function *overloads, const Resolution *call)
{
    uint32_t listed = 0;
    for (int round = 0; round < 2; round++) {
        for (const Function *f = overloads; f && listed < MOST_OVERLOADS_LISTED;
             f = f->next_overload) {
            if ((f->signature.param_count == call->arg_count) != (round == 0)) continue;
            note_signature(c, &f->signature);
            listed++;
        }
    }
    return listed;
}

static void report_no_match(Checker *c, Identifier callee, const Resolution *call,
                            const Builtin *builtins, Span span)
{
    const Function *overloads = check_word(c, callee.name)->functions;
    for (const Function *f = overloads; f; f = f->next_overload)
        if (signature_has_error(&f->signature)) return;
    check_error(c, span, "no function matches the call '%s'",
                call_text(c, callee.name->text, call));
    uint32_t room = MOST_OVERLOADS_LISTED - note_user_overloads(c, overloads, call);
    if (overloads && !builtins &&
        builtin_is_declared(expr_builtins_named(c, callee.name), c->dialect))
        check_note(c, overloads->signature.span, "this declaration hides the built-in '%s'",
                   callee.name->text);
    const char *nearest[MOST_OVERLOADS_LISTED];
    uint32_t count = builtin_suggest(call, builtins, nearest, room);
    for (uint32_t i = 0; i < count; i++)
        check_note(c, callee.span, "candidate: %s", nearest[i]);
}

static void report_unresolved(Checker *c, Identifier callee, const Resolution *call,
                              const Builtin *builtins, Span span)
{
    const char *name = callee.name->text;
    bool is_declared =
        check_word(c, callee.name)->functions || builtin_is_declared(builtins, c->dialect);
    if (call->inexact.count) {
        check_error(c, span, "the call '%s' is ambiguous", call_text(c, name, call));
        for (uint32_t i = 0; i < MIN(call->inexact.count, MOST_OVERLOADS_LISTED); i++)
            note_candidate(c, &call->inexact.items[i], name, call->arg_count, callee.span);
    } else if (call->unavailable || (builtins && !is_declared)) {
        Availability needs = builtin_availability(call->unavailable ? call->unavailable : builtins);
        const char *what = is_declared ? call_text(c, name, call) : name;
        if (check_require_available(c, &needs, callee.span, what))
            report_no_match(c, callee, call, builtins, span);
    } else if (is_declared) {
        report_no_match(c, callee, call, builtins, span);
    } else {
        scope_report_unknown(c, callee, ROLE_FUNCTION);
    }
}

/* GLSL 4.60 section 4.10: a parameter keeps the memory qualifiers of its image, but for
 * `restrict`, which ARB_shader_image_load_store still asks for. */
static void check_image_argument(Checker *c, const Expr *argument, const Variable *param)
{
    unsigned kept =
        QUALIFIER_COHERENT | QUALIFIER_VOLATILE | QUALIFIER_READONLY | QUALIFIER_WRITEONLY;
    if (!check_since(c, 420, 310)) kept |= QUALIFIER_RESTRICT;
    if (!(place_of(argument).flags & kept & ~(unsigned)param->qualifiers.flags)) return;
    check_error(c, argument->span, "this image has a memory qualifier that the parameter lacks");
    check_note_declaration(c, param->span, check_variable_name(param));
}

/* A call whose operands from `first` on are the arguments. */
static Expr *make_call(Checker *c, ExprKind kind, const Candidate *chosen, Arguments arguments,
                       uint32_t first)
{
    Expr *call = expr_new(c, kind, chosen->result, arguments.span, first + arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Expr *argument = arguments.items[i];
        Storage direction = candidate_direction(chosen, i);
        if (direction != STORAGE_PARAM_OUT) expr_read(c, argument);
        if (direction == STORAGE_PARAM_IN)
            argument = expr_convert(c, argument, chosen->params[i]);
        else
            place_write(c, argument);
        if (chosen->signature && type_innermost(argument->type)->kind == TYPE_IMAGE)
            check_image_argument(c, argument, chosen->signature->params[i]);
        if (chosen->signature && argument->kind == EXPR_OPERATION && argument->op == OP_COMBINE)
            check_error(c, argument->span,
                        "only a built-in function takes a sampler that is constructed; pass the "
                        "texture and the sampler apart");
        expr_set_operand(call, first + i, argument);
    }
    if (chosen->signature) {
        call->has_effects = true;
        call->precision = expr_declared_precision(c, &chosen->signature->qualifiers);
    }
    return call;
}

static void record_call(Checker *c, Function *callee, Span span)
{
    Function *caller = c->flow.function;
    c->has_forward_call |= callee == caller || !callee->is_defined;
    void *list = caller ? (void *)caller : (void *)c->unit;
    if (pointer_map_get(&c->last_callers, callee) == list) return;
    pointer_map_put(&c->scratch, &c->last_callers, callee, list);
    if (caller)
        ARRAY_PUSH(c->arena, &caller->calls, (Call){callee, span});
    else
        ARRAY_PUSH(c->arena, &c->unit->initializer_calls, (Call){callee, span});
}

static Expr *call_user_function(Checker *c, Function *function, const Candidate *chosen,
                                Arguments arguments)
{
    Expr *call = make_call(c, EXPR_CALL, chosen, arguments, 0);
    call->function = function;
    record_call(c, function, arguments.span);
    return call;
}

/* Drivers have the integer forms of abs(), sign(), min(), max() and clamp() in GLSL 1.10 too, where
 * no conversion could give such a call another meaning.  If this is one, it becomes the exact
 * match. */
static bool tolerates_integer_overload(Checker *c, Resolution *call, const Builtin *builtins,
                                       Span span)
{
    if (!call->unavailable || c->dialect->es || c->dialect->version != 110) return false;
    Op op = call->unavailable->op;
    if (op != OP_ABS && op != OP_SIGN && op != OP_MIN && op != OP_MAX && op != OP_CLAMP)
        return false;
    Dialect later = {.stage = c->dialect->stage, .version = 130};
    Resolution retry;
    resolution_open(&retry, &c->scratch, &later, call->args, call->arg_count);
    builtin_offer(&retry, builtins);
    if (!retry.exact.result) return false;
    call->exact = retry.exact;
    check_tolerate(c, span, "'%s' is standard only from GLSL 1.30",
                   call_text(c, builtin_name(builtins), call));
    return true;
}

Expr *expr_call(Checker *c, Identifier callee, Arguments arguments)
{
    Resolution call;
    if (!open_resolution(c, arguments, &call)) return expr_error(c, arguments.span);
    Function *overloads = check_word(c, callee.name)->functions;
    for (const Function *f = overloads; f; f = f->next_overload)
        resolution_offer_signature(&call, &f->signature);
    /* GLSL 4.60 chapter 8: the user's function hides the built-in ones of its name.  In ES 1.00 and
     * for Vulkan it is one more overload. */
    bool hides_builtins = overloads && !c->dialect->es && !c->dialect->vulkan;
    const Builtin *builtins = hides_builtins ? NULL : expr_builtins_named(c, callee.name);
    builtin_offer(&call, builtins);

    const Candidate *chosen = resolution_choose(&call);
    bool is_tolerated = !chosen && tolerates_integer_overload(c, &call, builtins, callee.span);
    if (is_tolerated) chosen = &call.exact;
    if (!chosen) {
        Expr *conversion = overloads ? NULL : yuv_convert(c, callee, arguments);
        if (conversion) return conversion;
        report_unresolved(c, callee, &call, builtins, arguments.span);
        return expr_error(c, arguments.span);
    }
    for (Function *f = overloads; f; f = f->next_overload)
        if (&f->signature == chosen->signature) return call_user_function(c, f, chosen, arguments);
    if (check_warns_of_extensions(c) && !is_tolerated) {
        Availability needs = builtin_availability(chosen->builtin);
        check_require_available(c, &needs, callee.span, callee.name->text);
    }
    return expr_finish_builtin(c, make_call(c, EXPR_OPERATION, chosen, arguments, 0), chosen);
}

/* GLSL 4.60 section 6.1.2. */
Expr *expr_call_subroutine(Checker *c, Expr *callee, Arguments arguments)
{
    Resolution call;
    if (expr_is_error(callee) || !open_resolution(c, arguments, &call))
        return expr_error(c, arguments.span);
    if (callee->type->kind != TYPE_SUBROUTINE) {
        check_error(c, callee->span, "cannot call this: it is a '%s', not a function",
                    check_type_name(c, callee->type));
        if (callee->kind == EXPR_VARIABLE)
            check_note_declaration(c, callee->variable->span,
                                   check_variable_name(callee->variable));
        return expr_error(c, arguments.span);
    }
    const Signature *signature = callee->type->record->signature;
    resolution_offer_signature(&call, signature);
    const Candidate *chosen = resolution_choose(&call);
    if (!chosen) {
        check_error(c, arguments.span, "the subroutine type does not match the call '%s'",
                    call_text(c, signature->name->text, &call));
        note_signature(c, signature);
        return expr_error(c, arguments.span);
    }
    Expr *expr = make_call(c, EXPR_CALL_SUBROUTINE, chosen, arguments, 1);
    expr_set_operand(expr, 0, expr_read(c, callee));
    return expr;
}
