// What the passes after the main one read. They draw sky.vert's triangle. It needs frame.glsl.

layout(set = 1, binding = 0) uniform sampler2D picture;
layout(set = 1, binding = 1) uniform sampler2D depths;

layout(location = 0) in vec3 ray; // to the pixel, one metre along the view axis

layout(location = 0) out vec4 colour;

// Depth is nearPlane / distance, and 0 for the sky. It is linear across the picture of any plane or line.
float depthAt(vec2 uv) { return textureLod(depths, uv, 0.0).r; }

// A bent point's place in the picture, from 0 to 1, and its depth.
vec3 onScreen(vec3 p) {
    vec4 clip = projectBent(p);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}
