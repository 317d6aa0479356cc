/* metal_case.c - prints a shader's Metal, and what the interpreter makes of its unoptimized source.
 *
 *     metal_case [-O0] FILE
 *
 * The Metal is followed by a line `%%` and these lines, which tests/metal/compare.py reads:
 *
 *     binding KIND NAME NUMBER SIZE       as shale_metal_bindings() lists them
 *     invocation                          four in a row are a quad
 *     in|out NAME VALUE...                an input or output is taken apart as Metal's structs do
 *     before|after NAME OFFSET KIND VALUE...    a buffer, with three words for each component */
#include "shale/reflect.h"

#include "api/program.h"
#include "compile/compiler.h"
#include "exec/lanes/maths.h"
#include "exec/verify/harness.h"
#include "io/files.h"
#include "lang/builtin_lookup.h"
#include "lang/eval.h"
#include "lang/memory_layout.h"
#include "metal/waves.h"
#include "shale/source.h"

#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 3, QUAD = 4, STEP_LIMIT = 100000 };

typedef struct Case {
    Harness harness; /* first, since the hooks of the harness share their pointer with ours */
    ShaleProgram *reference;
    ShaleStage stage;
    const ShaleMetalBinding *bindings;
    World world;
    MemoryLayouts layouts;
    Slot *stores; /* the sum of the phases of all image stores */
    Scalar *uniforms;
    Cell *cells;
    uint32_t random;
    uint32_t lane;
} Case;

/* ---- Textures, as OpenGL means their operands ---- */

typedef struct Wave {
    LaneBuilder *b;
    const LaneIntrinsic *call;
    LaneValue phase;
} Wave;

static Wave wave_open(const Case *c, const LaneIntrinsic *call)
{
    uint32_t number = call->resource.component;
    for (const ShaleMetalBinding *binding = c->bindings; binding; binding = binding->next)
        if (name_is(call->resource.variable->name, binding->name)) number += binding->number;
    return (Wave){c->harness.b, call, lane_float(c->harness.b, (float)number)};
}

static void add_term(Wave *wave, uint32_t term, LaneValue value)
{
    LaneBuilder *b = wave->b;
    wave->phase = lane_fma(b, lane_convert(b, LANE_F32, value),
                           lane_float(b, wave_weight((int)term)), wave->phase);
}

static void add_argument(Wave *wave, uint32_t term, uint32_t arg)
{
    for (uint32_t i = 0; arg && i < wave->call->args[arg].type->rows; i++)
        add_term(wave, term + i, wave->call->args[arg].value[i]);
}

static LaneValue channel(const Wave *wave, uint32_t index)
{
    LaneBuilder *b = wave->b;
    LaneValue sine = lane_sin(b, lane_add(b, wave->phase, lane_float(b, (float)index)));
    LaneValue value = lane_fma(b, sine, lane_float(b, WAVE_HEIGHT), lane_float(b, WAVE_MIDDLE));
    if (wave->call->type->scalar == SCALAR_FLOAT) return value;
    return lane_convert(b, LANE_I32, lane_mul(b, value, lane_float(b, WAVE_LEVELS)));
}

static void give_channels(const Wave *wave, LaneValue *result)
{
    for (uint32_t i = 0; i < wave->call->type->rows; i++)
        result[i] = channel(wave, i);
}

static void add_texel(Wave *wave)
{
    const Type *texture = wave->call->args[0].type;
    const LaneOperand *at = &wave->call->args[1];
    bool has_layer = texture->is_layered && texture->dimension != DIM_CUBE;
    for (uint32_t i = 0; i < at->type->rows; i++)
        add_term(wave, has_layer && i + 1 == at->type->rows ? TERM_LAYER : i, at->value[i]);
}

static void add_position(Wave *wave, uint32_t term, uint32_t arg, LaneValue divisor)
{
    LaneBuilder *b = wave->b;
    Dimension dimension = wave->call->args[0].type->dimension;
    for (uint32_t i = 0; arg && i < dimension_position_count(dimension); i++) {
        LaneValue size = lane_float(b, dimension == DIM_RECT ? (float)wave_size(i) : 1);
        add_term(wave, term + i,
                 lane_div(b, lane_div(b, wave->call->args[arg].value[i], divisor), size));
    }
    if (dimension == DIM_1D && term == TERM_POSITION) add_term(wave, term + 1, lane_float(b, 0.5F));
}

