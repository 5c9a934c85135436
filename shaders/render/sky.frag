#version 460
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/feedback.glsl"

layout(location = 0) in vec3 ray;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

// The sun or the moon, drawn a little larger than life, and the glare round it.
vec3 disc(vec3 direction) {
    const float RADIUS = 0.009;
    float away = length(direction - SUN), inside = clamp((RADIUS - away) * frame.focal + 0.5, 0.0, 1.0);
    return SUN_LIGHT * (inside * 12.0 + 0.0002 / (away * away + 0.0003));
}

// Each cell of a grid in space has a star, and most are too faint to see. One is a pixel or so wide at any resolution.
vec3 stars(vec3 direction) {
    const float CELLS = 90.0;
    vec3 at = direction * CELLS, cell = floor(at);
    float random = lattice(ivec2(cell.xz + cell.y * vec2(37.0, 113.0)));
    vec3 off = (at - cell - 0.25 - 0.5 * fract(random * vec3(97.0, 389.0, 1543.0))) * (frame.focal / CELLS);
    float brightness = 0.0009 / (random + 0.0012) * max(1.0 - dot(off, off), 0.0);
    return mix(vec3(1.0, 0.85, 0.7), vec3(0.7, 0.85, 1.1), fract(random * 7919.0)) * (brightness * daylight.night * clamp(4.0 * direction.y, 0.0, 1.0));
}

void main() {
    feedback = uvec4(0, 0, 0, PIXEL_SKY);
    vec3 direction = normalize(ray), light = clearSky(direction);
    if (DAYLIT) light += disc(direction) + stars(direction);
    if (HIGH) {
        vec4 cloud = clouds(vec3(0.0), direction);
        light = light * (1.0 - cloud.a) + cloud.rgb;
    }
    colour = vec4(toTarget(HIGH ? light : dithered(light, gl_FragCoord.xy)), 1.0);
}
