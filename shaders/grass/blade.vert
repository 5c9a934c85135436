#version 460
// A vertex of a blade: a strip of one to three segments, which is the instance's number, that tapers to a point.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "terrain/canopy.glsl"
#include "grass/plant.glsl"

layout(set = 1, binding = 0) readonly buffer Plants { Plant plants[]; };

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 sunlit; // the light that leaves it, of the sun's
layout(location = 2) out vec3 ambient; // and of all the rest
layout(location = 3) flat out vec4 air;

void main() {
    uint blade = uint(gl_VertexIndex) / uint(BLADE_VERTICES), corner = uint(gl_VertexIndex) % uint(BLADE_VERTICES);
    Unpacked p = unpack(plants[blade / uint(GRASS_BLADES)]);
    uint hash = mixBits(p.seed * 8u + blade % uint(GRASS_BLADES));
    vec4 place = unpackUnorm4x8(hash), shape = dice(hash), look = dice(hash + 1u);
    float range = length(p.root), side = float(corner & 1u) * 2.0 - 1.0;
    vec3 toEye = -p.root / range;

    // The rows lie closer together towards the tip, where a blade bends most.
    float t = min(float(corner >> 1) / float(gl_InstanceIndex), 1.0);
    t = t * (1.35 - 0.35 * t);
    // One in twenty is a stalk that has gone to seed: tall, straight and pale, with a head at its top.
    float stalk = step(0.95, look.x) * smoothstep(0.2, 0.3, p.size), head = stalk * step(0.7, t);
    float height = p.size * mix(0.55 + 0.65 * shape.x, 1.35 + 0.4 * shape.x, stalk);

    // Blades splay outwards from the tuft's middle, droop under their own weight, and bow to the wind.
    vec2 outwards = vec2(cos(6.2832 * place.x), sin(6.2832 * place.x));
    vec2 offset = outwards * (0.02 + 0.045 * float((p.seed & LEVEL_BITS) + 1u) * place.y);
    vec2 flutter = WIND * sway(1.3, place.z + 2.0 * p.gust) + vec2(-WIND.y, WIND.x) * 0.6 * sway(1.9, place.w);
    vec2 lean = outwards * (0.05 + 0.3 * shape.y) * (1.0 - 0.6 * stalk);
    vec2 bend = outwards * (0.1 + 1.0 * shape.z * shape.z) * (1.0 - 0.85 * stalk) + WIND * 0.7 * p.gust * p.gust + flutter * (0.02 + 0.12 * p.gust);
    vec2 chord = lean + bend * t, tangent = lean + 2.0 * bend * t;
    vec3 spine = normalize(vec3(chord.x, 1.0 - 0.25 * dot(chord, chord), chord.y)) * (height * t);
    vec3 along = normalize(vec3(tangent.x, 1.0 - 0.25 * dot(tangent, tangent), tangent.y));

    // Far blades stand for many, so they are wider, and turn to face the eye.
    float widened = range * 0.19 / grid.fullReach, width = max(0.008, widened) * (0.7 + 0.6 * shape.w) * min(p.size * 8.0, 1.0);
    vec2 across = vec2(-outwards.y, outwards.x) + outwards * (look.y - 0.5), facing = normalize(vec2(-toEye.z, toEye.x) + 1e-5);
    vec2 edge = normalize(normalize(across) + facing * sign(dot(across, facing)) * min(widened * 60.0, 1.5));
    float taper = t >= 1.0 ? 0.0 : mix(1.0 - 0.45 * t * t, mix(0.3, 0.7, head), stalk);
    vec3 base = vec3(offset.x, -dot(offset, p.ground.xz) / p.ground.y - 0.015, offset.y);
    position = p.root + base + spine + vec3(edge.x, 0.0, edge.y) * (0.5 * side * width * taper);
    gl_Position = project(position);

    // The normal is of the face that is seen, and rounded across it.
    vec3 normal = normalize(cross(along, vec3(across.x, 0.0, across.y)));
    normal *= sign(dot(normal, toEye));
    normal = normalize(normal + vec3(edge.x, 0.0, edge.y) * (0.4 * side * sign(taper)));

    float luminance = dot(p.albedo, vec3(0.3, 0.6, 0.1)), dead = max(step(0.95, look.z) * (0.5 + 0.5 * t), stalk * (0.2 + 0.55 * head));
    vec3 albedo = p.albedo * (0.82 + 0.36 * look.w) * mix(vec3(0.95, 1.1, 1.0), vec3(1.4, 1.35, 1.05), t);
    albedo = mix(albedo, luminance * vec3(2.3, 1.85, 0.9), dead);

    // The deeper in the tuft, the more of the sky and the sun the other blades hide.
    float depth = clamp(1.0 - spine.y / (0.65 * p.size + 1e-4), 0.0, 1.0), openness = 1.0 - 0.8 * depth, reached = 1.0 - 0.95 * depth;
    float toSun = dot(normal, SUN), groundToSun = max(dot(p.ground, SUN), 0.0);
    Light lit = illuminateBy(reached * min(groundToSun * 6.0, 1.0), 0.55 + 0.45 * normal.y, 1.0, p.land);
    vec3 halfway = normalize(SUN + toEye);
    float glint = 0.07 * pow(max(dot(normal, halfway), 0.0), 24.0) * step(0.0, toSun);
    vec3 direct = albedo * (0.35 * groundToSun + max(toSun, 0.0) * 0.7 + TRANSMITTED * max(-toSun, 0.0) * 0.6) + glint;
    direct += albedo * backlight(toEye, p.ground);

    // Where single blades can no longer be told apart they take on the ground's light, and so fade into it.
    float far = 0.85 * smoothstep(0.05, 0.9, range / grid.reach);
    Light flatLit = illuminate(p.ground, 1.0, p.land);
    vec3 farAlbedo = p.albedo * (0.8 + 0.45 * t);
    sunlit = SUN_LIGHT * mix(direct * lit.sun, farAlbedo * flatLit.sun * (1.0 + backlight(toEye, p.ground) / max(groundToSun, 0.15)), far);
    ambient = mix(albedo * lit.ambient * openness * 1.4, farAlbedo * flatLit.ambient, far);
    air = p.air;
}