static void add_filtered(Wave *wave, const LookupOperands *at)
{
    LaneBuilder *b = wave->b;
    const LaneOperand *args = wave->call->args;
    const LaneValue *coordinate = args[LOOKUP_COORDINATE_ARG].value;
    LaneValue zero = lane_float(b, 0);
    LaneValue one = lane_float(b, 1);
    LaneValue divisor = at->divisor_component ? coordinate[at->divisor_component] : one;
    add_position(wave, TERM_POSITION, LOOKUP_COORDINATE_ARG, divisor);
    add_position(wave, TERM_GRADIENT_X, at->gradient_x, one);
    add_position(wave, TERM_GRADIENT_Y, at->gradient_y, one);
    if (at->layer_component)
        add_term(wave, TERM_LAYER,
                 lane_max(b, lane_unary(b, LANE_ROUND, coordinate[at->layer_component]), zero));
    if (args[0].type->is_shadow) {
        LaneValue depth =
            at->reference ? *args[at->reference].value : coordinate[at->reference_component];
        add_term(wave, TERM_REFERENCE,
                 lane_min(b, lane_max(b, lane_div(b, depth, divisor), zero), one));
    }
    add_argument(wave, TERM_BIAS, at->bias);
    add_argument(wave, TERM_COMPONENT, at->component);
    if (wave->call->builtin->variant & LOOKUP_GATHER) add_term(wave, TERM_GATHER, one);
}

static void look_up(Wave wave, LaneValue *result)
{
    const LaneIntrinsic *call = wave.call;
    unsigned lookup = call->builtin->variant;
    LookupOperands at = lookup_operands(lookup, call->args[0].type, call->args[1].type);
    if (lookup & LOOKUP_FETCH)
        add_texel(&wave);
    else
        add_filtered(&wave, &at);
    add_argument(&wave, TERM_LEVEL, at.level + at.sample);
    add_argument(&wave, lookup & LOOKUP_FETCH ? TERM_POSITION : TERM_OFFSET, at.offset);
    give_channels(&wave, result);

    for (uint32_t i = 0; lookup & LOOKUP_OFFSETS && i < 4; i++) {
        Wave moved = wave;
        add_term(&moved, TERM_OFFSET, call->args[at.offset].value[2 * i]);
        add_term(&moved, TERM_OFFSET + 1, call->args[at.offset].value[2 * i + 1]);
        result[i] = channel(&moved, 3);
    }
    if (call->args[0].type->is_shadow && call->type->rows == 4 && !(lookup & LOOKUP_GATHER)) {
        result[1] = result[2] = result[0];
        result[3] = lane_float(wave.b, 1);
    }
}

static void measure(LaneBuilder *b, const LaneIntrinsic *call, LaneValue *result)
{
    for (uint32_t i = 0; i < call->type->rows; i++) {
        bool is_layers = call->args[0].type->is_layered && i + 1 == call->type->rows;
        result[i] = lane_uint(b, wave_size(is_layers ? 3 : i));
        if (call->arg_count > 1 && !is_layers)
            result[i] = lane_binary(b, LANE_USHR, result[i], *call->args[1].value);
    }
}

static void intrinsic(void *user, const LaneIntrinsic *call, LaneValue *result)
{
    Case *c = user;
    LaneBuilder *b = c->harness.b;
    if (call->builtin->op < OP_TEXTURE || call->builtin->op > OP_IMAGE_STORE) {
        harness_intrinsic(user, call, result);
        return;
    }
    Wave wave = wave_open(c, call);
    LaneValue zero = lane_uint(b, 0);
    switch (call->builtin->op) {
    case OP_TEXTURE: look_up(wave, result); break;
    case OP_TEXTURE_SIZE:
    case OP_IMAGE_SIZE: measure(b, call, result); break;
    case OP_TEXTURE_QUERY_LOD:
        add_position(&wave, TERM_POSITION, 1, lane_float(b, 1));
        give_channels(&wave, result);
        break;
    case OP_IMAGE_LOAD:
        add_texel(&wave);
        give_channels(&wave, result);
        break;
    case OP_IMAGE_STORE:
        add_texel(&wave);
        add_argument(&wave, TERM_VALUE, 2);
        wave.phase = lane_add(b, wave.phase, harness_read(user, c->stores, SCALAR_FLOAT, zero));
        harness_write(user, c->stores, zero, wave.phase, call->mask);
        break;
    default: *result = lane_uint(b, WAVE_COUNT);
    }
}

