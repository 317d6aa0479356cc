/* inlining.c - gives each node its Form.
 *
 * Three walks.  Backwards, to count uses.  Forwards, to settle what a value's own nature decides:
 * how often it is used, how big its tree is, what precision it needs; here an IF that only picks a
 * value becomes a SELECT.  Backwards again, to hold each remaining value that cannot move from
 * where it is to the statement that uses it. */
#include "emit/steps.h"

enum {
    MAX_TREE_DEPTH = 32,        /* bounds recursion here, and in whoever compiles the output */
    MAX_READABLE_SIZE = 28,     /* nodes and leaves in a statement */
    MAX_SIZE_WITHOUT_NAME = 10, /* a bigger tree keeps the name that the author gave it */
    MAX_INDEX_SIZE = 64,
};

/* Where a value would be computed if it were printed at its use. */
typedef struct Site {
    Ref statement;
    Ref deadline;        /* the statement, or an effect in it that has the value as an operand */
    bool is_conditional; /* after `?`, `&&` or `||` */
    bool feeds_quad;     /* a derivative is taken of it, so neighbours must compute it too */
} Site;

/* What is printed for a value at its use. */
typedef struct Tree {
    uint32_t size;
    uint8_t depth;
    bool is_free;       /* only selects from something, so repeating it costs nothing */
    bool is_repeatable; /* has no FORM_SINGLE in it */
} Tree;

static const Tree NAME_OR_LITERAL = {.size = 1, .is_free = true};

typedef struct Inliner {
    Body *body;
    Site *sites; /* by node, as its user last gave it */
    Tree *trees; /* by node, once it is classified; the first stands for leaves */

    /* On the way forwards, the last node of each kind. */
    Ref last_statement;
    Ref last_load;
    Ref last_quad;
    bool has_precise;

    /* On the way backwards, the next.  "Wide" memory is any but the function's own. */
    Ref next_effect;
    Ref next_wide_write;
    Ref next_load;
    Ref next_wide_load;
    Ref next_exit; /* past which some invocations may not get */
} Inliner;

/* REF_NONE for leaves and made-up nodes.  Its node is a statement, and takes the counts and notes
 * that are of no use, which saves a branch for each operand. */
static Ref instruction_or_none(const Body *body, Ref ref)
{
    return ref & -(Ref)(ref < body->end);
}

static bool has_form(const Body *body, Ref ref, Form form)
{
    return body_node(body, instruction_or_none(body, ref))->form == form;
}

static const Variable *root_variable(const Body *body, Ref place)
{
    return body_inst(body, ir_place_root(body->func, place))->variable;
}

/* ---- Counting uses ---- */

/* ES 1.00 appendix A, section 5: a constant-index-expression. */
static bool is_loop_constant(const Body *body, Ref ref, uint32_t *budget)
{
    const Inst *inst = body_inst(body, ref);
    if (inst->op == OP_CONSTANT || inst->op == OP_FOR) return true;
    bool is_pure = inst->op > OP_CALL_SUBROUTINE && !op_has(inst->op, OPF_INTRINSIC);
    bool is_selection = inst->op >= OP_CONSTRUCT && inst->op <= OP_INDEX;
    if (!*budget || !(is_pure || is_selection)) return false;
    --*budget;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (body_type(body, inst->arg[i])->traits & HOLDS_ARRAY) return false;
        if (!is_loop_constant(body, inst->arg[i], budget)) return false;
    }
    return true;
}

/* A copy of the tree that is printed in place, whatever becomes of the original. */
static Ref copy_loop_constant(Body *body, Ref ref)
{
    Inst inst = *body_inst(body, ref);
    if (inst.op == OP_CONSTANT || inst.op == OP_FOR) return ref;
    inst.arg = arena_copy(&body->arena, inst.arg, inst.arg_count * sizeof *inst.arg);
    for (uint32_t i = 0; i < inst.arg_count; i++)
        inst.arg[i] = copy_loop_constant(body, inst.arg[i]);
    return body_add(body, inst);
}

static void keep_index_in_place(Body *body, Ref user)
{
    Ref index = body_node(body, user)->inst.arg[1];
    uint32_t budget = MAX_INDEX_SIZE;
    if (!ref_is_leaf(index) && is_loop_constant(body, index, &budget))
        body_replace_arg(body, user, 1, copy_loop_constant(body, index));
}

