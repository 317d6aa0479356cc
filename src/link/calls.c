/* calls.c - checks a stage's call graph: `main` exists, what it can call is defined, and nothing
 * recurses, even statically (GLSL 4.60 section 6.1.1).
 *
 * One depth-first search does it all, on a stack of its own.  A subroutine type is a node that
 * calls each function of that type. */
#include "link/linker.h"

typedef struct Node {
    const Signature *signature; /* NULL for the root, which stands for the start of the shader */
    const Function *function;   /* NULL for the root and for a subroutine type */
    ARRAY(struct Edge) edges;
    uint32_t next_edge;
    uint32_t depth; /* of the longest chain of calls from here */
    bool is_open;
    bool is_seen;
} Node;

typedef struct Edge {
    Node *target;
    Span span;
} Edge;

typedef struct Graph {
    Linker *linker;
    PointerMap nodes;
    ARRAY(Node *) stack;
    Node *caller; /* whose expressions are being walked */
    bool has_subroutines;
} Graph;

static Node *node_for(Graph *graph, const void *key, const Signature *signature,
                      const Function *function)
{
    Node *node = pointer_map_get(&graph->nodes, key);
    if (!node) {
        node = ARENA_NEW(&graph->linker->scratch, Node);
        *node = (Node){.signature = signature, .function = function};
        pointer_map_put(&graph->linker->scratch, &graph->nodes, key, node);
    }
    return node;
}

static Node *function_node(Graph *graph, Function *function)
{
    function = function_linked(function);
    return node_for(graph, function, &function->signature, function);
}

/* Each unit has its own declaration of a subroutine type, so they meet by name. */
static Node *subroutine_node(Graph *graph, const Type *type)
{
    return node_for(graph, type->record->name, type->record->signature, NULL);
}

static void add_edge(Graph *graph, Node *from, Node *to, Span span)
{
    ARRAY_PUSH(&graph->linker->scratch, &from->edges, (Edge){to, span});
}

static void add_edge_of_call(void *data, const Expr *expr)
{
    Graph *graph = data;
    if (expr->kind == EXPR_CALL)
        add_edge(graph, graph->caller, function_node(graph, expr->function), expr->span);
    else if (expr->kind == EXPR_CALL_SUBROUTINE)
        add_edge(graph, graph->caller, subroutine_node(graph, expr->operands[0]->type), expr->span);
}

static void add_calls(Graph *graph, Node *caller, const Call *calls, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add_edge(graph, caller, function_node(graph, calls[i].callee), calls[i].span);
}

static bool calls_undefined(const Function *function)
{
    ARRAY_FOR(i, &function->calls) {
        if (!function_linked(function->calls.items[i].callee)->is_defined) return true;
    }
    return false;
}

static void open_node(Graph *graph, Node *node)
{
    const Function *function = node->function;
    /* Drivers do not miss a function that is only called under `if (false)`. */
    bool is_pruned = function && calls_undefined(function);
    if (is_pruned) walk_dropping_dead_branches(graph->linker, function);
    /* The checker's list has no calls through subroutine uniforms. */
    if (is_pruned || (function && graph->has_subroutines)) {
        graph->caller = node;
        walk_expressions(graph->linker, function, add_edge_of_call, graph);
    } else if (function) {
        add_calls(graph, node, function->calls.items, function->calls.count);
    }
    node->is_open = node->is_seen = true;
    ARRAY_PUSH(&graph->linker->scratch, &graph->stack, node);
}

static void report_recursion(Graph *graph, const Edge *edge)
{
    enum { MOST_NOTES = 8 };
    Diagnostics *diag = graph->linker->diag;
    diag_error(diag, edge->span, "'%s' is called from within itself, and GLSL has no recursion",
               edge->target->signature->name->text);
    for (uint32_t i = graph->stack.count - 1, notes = 0;
         graph->stack.items[i] != edge->target && notes < MOST_NOTES; i--, notes++) {
        const Node *caller = graph->stack.items[i - 1];
        diag_note(diag, caller->edges.items[caller->next_edge - 1].span, "'%s' calls '%s' here",
                  caller->signature->name->text, graph->stack.items[i]->signature->name->text);
    }
}

