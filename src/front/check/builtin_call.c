/* builtin_call.c - what built-in functions ask besides types (GLSL 4.60 chapter 8). */
#include "front/check/expr.h"
#include "front/check/vulkan.h"

static void check_constant_argument(Checker *c, const char *name, const Expr *argument,
                                    ArgumentRule rule)
{
    if (!argument->value) {
        check_error(c, argument->span, "this argument of '%s' must be a constant expression", name);
        return;
    }
    for (uint32_t i = 0; i < argument->type->components; i++) {
        int32_t value = scalar_int(argument->value[i]);
        if (rule.needs & ARGUMENT_POWER_OF_TWO && value > 0 && value & (value - 1))
            check_error(c, argument->span, "this argument of '%s' must be a power of two, not %d",
                        name, value);
        if (value >= rule.min && value <= rule.max) continue;
        check_error(c, argument->span, "this argument of '%s' must be from %d to %d, not %d", name,
                    rule.min, rule.max, value);
        return;
    }
}

/* Section 8.11. */
static void check_memory_argument(Checker *c, const char *name, const Expr *argument)
{
    const Variable *variable = place_of(argument).variable;
    Storage storage = variable ? variable->qualifiers.storage : STORAGE_LOCAL;
    if (storage == STORAGE_BUFFER || storage == STORAGE_SHARED)
        place_write(c, argument);
    else
        check_error(c, argument->span, "'%s' works only on a 'buffer' or 'shared' variable", name);
}

/* Section 8.14.  Swizzles came with GLSL 4.40, and ES has no members of structs. */
static void check_interpolant(Checker *c, const char *name, const Expr *argument)
{
    const Variable *variable = place_of(argument).variable;
    if (!variable || variable->qualifiers.storage != STORAGE_INPUT) {
        check_error(c, argument->span, "'%s' works only on an input of the shader", name);
        return;
    }
    for (const Expr *step = argument; step->kind != EXPR_VARIABLE; step = step->operands[0]) {
        bool is_swizzle = step->kind == EXPR_SWIZZLE;
        bool is_struct_member = step->operands[0]->type->kind == TYPE_STRUCT;
        if (is_swizzle ? check_since(c, 440, 0) : !(is_struct_member && c->dialect->es)) continue;
        check_error(c, argument->span, "'%s' takes no %s in this version of GLSL", name,
                    is_swizzle ? "swizzle" : "member of a struct");
        return;
    }
}

/* Section 8.12. */
static void check_image(Checker *c, const Builtin *builtin, const Expr *argument, unsigned needs)
{
    Place place = place_of(argument);
    const char *forbidding = NULL;
    if ((needs & ARGUMENT_IMAGE_READ) && (place.flags & QUALIFIER_WRITEONLY))
        forbidding = "writeonly";
    if ((needs & ARGUMENT_IMAGE_WRITE) && (place.flags & QUALIFIER_READONLY))
        forbidding = "readonly";
    if (!forbidding) return;
    check_error(c, argument->span, "'%s' cannot take an image that is '%s'", builtin_name(builtin),
                forbidding);
    check_note_declaration(c, place.variable->span, check_variable_name(place.variable));
}

/* Section 8.12: atomics work on texels of one 32-bit channel.  A parameter has no format. */
static void check_atomic_format(Checker *c, const char *name, const Expr *image)
{
    const Variable *variable = place_of(image).variable;
    const Layout *layout = variable ? variable->qualifiers.layout : NULL;
    ImageFormat format = layout_get(layout, LAYOUT_IMAGE_FORMAT, IMAGE_FORMAT_R32I);
    if (!variable || image_format_is_atomic(format)) return;
    check_error(c, image->span, "'%s' needs the format 'r32i', 'r32ui' or 'r32f', not '%s'", name,
                layout_word(LAYOUT_IMAGE_FORMAT, format));
    check_note_declaration(c, variable->span, check_variable_name(variable));
}

