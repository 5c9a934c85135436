// The surface that proxies' fragment shaders shade.
#include "common/dither.glsl"
#include "common/frame.glsl"
#include "common/light.glsl"
#include "common/feedback.glsl"
#include "common/foliage.glsl"
#include "proxies/grove.glsl"
#include "proxies/windows.glsl"

layout(constant_id = 1) const int TYPE = PROXY_CARDS;
layout(constant_id = 4) const bool TRIANGLES = false;

// A sheet has a column for each elevation from which its model was seen: albedo above, normal and openness below.
layout(set = 1, binding = 0) uniform sampler2DArray impostors;

layout(location = 0) in vec2 within;
layout(location = 1) flat in vec4 air;
layout(location = 2) flat in vec4 surface;
layout(location = 3) flat in vec4 sheet;
layout(location = 4) flat in vec4 landAndDither;
layout(location = 5) flat in vec4 grove;
layout(location = 6) in vec3 inBlock;

layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 feedback;

struct Surface {
    vec3 light;
    float sunShare;
    bool sharp;
};

float proxyLevel() { return abs(sheet.w) - 1.0; }

// Reads the impostor and writes the feedback texel, or discards the pixel. Unless it is lit, a card has its albedo as its light.
Surface proxySurface(bool lit) {
    if (!showsAt(landAndDither.zw)) discard;
    if (TRIANGLES && TYPE == PROXY_CARDS && within != clamp(within, 0.0, 1.0)) discard;
    Shaded shaded = Shaded(surface.rgb, landAndDither.x);
    if (TYPE != PROXY_SOLIDS) {
        Grove g = Grove(grove.xy, grove.z, grove.w);
        Slot slot = TYPE == PROXY_GROVES ? slotAt(g, within, uint(surface.w)) : Slot(within, 0.0, surface.ww);
        float layer = floor(sheet.x), mip = sheet.z, margin = 0.5 * exp2(mip) / float(IMPOSTOR_SIDE);
        float view = TYPE == PROXY_GROVES ? min(floor(sheet.y + fract(slot.random.y * 59.0)), float(IMPOSTOR_VIEWS - 1)) : grove.x;
        vec2 uv = (vec2(view, 0.0) + clamp(slot.within, margin, 1.0 - margin)) / vec2(IMPOSTOR_VIEWS, 2.0);
        vec4 albedo = textureLod(impostors, vec3(uv, layer), mip);
        if (TYPE == PROXY_GROVES ? !slotShows(g, slot, albedo.a >= 0.5) : albedo.a < 0.5) discard;
        shaded.light = decodeSRGB(albedo.rgb);

        if (lit) {
            // Parabolas are close enough to the cosine and the sine.
            float steep = sheet.y / float(IMPOSTOR_VIEWS - 1);
            vec3 toSky = vec3(0.0, 1.0 - steep * steep, steep * (2.0 - steep));
            // Of plants that hide each other, mostly the tops are seen.
            if (TYPE == PROXY_GROVES) uv.y = max(uv.y * (1.0 - 0.45 * slot.cover * toSky.y), 0.5 * margin);
            uv.y += 0.5;
            vec2 texels = vec2(IMPOSTOR_VIEWS, 2.0) * (0.5 / margin);
            vec4 shape = HIGH ? textureLod(impostors, vec3(uv, layer), mip) : texelFetch(impostors, ivec3(uv * texels, layer), int(mip));
            PlantPoint p = PlantPoint(shaded.light, shape.xyz * 2.0 - 1.0, shape.a, slot.random.y, sheet.x > layer ? leafiness(shaded.light) : 0.0);
            shaded = shadePlant(p, surface.xyz, toSky, -surface.z, landAndDither.xy);
        }
    }
    if (TYPE == PROXY_SOLIDS && lit && grove.z > 0.0) shaded = withWindows(shaded, grove, inBlock);
    bool sharp = sheet.w > 0.0;
    feedback = uvec4(0, 0, FEEDBACK_PROXY + uint(proxyLevel()), sharpness(sharp));
    return Surface(shaded.light, shaded.sunShare, sharp);
}
