// [config]
// expect_result: fail
// glsl_version: 1.30
// require_extensions: GL_ARB_texture_rectangle !GL_ARB_unknown
// check_link: true
// [end config]
#version 130
void main() { gl_FragColor = 1; }