static void report_undefined(Graph *graph, const Edge *edge)
{
    const Signature *signature = edge->target->signature;
    diag_error(graph->linker->diag, edge->span, "'%s' is called, but never defined",
               signature->name->text);
    diag_note(graph->linker->diag, signature->span, "it is declared here");
}

static void search(Graph *graph, Node *start, bool needs_definitions)
{
    open_node(graph, start);
    while (graph->stack.count) {
        Node *node = ARRAY_LAST(&graph->stack);
        if (node->next_edge == node->edges.count) {
            ARRAY_FOR(i, &node->edges)
                node->depth = MAX(node->depth, node->edges.items[i].target->depth + 1);
            node->is_open = false;
            graph->stack.count--;
            continue;
        }
        const Edge *edge = &node->edges.items[node->next_edge++];
        const Function *callee = edge->target->function;
        if (edge->target->is_open) report_recursion(graph, edge);
        if (edge->target->is_seen) continue;
        if (needs_definitions && callee && !callee->is_defined) report_undefined(graph, edge);
        open_node(graph, edge->target);
    }
}

/* The API can pick any subroutine, so each counts as reachable. */
static void add_subroutines(Graph *graph, const Unit *unit, Node *root)
{
    ARRAY_FOR(i, &unit->functions) {
        Function *function = unit->functions.items[i];
        const Signature *signature = &function->signature;
        ARRAY_FOR(k, &signature->subroutine_types) {
            Node *type = subroutine_node(graph, signature->subroutine_types.items[k]);
            add_edge(graph, type, function_node(graph, function), signature->span);
            add_edge(graph, root, type, signature->span);
            graph->has_subroutines = true;
        }
    }
}

static void check_subroutine_uniforms(Graph *graph, const Unit *unit)
{
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        const Type *type = type_innermost(variable->type);
        if (type->kind == TYPE_SUBROUTINE && variable->usage &&
            !subroutine_node(graph, type)->edges.count)
            diag_error(graph->linker->diag, variable->span,
                       "no function has the subroutine type '%s' of '%s'", type->record->name->text,
                       variable->name->text);
    }
}

void calls_check(Linker *linker, const Unit *unit)
{
    bool is_lone = linker->options->mode == LINK_LONE_UNIT;
    if (!unit->main && !is_lone) {
        diag_error(linker->diag, unit_span(unit), "the %s shader has no 'main' function",
                   stage_name(unit_stage(unit)));
        return;
    }
    uint32_t errors = linker->diag->error_count;
    Graph graph = {.linker = linker};
    Node root = {0};
    if (unit->entry) add_edge(&graph, &root, function_node(&graph, unit->entry), unit_span(unit));
    if (unit->main) add_edge(&graph, &root, function_node(&graph, unit->main), unit_span(unit));
    add_calls(&graph, &root, unit->initializer_calls.items, unit->initializer_calls.count);
    add_subroutines(&graph, unit, &root);
    if (!linker_keeps_stages_apart(linker)) check_subroutine_uniforms(&graph, unit);
    for (uint32_t i = 0; is_lone && i < unit->functions.count; i++)
        add_edge(&graph, &root, function_node(&graph, unit->functions.items[i]), unit_span(unit));
    search(&graph, &root, !is_lone);

    uint32_t most = linker_limit(linker, LIMIT_MAX_CALL_DEPTH);
    if (root.depth > most + 1 && linker->diag->error_count == errors)
        diag_error(linker->diag, unit_span(unit), "calls are nested more than %u deep (%s)", most,
                   limit_name(LIMIT_MAX_CALL_DEPTH));
    if (linker->options->mode == LINK_STAGES_APART) return;
    ARRAY_FOR(i, &unit->functions) {
        Node *node = function_node(&graph, unit->functions.items[i]);
        if (!node->is_seen) search(&graph, node, false);
    }
}