static void check_arguments(Checker *c, const Expr *call, const Candidate *chosen)
{
    const char *name = builtin_name(chosen->builtin);
    if (call->operand_count && call->operands[0]->type->kind == TYPE_TEXTURE)
        vulkan_check_samplerless(c, chosen->builtin, call->operands[0]);
    if (chosen->builtin->op == OP_IMAGE_ATOMIC) check_atomic_format(c, name, call->operands[0]);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Expr *argument = call->operands[i];
        ArgumentRule rule = builtin_argument_rule(chosen, i, c->dialect, c->options->limits);
        if (rule.needs & ARGUMENT_CONSTANT) check_constant_argument(c, name, argument, rule);
        if (rule.needs & ARGUMENT_MEMORY) check_memory_argument(c, name, argument);
        if (rule.needs & ARGUMENT_INTERPOLANT) check_interpolant(c, name, argument);
        if (rule.needs & (ARGUMENT_IMAGE_READ | ARGUMENT_IMAGE_WRITE))
            check_image(c, chosen->builtin, argument, rule.needs);
    }
}

/* Section 8.16: every invocation of a patch must reach each barrier. */
static void check_barrier(Checker *c, Span span)
{
    if (c->dialect->stage != STAGE_TESS_CONTROL) return;
    const Flow *flow = &c->flow;
    const char *where = NULL;
    if (flow->has_returned) where = "after a 'return'";
    if (flow->branch_depth) where = "inside a branch or loop";
    if (!flow->function || flow->function != c->unit->main) where = "outside 'main'";
    if (where)
        check_error(c, span, "a tessellation control shader cannot call 'barrier' %s", where);
}

static Expr *read_builtin(Checker *c, const char *name, Span span)
{
    return expr_read(
        c, expr_name(c, (Identifier){name_intern_string(&c->context->names, name), span}));
}

static Expr *make_ftransform(Checker *c, const Expr *call)
{
    Expr *expr = expr_new(c, EXPR_OPERATION, call->type, call->span, 2);
    expr_set_operand(expr, 0, read_builtin(c, "gl_ModelViewProjectionMatrix", call->span));
    expr_set_operand(expr, 1, read_builtin(c, "gl_Vertex", call->span));
    return expr;
}

static Precision call_precision(const Checker *c, const Expr *call)
{
    Precision args[BUILTIN_MAX_PARAMS];
    for (uint32_t i = 0; i < call->operand_count; i++)
        args[i] = expr_value_precision(call->operands[i]);
    /* Desktop GLSL has none of the prototypes whose result is less than `highp`. */
    bool is_low_in_es = (call->op >= OP_UNPACK_UNORM_4X8 && call->op <= OP_UNPACK_HALF_2X16) ||
                        (call->op >= OP_BIT_COUNT && call->op <= OP_FIND_MSB);
    if (is_low_in_es && !c->dialect->es) return PRECISION_HIGH;
    return builtin_precision(call->builtin, args, call->operand_count);
}

Expr *expr_finish_builtin(Checker *c, Expr *call, const Candidate *chosen)
{
    const Builtin *builtin = chosen->builtin;
    if (builtin->op == OP_FTRANSFORM)
        call = make_ftransform(c, call);
    else if (builtin->op == OP_BARRIER)
        check_barrier(c, call->span);
    else if (op_has(builtin->op, OPF_INTRINSIC))
        check_arguments(c, call, chosen);

    /* It reads at the fragment's position, which some back ends have to spell out. */
    if (builtin->op == OP_SUBPASS_LOAD) read_builtin(c, "gl_FragCoord", call->span);

    call->op = (uint8_t)builtin->op;
    call->builtin = builtin;
    call->has_effects |= op_has(builtin->op, OPF_EFFECT);
    if (check_tracks_precision(c)) call->precision = call_precision(c, call);
    bool may_be_constant = call->operand_count && call->operands[0]->value;
    if (may_be_constant && builtin_is_constant(builtin, c->dialect)) expr_fold(c, call);
    return call;
}
