/* convert.c - does for a .shader_test what a driver does for an application: loads the vec4 code,
 * and turns each uniform that is set by name into writes of registers. */
#include "support/vec4/machine.h"

#include "test/session.h"

#include <string.h>

enum { MAX_UNITS = 32 };

typedef struct Conversion {
    Buffer commands;
    ShaleProgram *program;
    const ShaleVec4Code **codes;
    bool to_arb;
    bool has_drawn;
    bool moves_a_sampler; /* after a draw */
    /* An ARB program names its units in its text. */
    uint32_t units[SHALE_STAGE_COUNT][MAX_UNITS];
} Conversion;

static void set_register(Conversion *c, ShaleStage stage, ShaleVec4File file, uint32_t index,
                         const float value[4])
{
    if (file == SHALE_VEC4_SAMPLER) {
        c->moves_a_sampler |= c->has_drawn && c->units[stage][index] != (uint32_t)value[0];
        c->units[stage][index] = (uint32_t)value[0];
        if (!c->to_arb)
            buffer_format(&c->commands, "uniform int %s_texture%u %d\n", stage_prefix(stage), index,
                          (int)value[0]);
        return;
    }
    buffer_format(&c->commands,
                  c->to_arb ? "parameter local_%s %u (%.9g, %.9g, %.9g, %.9g)\n"
                            : "uniform vec4 %s_uniform[%u] %.9g %.9g %.9g %.9g\n",
                  stage_prefix(stage), index, value[0], value[1], value[2], value[3]);
}

/* With no name, gives every uniform its first value. */
static void set_by_name(Conversion *c, const char *name, const float value[4])
{
    static const ShaleVec4File FILES[] = {SHALE_VEC4_UNIFORM, SHALE_VEC4_SAMPLER};
    for (size_t list = 0; list < SHALE_STAGE_COUNT * LENGTH_OF(FILES); list++) {
        ShaleStage stage = (ShaleStage)(list / LENGTH_OF(FILES));
        ShaleVec4File file = FILES[list % LENGTH_OF(FILES)];
        const ShaleVec4Binding *binding;
        for (size_t i = 0; (binding = shale_vec4_binding(c->codes[stage], file, i)) != NULL; i++)
            if (!name || strcmp(binding->name, name) == 0)
                set_register(c, stage, file, binding->index, name ? value : binding->value);
    }
}

static void convert_uniform(Conversion *c, Words *line)
{
    const char *type = words_take(line, "a type");
    const char *name = words_take(line, "a name");
    ShaleResource uniform = {0};
    uint32_t element;
    if (!resource_named(c->program, SHALE_RESOURCES_UNIFORMS, name, &uniform, &element))
        resource_named(c->program, SHALE_RESOURCES_SAMPLERS, name, &uniform, &element);
    bool lacks_index = uniform.array_size && strcmp(uniform.name, name) == 0;
    bool is_float = *type != 'i' && *type != 'u';
    for (uint32_t column = 0; !column || column < uniform.columns; column++) {
        float value[4] = {0};
        for (uint32_t row = 0; (!row || row < uniform.rows) && *words_peek(line); row++) {
            Component read = words_component(line, is_float ? SHALE_TYPE_FLOAT : SHALE_TYPE_INT);
            value[row] = is_float ? read.f : (float)(int32_t)read.u32;
            if (uniform.base_type == SHALE_TYPE_BOOL) value[row] = value[row] != 0;
        }
        Buffer full = {0};
        buffer_format(&full, lacks_index ? "%s[0]" : "%s", name);
        if (uniform.columns > 1) buffer_format(&full, "[%u]", column);
        set_by_name(c, full.bytes, value);
        buffer_free(&full);
    }
}

static bool convert_commands(Conversion *c, Script *script, const Section *section)
{
    Words line = section_words(section);
    while (words_next_line(&line)) {
        c->has_drawn |= strcmp(words_peek(&line), "draw") == 0;
        if (words_accept(&line, "uniform"))
            convert_uniform(c, &line);
        else if (!c->to_arb || !words_accept(&line, "link success"))
            buffer_format(&c->commands, "%.*s\n", line.line_length, line.line);
        while (*words_peek(&line))
            words_take(&line, "a word");
        if (c->to_arb && c->moves_a_sampler)
            words_fail(&line, "piglit cannot reload an ARB program for another texture unit");
    }
    return script_finish_words(script, &line);
}