/* ---- Running ---- */

static LaneValue load(void *user, const LanePlace *place)
{
    LaneValue component;
    Slot *slot = harness_locate(user, place, &component);
    return harness_read(user, slot, place->type->scalar, component);
}

static void store(void *user, const LanePlace *place, LaneValue value, LaneValue mask)
{
    LaneValue component;
    Slot *slot = harness_locate(user, place, &component);
    harness_write(user, slot, component, value, mask);
}

static LaneValue array_length(void *user, const LanePlace *array)
{
    (void)array;
    return lane_uint(((Case *)user)->harness.b, UNSIZED_LENGTH);
}

static KernelFrame *build(Case *c, const Module *module)
{
    Arena *arena = c->world.arena;
    LaneBuilder *b = lane_builder_new(arena, LANES);
    Subject subject = {.module = module};
    c->harness = (Harness){.world = &c->world, .subject = &subject, .b = b};
    LaneHost host = {c,
                     load,
                     store,
                     array_length,
                     intrinsic,
                     .holds_outputs = true,
                     .is_exact = true,
                     .step_limit = STEP_LIMIT};
    LaneShader *shader =
        lane_lower_shader(b, module, &host, lane_bool(b, true), lane_bool(b, false));
    if (shader)
        harness_write(&c->harness, c->world.discarded, lane_uint(b, 0), lane_int(b, 1),
                      lane_not(b, lane_shader_survivors(shader)));
    c->harness.subject = NULL;
    return shader ? kernel_frame_new(arena, kernel_interpret(arena, lane_finish(b, arena))) : NULL;
}

static float random_fraction(Case *c)
{
    c->random = c->random * 1664525U + 1013904223U;
    return (float)(c->random >> 8) * 0x1p-24F;
}

/* Small integers make good indices.  Floats are negative too in the last round, and slope across
 * the quad. */
static void draw_slot(Case *c, const Slot *slot, uint32_t round)
{
    for (uint32_t k = 0; k < slot->count; k++) {
        float fraction = random_fraction(c);
        float number = round + 1 == ROUNDS ? 4 * fraction - 2 : 0.1F + 0.8F * fraction;
        float slopes[2];
        for (size_t axis = 0; axis < COUNT_OF(slopes); axis++)
            slopes[axis] = slot->role == ROLE_INPUT ? random_fraction(c) / 16 : 0;
        uint32_t choices = slot->kinds[k] == SCALAR_BOOL ? 2 : round + 2;
        for (uint32_t lane = 0; lane < LANES; lane++) {
            float real =
                number + (float)(lane & 1) * slopes[0] + (float)(lane >> 1 & 1) * slopes[1];
            Scalar value = slot->kinds[k] == SCALAR_FLOAT
                               ? scalar_from_float(real)
                               : scalar_from_uint((uint32_t)(fraction * (float)choices));
            if (slot->role == ROLE_UNIFORM)
                c->uniforms[slot->first + k] = value;
            else
                c->cells[slot->first + k].narrow[lane] = scalar_uint(value);
        }
    }
}

/* ---- Printing ---- */

/* The components of a slot, in turn. */
typedef struct Cursor {
    const Case *c;
    const Slot *slot;
    const Cell *cells;
    uint32_t next;
} Cursor;

/* What was never written is printed as a NaN, which is compared with nothing. */
static void print_value(Cursor *cursor)
{
    const Slot *slot = cursor->slot;
    uint32_t component = cursor->next++ % slot->count;
    uint32_t at = slot->first + component;
    uint32_t lane = cursor->c->lane;
    Scalar value = slot->role == ROLE_UNIFORM ? cursor->c->uniforms[at]
                                              : scalar_from_uint(cursor->cells[at].narrow[lane]);
    if (slot->role == ROLE_OUTPUT && !cursor->cells[at + slot->count].narrow[lane])
        printf(" nan");
    else
        printf(" %.10g", scalar_double(eval_convert(value, slot->kinds[component], SCALAR_DOUBLE)));
}

