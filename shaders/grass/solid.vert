#version 460
// A vertex of a stone or a flower. Both are a top, two rings and a bottom: a flower's upper ring is its petals' tips, and the lower
// one narrows into its stem.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "grass/plant.glsl"

layout(set = 1, binding = 0) readonly buffer Plants { Plant plants[]; };

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 own;     // the place in it, where its radius is 1, and how much of the sky reaches there
layout(location = 2) flat out vec4 look; // albedo, and 1 for a flower
layout(location = 3) flat out vec2 land;
layout(location = 4) flat out vec4 air;

void main() {
    Unpacked p = unpack(plants[uint(gl_VertexIndex) / uint(SOLID_VERTICES)]);
    uint corner = uint(gl_VertexIndex) % uint(SOLID_VERTICES), ring = (corner + uint(SOLID_SIDES) - 1u) / uint(SOLID_SIDES);
    vec4 shape = dice(p.seed), jitter = dice(p.seed * 16u + corner + 0x10000u);
    bool flower = (p.seed & FLOWER_BIT) != 0u, pole = ring == 0u || ring == 3u;
    float turns = (float(corner) + (ring == 2u ? 0.5 : 0.0) + (flower ? 0.0 : 0.6 * jitter.x)) / float(SOLID_SIDES) + shape.x;
    vec2 circle = pole ? vec2(0.0) : vec2(cos(6.2832 * turns), sin(6.2832 * turns));

    vec3 offset;
    if (flower) {
        // No head is narrower than about a pixel and a half, so a far one shows as a dot of colour and does not flicker.
        float range = length(p.root), radius = max(0.014 + 0.012 * shape.y, 0.8 * range / frame.focal) * min(p.size * 5.0, 1.0);
        vec2 lean = 0.35 * (shape.zw - 0.5) + WIND * (0.3 * p.gust * p.gust + 0.06 * p.gust * sway(0.9, shape.x + 2.0 * p.gust));
        vec3 facing = normalize(vec3(3.0 * lean.x, 1.0, 3.0 * lean.y) - p.root * (min(0.3 + 0.06 * range, 1.5) / range));
        vec3 u = normalize(cross(facing, vec3(0.0, 0.01, 1.0))), v = cross(u, facing), outwards = u * circle.x + v * circle.y;
        vec3 head = normalize(vec3(lean.x, 1.0, lean.y)) * p.size;
        offset = ring == 3u ? vec3(0.0) : head + radius * (ring == 2u ? 0.12 * outwards - 0.45 * facing : outwards + facing * (pole ? 0.05 : 0.15));
        own = vec4(circle.x, ring < 2u ? 1.0 : ring == 2u ? 0.0 : -1.0, circle.y, ring == 3u ? 0.1 : 1.0);
        look = vec4(p.albedo, 1.0);
    } else {
        const float RADII[] = {0.0, 0.68, 1.0, 0.0}, HEIGHTS[] = {0.85, 0.66, 0.05, -0.5};
        vec2 stretch = normalize(shape.zw - 0.499), plan = circle * RADII[ring] * (0.75 + 0.5 * jitter.y) + (pole ? 0.5 * (jitter.zw - 0.5) : vec2(0.0));
        plan += stretch * (0.45 * dot(plan, stretch));
        float y = (HEIGHTS[ring] + 0.22 * (jitter.z - 0.5)) * (0.55 + 0.55 * shape.y);
        offset = p.size * vec3(plan.x, y - dot(plan, p.ground.xz) / p.ground.y, plan.y);
        own = vec4(vec3(plan.x, y, plan.y) + 8.0 * shape.xyz, ring < 2u ? 1.0 : 0.6);
        // A stone is the ground's colour, with most of its hue shed.
        float luminance = max(dot(p.albedo, vec3(0.3, 0.6, 0.1)), 0.1);
        look = vec4(mix(luminance * vec3(1.04, 1.0, 0.92), p.albedo, 0.25) * (0.95 + 0.7 * dice(p.seed + 0x20000u).x), 0.0);
    }
    position = p.root + offset;
    gl_Position = project(position);
    land = p.land;
    air = p.air;
}
