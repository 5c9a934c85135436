// What the passes after the main one read: see internal/render/post.go. It needs frame.glsl.

layout(set = 1, binding = 0) uniform sampler2D picture; // of the main pass; later, the motion vectors
layout(set = 1, binding = 1) uniform sampler2D depths;
layout(set = 1, binding = 2) uniform sampler2D occlusion;
layout(set = 1, binding = 3) uniform sampler2D shaded; // the picture with its occlusion, water and blended objects
layout(set = 1, binding = 4) uniform sampler2D history;
layout(set = 1, binding = 5) uniform usampler2D feedbackImage;
layout(set = 1, binding = 6) uniform sampler2D finished; // the colour target, before it is upscaled

// Depth is nearPlane / distance, and 0 for the sky. It is linear across the picture of any plane or line.
float depthAt(vec2 uv) { return textureLod(depths, uv, 0.0).r; }

// The ray through a place in the picture, in pixels, one metre along the view axis.
vec3 rayAt(vec2 pixel) { return rayThrough(pixel * frame.perPixel - 1.0 - frame.jitter); }

// The bent point that a place shows.
vec3 pointAt(vec2 pixel, float depth) { return rayAt(pixel) * (frame.nearPlane / max(depth, 1e-9)); }

// A bent point's place in the picture, from 0 to 1, and its depth.
vec3 onScreen(vec3 p) {
    vec4 clip = projectBent(p);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}

// The water pass draws only the tiles of the picture that have water. The occlusion pass marks those.
int tileAt(ivec2 pixel) { return pixel.y / WATER_TILE * ((textureSize(depths, 0).x - 1) / WATER_TILE + 1) + pixel.x / WATER_TILE; }

// Which pixel of each square of four the occlusion is found for. With temporal anti-aliasing they take turns.
ivec2 occlusionCorner() {
    int turn = int(frame.phase * 4.0);
    return ivec2(turn >> 1, (turn ^ turn >> 1) & 1);
}
