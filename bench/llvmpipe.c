/* llvmpipe.c - a scene's work as Mesa's llvmpipe does it, through EGL with no window. */
#include "scene.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void fill_buffer(GLenum kind, GLuint binding, const void *data, size_t size)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(kind, buffer);
    glBufferData(kind, (GLsizeiptr)size, data, GL_STATIC_DRAW);
    if (kind == GL_SHADER_STORAGE_BUFFER) glBindBufferBase(kind, binding, buffer);
}

static void attach_surface(const Scene *scene, GLenum attachment, GLenum format)
{
    GLuint surface;
    glGenRenderbuffers(1, &surface);
    glBindRenderbuffer(GL_RENDERBUFFER, surface);
    glRenderbufferStorage(GL_RENDERBUFFER, format, (GLsizei)scene->width, (GLsizei)scene->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, surface);
}

static void open_context(uint32_t threads)
{
    char helpers[16];
    snprintf(helpers, sizeof helpers, "%u", threads == 1 ? 0 : threads); /* 0 is the caller alone */
    setenv("LP_NUM_THREADS", helpers, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "EGL does not start");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, NULL);
    require(context && eglMakeCurrent(display, NULL, NULL, context) && epoxy_gl_version() >= 43,
            "there is no OpenGL 4.3");
    require(strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"), "there is no llvmpipe");
}

static void bind_vertices(const Scene *scene)
{
    static const Vertex COVER[3] = {
        {.position = {-1, -1}}, {.position = {3, -1}}, {.position = {-1, 3}}};
    if (scene->kind == SCENE_MESH) {
        fill_buffer(GL_ARRAY_BUFFER, 0, scene->vertices, scene->vertex_count * sizeof(Vertex));
        fill_buffer(GL_ELEMENT_ARRAY_BUFFER, 0, scene->indices,
                    scene->index_count * sizeof(uint32_t));
    } else {
        fill_buffer(GL_ARRAY_BUFFER, 0, COVER, sizeof COVER);
    }
    for (GLuint i = 0; i < ATTRIBUTE_COUNT; i++) {
        glEnableVertexAttribArray(i);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer */
        const void *offset = (const void *)ATTRIBUTES[i].offset;
        glVertexAttribPointer(i, (GLint)ATTRIBUTES[i].components, GL_FLOAT, GL_FALSE,
                              sizeof(Vertex), offset);
    }
}

const char *llvmpipe_open(const Scene *scene)
{
    open_context(scene->threads);
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_surface(scene, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glViewport(0, 0, (GLsizei)scene->width, (GLsizei)scene->height);
    glClear(GL_COLOR_BUFFER_BIT);
    if (scene->kind == SCENE_MESH) {
        attach_surface(scene, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_CULL_FACE);
    }
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, TEXTURE_SIZE, TEXTURE_SIZE, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, scene->texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    fill_buffer(GL_SHADER_STORAGE_BUFFER, 0, scene->items, ITEMS * sizeof(float));
    fill_buffer(GL_SHADER_STORAGE_BUFFER, 1, NULL, ITEMS * sizeof(float));
    bind_vertices(scene);
    return (const char *)glGetString(GL_VERSION);
}

static void attach_shader(GLuint program, GLenum kind, const char *text)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* A vertex shader of the same version as the fragment shader, as GLSL ES demands. */
static void attach_cover(GLuint program, const char *fragment)
{
    const char *version = strstr(fragment, "#version");
    if (!version) version = "";
    char text[512];
    snprintf(text, sizeof text,
             "%.*s\n#if __VERSION__ < 130\nattribute\n#else\nin\n#endif\n"
             "vec4 corner; void main() { gl_Position = corner; }\n",
             (int)strcspn(version, "\n/"), version);
    attach_shader(program, GL_VERTEX_SHADER, text);
    glBindAttribLocation(program, 0, "corner");
}

void llvmpipe_load(const Scene *scene)
{
    static const GLenum KINDS[SHALE_STAGE_COUNT] = {
        GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
        GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
    GLuint program = glCreateProgram();
    for (ShaleStage stage = 0; stage < SHALE_STAGE_COUNT; stage++)
        if (scene->sources[stage].text)
            attach_shader(program, KINDS[stage], scene->sources[stage].text);
    if (scene->kind == SCENE_FRAME)
        attach_cover(program, scene->sources[SHALE_STAGE_FRAGMENT].text);
    glLinkProgram(program);
    glUseProgram(program);
    require(glGetError() == GL_NO_ERROR, "llvmpipe does not link it");

    /* Whichever call has the wrong type sets nothing. */
    for (size_t i = 0; i < RESOLUTION_NAME_COUNT; i++) {
        GLint location = glGetUniformLocation(program, RESOLUTION_NAMES[i]);
        glUniform2f(location, (float)scene->width, (float)scene->height);
        glUniform3f(location, (float)scene->width, (float)scene->height, 1);
    }
    glGetError();
}

void llvmpipe_run(const Scene *scene)
{
    if (scene->kind == SCENE_COMPUTE) {
        glDispatchCompute(ITEMS / GROUP_SIZE, 1, 1);
    } else if (scene->kind == SCENE_FRAME) {
        glDrawArrays(GL_TRIANGLES, 0, 3);
    } else {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glDrawElements(GL_TRIANGLES, (GLsizei)scene->index_count, GL_UNSIGNED_INT, NULL);
    }
    glFinish();
}

void llvmpipe_read(const Scene *scene, void *result)
{
    require(glGetError() == GL_NO_ERROR, "llvmpipe does not draw it");
    if (scene->kind == SCENE_COMPUTE)
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, ITEMS * sizeof(float), result);
    else
        glReadPixels(0, 0, (GLsizei)scene->width, (GLsizei)scene->height, GL_RGBA, GL_UNSIGNED_BYTE,
                     result);
}