/* Whether it is UNDEFINED, or is read from a variable that nothing can set. */
static bool is_unset(const Body *body, Ref ref)
{
    const Inst *inst = body_inst(body, ref);
    if (inst->op != OP_LOAD) return inst->op == OP_UNDEFINED;
    const Inst *place = body_inst(body, inst->arg[0]);
    return place->op == OP_VARIABLE && place->flags & INST_READ_ONLY &&
           variable_is_local(place->variable);
}

static void drop_needless_slot_values(Body *body, Ref writer)
{
    const Inst *inst = &body_node(body, writer)->inst;
    bool opens = op_has(inst->op, OPF_OPENS);
    uint32_t first = opens ? ir_header_arg_count(inst->op) : 0;
    /* Only for a jump forwards have the uses of the slots been counted. */
    bool goes_forwards = !opens && inst->op != OP_CONTINUE;
    for (uint32_t i = first; i < inst->arg_count; i++) {
        bool is_unread = goes_forwards && !body_node(body, body_first_slot(body, writer) + i)->uses;
        if (is_unread || is_unset(body, inst->arg[i])) body_replace_arg(body, writer, i, REF_NONE);
    }
}

static Form first_form(const Body *body, Ref ref)
{
    const Node *node = body_node(body, ref);
    Op op = node->inst.op;
    if (op_has(op, OPF_CONTROL)) return FORM_STATEMENT;
    if (op == OP_PARAM || is_loop_header_slot(body, ref)) return FORM_HELD;
    if (node->uses) return op == OP_SLOT || node->uses > 1 ? FORM_HELD : FORM_SINGLE;
    return node->inst.flags & INST_EFFECT ? FORM_STATEMENT : FORM_ABSENT;
}

static void count_uses(Body *body)
{
    for (Ref ref = body->end; --ref;) {
        Form form = first_form(body, ref);
        if (form == FORM_ABSENT) continue;
        body_node(body, ref)->form = form;

        Op op = body_node(body, ref)->inst.op;
        if (op_writes_slots(op) || op_has(op, OPF_OPENS))
            drop_needless_slot_values(body, ref);
        else if (body->target.restricts_index && (op == OP_ELEMENT || op == OP_INDEX))
            keep_index_in_place(body, ref);

        const Inst *inst = &body_node(body, ref)->inst;
        IR_FOR_STORED_ARGS(i, inst)
            body_node(body, instruction_or_none(body, inst->arg[i]))->uses++;
    }
}

/* ---- What a value's own nature decides ---- */

static void hold(Inliner *inliner, Ref ref)
{
    Node *node = body_node(inliner->body, ref);
    if (body_is_in_arm(inliner->body, node)) return;
    if (node->form != FORM_STATEMENT) node->form = FORM_HELD;
    inliner->trees[ref] = NAME_OR_LITERAL;
    inliner->last_statement = MAX(inliner->last_statement, ref);
}

/* Lets the value be printed many times, or in a loop, without computing anything again. */
static void make_repeatable(Inliner *inliner, Ref ref)
{
    if (has_form(inliner->body, ref, FORM_SINGLE)) hold(inliner, ref);
    if (!has_form(inliner->body, ref, FORM_REPEATED) || inliner->trees[ref].is_repeatable) return;
    inliner->trees[ref].is_repeatable = true;
    const Inst *inst = body_inst(inliner->body, ref);
    for (uint32_t i = 0; i < inst->arg_count; i++)
        make_repeatable(inliner, inst->arg[i]);
}

static uint32_t printed_size(const Inliner *inliner, Ref ref)
{
    bool in_place = has_form(inliner->body, ref, FORM_SINGLE);
    return in_place ? inliner->trees[ref].size : 1;
}

/* A precise value that the author named always has a variable, so that it is printed alike whoever
 * else uses it.  So has the root of a precise tree, where a variable can say `precise`. */
