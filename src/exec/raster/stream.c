/* stream.c - each stage reads one Stream and makes the next, a batch at a time. */
#include "exec/raster/stream.h"

#include "exec/raster/float4.h"
#include "exec/raster/prefetch.h"
#include "exec/raster/vertex_kernel.h"

enum {
    PLAIN_STRETCH = 512,
    TESSELLATED_STRETCH = 4,
    GEOMETRY_STRETCH_VERTICES = 8192,
};

/* One stretch on its way. */
typedef struct Passage {
    Worker *worker;
    Arena *arena;
    const StreamSource *source;
    const Shader *shaders;
} Passage;

/* The rows that tell the lanes of a batch which primitive is theirs. */
typedef struct PrimitiveRows {
    Row *rows;
    uint32_t *primitive, *id, *invocation, *arity;
    Row spare; /* stands in for those that the shader does not read */
} PrimitiveRows;

static uint32_t *row_or_spare(PrimitiveRows *rows, const Shader *shader, BuiltinVariableId id)
{
    uint32_t row = ports_row(&shader->inputs, id);
    return row == WORD_NONE ? rows->spare : rows->rows[row];
}

static void primitive_rows_open(PrimitiveRows *rows, Worker *worker, const Shader *shader)
{
    rows->rows = shader_rows(worker, shader);
    rows->primitive = rows->rows[shader_own_row(shader, ROW_PRIMITIVE)];
    rows->id = row_or_spare(rows, shader,
                            shader->stage == STAGE_GEOMETRY ? BUILTIN_PRIMITIVE_ID_IN
                                                            : BUILTIN_PRIMITIVE_ID);
    rows->invocation = row_or_spare(rows, shader, BUILTIN_INVOCATION_ID);
    rows->arity = row_or_spare(rows, shader, BUILTIN_PATCH_VERTICES_IN);
}

static void set_lane(PrimitiveRows *rows, uint32_t lane, const Stream *stream, uint32_t primitive,
                     uint32_t invocation)
{
    rows->primitive[lane] = primitive;
    rows->id[lane] = stream->ids[primitive];
    rows->invocation[lane] = invocation;
    rows->arity[lane] = stream->arity;
}

static Batch batch_over(const Stream *stream, uint32_t lanes)
{
    return (Batch){.end = lanes,
                   .vertices = stream->vertices,
                   .indices = stream->indices,
                   .patches = stream->patches,
                   .arity = stream->arity};
}

/* With room for records_from_rows() to run over. */
static uint32_t *take_records(Arena *arena, const Shader *shader, uint32_t count)
{
    return arena_take_items(arena, (size_t)count + 3,
                            shader_record_words(shader) * sizeof(uint32_t));
}

/* Transposes blocks of four words by four lanes. */
static void records_from_rows(uint32_t *records, const Shader *shader, Row *rows, uint32_t lanes)
{
    size_t words = shader_record_words(shader);
    rows += shader_own_row(shader, ROW_RECORD);
    for (size_t lane = 0; lane < lanes; lane += 4) {
        for (size_t word = 0; word < words; word += 4) {
            Float4 block[4];
            for (size_t i = 0; i < 4; i++)
                block[i] = *(const Float4 *)&rows[word + i][lane];
            float4_transpose(block);
            for (size_t i = 0; i < 4; i++)
                *(Float4 *)&records[(lane + i) * words + word] = block[i];
        }
    }
}

static Stream shade_vertices(const Passage *passage, uint64_t first, uint32_t count)
{
    const Feed *feed = &passage->source->feed;
    const Shader *shader = &passage->shaders[STAGE_VERTEX];
    Assembly assembly = feed_assemble(feed, passage->arena, first, count);
    uint32_t *records = take_records(passage->arena, shader, assembly.vertex_count);
    size_t words = shader_record_words(shader);
    Row *rows = shader_rows(passage->worker, shader);
    for (uint32_t done = 0; done < assembly.vertex_count; done += BATCH_LANES) {
        Batch batch = {.end = MIN(assembly.vertex_count - done, BATCH_LANES)};
        uint32_t *made = records + done * words;
        prefetch_to_write(made, batch.end * words * sizeof *made);
        feed_fetch(feed, shader, assembly.vertices + done, batch.end, rows);
        shader_run(passage->worker, shader, &batch);
        records_from_rows(made, shader, rows, batch.end);
    }
    return (Stream){
        records, assembly.indices,     assembly.ids, NULL, topology_arity(&feed->topology),
        count,   assembly.vertex_count};
}

/* ---- Tessellation ---- */

