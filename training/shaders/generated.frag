#version 100
// A surface shader as an engine's translator writes it: wrappers, copies of structs, and casts.
precision mediump float;

struct Surface {
    lowp vec3 Albedo;
    lowp vec3 Normal;
    lowp vec3 Emission;
    mediump float Shininess;
    lowp float Alpha;
};
struct Varyings {
    highp vec4 position;
    highp vec4 texcoords;
    lowp vec3 lightDirection;
    highp vec3 viewDirection;
    highp vec4 shadowCoordinate;
};

uniform sampler2D _AlbedoMap;
uniform sampler2D _NormalMap;
uniform sampler2D _ShadowMap;
uniform lowp vec4 _Tint;
uniform lowp vec4 _LightColor;
uniform mediump float _Shininess;
uniform lowp float _Cutoff;
uniform highp vec4 _FogParameters;
uniform highp vec4 _UnusedTime;
uniform highp mat4 _UnusedWorldMatrix;
varying highp vec4 in_TEXCOORD0;
varying lowp vec3 in_TEXCOORD1;
varying highp vec3 in_TEXCOORD2;
varying highp vec4 in_TEXCOORD3;

float wrap_saturate( float x ) {
    return clamp( x, 0.0, 1.0);
}
vec3 wrap_saturate( vec3 x ) {
    return clamp( x, 0.0, 1.0);
}
void wrap_clip( float x ) {
    if ( (x < 0.0) ) discard;
}
lowp vec3 UnpackNormal( in lowp vec4 stored ) {
    lowp vec3 normal;
    normal.xy = ((stored.wy * 2.0) - 1.0);
    normal.z = sqrt( (1.0 - wrap_saturate( dot( normal.xy, normal.xy))));
    return normal;
}
void Describe( in highp vec4 texcoords, inout Surface surface ) {
    lowp vec4 texel;
    texel = (texture2D( _AlbedoMap, texcoords.xy) * _Tint);
    surface.Albedo = texel.xyz;
    surface.Alpha = texel.w;
    surface.Shininess = _Shininess;
    surface.Normal = UnpackNormal( texture2D( _NormalMap, texcoords.zw));
}
lowp vec4 Shade( in Surface surface, in lowp vec3 light, in mediump vec3 view, in lowp float shadow ) {
    mediump vec3 halfway;
    lowp float diffuse;
    highp float highlight;
    lowp vec4 color;
    halfway = normalize( (light + view));
    diffuse = max( 0.0, dot( surface.Normal, light));
    highlight = pow( max( 0.0, dot( surface.Normal, halfway)), (surface.Shininess * 128.0));
    color.xyz = ((((surface.Albedo * _LightColor.xyz) * diffuse) + (_LightColor.xyz * highlight)) * (shadow * 2.0));
    color.w = (surface.Alpha + ((_LightColor.w * highlight) * shadow));
    return color;
}
lowp vec4 Fragment( in Varyings inputs ) {
    Surface surface;
    lowp vec4 color = vec4( 0.0);
    surface.Albedo = vec3( 0.0);
    surface.Emission = vec3( 0.0);
    surface.Alpha = 0.0;
    Describe( inputs.texcoords, surface);
    wrap_clip( (surface.Alpha - _Cutoff));
    lowp float shadow = texture2DProj( _ShadowMap, inputs.shadowCoordinate).x;
    color = Shade( surface, inputs.lightDirection, normalize( vec3( inputs.viewDirection)), shadow);
    color.xyz += surface.Emission;
    color.xyz = mix( _FogParameters.xyz, color.xyz, vec3( wrap_saturate( (inputs.shadowCoordinate.z * _FogParameters.w))));
    return color;
}
void main() {
    lowp vec4 result;
    Varyings inputs;
    inputs.position = vec4( 0.0);
    inputs.texcoords = vec4( in_TEXCOORD0);
    inputs.lightDirection = vec3( in_TEXCOORD1);
    inputs.viewDirection = vec3( in_TEXCOORD2);
    inputs.shadowCoordinate = vec4( in_TEXCOORD3);
    result = Fragment( inputs);
    gl_FragData[0] = vec4( result);
}