/* The machine has an attribute for each column: `m/float/mat2/1` becomes `m_1_/float/mat2`. */
static void convert_vertex_data(Buffer *out, const Section *section)
{
    Words line = section_words(section);
    words_next_line(&line);
    buffer_add_string(out, "[vertex data]\n");
    while (*words_peek(&line)) {
        const char *word = words_take(&line, "a column");
        int name = (int)strcspn(word, "/");
        const char *last = strrchr(word, '/');
        if (last && strstr(word, "/mat") && last > strstr(word, "/mat"))
            buffer_format(out, "%.*s_%s_%.*s ", name, word, last + 1, (int)(last - word) - name,
                          word + name);
        else
            buffer_format(out, "%s ", word);
    }
    buffer_format(out, "\n%.*s", (int)(line.end - line.rest), line.rest);
    words_close(&line);
}

/* With no GLSL program, piglit feeds its two attributes to the built-in ones. */
static const char *built_in_for(const ShaleVec4Code *code, unsigned attribute)
{
    const ShaleVec4Binding *input;
    for (size_t i = 0; (input = shale_vec4_binding(code, SHALE_VEC4_INPUT, i)) != NULL; i++) {
        if (input->index != SHALE_VEC4_GENERIC + attribute) continue;
        if (strcmp(input->name, "piglit_vertex") == 0) return "position";
        if (strcmp(input->name, "piglit_texcoord") == 0) return "texcoord[0]";
    }
    return NULL;
}

/* Whether the text starts with `prefix`, an index and a bracket; if so, moves past them. */
static bool accept_indexed(const char **text, const char *prefix, unsigned *index)
{
    if (strncmp(*text, prefix, strlen(prefix)) != 0) return false;
    *index = 0;
    for (*text += strlen(prefix); *(*text)++ != ']';)
        *index = 10 * *index + (unsigned)((*text)[-1] - '0');
    return true;
}

static bool add_arb_program(Buffer *out, const Conversion *c, ShaleStage stage)
{
    ShaleEmitOptions options = {sizeof options, .format = SHALE_FORMAT_ARB};
    ShaleText text;
    if (shale_emit(c->program, stage, &options, &text) != SHALE_OK) return false;
    buffer_format(out, "[%s program]\n", shale_stage_name(stage));
    for (const char *at = text.bytes; *at;) {
        unsigned index;
        if (accept_indexed(&at, " texture[", &index))
            buffer_format(out, " texture[%u]", c->units[stage][index]);
        else if (!accept_indexed(&at, "attrib[", &index))
            buffer_add(out, at++, 1);
        else if (built_in_for(c->codes[stage], index))
            buffer_add_string(out, built_in_for(c->codes[stage], index));
        else
            buffer_format(out, "attrib[%u]", index);
    }
    buffer_add_string(out, "\n");
    return true;
}

bool convert_test(Buffer *out, Script *script, ShaleProgram *program, StageCodes codes, bool to_arb)
{
    Conversion c = {.program = program, .codes = codes, .to_arb = to_arb};
    set_by_name(&c, NULL, NULL);
    bool is_good = true;
    for (size_t i = 0; i < script->section_count && is_good; i++) {
        const Section *section = &script->sections[i];
        if (section->kind == SECTION_TEST) {
            is_good = convert_commands(&c, script, section);
        } else if (section->kind == SECTION_VERTEX_DATA && to_arb) {
            buffer_add_string(&script->problem, "piglit has no [vertex data] for ARB programs");
            is_good = false;
        } else if (section->kind == SECTION_VERTEX_DATA) {
            convert_vertex_data(out, section);
        } else if (section->kind == SECTION_REQUIRE) {
            buffer_add(out, section->heading,
                       (size_t)(section->text - section->heading) + section->length);
        }
    }
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT && is_good; stage++) {
        if (!codes[stage]) continue;
        is_good = to_arb ? add_arb_program(out, &c, stage) : machine_print(out, codes[stage]);
        if (!is_good && to_arb) add_first_error(&script->problem, program, "", 0);
        if (!is_good && !to_arb) buffer_add_string(&script->problem, "a branch target is wrong");
    }
    buffer_format(out, "[test]\n%s", buffer_string(&c.commands));
    buffer_free(&c.commands);
    return is_good;
}