static void print_parts(Cursor *cursor, const char *word, const char *name, const Type *type)
{
    if (type_is_vector_or_scalar(type) || cursor->slot->role == ROLE_UNIFORM ||
        cursor->slot->builtin == BUILTIN_CLIP_DISTANCE) {
        printf("%s %s", word, name);
        for (uint32_t i = 0; i < type->components; i++)
            print_value(cursor);
        putchar('\n');
        return;
    }
    for (uint32_t i = 0; i < type_part_count(type); i++) {
        Text part = text_open(cursor->c->world.arena);
        if (type->record)
            text_format(&part, "%s_%s", name, type->record->members[i].name->text);
        else
            text_format(&part, "%s_%u", name, (unsigned)i);
        print_parts(cursor, word, text_string(&part), type_part(type, i));
    }
}

static void print_bytes(Cursor *cursor, const MemoryLayout *layout, uint32_t offset)
{
    const Type *type = layout->type;
    for (uint32_t i = 0; layout->members && i < type_part_count(type); i++)
        print_bytes(cursor, layout->members[i].layout, offset + layout->members[i].offset);
    for (uint32_t i = 0; layout->element && i < (type->length ? type->length : UNSIZED_LENGTH); i++)
        print_bytes(cursor, layout->element, offset + i * layout->stride);
    for (uint32_t i = 0; type_is_basic(type) && i < type->components; i++) {
        uint32_t column = i / type->rows;
        uint32_t row = i % type->rows;
        bool by_rows = layout->is_row_major && type->kind == TYPE_MATRIX;
        printf(" %u %c",
               (unsigned)(offset + (by_rows ? row : column) * layout->stride +
                          (by_rows ? column : row) * 4),
               type->scalar == SCALAR_FLOAT ? 'f'
               : type->scalar == SCALAR_INT ? 'i'
                                            : 'I');
        print_value(cursor);
    }
}

static void print_block(Case *c, const Variable *variable, const Cell *cells, bool is_after)
{
    const Record *block = type_innermost(variable->type)->record;
    Storage storage = variable->qualifiers.storage;
    bool is_array = variable->type->kind == TYPE_ARRAY;
    const MemoryLayout *layout =
        memory_layout_of_block(&c->layouts, variable->type, variable->qualifiers.layout);
    for (uint32_t instance = 0; instance < (is_array ? variable->type->length : 1); instance++) {
        Text name = text_open(c->world.arena);
        text_format(&name, is_array ? "%s_%u" : "%s", block->name->text, (unsigned)instance);
        size_t length = name.length;
        for (uint32_t i = 0; i < block->member_count; i++, name.length = length) {
            const Slot *slot = world_slot(&c->world, variable, i);
            Cursor cursor = {c, slot, cells, instance * slot->stride};
            if (storage == STORAGE_INPUT || storage == STORAGE_OUTPUT) {
                text_format(&name, "_%s", block->members[i].name->text);
                print_parts(&cursor, is_after ? "out" : "in", text_string(&name), slot->type);
                continue;
            }
            printf("%s %s", is_after ? "after" : "before", text_string(&name));
            print_bytes(&cursor, layout->members[i].layout, layout->members[i].offset);
            putchar('\n');
        }
    }
}

static bool is_exchanged(const Variable *variable)
{
    Storage storage = variable->qualifiers.storage;
    return storage_is_interface(storage) && storage != STORAGE_SHARED &&
           !(variable->type->traits & HOLDS_OPAQUE);
}

static void print_variables(Case *c, const Interface *interface, const Cell *cells, bool is_after)
{
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        if (!is_exchanged(variable)) continue;
        const Slot *slot = world_slot(&c->world, variable, 0);
        if (is_after ? slot->role < ROLE_MEMORY : !slot_is_drawn(slot)) continue;
        if (type_innermost(variable->type)->kind == TYPE_BLOCK)
            print_block(c, variable, cells, is_after);
        else
            print_parts(&(Cursor){c, slot, cells, 0}, is_after ? "out" : "in", slot->name,
                        slot->type);
    }
}