static bool precise_value_needs_variable(const Body *body, const Inst *value, const Inst *user)
{
    if (user->op == OP_STORE) {
        unsigned flags = root_variable(body, user->arg[0])->qualifiers.flags;
        return body->target.has_precise && !(flags & (QUALIFIER_PRECISE | QUALIFIER_INVARIANT));
    }
    bool continues_tree =
        user->flags & INST_PRECISE && user->type->traits & HOLDS_FLOAT && user->op != OP_CALL;
    return value->name || (body->target.has_precise && !continues_tree);
}

static bool operand_needs_variable(const Inliner *inliner, Ref ref, const Inst *user,
                                   uint32_t user_size)
{
    const Body *body = inliner->body;
    const Inst *value = body_inst(body, ref);
    if (value->flags & INST_PRECISE && value->op != OP_LOAD && value->type->traits & HOLDS_FLOAT &&
        precise_value_needs_variable(body, value, user))
        return true;
    /* Mesa 22 miscompiles `v[w[i]] = x` for some vectors, but not with the index in a variable. */
    if (value->op == OP_INDEX && user->op == OP_ELEMENT && user->type->kind == TYPE_SCALAR &&
        !(user->flags & INST_READ_ONLY))
        return true;
    if (body->target.is_compact || user->op == OP_STORE || op_has(user->op, OPF_CONTROL))
        return false;
    return inliner->trees[ref].size > MAX_SIZE_WITHOUT_NAME &&
           (value->name || user_size > MAX_READABLE_SIZE);
}

static inline void measure(Inliner *inliner, Tree *tree, const Inst *inst)
{
    uint32_t padding = ir_stored_arg_count(inst) - inst->arg_count;
    uint32_t size = 1 - padding;
    uint32_t depth = 0;
    IR_FOR_STORED_ARGS(i, inst) {
        const Tree *operand = &inliner->trees[instruction_or_none(inliner->body, inst->arg[i])];
        size += operand->size;
        depth = MAX(depth, operand->depth);
    }
    const Tree *first = &inliner->trees[instruction_or_none(inliner->body, inst->arg[0])];
    bool selects_by_leaf = inst->arg_count <= 1U + ref_is_leaf(inst->arg[1]);
    *tree = (Tree){size, (uint8_t)(depth + 1), .is_free = first->is_free & selects_by_leaf};
}

static void measure_tree(Inliner *inliner, Ref ref)
{
    const Body *body = inliner->body;
    const Inst *inst = &body_node(body, ref)->inst;
    measure(inliner, &inliner->trees[ref], inst);
    uint32_t size = inliner->trees[ref].size;
    if (size <= MAX_SIZE_WITHOUT_NAME && !inliner->has_precise && inst->op != OP_ELEMENT) return;

    for (uint32_t i = 0; i < inst->arg_count; i++) {
        Ref arg = inst->arg[i];
        if (has_form(body, arg, FORM_SINGLE) && operand_needs_variable(inliner, arg, inst, size))
            hold(inliner, arg);
    }
    measure(inliner, &inliner->trees[ref], inst);
}

static bool is_always_in_place(const Inliner *inliner, Ref ref)
{
    const Inst *inst = &body_node(inliner->body, ref)->inst;
    const Tree *tree = &inliner->trees[ref];
    if (ir_is_place(inst) || (inst->type->traits & HOLDS_OPAQUE)) return inst->op != OP_PARAM;
    if (inst->op == OP_NONUNIFORM) return true;
    if (inst->op == OP_LOAD && !(inst->flags & (INST_READS_MEMORY | INST_EFFECT)))
        return tree->is_free || !type_is_basic(inst->type);
    if (inst->op != OP_SWIZZLE && inst->op != OP_EXTRACT) return false;
    return tree->is_free && tree->depth < MAX_TREE_DEPTH &&
           !has_form(inliner->body, inst->arg[0], FORM_SINGLE);
}