static Stream control_patches(const Passage *passage, const Stream *in)
{
    const Shader *shader = &passage->shaders[STAGE_TESS_CONTROL];
    Arena *arena = passage->arena;
    uint32_t arity = shader_output_layout(shader, LAYOUT_VERTICES, 1);
    size_t vertex_count = (size_t)in->count * arity;
    uint32_t *records = ARENA_NEW_N(arena, uint32_t, vertex_count * shader_record_words(shader));
    uint32_t *patches =
        ARENA_NEW_N(arena, uint32_t, (size_t)in->count * shader->outputs.words[HOME_PATCH]);
    uint32_t *indices = ARENA_TAKE_N(arena, uint32_t, vertex_count);
    for (uint32_t i = 0; i < vertex_count; i++)
        indices[i] = i;

    PrimitiveRows rows;
    primitive_rows_open(&rows, passage->worker, shader);
    for (uint32_t done = 0; done < in->count; done += BATCH_LANES / arity) {
        Batch batch = batch_over(in, MIN(in->count - done, BATCH_LANES / arity) * arity);
        batch.out_vertices = records;
        batch.out_patches = patches;
        for (uint32_t lane = 0; lane < batch.end; lane++)
            set_lane(&rows, lane, in, done + lane / arity, lane % arity);
        shader_run(passage->worker, shader, &batch);
    }
    return (Stream){records, indices, in->ids, patches, arity, in->count, (uint32_t)vertex_count};
}

static Stream default_patches(const Passage *passage, const Stream *in)
{
    TessellationLevels *levels = ARENA_TAKE_N(passage->arena, TessellationLevels, in->count);
    for (uint32_t i = 0; i < in->count; i++)
        levels[i] = passage->source->levels;
    Stream out = *in;
    out.patches = (const uint32_t *)levels;
    return out;
}

TessellationMode tessellation_mode(const Pipeline *pipeline)
{
    const Shader *shader = &pipeline->shaders[STAGE_TESS_EVALUATION];
    /* Vulkan's domain has its origin at the upper left, which turns each triangle over. */
    bool is_clockwise = shader_input_layout(shader, LAYOUT_WINDING, WINDING_CCW) == WINDING_CW;
    return (TessellationMode){shader_input_layout(shader, LAYOUT_PRIMITIVE, PRIMITIVE_TRIANGLES),
                              shader_input_layout(shader, LAYOUT_SPACING, SPACING_EQUAL),
                              is_clockwise != pipeline->is_vulkan ? WINDING_CW : WINDING_CCW,
                              shader_input_layout(shader, LAYOUT_POINT_MODE, 0)};
}

typedef ARRAY(uint32_t) Words;

/* Runs the evaluation shader on each point, whose patch is in `owners`. */
static uint32_t *evaluate_points(const Passage *passage, const Stream *in,
                                 const DomainPoint *points, const Words *owners)
{
    const Shader *shader = &passage->shaders[STAGE_TESS_EVALUATION];
    uint32_t *records = take_records(passage->arena, shader, owners->count);
    uint32_t coordinate_row = ports_row(&shader->inputs, BUILTIN_TESS_COORD);
    PrimitiveRows rows;
    primitive_rows_open(&rows, passage->worker, shader);
    for (uint32_t done = 0; done < owners->count; done += BATCH_LANES) {
        Batch batch = batch_over(in, MIN(owners->count - done, BATCH_LANES));
        for (uint32_t lane = 0; lane < batch.end; lane++) {
            set_lane(&rows, lane, in, owners->items[done + lane], 0);
            for (uint32_t i = 0; i < 3 && coordinate_row != WORD_NONE; i++)
                rows.rows[coordinate_row + i][lane] = float_bits(points[done + lane].coordinate[i]);
        }
        shader_run(passage->worker, shader, &batch);
        records_from_rows(records + (size_t)done * shader_record_words(shader), shader, rows.rows,
                          batch.end);
    }
    return records;
}

static Stream tessellate_patches(const Passage *passage, const Stream *in)
{
    Arena *arena = passage->arena;
    size_t patch_words = passage->shaders[STAGE_TESS_EVALUATION].inputs.words[HOME_PATCH];
    TessellationMode mode = tessellation_mode(passage->source->pipeline);
    uint32_t arity = tessellation_arity(&mode);
    Tessellation made = {0};
    Words owners = {0};
    Words ids = {0};
    for (uint32_t patch = 0; patch < in->count; patch++) {
        TessellationLevels levels;
        memcpy(&levels, in->patches + patch * patch_words, sizeof levels);
        tessellate(arena, &made, &mode, &levels);
        while (owners.count < made.points.count)
            ARRAY_PUSH(arena, &owners, patch);
        while (ids.count < made.indices.count / arity)
            ARRAY_PUSH(arena, &ids, in->ids[patch]);
    }
    const uint32_t *records = evaluate_points(passage, in, made.points.items, &owners);
    return (Stream){records, made.indices.items, ids.items, NULL, arity, ids.count, owners.count};
}

/* ---- Geometry ---- */

/* The primitives that a geometry shader has made so far. */
typedef struct Collector {
    Arena *arena;
    Topology topology;
    uint32_t record_words;
    Words records, indices, ids;
} Collector;

