/* script.h - a .shader_test file, split into its sections, and its program. */
#ifndef SHALE_CLI_TEST_SCRIPT_H
#define SHALE_CLI_TEST_SCRIPT_H

#include "compile/compiler.h"
#include "host/words.h"
#include "shale/texture.h"

typedef enum SectionKind {
    SECTION_REQUIRE,
    SECTION_SHADER,
    SECTION_SHADER_FILE, /* names a file, from the test's folder */
    SECTION_PASSTHROUGH,
    SECTION_INCLUDE, /* a name on one line, and then the text that #include finds under it */
    SECTION_INCLUDE_PATHS,
    SECTION_VERTEX_DATA,
    SECTION_TEST,
} SectionKind;

typedef struct Section {
    SectionKind kind;
    ShaleStage stage;
    const char *heading; /* where its line starts */
    const char *text;
    size_t length;
    size_t line; /* of the text */
} Section;

typedef struct Script {
    const char *path;
    Section *sections;
    size_t section_count;

    /* From [require]. */
    uint32_t version; /* for shaders with no #version */
    uint32_t width, height;
    bool is_es;
    uint64_t link_flags; /* ShaleLinkFlag */
    bool ignores_missing_uniforms;
    Buffer unmet; /* the first requirement that shale does not meet */

    bool expects_link_error;
    Buffer problem; /* why the last call on the script failed */
} Script;

static inline bool section_is_shader(const Section *section)
{
    return section->kind >= SECTION_SHADER && section->kind <= SECTION_PASSTHROUGH;
}

static inline Words section_words(const Section *section)
{
    return words_open(section->text, section->length, section->line);
}

/* The path and the text, which a NUL follows, must outlive the script.  Requirements are checked
 * against the compiler's settings.  Close the script even if this fails. */
bool script_open(Script *script, const char *path, const char *text, size_t length,
                 const Compiler *compiler);
void script_close(Script *script);

/* Makes a reader's mistake, if it has one, the script's problem.  Closes the reader. */
bool script_finish_words(Script *script, Words *words);

/* These leave the program's first error in `problem`. */
bool script_compile(Script *script, Compiler *compiler);
bool script_link(Script *script, Compiler *compiler);

/* Adds the program's first error.  `first_line` is where the text named `name` starts in
 * the file. */
void add_first_error(Buffer *out, ShaleProgram *program, const char *name, size_t first_line);

/* require.c */

void script_require(Script *script, Words *line, const Compiler *compiler);

/* Reads ==, !=, <, <=, > or >=. */
ShaleCompare words_relation(Words *words);
bool relation_holds(ShaleCompare relation, double left, double right);

/* Whether shaders can use the extension, or it only adds to the API what the commands have. */
bool extension_is_offered(const CompileSettings *settings, const char *name);

#endif