static void run_rounds(void *data)
{
    Case *c = data;
    Arena *arena = &c->reference->context.arena;
    const Module *module = program_module(c->reference, (Stage)c->stage);
    const Interface *interface = module->interface;
    world_init(&c->world, arena, (Stage)c->stage);
    c->layouts.arena = arena;
    c->stores = c->world.vertices;
    ARRAY_FOR(i, &interface->globals) {
        const Variable *variable = interface->globals.items[i];
        const Type *type = type_innermost(variable->type);
        uint32_t count = type->kind == TYPE_BLOCK ? type->record->member_count : 1;
        for (uint32_t member = 0; is_exchanged(variable) && member < count; member++)
            world_slot(&c->world, variable, member);
    }
    KernelFrame *frame = build(c, module);
    c->uniforms = ARENA_NEW_N(arena, Scalar, c->world.uniform_count);

    for (uint32_t round = 0; frame && round < ROUNDS; round++) {
        c->cells = ARENA_NEW_N(arena, Cell, c->world.cell_count);
        ARRAY_FOR(i, &c->world.slots)
            if (slot_is_drawn(c->world.slots.items[i]))
                draw_slot(c, c->world.slots.items[i], round);
        Cell *after = arena_copy(arena, c->cells, c->world.cell_count * sizeof(Cell));
        kernel_begin(frame, c->uniforms);
        if (kernel_run(frame, after).reason != LANE_FINISHED) continue;
        for (c->lane = 0; c->lane < QUAD; c->lane++) {
            puts("invocation");
            print_variables(c, interface, c->cells, false);
            print_variables(c, interface, after, true);
            printf("out _discarded %u\nout _stores %.10g\n",
                   (unsigned)after[c->world.discarded->first].narrow[c->lane],
                   (double)scalar_float(scalar_from_uint(after[c->stores->first].narrow[c->lane])));
        }
    }
}

static ShaleProgram *compile(const ShaleSource *source)
{
    ShaleProgram *program = shale_program_new(NULL);
    shale_compile(program, source,
                  &(ShaleCompileOptions){.size = sizeof(ShaleCompileOptions),
                                         .flags = SHALE_COMPILE_LENIENT});
    shale_link(program, &(ShaleLinkOptions){sizeof(ShaleLinkOptions), SHALE_LINK_STAGES_APART});
    return program;
}

/* Returns false, with the messages printed, if the shader has no Metal. */
static bool print_metal(Case *c, ShaleProgram *program, bool optimizes)
{
    if (optimizes) shale_optimize(program, NULL);
    ShaleText text;
    ShaleEmitOptions options = {.size = sizeof options, .format = SHALE_FORMAT_METAL};
    bool is_printed = shale_emit(program, c->stage, &options, &text) == SHALE_OK;
    if (!is_printed) shale_render_diagnostics(program, NULL, &text);
    printf("%s%%%%\n", text.bytes);
    shale_metal_bindings(program, c->stage, &c->bindings);
    for (const ShaleMetalBinding *binding = c->bindings; binding; binding = binding->next)
        printf("binding %d %s %u %u\n", (int)binding->kind, binding->name,
               (unsigned)binding->number, (unsigned)binding->byte_size);
    return is_printed;
}

int main(int argc, char **argv)
{
    Case c = {0};
    Buffer text = {0};
    Buffer messages = {0};
    const char *path = argv[argc - 1];
    if (argc < 2 || !shale_stage_from_path(path, &c.stage) || file_read(path, &text, &messages)) {
        puts("usage: metal_case [-O0] FILE");
        return EXIT_FAILURE;
    }
    ShaleSource source = {sizeof source, c.stage, path, text.bytes, text.length};
    ShaleProgram *program = compile(&source);
    c.reference = compile(&source);
    bool is_done = print_metal(&c, program, strcmp(argv[1], "-O0") != 0) &&
                   program_run(c.reference, run_rounds, &c) == SHALE_OK;
    shale_program_free(c.reference);
    shale_program_free(program);
    buffer_free(&text);
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
