#version 460
#include "frame.glsl"
#include "light.glsl"
#include "pixel.glsl"

layout(constant_id = 1) const bool CUTOUT = false;

layout(set = 1, binding = 0) uniform sampler2DArray textures;

// Mips are numbered as in the whole texture, however much of it is resident.
layout(push_constant) uniform Part {
    float layer;
    float side;      // texels along mip 0
    float layerMip;  // the mip that the layer's first one holds
    float finestMip; // those between may be on their way, and must not be touched
    float meshLevel;
    uint number;     // the texture's
} part;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 light;
layout(location = 2) in vec4 air;
layout(location = 3) flat in float cell;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 note;

void main() {
    vec2 dx = dFdx(uv) * part.side, dy = dFdy(uv) * part.side;
    float ideal = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1.0));
    // Rounded so that subtracting layerMip is exact, and a texture looks the same in any class of layer.
    float shown = max(floor(ideal * 256.0) / 256.0, part.finestMip);
    vec4 texel = textureLod(textures, vec3(uv, part.layer), shown - part.layerMip);
    if (CUTOUT) {
        if (texel.a < 0.5) discard;
        texel.rgb /= texel.a; // BC1's holes are black
    }
    bool sharp = part.finestMip <= floor(ideal) + 1.0;
    note = uvec4(part.number & 255u, part.number >> 8 & 255u, NOTE_OBJECT + min(int(ideal), 15), verdict(sharp));

    vec3 albedo = texel.rgb;
    if (VIEW == VIEW_ALBEDO) {
        colour = vec4(encodeSRGB(albedo), 1.0);
        return;
    }
    if (VIEW == VIEW_LOD || VIEW == VIEW_WIRE) albedo = palette(part.meshLevel);
    if (VIEW == VIEW_CELLS) albedo = palette(cell);
    if (VIEW == VIEW_MIPS) albedo = mix(albedo, palette(floor(shown)), 0.7);
    if (VIEW == VIEW_SHARP) albedo = verdictColour(sharp);
    colour = display(albedo * light * (1.0 - air.a) + air.rgb);
}
