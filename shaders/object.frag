#version 460
#include "dither.glsl"
#include "frame.glsl"
#include "light.glsl"
#include "pixel.glsl"

layout(constant_id = 1) const bool CUTOUT = false;

layout(set = 2, binding = 0) uniform sampler2DArray textures;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 light;
layout(location = 2) in vec4 air;
layout(location = 3) flat in vec4 mips;
layout(location = 4) flat in vec4 facts; // the texture's number, the mesh level or cell colour, and the dither range

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 note;

void main() {
    // Mips are numbered as in the whole texture, however much of it is resident. Those between the layer's first and
    // the finest may be on their way, and must not be touched.
    float layer = mips.x, side = mips.y, layerMip = mips.z, finestMip = mips.w;
    vec2 dx = dFdx(uv) * side, dy = dFdy(uv) * side;
    float ideal = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1.0));
    // Rounded so that subtracting layerMip is exact, and a texture looks the same in any class of layer.
    float shown = max(floor(ideal * 256.0) / 256.0, finestMip);
    vec4 texel = textureLod(textures, vec3(uv, layer), shown - layerMip);
    if (!showsAt(facts.zw) || CUTOUT && texel.a < 0.5) discard;
    if (CUTOUT) texel.rgb /= texel.a; // BC1's holes are black

    bool sharp = finestMip <= floor(ideal) + 1.0;
    uint number = uint(facts.x);
    note = uvec4(number & 255u, number >> 8, NOTE_OBJECT + min(int(ideal), 15), verdict(sharp));

    vec3 albedo = texel.rgb;
    if (VIEW == VIEW_ALBEDO) {
        colour = vec4(encodeSRGB(albedo), 1.0);
        return;
    }
    if (VIEW == VIEW_LOD || VIEW == VIEW_WIRE || VIEW == VIEW_CELLS) albedo = palette(facts.y);
    if (VIEW == VIEW_MIPS) albedo = mix(albedo, palette(floor(shown)), 0.7);
    if (VIEW == VIEW_SHARP) albedo = verdictColour(sharp);
    colour = display(albedo * light * (1.0 - air.a) + air.rgb);
}
