// The vertex shader of objects, with or without BUMPY.
#include "frame.glsl"
#include "instance.glsl"
#include "light.glsl"

layout(push_constant) uniform Group { uint first; } group; // its first draw

layout(location = 3) in vec3 vertex;
layout(location = 4) in vec4 normalAndOpenness;
layout(location = 5) in vec2 vertexUV;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec3 light; // lit per vertex: most objects are a few pixels across
layout(location = 2) out vec4 air;
layout(location = 3) flat out vec4 mips;
layout(location = 4) flat out vec4 facts;
#ifdef BUMPY
layout(location = 5) out vec3 place;
layout(location = 6) out vec4 surface; // normal and openness
layout(location = 7) flat out vec4 normalMips;
#endif

void main() {
    vec3 position = turn(vertex) * placement.w + placement.xyz;
    gl_Position = project(position);
    uv = vertexUV;
    air = haze(position);
    uint at = 3u * (group.first + gl_DrawID);
    mips = constants[at];
    facts = vec4(constants[at + 1u].x, VIEW == VIEW_CELLS ? round(looks.y * 255.0) : constants[at + 1u].y, looks.zw);
#ifdef BUMPY
    light = vec3(tint(looks.x)); // the rest is left to each pixel
    place = position;
    surface = vec4(turn(normalAndOpenness.xyz), normalAndOpenness.w);
    normalMips = constants[at + 2u];
#else
    light = shade(vec3(tint(looks.x)), turn(normalAndOpenness.xyz), normalAndOpenness.w);
#endif
}
