/* library.c - calls of Metal's standard library, and the helpers that fill its gaps. */
#include "emit/metal/printer.h"

#define ALL_MEMORY "mem_flags::mem_device | mem_flags::mem_threadgroup | mem_flags::mem_texture"

/* A name that opens a bracket has it closed after the call. */
static const char *plain_name(Op op)
{
    switch (op) {
    case OP_SELECT: return "select";
    case OP_ATAN2: return "atan2";
    case OP_INVERSE_SQRT: return "rsqrt";
    case OP_ROUND:
    case OP_ROUND_EVEN: return "rint";
    case OP_MID3: return "median3";
    case OP_PACK_UNORM_2X16: return "pack_float_to_unorm2x16";
    case OP_PACK_SNORM_2X16: return "pack_float_to_snorm2x16";
    case OP_PACK_UNORM_4X8: return "pack_float_to_unorm4x8";
    case OP_PACK_SNORM_4X8: return "pack_float_to_snorm4x8";
    case OP_PACK_HALF_2X16: return "as_type<uint>(half2";
    case OP_UNPACK_UNORM_2X16: return "unpack_unorm2x16_to_float";
    case OP_UNPACK_SNORM_2X16: return "unpack_snorm2x16_to_float";
    case OP_UNPACK_UNORM_4X8: return "unpack_unorm4x8_to_float";
    case OP_UNPACK_SNORM_4X8: return "unpack_snorm4x8_to_float";
    case OP_UNPACK_HALF_2X16: return "float2(as_type<half2>";
    case OP_INVERSE: return "_mtl_inverse";
    case OP_BITFIELD_EXTRACT: return "extract_bits";
    case OP_BITFIELD_INSERT: return "insert_bits";
    case OP_BITFIELD_REVERSE: return "reverse_bits";
    case OP_BIT_COUNT: return "popcount";
    case OP_FIND_LSB: return "_mtl_find_lsb";
    case OP_FIND_MSB: return "_mtl_find_msb";
    case OP_MODF: return "modf";
    case OP_FREXP: return "frexp";
    case OP_MUL_EXTENDED: return "mulhi";
    case OP_DFDX: return "dfdx";
    case OP_DFDY: return "dfdy";
    case OP_FWIDTH: return "fwidth";
    case OP_DISCARD:
    case OP_DEMOTE: return "discard_fragment";
    case OP_VOTE_ANY: return "simd_any";
    case OP_VOTE_ALL: return "simd_all";
    case OP_VOTE_EQUAL: return "_mtl_all_equal";
    case OP_IS_HELPER: return "simd_is_helper_thread";
    default: return op_spelling(op);
    }
}

static const char *helper_text(Helper helper)
{
    switch (helper) {
    case HELPER_SHADOW_SAMPLER:
        return "constexpr sampler _mtl_shadow_sampler(address::clamp_to_edge, filter::linear,\n"
               "                                      compare_func::less_equal);\n";
    case HELPER_INVERSE_2:
        return "inline float2x2 _mtl_inverse(float2x2 m)\n{\n"
               "    float2x2 adjugate(float2(m[1].y, -m[0].y), float2(-m[1].x, m[0].x));\n"
               "    return adjugate * (1.0f / determinant(m));\n}\n";
    case HELPER_INVERSE_3:
        return "inline float3x3 _mtl_inverse(float3x3 m)\n{\n"
               "    float3x3 rows(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));\n"
               "    return transpose(rows) * (1.0f / dot(m[0], rows[0]));\n}\n";
    case HELPER_INVERSE_4:
        return "inline float4x4 _mtl_inverse(float4x4 m)\n{\n"
               "    float3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;\n"
               "    float3 s = cross(a, b), t = cross(c, d);\n"
               "    float3 u = a * m[1].w - b * m[0].w, v = c * m[3].w - d * m[2].w;\n"
               "    float4x4 rows(float4(cross(b, v) + t * m[1].w, -dot(b, t)),\n"
               "                  float4(cross(v, a) - t * m[0].w, dot(a, t)),\n"
               "                  float4(cross(d, u) + s * m[3].w, -dot(d, s)),\n"
               "                  float4(cross(u, c) - s * m[2].w, dot(c, s)));\n"
               "    return transpose(rows) * (1.0f / (dot(s, v) + dot(t, u)));\n}\n";
    case HELPER_FIND_LSB:
        return "template <typename T> T _mtl_find_lsb(T x)\n{\n"
               "    return select(ctz(x), ~T(0), x == T(0));\n}\n";
    case HELPER_FIND_MSB:
        return "template <typename T> T _mtl_find_msb(T x)\n{\n"
               "    return T(31) - clz(select(x, ~x, x < T(0)));\n}\n";
    case HELPER_COMPARE_SWAP:
        return "template <typename Pointer, typename T>\n"
               "T _mtl_compare_swap(Pointer place, T expected, T value)\n{\n"
               "    T found = expected;\n"
               "    while (!atomic_compare_exchange_weak_explicit(place, &found, value,\n"
               "               memory_order_relaxed, memory_order_relaxed) && found == expected) "
               "{\n"
               "    }\n"
               "    return found;\n}\n";
    default:
        return "inline bool _mtl_all_equal(bool x)\n{\n"
               "    return simd_all(x) == simd_any(x);\n}\n";
    }
}