static void collect_strips(Collector *collector, const uint32_t *emitted, uint32_t count)
{
    Arena *arena = collector->arena;
    uint32_t words = collector->record_words;
    uint32_t arity = topology_arity(&collector->topology);
    uint32_t start = 0;
    for (uint32_t i = 0; i < count; i++, emitted += words + 1) {
        uint32_t number = collector->records.count / words;
        if (emitted[words]) start = number;
        ARRAY_RESERVE(arena, &collector->records, words);
        memcpy(collector->records.items + collector->records.count, emitted,
               words * sizeof *emitted);
        collector->records.count += words;

        uint32_t length = number - start + 1;
        if (length < arity) continue;
        uint32_t positions[3];
        topology_vertices(&collector->topology, length, length - arity, positions);
        for (uint32_t v = 0; v < arity; v++)
            ARRAY_PUSH(arena, &collector->indices, start + positions[v]);
        uint32_t provoking =
            collector->topology.first_vertex_provokes ? number + 1 - arity : number;
        ARRAY_PUSH(arena, &collector->ids,
                   collector->records.items[provoking * words + VERTEX_PRIMITIVE_ID]);
    }
}

static Collector collector_open(const Passage *passage, const Shader *shader)
{
    Primitive made = shader_output_layout(shader, LAYOUT_PRIMITIVE, PRIMITIVE_POINTS);
    Topology topology = passage->source->feed.topology;
    topology.kind = made == PRIMITIVE_POINTS       ? SHALE_TOPOLOGY_POINTS
                    : made == PRIMITIVE_LINE_STRIP ? SHALE_TOPOLOGY_LINE_STRIP
                                                   : SHALE_TOPOLOGY_TRIANGLE_STRIP;
    return (Collector){
        .arena = passage->arena, .topology = topology, .record_words = shader_record_words(shader)};
}

static Stream shade_geometry(const Passage *passage, const Stream *in)
{
    const Shader *shader = &passage->shaders[STAGE_GEOMETRY];
    uint32_t invocations = shader_input_layout(shader, LAYOUT_INVOCATIONS, 1);
    uint32_t total = in->count * invocations;
    Collector collector = collector_open(passage, shader);
    size_t lane_words = (size_t)geometry_max_vertices(shader) * (collector.record_words + 1);
    Arena scratch = arena_open(passage->arena->heap);
    uint32_t *emitted = ARENA_TAKE_N(&scratch, uint32_t, MIN(total, BATCH_LANES) * lane_words + 1);

    PrimitiveRows rows;
    primitive_rows_open(&rows, passage->worker, shader);
    for (uint32_t done = 0; done < total; done += BATCH_LANES) {
        Batch batch = batch_over(in, MIN(total - done, BATCH_LANES));
        batch.out_vertices = emitted;
        for (uint32_t lane = 0; lane < batch.end; lane++)
            set_lane(&rows, lane, in, (done + lane) / invocations, (done + lane) % invocations);
        shader_run(passage->worker, shader, &batch);
        for (uint32_t lane = 0; lane < batch.end; lane++)
            collect_strips(&collector, emitted + lane * lane_words,
                           rows.rows[shader_own_row(shader, ROW_EMITTED)][lane]);
    }
    arena_close(&scratch);
    return (Stream){collector.records.items,
                    collector.indices.items,
                    collector.ids.items,
                    NULL,
                    topology_arity(&collector.topology),
                    collector.ids.count,
                    collector.records.count / collector.record_words};
}

Stream stream_make(Worker *worker, Arena *arena, const StreamSource *source, uint64_t first,
                   uint32_t count)
{
    const Shader *shaders = source->pipeline->shaders;
    Passage passage = {worker, arena, source, shaders};
    Stream stream = shade_vertices(&passage, first, count);
    if (shaders[STAGE_TESS_EVALUATION].module) {
        stream = shaders[STAGE_TESS_CONTROL].module ? control_patches(&passage, &stream)
                                                    : default_patches(&passage, &stream);
        stream = tessellate_patches(&passage, &stream);
    }
    return shaders[STAGE_GEOMETRY].module ? shade_geometry(&passage, &stream) : stream;
}

uint32_t stream_stretch(const Pipeline *pipeline)
{
    const Shader *geometry = &pipeline->shaders[STAGE_GEOMETRY];
    if (pipeline->shaders[STAGE_TESS_EVALUATION].module) return TESSELLATED_STRETCH;
    if (!geometry->module) return PLAIN_STRETCH;
    uint32_t growth = MAX(geometry_max_vertices(geometry), 1U) *
                      shader_input_layout(geometry, LAYOUT_INVOCATIONS, 1);
    return MIN(GEOMETRY_STRETCH_VERTICES / growth + 1, PLAIN_STRETCH);
}
