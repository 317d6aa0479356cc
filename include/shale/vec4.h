/* vec4.h - code for a GPU whose registers hold four floats: vertex and fragment shaders.
 *
 * A driver's compile hook calls shale_compile().  Its link hook calls shale_link(),
 * shale_optimize(), and then for each stage:
 *
 *     const ShaleVec4Code *code;
 *     if (shale_vec4_generate(program, stage, &hardware, &code) != SHALE_OK) return link_error();
 *     const ShaleVec4Instruction *instruction;
 *     for (size_t i = 0; (instruction = shale_vec4_instruction(code, i)) != NULL; i++)
 *         encode(instruction);
 *
 * Booleans are 0 and 1, and integers are whole floats.  All results belong to the program.  Their
 * structs may gain fields at the end, so reach each through its function. */
#ifndef SHALE_VEC4_H
#define SHALE_VEC4_H

#include "shale.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The sources are a, b and c.  An instruction reads all of them before it writes. */
typedef enum ShaleVec4Opcode {
    /* By component. */
    SHALE_VEC4_MOV,
    SHALE_VEC4_ABS,
    SHALE_VEC4_FLR,
    SHALE_VEC4_FRC,
    SHALE_VEC4_DDX,
    SHALE_VEC4_DDY,
    SHALE_VEC4_ADD,
    SHALE_VEC4_MUL,
    SHALE_VEC4_MIN,
    SHALE_VEC4_MAX,
    SHALE_VEC4_SLT, /* these four give 1 or 0 */
    SHALE_VEC4_SGE,
    SHALE_VEC4_SEQ,
    SHALE_VEC4_SNE,
    SHALE_VEC4_MAD, /* a * b + c */
    SHALE_VEC4_LRP, /* a * b + (1 - a) * c */
    SHALE_VEC4_CMP, /* a < 0 ? b : c */
    /* One number, from the first component of each source. */
    SHALE_VEC4_RCP,
    SHALE_VEC4_RSQ,
    SHALE_VEC4_EX2,
    SHALE_VEC4_LG2,
    SHALE_VEC4_SIN,
    SHALE_VEC4_COS,
    SHALE_VEC4_POW,
    SHALE_VEC4_ARL, /* rounds down, into the address register */
    /* One number, from the first two, three or four components. */
    SHALE_VEC4_DP2,
    SHALE_VEC4_DP3,
    SHALE_VEC4_DP4,
    /* Lookups at a.  A layer follows the coordinates, and a shadow's reference is in z,
     * or else w. */
    SHALE_VEC4_TEX,
    SHALE_VEC4_TXP, /* divided by a.w */
    SHALE_VEC4_TXB, /* with the bias a.w */
    SHALE_VEC4_TXL, /* at the level a.w */
    SHALE_VEC4_TXD, /* with the gradients b and c */
    /* No result. */
    SHALE_VEC4_KIL, /* discards if a component is negative */
    SHALE_VEC4_IF,  /* if a.x is 0, goes on after its target, an ELSE or ENDIF */
    SHALE_VEC4_ELSE,
    SHALE_VEC4_ENDIF,
    SHALE_VEC4_BGNLOOP, /* these two are each other's target */
    SHALE_VEC4_ENDLOOP,
    SHALE_VEC4_BRK, /* the target of these two is the ENDLOOP */
    SHALE_VEC4_CONT,
    SHALE_VEC4_RET, /* ends the program early */
    SHALE_VEC4_END,
} ShaleVec4Opcode;

#define SHALE_VEC4_BIT(opcode_or_slot) ((uint64_t)1 << (opcode_or_slot))

typedef enum ShaleVec4File {
    SHALE_VEC4_NO_FILE,
    SHALE_VEC4_TEMPORARY,
    SHALE_VEC4_INPUT,  /* the index of these two is a ShaleVec4Slot */
    SHALE_VEC4_OUTPUT, /* never read */
    SHALE_VEC4_UNIFORM,
    SHALE_VEC4_CONSTANT,
    SHALE_VEC4_STATE, /* the built-in uniforms */
    SHALE_VEC4_ADDRESS,
    SHALE_VEC4_SAMPLER, /* its index is a lookup's unit */
} ShaleVec4File;

typedef enum ShaleVec4Slot {
    SHALE_VEC4_POSITION = 0, /* gl_Vertex, gl_Position or gl_FragCoord */
    SHALE_VEC4_COLOR = 1,    /* gl_Color, gl_FrontColor or gl_FragColor */
    SHALE_VEC4_SECONDARY_COLOR = 2,
    SHALE_VEC4_FOG = 3,
    SHALE_VEC4_NORMAL = 4,
    SHALE_VEC4_POINT_SIZE = 5,
    SHALE_VEC4_BACK_COLOR = 6,
    SHALE_VEC4_BACK_SECONDARY_COLOR = 7,
    SHALE_VEC4_TEX_COORD = 8, /* and the next 7 */
    SHALE_VEC4_CLIP_VERTEX = 16,
    SHALE_VEC4_FRONT_FACING = 17,
    SHALE_VEC4_POINT_COORD = 18,
    SHALE_VEC4_DEPTH = 19,   /* in z */
    SHALE_VEC4_DATA = 24,    /* and the next 7: a fragment's colours by draw buffer */
    SHALE_VEC4_GENERIC = 32, /* and the next 31: the shader's own attributes and varyings */
} ShaleVec4Slot;