/* Where arrays are not values, they are built and copied one element at a time. */
static void prepare_arrays(Inliner *inliner, Ref ref)
{
    Body *body = inliner->body;
    Inst inst = *body_inst(body, ref);
    bool has_array = inst.type->traits & HOLDS_ARRAY;
    if (has_array && inst.op == OP_CONSTRUCT) hold(inliner, ref);
    for (uint32_t i = 0; i < inst.arg_count; i++) {
        const Inst *arg = body_inst(body, inst.arg[i]);
        if (has_array && inst.op == OP_LOAD) make_repeatable(inliner, inst.arg[i]);
        if (arg->op != OP_CONSTANT || !(arg->type->traits & HOLDS_ARRAY)) continue;
        if (inst.op == OP_STORE || !ref_is_leaf(inst.arg[i])) continue;
        Precision precision = body->survey->leaves[ref_leaf_index(inst.arg[i])].precision;
        body_replace_arg(body, ref, i, body_hold_constant(body, inst.arg[i], precision));
    }
}

/* Whether it is printed as a constant expression. */
static bool has_only_constants(const Body *body, Ref ref)
{
    const Inst *inst = body_inst(body, ref);
    if (!has_form(body, ref, FORM_SINGLE) && !has_form(body, ref, FORM_REPEATED))
        return inst->op == OP_CONSTANT;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!has_only_constants(body, inst->arg[i])) return false;
    return inst->arg_count;
}

/* A constant index that is out of range is an error, and one that was not folded may be.  Compilers
 * also hold it to the default length of an array that specialization may make longer, and some take
 * the length that an operation gives to be 1. */
static void hide_far_index(Inliner *inliner, Ref ref)
{
    Body *body = inliner->body;
    const Inst *inst = body_inst(body, ref);
    const Type *array = body_type(body, inst->arg[0]);
    const Inst *index = body_inst(body, inst->arg[1]);
    if (index->op != OP_CONSTANT && has_only_constants(body, inst->arg[1]))
        hold(inliner, inst->arg[1]);
    if (!array->formula || array->formula->op == OP_CONSTANT || index->op != OP_CONSTANT) return;
    if (index->value->bits >= (array->formula->op == OP_VARIABLE ? array->length : 1))
        body_replace_arg(body, ref, 1, body_hold_constant(body, inst->arg[1], PRECISION_HIGH));
}

static bool is_boolean(const Body *body, Ref ref, bool value)
{
    const Inst *inst = body_inst(body, ref);
    return inst->op == OP_CONSTANT && inst->type == type_scalar(SCALAR_BOOL) &&
           inst->value->bits == value;
}

static bool reads_well_as_arm(const Inliner *inliner, Ref arm, const Inst *slot)
{
    const Inst *inst = body_inst(inliner->body, arm);
    if (inliner->body->target.is_compact || slot->type == type_scalar(SCALAR_BOOL)) return true;
    if (has_form(inliner->body, arm, FORM_HELD)) return !slot->name || inst->name != slot->name;
    return inst->op != OP_SELECT &&
           printed_size(inliner, arm) <= (slot->name ? MAX_SIZE_WITHOUT_NAME : MAX_READABLE_SIZE);
}

/* Makes the one SLOT of an IF a SELECT, AND or OR, if the regions need no statements. */
static bool make_if_an_expression(Inliner *inliner, Ref end)
{
    Body *body = inliner->body;
    Ref opener = body_inst(body, end)->opener;
    const Inst *branch = body_inst(body, opener);
    if (branch->op != OP_IF || branch->index != 1 || inliner->last_statement > opener) return false;
    Node *slot = body_node(body, end + 1);
    if (!slot->uses || !type_is_basic(slot->inst.type)) return false;

    /* Any other jump would count as a statement, so these two are YIELDs. */
    Ref markers[] = {end - 1, branch->next - 1, opener, branch->next, end};
    Ref args[3];
    for (size_t i = 0; i < COUNT_OF(args); i++) {
        args[i] = body_inst(body, markers[i])->arg[0];
        if (!args[i]) return false;
        if (i < 2 && !reads_well_as_arm(inliner, args[i], &slot->inst)) return false;
    }
    for (size_t i = 0; i < COUNT_OF(markers); i++)
        body_node(body, markers[i])->form = FORM_ABSENT;

    Inst *choice = &slot->inst;
    choice->op = is_boolean(body, args[0], false)  ? OP_AND
                 : is_boolean(body, args[1], true) ? OP_OR
                                                   : OP_SELECT;
    choice->arg_count = choice->op == OP_SELECT ? 3 : 2;
    if (choice->op == OP_OR) args[1] = args[0];
    if (choice->op != OP_SELECT) args[0] = args[2];
    choice->arg = arena_copy(&body->arena, args, sizeof args);
    if (inliner->last_load > opener) choice->flags |= INST_READS_MEMORY;
    if (inliner->last_quad > opener) choice->flags |= INST_READS_QUAD;
    if (slot->uses == 1) slot->form = FORM_SINGLE;
    return true;
}

