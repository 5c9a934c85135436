#version 460
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/shadow.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 own;
layout(location = 2) flat in vec4 look;
layout(location = 3) flat in vec2 land;
layout(location = 4) flat in vec4 air;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

void main() {
    const vec3 STEM = vec3(0.09, 0.16, 0.03), POLLEN = vec3(0.75, 0.42, 0.02);
    vec3 normal = normalize(cross(dFdy(position), dFdx(position))), albedo = look.rgb;
    float blur = length(fwidth(own.xz)), sunward;
    if (look.a > 0.0) {
        float radius = length(own.xz), near = clamp(1.5 - 3.0 * blur, 0.0, 1.0);
        float gaps = near * smoothstep(0.3, 0.9, radius) * pow(max(0.5 + 0.5 * cos(12.0 * atan(own.z, own.x + 1e-6)), 1e-6), 3.0);
        albedo = mix(albedo * (1.0 - 0.5 * gaps), POLLEN, near * (1.0 - smoothstep(0.26, 0.36, radius)));
        albedo = mix(STEM, albedo, smoothstep(0.1, 0.4, own.y));
        // Petals are thin, and as bright from behind.
        sunward = (0.35 + 0.45 * abs(dot(normal, SUN))) * smoothstep(-0.05, 0.1, SUN.y);
    } else {
        vec3 grain = noiseAndSlope(own.xz * 3.0 + own.y * vec2(2.3, 1.7));
        float near = clamp(1.2 - 4.0 * blur, 0.0, 1.0);
        albedo *= 1.0 + near * (0.35 * (grain.x - 0.5) + 0.3 * (smoothNoise(own.xz * 11.0 + own.y * vec2(-7.0, 9.0)) - 0.5));
        normal = normalize(normal + near * 0.2 * vec3(grain.y, 0.0, grain.z));
        sunward = max(dot(normal, SUN), 0.0);
    }
    Light lit = illuminateBy(sunward, normal.y, own.w, land * vec2(nearShadow(position, vec3(0.0)), 1.0));
    colour = finish(albedo * total(lit), sunShare(lit), air);
    feedback = uvec4(0u, 0u, 0u, PIXEL_GRASS);
}
