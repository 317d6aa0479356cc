/* ports.c - names the scalars of inputs and outputs, by the rules for locations in GLSL 4.60
 * section 4.4.1, and gives each a word. */
#include "exec/pipeline/ports.h"

#include "lang/location.h"

/* A variable that the linker left without a location matches nothing. */
enum { LOCATION_NONE = 1 << 24 };

typedef struct Namer {
    Signal *next;
    uint32_t location;
    bool is_attribute; /* every vector has one location, and a double counts as one component */
} Namer;

static void name_builtin(Namer *namer, const Type *type, Signal signal)
{
    signal.scalar = type_innermost(type)->scalar;
    for (; signal.name.slot < type->components; signal.name.slot++)
        *namer->next++ = signal;
}

static void name_vectors(Namer *namer, const Type *type, uint32_t component, Signal signal)
{
    uint32_t words = scalar_is_64_bit(type->scalar) ? 2 : 1;
    if (namer->is_attribute) {
        component /= words;
        words = 1;
    }
    signal.scalar = type->scalar;
    for (uint32_t column = 0; column < type->columns; column++) {
        for (uint32_t row = 0; row < type->rows; row++) {
            signal.name.slot = 4 * namer->location + component + row * words;
            *namer->next++ = signal;
        }
        namer->location += (component + type->rows * words + 3) / 4;
    }
}

static Signal qualified(Signal signal, const Qualifiers *qualifiers)
{
    if (qualifiers->interpolation) signal.interpolation = qualifiers->interpolation;
    if (qualifiers->flags & (QUALIFIER_SAMPLE | QUALIFIER_CENTROID)) signal.is_per_sample = true;
    return signal;
}

/* Recursion is bounded by LIMIT_MAX_TYPE_DEPTH. */
static void name_signals(Namer *namer, const Type *type, uint32_t component, Signal signal)
{
    if (signal.name.builtin && !type_has_members(type_innermost(type))) {
        name_builtin(namer, type, signal);
    } else if (type_is_basic(type)) {
        name_vectors(namer, type, component, signal);
    } else if (type->kind == TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++)
            name_signals(namer, type->element, component, signal);
    } else {
        for (uint32_t i = 0; i < type->record->member_count; i++) {
            const Member *member = &type->record->members[i];
            const Layout *layout = member->qualifiers.layout;
            Signal part = qualified(signal, &member->qualifiers);
            part.name.builtin = builtin_per_vertex_member(member->name->text);
            namer->location = member_location(member, (int32_t)namer->location);
            name_signals(namer, member->type, layout_get(layout, LAYOUT_COMPONENT, 0), part);
        }
    }
}

static bool is_patch(const Variable *variable)
{
    return variable_is_patch(variable) || variable->builtin == BUILTIN_TESS_LEVEL_OUTER ||
           variable->builtin == BUILTIN_TESS_LEVEL_INNER ||
           variable->builtin == BUILTIN_BOUNDING_BOX;
}

static PortHome home_of(const Variable *variable, Stage stage)
{
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    if (stage == STAGE_FRAGMENT || stage == STAGE_COMPUTE) return HOME_ROWS;
    if (is_input && stage == STAGE_VERTEX) return HOME_ROWS;
    if (is_patch(variable)) return HOME_PATCH;
    return is_input && variable->builtin && variable->builtin != BUILTIN_IN ? HOME_ROWS
                                                                            : HOME_VERTEX;
}

static Port port_new(Arena *arena, const Variable *variable, Stage stage)
{
    bool is_input = variable->qualifiers.storage == STORAGE_INPUT;
    Port port = {.variable = variable, .home = home_of(variable, stage)};
    port.is_arrayed = port.home == HOME_VERTEX && (is_input || stage == STAGE_TESS_CONTROL) &&
                      variable->type->kind == TYPE_ARRAY;
    const Type *type = port.is_arrayed ? variable->type->element : variable->type;
    port.signals = ARENA_NEW_N(arena, Signal, type->components + 1);

    Placement placement = variable->placement;
    Namer namer = {port.signals, placement.location < 0 ? LOCATION_NONE : placement.location,
                   is_input && stage == STAGE_VERTEX};
    Signal signal = {.name.builtin = variable->builtin};
    name_signals(&namer, type, MAX(placement.component, 0),
                 qualified(signal, &variable->qualifiers));
    port.signal_count = (uint32_t)(namer.next - port.signals);
    return port;
}