typedef enum ShaleVec4Target {
    SHALE_VEC4_1D,
    SHALE_VEC4_2D,
    SHALE_VEC4_3D,
    SHALE_VEC4_CUBE,
    SHALE_VEC4_RECT,
    SHALE_VEC4_1D_ARRAY,
    SHALE_VEC4_2D_ARRAY,
} ShaleVec4Target;

typedef struct ShaleVec4Source {
    ShaleVec4File file;
    uint32_t index;
    uint8_t swizzle[4]; /* 0 to 3 for x to w */
    bool is_negated;
    bool is_relative; /* the address register is added to the index */
} ShaleVec4Source;

typedef struct ShaleVec4Destination {
    ShaleVec4File file;
    uint32_t index;
    uint8_t mask; /* x is the lowest bit */
} ShaleVec4Destination;

typedef struct ShaleVec4Instruction {
    ShaleVec4Opcode opcode;
    ShaleVec4Destination destination;
    ShaleVec4Source sources[3]; /* those that it lacks have no file */
    bool saturates;             /* the result is clamped to [0, 1] */
    bool is_shadow;             /* these three describe a lookup */
    ShaleVec4Target texture_target;
    uint32_t texture_unit;
    uint32_t branch_target; /* the index of an instruction */
    uint32_t line;          /* in the source; 0 if there is none */
} ShaleVec4Instruction;

typedef enum ShaleVec4BindingFlag {
    SHALE_VEC4_FLAT = 1 << 0,
    SHALE_VEC4_NO_PERSPECTIVE = 1 << 1,
    SHALE_VEC4_CENTROID = 1 << 2,
    SHALE_VEC4_INITIALIZED = 1 << 3, /* a uniform whose `value` is not all zero */
} ShaleVec4BindingFlag;

/* What one register holds: a scalar, a vector, a column of a matrix, or packed constants. */
typedef struct ShaleVec4Binding {
    uint32_t index;
    const char *name; /* as in GLSL, such as "lights[1].color" or "bones[2][3]"; "" for constants */
    uint32_t first_component;
    uint32_t component_count;
    uint32_t flags;    /* ShaleVec4BindingFlag */
    float value[4];    /* of constants; what a uniform starts with */
    const char *state; /* ARB_vertex_program's name for the whole register, or NULL */
} ShaleVec4Binding;

typedef struct ShaleVec4Summary {
    ShaleStage stage;
    uint32_t instruction_count;
    uint32_t temporary_count;
    uint32_t parameter_count; /* uniforms, constants and state together */
    uint64_t inputs_read;     /* these two have a bit for each slot */
    uint64_t outputs_written;
    uint32_t samplers_used; /* a bit for each unit */
} ShaleVec4Summary;

typedef enum ShaleVec4Lack {
    SHALE_VEC4_LACKS_LOOPS = 1 << 0,      /* loops are unrolled */
    SHALE_VEC4_LACKS_BRANCHES = 1 << 1,   /* the same, and both arms of a branch are computed */
    SHALE_VEC4_LACKS_ADDRESSING = 1 << 2, /* a variable index compares with each element's */
    SHALE_VEC4_LACKS_SATURATION = 1 << 3,
} ShaleVec4Lack;

/* The hardware.  A limit of 0 is the most that shale handles. */
typedef struct ShaleVec4Options {
    size_t size;
    /* A bit for each.  ABS, SEQ, SNE, LRP, CMP, SIN, COS and DP2 are then made from others; a
     * shader that needs any other is refused. */
    uint64_t missing_opcodes;
    uint32_t lacks; /* ShaleVec4Lack */
    uint32_t max_instructions;
    uint32_t max_temporaries;
    uint32_t max_parameters;
    uint32_t max_attributes; /* these two count generic slots */
    uint32_t max_varyings;
    uint32_t max_samplers;
    uint32_t max_address_offset; /* the greatest index of a relative source */
} ShaleVec4Options;

typedef struct ShaleVec4Code ShaleVec4Code;

/* Translates one stage of a linked program.  What the hardware cannot do is an error among the
 * program's diagnostics, and fails the program as an error in linking does. */
SHALE_API ShaleStatus shale_vec4_generate(ShaleProgram *program, ShaleStage stage,
                                          const ShaleVec4Options *options,
                                          const ShaleVec4Code **code);

/* Fills in the options that SHALE_FORMAT_ARB uses for a stage.  The caller sets `size`. */
SHALE_API ShaleStatus shale_vec4_arb_options(ShaleStage stage, ShaleVec4Options *options);

/* These give NULL for no code, and past the end of a list.  The last instruction is END.  A file's
 * list has the registers that the code uses, by rising index. */
SHALE_API const ShaleVec4Summary *shale_vec4_summary(const ShaleVec4Code *code);
SHALE_API const ShaleVec4Instruction *shale_vec4_instruction(const ShaleVec4Code *code,
                                                             size_t index);
SHALE_API const ShaleVec4Binding *shale_vec4_binding(const ShaleVec4Code *code, ShaleVec4File file,
                                                     size_t index);

/* Such as "MAD"; NULL if there is no such opcode. */
SHALE_API const char *shale_vec4_opcode_name(ShaleVec4Opcode opcode);

#ifdef __cplusplus
}
#endif

#endif
