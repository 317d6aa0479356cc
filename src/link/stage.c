/* stage.c - what a whole stage must declare or write, which no single unit of it can be held to. */
#include "link/linker.h"

/* GLSL 4.60 sections 4.4.1 and 4.4.2. */
static const struct {
    Stage stage;
    Storage side;
    uint64_t keys; /* any one will do */
    char example[48];
} NEEDED_LAYOUTS[] = {
    {STAGE_TESS_CONTROL, STORAGE_OUTPUT, LAYOUT_BIT(LAYOUT_VERTICES), "layout(vertices = 3) out;"},
    {STAGE_TESS_EVALUATION, STORAGE_INPUT, LAYOUT_BIT(LAYOUT_PRIMITIVE), "layout(triangles) in;"},
    {STAGE_GEOMETRY, STORAGE_INPUT, LAYOUT_BIT(LAYOUT_PRIMITIVE), "layout(triangles) in;"},
    {STAGE_GEOMETRY, STORAGE_OUTPUT, LAYOUT_BIT(LAYOUT_PRIMITIVE), "layout(triangle_strip) out;"},
    {STAGE_GEOMETRY, STORAGE_OUTPUT, LAYOUT_BIT(LAYOUT_MAX_VERTICES),
     "layout(max_vertices = 3) out;"},
    {STAGE_COMPUTE, STORAGE_INPUT,
     LAYOUT_BIT(LAYOUT_LOCAL_SIZE_X) | LAYOUT_BIT(LAYOUT_LOCAL_SIZE_Y) |
         LAYOUT_BIT(LAYOUT_LOCAL_SIZE_Z),
     "layout(local_size_x = 64) in;"},
};

/* GLSL 4.60 section 8.13. */
static void check_stream(void *data, const Expr *expr)
{
    Linker *linker = data;
    if (expr->kind != EXPR_OPERATION ||
        (expr->op != OP_EMIT_VERTEX && expr->op != OP_END_PRIMITIVE) || !expr->operand_count ||
        !expr->operands[0]->value)
        return;
    const Layout *layout = &linker->program->stages[STAGE_GEOMETRY]->interface.output_layout;
    int32_t stream = scalar_int(expr->operands[0]->value[0]);
    uint32_t streams = linker_limit(linker, LIMIT_MAX_VERTEX_STREAMS);
    if ((uint32_t)stream >= streams)
        diag_error(linker->diag, expr->span, "there is no stream %d: they go from 0 to %u", stream,
                   streams - 1);
    else if (stream && layout_get(layout, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS) != PRIMITIVE_POINTS)
        diag_error(linker->diag, expr->span,
                   "only a shader that outputs 'points' can use stream %d", stream);
}

void stage_check_layout(Linker *linker, const Unit *unit)
{
    const Interface *interface = &unit->interface;
    Stage stage = unit_stage(unit);
    for (size_t i = 0; i < COUNT_OF(NEEDED_LAYOUTS); i++) {
        const Layout *layout = NEEDED_LAYOUTS[i].side == STORAGE_INPUT ? &interface->input_layout
                                                                       : &interface->output_layout;
        /* For Vulkan, a work group that states no size has one invocation. */
        if (stage == STAGE_COMPUTE && interface->dialect.vulkan) break;
        if (NEEDED_LAYOUTS[i].stage == stage && !(layout->given & NEEDED_LAYOUTS[i].keys))
            diag_error(linker->diag, unit_span(unit),
                       "the %s shader needs a declaration such as '%s'", stage_name(stage),
                       NEEDED_LAYOUTS[i].example);
    }
    for (uint32_t i = 0; stage == STAGE_GEOMETRY && i < unit->functions.count; i++)
        walk_expressions(linker, unit->functions.items[i], check_stream, linker);
}

static const Variable *written_builtin(const Unit *unit, BuiltinVariableId id)
{
    const Variable *variable = unit_find_builtin(unit, id, STORAGE_OUTPUT);
    return variable && (variable->usage & USAGE_WRITTEN) ? variable : NULL;
}

static void forbid_writing_both(Linker *linker, const Unit *unit, const Variable *a,
                                const Variable *b)
{
    if (a && b)
        diag_error(linker->diag, unit_span(unit), "the %s shader writes both '%s' and '%s'",
                   stage_name(unit_stage(unit)), a->name->text, variable_link_name(b)->text);
}

