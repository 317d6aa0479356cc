#version 300 es
// A user interface's uber-shader, as its build pastes it together: many features, most switched
// off, and a library of which each variant calls a little.
#define STAGE_VERTEX
#define FEATURE_CLIPPING
#define FEATURE_ATLAS
#extension GL_OES_EGL_image_external_essl3 : enable

/* ------------------------------------------------------------------------------------------
 * Shared by both stages.
 * ------------------------------------------------------------------------------------------ */
#if defined(GL_ES) && __VERSION__ >= 300
    precision highp float;
    precision highp int;
    #define HIGH_SAMPLER highp sampler2D
#else
    #define HIGH_SAMPLER sampler2D
#endif

#ifdef STAGE_VERTEX
    #define varying out
#elif defined(STAGE_FRAGMENT)
    #define varying in
#endif

#define TABLE_WIDTH 1024U
#define TABLE_ADDRESS(row, stride) ivec2(int(stride * (uint(row) % (TABLE_WIDTH / stride))), int(uint(row) / (TABLE_WIDTH / stride)))
#define FETCH(table, at, column) texelFetchOffset(table, at, 0, ivec2(column, 0))

#define EDGE_LEFT 1
#define EDGE_TOP 2
#define EDGE_RIGHT 4
#define EDGE_BOTTOM 8
#define KIND_SOLID 0
#define KIND_GRADIENT 1
#define KIND_PICTURE 2
#define KIND_SHADOW 3

uniform mat4 uProjection;
uniform vec2 uAtlasSize;
uniform float uPixelRatio;
uniform HIGH_SAMPLER sTransforms;
uniform HIGH_SAMPLER sWidgets;
uniform highp isampler2D sHeaders;
#ifdef FEATURE_VIDEO
uniform samplerExternalOES sVideo;
uniform mat3 uColorSpace;
#endif

in vec2 aCorner;
in ivec4 aInstance;

varying vec2 vLocalPosition;
varying vec4 vClipCoordinates;
flat varying mediump vec4 vFirstColor;
flat varying mediump vec4 vSecondColor;
flat varying vec4 vTextureBounds;
flat varying ivec2 vKindAndFlags;

struct Box {
    vec2 least;
    vec2 most;
};

struct Transform {
    mat4 to_screen;
    bool keeps_axes;
};

struct Widget {
    Box bounds;
    Box clip;
    vec4 colors[2];
    int kind;
    int flags;
    float depth;
};

struct Corner {
    vec2 local_position;
    vec4 screen_position;
};

vec2 box_size(Box box) {
    return box.most - box.least;
}

vec2 box_clamp(Box box, vec2 point) {
    return clamp(point, box.least, box.most);
}

// The boxes may not meet, and the result is then empty.
Box box_intersection(Box first, Box second) {
    Box result;
    result.least = max(first.least, second.least);
    result.most = max(result.least, min(first.most, second.most));
    return result;
}

float distance_to_rounded_box(vec2 point, Box box, float radius) {
    vec2 half_size = 0.5 * box_size(box);
    vec2 outside = abs(point - box.least - half_size) - half_size + radius;
    return length(max(outside, vec2(0.0))) + min(max(outside.x, outside.y), 0.0) - radius;
}

vec3 to_linear_light(vec3 color) {
    bvec3 is_dark = lessThanEqual(color, vec3(0.04045));
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, is_dark);
}

bool meets_plane(vec3 normal, vec3 on_plane, vec3 origin, vec3 direction, out float along) {
    float slope = dot(normal, direction);
    if (abs(slope) > 1e-6) {
        along = dot(on_plane - origin, normal) / slope;
        return along >= 0.0;
    }
    return false;
}

#ifdef STAGE_VERTEX
Transform fetch_transform(int id) {
    Transform transform;
    transform.keeps_axes = (id >> 23) == 0;
    // The address is worked out once, since the offsets must be constants.
    ivec2 address = TABLE_ADDRESS(id & 0x007fffff, 4U);
    transform.to_screen[0] = FETCH(sTransforms, address, 0);
    transform.to_screen[1] = FETCH(sTransforms, address, 1);
    transform.to_screen[2] = FETCH(sTransforms, address, 2);
    transform.to_screen[3] = FETCH(sTransforms, address, 3);
    return transform;
}