static void need(Printer *printer, Helper helper)
{
    metal_of(printer)->helpers |= 1U << helper;
}

void metal_define_helpers(Printer *printer)
{
    for (Helper helper = 0; helper < HELPER_COUNT; helper++)
        if (metal_of(printer)->helpers >> helper & 1)
            PUT_FORMAT(printer, "%s\n", helper_text(helper));
}

/* ---- Functions ---- */

static bool is_bit_number(Op op, uint32_t arg)
{
    return (op == OP_BITFIELD_EXTRACT && arg >= 1) || (op == OP_BITFIELD_INSERT && arg >= 2);
}

static void print_function(Printer *printer, const Inst *inst, const char *name)
{
    Element real = metal_working_element(printer, inst);
    uint32_t rows = op_is_by_component(inst->op) ? inst->type->rows : 1;
    PUT_FORMAT(printer, "%s(", name);
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        if (i) put_comma(printer);
        if (is_bit_number(inst->op, i))
            metal_print_as(printer, inst->arg[i], ELEMENT_UINT, BINDS_ANY);
        else
            metal_print_operand(printer, inst->arg[i], real, rows, BINDS_ANY);
    }
    put(printer, strchr(name, '(') ? "))" : ")");
}

static const char *function_name(Printer *printer, const Inst *inst)
{
    switch (inst->op) {
    case OP_BITCAST:
        return arena_format(
            printer->arena, "as_type<%s>",
            metal_type(printer, inst->type, metal_element(inst->type, PRECISION_HIGH)));
    case OP_INVERSE: need(printer, (Helper)(HELPER_INVERSE_2 + inst->type->rows - 2)); break;
    case OP_FIND_LSB: need(printer, HELPER_FIND_LSB); break;
    case OP_FIND_MSB: need(printer, HELPER_FIND_MSB); break;
    case OP_VOTE_EQUAL: need(printer, HELPER_ALL_EQUAL); break;
    default: break;
    }
    return plain_name(inst->op);
}

/* ---- Textures ---- */

static void print_floats(Printer *printer, const Ref *args, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (last_char(printer) != '(') put_comma(printer);
        metal_print_operand(printer, args[i], ELEMENT_FLOAT, 1, BINDS_ANY);
    }
}

static void open_member(Printer *printer, const Inst *inst, const char *name)
{
    metal_print_uncast(printer, inst->arg[0], BINDS_POSTFIX);
    PUT_FORMAT(printer, ".%s(", name);
}

static void print_member(Printer *printer, const Inst *inst, const char *name)
{
    open_member(printer, inst, name);
    print_floats(printer, inst->arg + 1, inst->arg_count - 1);
    put_char(printer, ')');
}

/* The text of a texture starts with its name, and its sampler's name is that with a prefix. */
static void print_sampler(Printer *printer, Ref texture)
{
    put(printer, "_mtlsmp_");
    metal_print_uncast(printer, texture, BINDS_ANY);
}

static const char *level_option(unsigned lookup, Dimension dimension)
{
    if (lookup & LOOKUP_LEVEL) return "level";
    if (lookup & LOOKUP_BIAS) return "bias";
    if (!(lookup & LOOKUP_GRADIENTS)) return NULL;
    return dimension == DIM_CUBE ? "gradientcube"
           : dimension == DIM_3D ? "gradient3d"
                                 : "gradient2d";
}

static void print_lookup(Printer *printer, const Inst *inst)
{
    unsigned lookup = inst->builtin->variant;
    const Type *sampler = body_type(&printer->body, inst->arg[0]);
    if (sampler->is_shadow)
        open_member(printer, inst, lookup & LOOKUP_GATHER ? "gather_compare" : "sample_compare");
    else
        open_member(printer, inst, lookup & LOOKUP_GATHER ? "gather" : "sample");
    /* In Vulkan, as in Metal, the host's sampler says how to compare. */
    if (sampler->is_shadow && !printer->dialect->vulkan) {
        put(printer, "_mtl_shadow_sampler");
        need(printer, HELPER_SHADOW_SAMPLER);
    } else {
        print_sampler(printer, inst->arg[1]);
    }

    const Ref *next = inst->arg + 2;
    const Ref *end = inst->arg + inst->arg_count - ((lookup & LOOKUP_COMPONENT) != 0);
    uint32_t count = 1U + sampler->is_layered + sampler->is_shadow;
    print_floats(printer, next, count);
    next += count;
    const char *option = level_option(lookup, sampler->dimension);
    if (option) {
        count = lookup & LOOKUP_GRADIENTS ? 2 : 1;
        PUT_FORMAT(printer, ", %s(", option);
        print_floats(printer, next, count);
        put_char(printer, ')');
        next += count;
    }
    print_floats(printer, next, (uint32_t)(end - next));
    if (lookup & LOOKUP_COMPONENT)
        PUT_FORMAT(printer, ", component::%c",
                   "xyzw"[body_inst(&printer->body, *end)->value->bits % 4]);
    put_char(printer, ')');
}