static void classify_control(Inliner *inliner, Ref ref)
{
    Body *body = inliner->body;
    const Inst *inst = body_inst(body, ref);
    inliner->trees[ref] = NAME_OR_LITERAL; /* a FOR is its index */
    /* Some drivers miscompile a switch on a constant. */
    if (inst->op == OP_SWITCH && body_inst(body, inst->arg[0])->op == OP_CONSTANT)
        body_replace_arg(body, ref, 0, body_hold_constant(body, inst->arg[0], PRECISION_NONE));
    /* The bound and step are printed in the loop; each case may need a slot's first value. */
    uint32_t repeated_end = inst->op == OP_FOR ? 3 : inst->op == OP_SWITCH ? inst->arg_count : 0;
    for (uint32_t i = 1; i < repeated_end; i++)
        make_repeatable(inliner, inst->arg[i]);
    if (inst->op == OP_IF || inst->op == OP_ELSE || inst->op == OP_YIELD) return;
    if (inst->op != OP_END || !make_if_an_expression(inliner, ref)) inliner->last_statement = ref;
}

static void classify_value(Inliner *inliner, Ref ref)
{
    Node *node = body_node(inliner->body, ref);
    if (node->inst.flags & INST_READS_MEMORY) inliner->last_load = ref;
    if (node->inst.flags & INST_READS_QUAD) inliner->last_quad = ref;
    inliner->has_precise |= (node->inst.flags & INST_PRECISE) != 0;
    if (node->form != FORM_STATEMENT && is_always_in_place(inliner, ref)) {
        node->form = FORM_REPEATED;
        inliner->trees[ref].size = 1;
        if (node->uses > 1) make_repeatable(inliner, ref);
    } else if (node->form != FORM_SINGLE || inliner->trees[ref].depth >= MAX_TREE_DEPTH) {
        hold(inliner, ref);
    } else if (node->inst.flags & INST_EFFECT) {
        inliner->last_statement = ref;
    }
    if (node->form == FORM_SINGLE)
        inliner->trees[ref].is_free = true;
    else if (node->form != FORM_REPEATED)
        inliner->trees[ref] = NAME_OR_LITERAL;
}

static void classify(Inliner *inliner)
{
    Body *body = inliner->body;
    for (Ref ref = REF_FIRST; ref < body->end; ref++) {
        if (body_node(body, ref)->form == FORM_ABSENT) continue;
        Op op = body_node(body, ref)->inst.op;
        if (op == OP_ELEMENT || op == OP_INDEX) hide_far_index(inliner, ref);
        if (!body->target.has_array_values &&
            (body->survey->has_constant_array || body_type(body, ref)->traits & HOLDS_ARRAY))
            prepare_arrays(inliner, ref);
        if (body->target.has_precision) {
            Ref raised = precision_settle(body, ref);
            if (instruction_or_none(body, raised)) hold(inliner, raised);
        }
        measure_tree(inliner, ref);
        if (op_has(body_node(body, ref)->inst.op, OPF_CONTROL))
            classify_control(inliner, ref);
        else
            classify_value(inliner, ref);
    }
}

/* ---- What lies between a value and its use ---- */

static bool has_place_argument(const Body *body, const Inst *inst)
{
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_is_place(body_inst(body, inst->arg[i]))) return true;
    return false;
}

/* The next node that may change what the instruction reads. */
static Ref next_change(const Inliner *inliner, const Inst *inst)
{
    const Body *body = inliner->body;
    if (inst->op != OP_LOAD) return inliner->next_effect;
    Ref root = ir_place_root(body->func, inst->arg[0]);
    Ref write = body_leaf(body, root)->next_write;
    if (!write) write = body->end;
    bool is_local = variable_is_local(body_inst(body, root)->variable);
    return is_local ? write : MIN(write, inliner->next_wide_write);
}