static Ports collect(Arena *arena, const Module *module, Stage stage, Storage storage)
{
    Ports ports = {0};
    /* subpassLoad() needs the position, though no instruction may name it. */
    const Variable *position = module->interface->dialect.vulkan && storage == STORAGE_INPUT
                                   ? interface_fragment_position(module->interface)
                                   : NULL;
    if (position) ARRAY_PUSH(arena, &ports.list, port_new(arena, position, stage));
    ARRAY_FOR(i, &module->leaves) {
        const Inst *leaf = &module->leaves.items[i];
        if (leaf->op != OP_VARIABLE || leaf->variable->qualifiers.storage != storage ||
            leaf->variable == position)
            continue;
        Port port = port_new(arena, leaf->variable, stage);
        ARRAY_PUSH(arena, &ports.list, port);
    }
    ARRAY_FOR(i, &ports.list) {
        Port *port = &ports.list.items[i];
        pointer_map_put(arena, &ports.by_variable, port->variable, port);
    }
    return ports;
}

/* The word that a signal has in every record, or WORD_NONE. */
static uint32_t fixed_word(SignalName name)
{
    switch (name.builtin) {
    case BUILTIN_POSITION: return VERTEX_POSITION + name.slot;
    case BUILTIN_POINT_SIZE: return VERTEX_POINT_SIZE;
    case BUILTIN_LAYER: return VERTEX_LAYER;
    case BUILTIN_VIEWPORT_INDEX: return VERTEX_VIEWPORT;
    case BUILTIN_PRIMITIVE_ID: return VERTEX_PRIMITIVE_ID;
    case BUILTIN_TESS_LEVEL_OUTER: return PATCH_OUTER_LEVELS + name.slot;
    case BUILTIN_TESS_LEVEL_INNER: return PATCH_INNER_LEVELS + name.slot;
    default: return WORD_NONE;
    }
}

static uint32_t take_words(Ports *ports, PortHome home, const Signal *signal)
{
    uint32_t word = ports->words[home];
    ports->words[home] += scalar_is_64_bit(signal->scalar) ? 2 : 1;
    return word;
}

Ports ports_of_outputs(Arena *arena, const Module *module, Stage stage)
{
    Ports ports = collect(arena, module, stage, STORAGE_OUTPUT);
    ports.words[HOME_VERTEX] = VERTEX_FIXED_WORDS;
    ports.words[HOME_PATCH] = PATCH_FIXED_WORDS;
    ARRAY_FOR(i, &ports.list) {
        const Port *port = &ports.list.items[i];
        for (Signal *signal = port->signals; signal < port->signals + port->signal_count;
             signal++) {
            signal->word = fixed_word(signal->name);
            if (signal->word == WORD_NONE) signal->word = take_words(&ports, port->home, signal);
        }
    }
    ports.words[HOME_VERTEX] = (ports.words[HOME_VERTEX] + 3) & ~3U;
    return ports;
}

static const Signal *find_signal(const Ports *ports, PortHome home, SignalName name)
{
    if (!name.builtin && name.slot >= 4 * LOCATION_NONE) return NULL;
    ARRAY_FOR(i, &ports->list) {
        const Port *port = &ports->list.items[i];
        for (uint32_t s = 0; s < port->signal_count && port->home == home; s++) {
            const Signal *signal = &port->signals[s];
            if (signal->name.builtin == name.builtin && signal->name.slot == name.slot)
                return signal;
        }
    }
    return NULL;
}

uint32_t ports_source(const Ports *before, PortHome home, const Signal *input)
{
    if (fixed_word(input->name) != WORD_NONE) return fixed_word(input->name);
    const Signal *output = before ? find_signal(before, home, input->name) : NULL;
    bool fits = output && scalar_is_64_bit(output->scalar) == scalar_is_64_bit(input->scalar);
    return fits ? output->word : WORD_NONE;
}

Ports ports_of_inputs(Arena *arena, const Module *module, Stage stage, const Ports *before)
{
    Ports ports = collect(arena, module, stage, STORAGE_INPUT);
    ports.words[HOME_VERTEX] = before ? before->words[HOME_VERTEX] : 0;
    ports.words[HOME_PATCH] = before ? before->words[HOME_PATCH] : 0;
    ARRAY_FOR(i, &ports.list) {
        const Port *port = &ports.list.items[i];
        for (Signal *signal = port->signals; signal < port->signals + port->signal_count; signal++)
            signal->word = port->home == HOME_ROWS ? take_words(&ports, HOME_ROWS, signal)
                                                   : ports_source(before, port->home, signal);
    }
    return ports;
}

uint32_t ports_find(const Ports *ports, PortHome home, SignalName name)
{
    const Signal *signal = find_signal(ports, home, name);
    return signal ? signal->word : WORD_NONE;
}

uint32_t ports_count(const Ports *ports, BuiltinVariableId builtin)
{
    uint32_t count = 0;
    ARRAY_FOR(i, &ports->list) {
        const Port *port = &ports->list.items[i];
        for (uint32_t s = 0; s < port->signal_count; s++)
            count += port->signals[s].name.builtin == builtin;
    }
    return count;
}