static void print_level_query(Printer *printer, const Inst *inst)
{
    open_member(printer, inst, inst->index ? "calculate_unclamped_lod" : "calculate_clamped_lod");
    print_sampler(printer, inst->arg[1]);
    print_floats(printer, inst->arg + 2, 1);
    put_char(printer, ')');
}

static void print_image_store(Printer *printer, const Inst *inst)
{
    open_member(printer, inst, "write");
    metal_print_as(printer, inst->arg[1], metal_element_of(printer, inst->arg[0]), BINDS_ANY);
    print_floats(printer, inst->arg + 2, inst->arg_count - 2);
    put_char(printer, ')');
}

/* ---- Buffers ---- */

static const Global *root_of(const Printer *printer, Ref place)
{
    const Body *body = &printer->body;
    return metal_global(printer, body_inst(body, ir_place_root(body->func, place)));
}

/* A component of a vector has no address of its own. */
static void print_atomic_pointer(Printer *printer, const Inst *inst)
{
    const Inst *place = body_inst(&printer->body, inst->arg[0]);
    bool is_component =
        place->op == OP_ELEMENT && body_type(&printer->body, place->arg[0])->kind == TYPE_VECTOR;
    PUT_FORMAT(printer, "(%s atomic_%s*)&",
               root_of(printer, inst->arg[0])->home == HOME_SHARED ? "threadgroup" : "device",
               inst->type->keyword);
    metal_print_storage(printer, is_component ? place->arg[0] : inst->arg[0]);
    if (!is_component) return;
    put(printer, " + ");
    metal_print_expression(printer, place->arg[1], BINDS_PRODUCT);
}

static void print_atomic(Printer *printer, const Inst *inst)
{
    static const char NAMES[][12] = {
        [ATOMIC_ADD] = "fetch_add", [ATOMIC_SUBTRACT] = "fetch_sub", [ATOMIC_MIN] = "fetch_min",
        [ATOMIC_MAX] = "fetch_max", [ATOMIC_AND] = "fetch_and",      [ATOMIC_OR] = "fetch_or",
        [ATOMIC_XOR] = "fetch_xor", [ATOMIC_EXCHANGE] = "exchange"};
    bool compares = inst->builtin->variant == ATOMIC_COMPARE_SWAP;
    if (compares) {
        put(printer, "_mtl_compare_swap(");
        need(printer, HELPER_COMPARE_SWAP);
    } else {
        PUT_FORMAT(printer, "atomic_%s_explicit(", NAMES[inst->builtin->variant]);
    }
    print_atomic_pointer(printer, inst);
    print_floats(printer, inst->arg + 1, inst->arg_count - 1);
    put(printer, compares ? ")" : ", memory_order_relaxed)");
}

static void print_array_length(Printer *printer, Ref array)
{
    const Inst *member = body_inst(&printer->body, array);
    const Inst *block = body_inst(&printer->body, member->arg[0]);
    const Global *buffer = root_of(printer, array);
    const MemoryMember *last = &buffer->layout->members[member->index];
    PUT_FORMAT(printer, "int((_mtl_sizes[%d", (int)buffer->number);
    if (block->op == OP_ELEMENT) {
        put(printer, " + ");
        metal_print_expression(printer, block->arg[1], BINDS_PRODUCT);
    }
    PUT_FORMAT(printer, "] - %uu) / %uu)", (unsigned)last->offset, (unsigned)last->layout->stride);
}

void metal_print_library_call(Printer *printer, const Inst *inst)
{
    static const char SIZES[][16] = {"get_width", "get_height", "get_depth", "get_array_size"};
    switch (inst->op) {
    case OP_TEXTURE:
        if (inst->builtin->variant & LOOKUP_FETCH)
            print_member(printer, inst, "read");
        else
            print_lookup(printer, inst);
        break;
    case OP_IMAGE_LOAD: print_member(printer, inst, "read"); break;
    case OP_IMAGE_STORE: print_image_store(printer, inst); break;
    case OP_TEXTURE_SIZE: print_member(printer, inst, SIZES[inst->index]); break;
    case OP_TEXTURE_LEVELS: print_member(printer, inst, "get_num_mip_levels"); break;
    case OP_TEXTURE_SAMPLES: print_member(printer, inst, "get_num_samples"); break;
    case OP_TEXTURE_QUERY_LOD: print_level_query(printer, inst); break;
    case OP_ATOMIC: print_atomic(printer, inst); break;
    case OP_ARRAY_LENGTH: print_array_length(printer, inst->arg[0]); break;
    case OP_BARRIER: put(printer, "threadgroup_barrier(" ALL_MEMORY ")"); break;
    case OP_MEMORY_BARRIER:
        put(printer, "atomic_thread_fence(" ALL_MEMORY ", memory_order_seq_cst)");
        break;
    default: print_function(printer, inst, function_name(printer, inst));
    }
}