static bool can_move_to(const Inliner *inliner, const Node *node, Site site)
{
    const Node *statement = body_node(inliner->body, site.statement);
    const Inst *inst = &node->inst;
    if (statement->loop != node->loop) return false;
    if (site.feeds_quad || inst->flags & (INST_EFFECT | INST_READS_QUAD)) {
        if (site.is_conditional || statement->region != node->region) return false;
        if (inliner->next_exit < site.deadline) return false;
    }
    if (inst->flags & INST_EFFECT) {
        bool writes_locals = has_place_argument(inliner->body, inst);
        Ref load = writes_locals ? inliner->next_load : inliner->next_wide_load;
        return MIN(load, inliner->next_effect) >= site.deadline;
    }
    return !(inst->flags & INST_READS_MEMORY) || next_change(inliner, inst) >= site.deadline;
}

static void note_effect(Inliner *inliner, Ref ref, const Inst *inst)
{
    const Body *body = inliner->body;
    inliner->next_effect = ref;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_is_place(body_inst(body, inst->arg[i])))
            body_leaf(body, ir_place_root(body->func, inst->arg[i]))->next_write = ref;
    if (inst->op != OP_STORE) inliner->next_exit = ref;
    /* Two buffers may be the same memory, and so may a buffer and an image. */
    if (inst->op != OP_STORE ||
        root_variable(body, inst->arg[0])->qualifiers.storage == STORAGE_BUFFER)
        inliner->next_wide_write = ref;
}

static void note_obstacles(Inliner *inliner, Ref ref, const Inst *inst)
{
    if (inst->flags & INST_EFFECT) note_effect(inliner, ref, inst);
    if (inst->flags & INST_READS_MEMORY) {
        inliner->next_load = ref;
        if (inst->op != OP_LOAD || !variable_is_local(root_variable(inliner->body, inst->arg[0])))
            inliner->next_wide_load = ref;
    }
    if (op_has(inst->op, OPF_JUMPS) && inst->op != OP_YIELD) inliner->next_exit = ref;
}

static void note_conditional_operands(Inliner *inliner, const Inst *inst)
{
    const Body *body = inliner->body;
    bool chooses = inst->op == OP_SELECT && body_type(body, inst->arg[2])->kind == TYPE_SCALAR;
    if (chooses) inliner->sites[instruction_or_none(body, inst->arg[0])].is_conditional = true;
    if (chooses || inst->op == OP_AND || inst->op == OP_OR)
        inliner->sites[instruction_or_none(body, inst->arg[1])].is_conditional = true;
}

static void place(Inliner *inliner)
{
    Body *body = inliner->body;
    inliner->next_effect = inliner->next_wide_write = inliner->next_exit = body->end;
    inliner->next_load = inliner->next_wide_load = body->end;
    for (Ref ref = body->end; --ref;) {
        Node *node = body_node(body, ref);
        if (node->form == FORM_ABSENT) continue;
        Site site = inliner->sites[ref];
        /* What is in the arm of an expression moves with that, and never leaves it. */
        if (node->form == FORM_SINGLE && !body_is_in_arm(body, node) &&
            !can_move_to(inliner, node, site))
            node->form = FORM_HELD;

        if (node->form == FORM_HELD || node->form == FORM_STATEMENT)
            site = (Site){.statement = ref, .deadline = ref};
        site.feeds_quad |= (node->inst.flags & INST_READS_QUAD) != 0;
        if (node->inst.flags & INST_EFFECT) site.deadline = ref;
        IR_FOR_STORED_ARGS(i, &node->inst)
            inliner->sites[instruction_or_none(body, node->inst.arg[i])] = site;
        note_conditional_operands(inliner, &node->inst);
        note_obstacles(inliner, ref, &node->inst);
    }
}

void inlining_choose_forms(Body *body)
{
    Inliner inliner = {.body = body,
                       .sites = ARENA_NEW_N(&body->arena, Site, body->end),
                       .trees = ARENA_TAKE_N(&body->arena, Tree, body->end)};
    inliner.trees[REF_NONE] = NAME_OR_LITERAL;
    count_uses(body);
    classify(&inliner);
    place(&inliner);
}
