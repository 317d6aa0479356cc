#version 120
#ifdef GL_ARB_draw_instanced
#extension GL_ARB_draw_instanced : enable
#endif
// An older game's shader: fixed-function state, tabs, and long lines.
attribute vec4 tangent;
attribute vec4 boneWeights, boneIndices;
uniform vec4 bones[96];
uniform vec4 wind, camera, scroll;
uniform float time;
varying vec2 texcoord0, texcoord1;
varying vec3 toEye, toLight;
varying float fog;

void main(void)
{
	int first = int(boneIndices.x), second = int(boneIndices.y);
	vec4 mx = bones[first] * boneWeights.x + bones[second] * boneWeights.y;
	vec4 my = bones[first + 1] * boneWeights.x + bones[second + 1] * boneWeights.y;
	vec4 mz = bones[first + 2] * boneWeights.x + bones[second + 2] * boneWeights.y;
	vec4 position = vec4(dot(mx, gl_Vertex), dot(my, gl_Vertex), dot(mz, gl_Vertex), gl_Vertex.w);
	position.xy += wind.xy * gl_Color.a * sin(time * wind.z + position.x * 0.1 + position.y * 0.07);
	gl_Position = gl_ModelViewProjectionMatrix * position;

	vec3 normal = normalize(gl_NormalMatrix * gl_Normal);
	mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
	toEye = (camera.xyz - position.xyz) * frame;
	toLight = gl_LightSource[0].position.xyz * frame;
	gl_FrontColor = gl_Color;
	gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0;
	texcoord0 = gl_MultiTexCoord0.xy + scroll.xy;
	texcoord1 = gl_MultiTexCoord1.xy * 3.051851e-05;
	fog = clamp((gl_Fog.end - gl_Position.z) * gl_Fog.scale, 0.0, 1.0);
}