/* GLSL 4.60 section 7.1. */
static void check_clipping(Linker *linker, const Unit *unit)
{
    const Variable *vertex = written_builtin(unit, BUILTIN_CLIP_VERTEX);
    const Variable *clip = written_builtin(unit, BUILTIN_CLIP_DISTANCE);
    const Variable *cull = written_builtin(unit, BUILTIN_CULL_DISTANCE);
    forbid_writing_both(linker, unit, vertex, clip ? clip : cull);
    uint32_t most = linker_limit(linker, LIMIT_MAX_COMBINED_CLIP_AND_CULL_DISTANCES);
    if (clip && cull && clip->type->length + cull->type->length > most)
        diag_error(
            linker->diag, unit_span(unit),
            "'gl_ClipDistance' and 'gl_CullDistance' have more than %u elements together (%s)",
            most, limit_name(LIMIT_MAX_COMBINED_CLIP_AND_CULL_DISTANCES));
}

/* GLSL 4.60 section 7.1.7: there are three ways to give colours, and a stage uses one. */
static void check_colors(Linker *linker, const Unit *unit)
{
    const Variable *color = written_builtin(unit, BUILTIN_FRAG_COLOR);
    const Variable *data = written_builtin(unit, BUILTIN_FRAG_DATA);
    const Variable *own = NULL;
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (variable->qualifiers.storage == STORAGE_OUTPUT && !variable->builtin &&
            (variable->usage & USAGE_WRITTEN))
            own = variable;
    }
    if (!color) color = written_builtin(unit, BUILTIN_SECONDARY_FRAG_COLOR);
    if (!data) data = written_builtin(unit, BUILTIN_SECONDARY_FRAG_DATA);
    forbid_writing_both(linker, unit, color, data);
    forbid_writing_both(linker, unit, color ? color : data, own);
}

void stage_check_outputs(Linker *linker, const Unit *unit)
{
    /* GLSL 1.30 section 7.1; from 1.40 on, and in ES, the position is merely undefined.  In part
     * of a separable program, a later stage may give it. */
    bool may_leave_it =
        unit->entry || (linker->options->is_separable && linker->options->mode == LINK_PARTIAL);
    if (unit_stage(unit) == STAGE_VERTEX && !linker->dialect.es && linker->dialect.version < 140 &&
        !may_leave_it && !written_builtin(unit, BUILTIN_POSITION))
        diag_error(linker->diag, unit_span(unit),
                   "before GLSL 1.40, a vertex shader must write 'gl_Position'");
    if (unit_stage(unit) != STAGE_FRAGMENT) check_clipping(linker, unit);
}

/* EXT_YUV_target: such an output excludes any other, and the depth. */
static void check_yuv(Linker *linker, const Unit *unit)
{
    const Variable *yuv = NULL;
    const Variable *other = written_builtin(unit, BUILTIN_FRAG_DEPTH);
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        if (variable->qualifiers.storage != STORAGE_OUTPUT || variable->builtin) continue;
        if (!yuv && layout_has(variable->qualifiers.layout, LAYOUT_YUV))
            yuv = variable;
        else
            other = variable;
    }
    if (yuv && other)
        diag_error(linker->diag, yuv->span, "'%s' is 'yuv', but another shader has the output '%s'",
                   yuv->name->text, variable_link_name(other)->text);
}

/* GL_KHR_vulkan_glsl, section 4.4: no two variables of a stage have one value of this key. */
static void check_unique(Linker *linker, const Unit *unit, LayoutKey key)
{
    Table owners = {0};
    ARRAY_FOR(i, &unit->interface.globals) {
        const Variable *variable = unit->interface.globals.items[i];
        const Layout *layout = variable->qualifiers.layout;
        if (!layout_has(layout, key) || variable->builtin == BUILTIN_WORK_GROUP_SIZE) continue;
        for (uint32_t k = 0; k < MAX(type_instance_count(variable->type), 1); k++) {
            TableProbe probe = table_probe(&owners, (uint32_t)layout->value[key] + k);
            uint32_t owner = table_next(&probe);
            if (owner) {
                diag_error(linker->diag, variable->span,
                           "'%s' has the same '%s' as '%s' in another shader",
                           variable_link_name(variable)->text, layout_word(key, 1),
                           variable_link_name(unit->interface.globals.items[owner - 1])->text);
                return;
            }
            table_add(&linker->scratch, &owners, probe.hash, i + 1);
        }
    }
}

void stage_check_joined(Linker *linker, const Unit *unit)
{
    static const LayoutKey UNIQUE_KEYS[] = {LAYOUT_PUSH_CONSTANT, LAYOUT_CONSTANT_ID,
                                            LAYOUT_INPUT_ATTACHMENT};
    for (size_t i = 0; i < COUNT_OF(UNIQUE_KEYS); i++)
        check_unique(linker, unit, UNIQUE_KEYS[i]);
    if (unit_stage(unit) != STAGE_FRAGMENT) return;
    check_colors(linker, unit);
    check_yuv(linker, unit);
}