Widget fetch_widget(int index) {
    Widget widget;
    ivec2 address = TABLE_ADDRESS(index, 4U);
    vec4 bounds = FETCH(sWidgets, address, 0);
    vec4 clip = FETCH(sWidgets, address, 1);
    widget.bounds = Box(bounds.xy, bounds.zw);
    widget.clip = Box(clip.xy, clip.zw);
    widget.colors[0] = FETCH(sWidgets, address, 2);
    widget.colors[1] = FETCH(sWidgets, address, 3);

    ivec4 header = texelFetch(sHeaders, TABLE_ADDRESS(index, 1U), 0);
    widget.kind = header.x & 0xff;
    widget.flags = header.x >> 8;
    widget.depth = float(header.y);
    return widget;
}

Box grow_for_smoothing(Box box, int edges) {
    vec4 margin = mix(vec4(0.0), vec4(2.0),
                      notEqual(ivec4(edges & EDGE_LEFT, edges & EDGE_TOP, edges & EDGE_RIGHT,
                                     edges & EDGE_BOTTOM), ivec4(0)));
    box.least -= margin.xy;
    box.most += margin.zw;
    return box;
}

Corner place_corner(Widget widget, Transform transform, inout Box visible) {
    if (!transform.keeps_axes) {
        visible = grow_for_smoothing(visible, widget.flags);
    }
    vec2 local_position = box_clamp(visible, mix(visible.least, visible.most, aCorner));
    vec4 screen_position = transform.to_screen * vec4(local_position, 0.0, 1.0);
    gl_Position = uProjection * vec4(screen_position.xy * uPixelRatio,
                                     widget.depth * screen_position.w, screen_position.w);
    return Corner(local_position, screen_position);
}

void main(void) {
    Widget widget = fetch_widget(aInstance.x);
    Transform transform = fetch_transform(aInstance.y);
    Box visible = box_intersection(widget.bounds, widget.clip);
    Corner corner = place_corner(widget, transform, visible);

    vLocalPosition = corner.local_position;
    vKindAndFlags.x = widget.kind;
    vKindAndFlags.y = widget.flags;
    vFirstColor = widget.colors[0] * (float(aInstance.z) / 65535.0);
    vSecondColor = vec4(0.0);
    switch (widget.kind) {
        case KIND_GRADIENT:
            vSecondColor = widget.colors[1] - widget.colors[0];
            break;
        case KIND_PICTURE: {
#ifdef FEATURE_ATLAS
            // Half a texel in, so that filtering stays off the neighbours.
            vec2 first = widget.colors[1].xy + vec2(0.5);
            vec2 last = widget.colors[1].zw - vec2(0.5);
            vTextureBounds = vec4(first, last) / uAtlasSize.xyxy;
#else
            vTextureBounds = vec4(0.0, 0.0, 1.0, 1.0);
#endif
            break;
        }
        default:
            break;
    }
#ifdef FEATURE_CLIPPING
    vClipCoordinates.xy = corner.screen_position.xy * uPixelRatio;
    vClipCoordinates.zw = box_size(visible) * corner.screen_position.w;
#endif
}
#endif // STAGE_VERTEX

#ifdef STAGE_FRAGMENT
out vec4 oColor;

void main(void) {
    vec4 color = vFirstColor + vSecondColor * vLocalPosition.x;
#ifdef FEATURE_VIDEO
    // The decoder gives luma and two chroma planes.
    color.rgb = uColorSpace * texture(sVideo, vLocalPosition).rgb;
#endif
#if defined(FEATURE_CLIPPING) && !defined(FEATURE_OPAQUE)
    color *= step(vClipCoordinates.x, vClipCoordinates.z);
#endif
    oColor = color;
}
#endif // STAGE_FRAGMENT
