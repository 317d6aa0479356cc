/* feed.c - finds the vertices of any stretch of a draw, and reads their attributes. */
#include "exec/raster/feed.h"

#include "exec/pipeline/convert.h"

static uint32_t index_at(const ShaleDraw *draw, uint32_t position)
{
    size_t at = (size_t)draw->first + position;
    if (!draw->indices) return (uint32_t)at;
    if (draw->index_type == SHALE_DATA_UINT8) return ((const uint8_t *)draw->indices)[at];
    if (draw->index_type == SHALE_DATA_UINT16) return ((const uint16_t *)draw->indices)[at];
    return ((const uint32_t *)draw->indices)[at];
}

static void add_run(Feed *feed, Arena *arena, uint32_t start, uint32_t end)
{
    uint32_t count = topology_count(&feed->topology, end - start);
    if (!count) return;
    ARRAY_PUSH(arena, &feed->runs, (Run){start, end - start, feed->primitives_per_instance});
    feed->primitives_per_instance += count;
}

Feed feed_open(Arena *arena, const ShaleDraw *draw, bool first_vertex_provokes)
{
    Feed feed = {.draw = draw,
                 .topology = {draw->topology, draw->patch_size, first_vertex_provokes}};
    uint32_t restart = draw->index_type == SHALE_DATA_UINT8    ? UINT8_MAX
                       : draw->index_type == SHALE_DATA_UINT16 ? UINT16_MAX
                                                               : UINT32_MAX;
    uint32_t start = 0;
    for (uint32_t i = 0; draw->indices && draw->restarts && i < draw->count; i++) {
        if (index_at(draw, i) != restart) continue;
        add_run(&feed, arena, start, i);
        start = i + 1;
    }
    add_run(&feed, arena, start, draw->count);
    feed.primitive_count = (uint64_t)feed.primitives_per_instance * draw->instance_count;
    return feed;
}

static const Run *run_holding(const Feed *feed, uint32_t primitive)
{
    uint32_t low = 0;
    for (uint32_t high = feed->runs.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(feed->runs.items[middle].first_primitive <= primitive ? &low : &high) = middle;
    }
    return &feed->runs.items[low];
}

/* Remembers the last vertex in each slot.  A vertex that it has lost is merely shaded again. */
typedef struct VertexCache {
    uint32_t *slots;
    uint32_t mask;
} VertexCache;

static uint32_t add_vertex(Assembly *assembly, VertexCache cache, VertexName name)
{
    uint32_t *slot = &cache.slots[name.index & cache.mask];
    uint32_t count = assembly->vertex_count;
    /* No branch here could be predicted, so the name is stored even if it is known. */
    assembly->vertices[count] = name;
    bool is_known = !memcmp(&assembly->vertices[*slot], &name, sizeof name) & (*slot < count);
    *slot = is_known ? *slot : count;
    assembly->vertex_count = count + !is_known;
    return *slot;
}

Assembly feed_assemble(const Feed *feed, Arena *arena, uint64_t first, uint32_t count)
{
    const ShaleDraw *draw = feed->draw;
    uint32_t arity = topology_arity(&feed->topology);
    Assembly assembly = {.vertices = ARENA_TAKE_N(arena, VertexName, (size_t)count * arity),
                         .indices = ARENA_TAKE_N(arena, uint32_t, (size_t)count * arity),
                         .ids = ARENA_TAKE_N(arena, uint32_t, count)};
    uint32_t slot_count = 64;
    while (slot_count < count * arity)
        slot_count *= 2;
    VertexCache cache = {ARENA_NEW_N(arena, uint32_t, slot_count), slot_count - 1};

    uint32_t instance = (uint32_t)(first / feed->primitives_per_instance);
    uint32_t primitive = (uint32_t)(first % feed->primitives_per_instance);
    uint32_t base_vertex = draw->indices ? (uint32_t)draw->base_vertex : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Run *run = run_holding(feed, primitive);
        uint32_t *indices = &assembly.indices[(size_t)i * arity];
        topology_vertices(&feed->topology, run->length, primitive - run->first_primitive, indices);
        for (uint32_t v = 0; v < arity; v++) {
            VertexName name = {index_at(draw, run->start + indices[v]) + base_vertex, instance};
            indices[v] = add_vertex(&assembly, cache, name);
        }
        assembly.ids[i] = topology_primitive_id(&feed->topology, primitive);
        if (++primitive == feed->primitives_per_instance) {
            primitive = 0;
            instance++;
        }
    }
    return assembly;
}

static Scalar default_value(const Signal *signal, const ShaleAttribute *attribute)
{
    uint32_t component = signal->name.slot % 4;
    BuiltinVariableId unbound = attribute->data ? BUILTIN_NONE : signal->name.builtin;
    int32_t value =
        component == 3 || unbound == BUILTIN_COLOR || (unbound == BUILTIN_NORMAL && component == 2);
    return convert_number(&value, 0, SHALE_DATA_INT32, false, signal->scalar);
}

static void fetch_signal(const Feed *feed, const Signal *signal, const ShaleAttribute *attribute,
                         const VertexName *vertices, uint32_t count, Row *rows)
{
    uint32_t component = signal->name.slot % 4;
    size_t elements = attribute->data && component < attribute->components ? attribute->count : 0;
    Scalar otherwise = default_value(signal, attribute);
    bool is_copy = convert_is_copy(attribute->type, signal->scalar);
    const ShaleAttribute given = *attribute; /* which the stores to rows then cannot alias */
    for (uint32_t lane = 0; lane < count; lane++) {
        size_t element = vertices[lane].index;
        if (given.divisor)
            element = (size_t)feed->draw->first_instance + vertices[lane].instance / given.divisor;
        Scalar value = otherwise;
        if (given.stride ? element < elements : elements) {
            const char *data = (const char *)given.data + element * given.stride;
            if (is_copy) {
                memcpy(&rows[0][lane], data + component * sizeof(uint32_t), sizeof(uint32_t));
                continue;
            }
            value =
                convert_number(data, component, given.type, given.is_normalized, signal->scalar);
        }
        rows[0][lane] = (uint32_t)value.bits;
        if (scalar_is_64_bit(signal->scalar)) rows[1][lane] = (uint32_t)(value.bits >> 32);
    }
}

static uint32_t counter_value(const ShaleDraw *draw, BuiltinVariableId id, VertexName vertex)
{
    switch (id) {
    case BUILTIN_VERTEX_ID: return vertex.index;
    case BUILTIN_INSTANCE_ID: return vertex.instance;
    case BUILTIN_INSTANCE_INDEX: return vertex.instance + draw->first_instance;
    case BUILTIN_BASE_VERTEX: return draw->indices ? (uint32_t)draw->base_vertex : 0;
    case BUILTIN_BASE_INSTANCE: return draw->first_instance;
    default: return 0;
    }
}

void feed_fetch(const Feed *feed, const Shader *shader, const VertexName *vertices, uint32_t count,
                Row *rows)
{
    ARRAY_FOR(p, &shader->inputs.list) {
        const Port *port = &shader->inputs.list.items[p];
        for (uint32_t i = 0; i < port->signal_count; i++) {
            const Signal *signal = &port->signals[i];
            uint32_t attribute = attribute_of(signal->name);
            if (attribute < ATTRIBUTE_COUNT) {
                fetch_signal(feed, signal, &shader->pipeline->attributes[attribute], vertices,
                             count, &rows[signal->word]);
                continue;
            }
            for (uint32_t lane = 0; lane < count; lane++)
                rows[signal->word][lane] =
                    counter_value(feed->draw, signal->name.builtin, vertices[lane]);
        }
    }
}
