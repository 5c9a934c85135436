#version 460
// A stand-in is a few flat triangles, or a card that turns to the camera and shows an impostor.
#include "frame.glsl"
#include "light.glsl"
#include "proxy.glsl"

layout(location = 0) in vec3 vertex;
layout(location = 1) in vec4 normalOrCorner;
layout(location = 2) in vec4 albedoOrSheet; // then the tint
layout(location = 3) in uint card;          // its radius and half its height, in sixteenths of a metre

layout(location = 0) out vec2 within;       // a card, from 0 to 1
layout(location = 1) flat out vec4 air;
layout(location = 2) flat out vec4 surface; // a solid's light, or the way to the sun in a card's frame; then the tint
layout(location = 3) flat out vec4 sheet;   // its layer, or -1 for a solid; the view; the mip; 1 if it is sharp

void main() {
    vec3 position = proxy.corner + vertex;
    float range = max(length(position), 0.01);
    air = haze(position);
    within = normalOrCorner.xy * vec2(0.5, -0.5) + 0.5;
    sheet = vec4(-1.0, 0.0, 0.0, range >= proxy.sharpFrom);
    surface.w = tint(albedoOrSheet.a);

    if (card == 0u) {
        vec3 albedo = decodeSRGB(albedoOrSheet.rgb);
        surface.rgb = VIEW == VIEW_ALBEDO ? albedo : shade(albedo * surface.w, normalOrCorner.xyz, normalOrCorner.w);
    } else {
        vec3 back = -position / range;
        vec3 right = normalize(vec3(back.z, 0.0, -back.x) + 1e-5 * frame.right), up = cross(back, right);
        float radius = float(card & 0xffffu) / 16.0, halfHeight = float(card >> 16) / 16.0;
        // One card may stand for a grove. While finer ones are late, it is kept from smearing across the picture.
        radius = min(radius, max(halfHeight, 0.03 * range));
        vec2 extent = vec2(radius, radius * abs(back.y) + halfHeight * up.y);
        // Moved to the front of what it stands for, along the line of sight, so that a slope behind does not cut it.
        position += right * (normalOrCorner.x * extent.x) + up * (normalOrCorner.y * extent.y);
        position *= max(1.0 - 0.5 * radius / range, 0.5);

        surface.xyz = vec3(dot(SUN, right), dot(SUN, up), dot(SUN, back));
        float pixels = 2.0 * max(extent.x, extent.y) * frame.focal / range;
        float mip = clamp(round(log2(float(IMPOSTOR_SIDE) / pixels)), 0.0, float(IMPOSTOR_MIPS - 1));
        sheet.xyz = vec3(round(albedoOrSheet.r * 255.0), asin(clamp(back.y, 0.0, 1.0)), mip);
    }
    gl_Position = project(position);
}
