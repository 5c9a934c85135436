// Reading the shadow map, in a fragment shader. It needs light.glsl.

layout(set = 0, binding = 3) uniform sampler2DShadow shadowMap;

// The share of the sun that near objects leave to p. It uses the finest cascade that holds p.
float nearShadow(vec3 p, vec3 normal) {
    if (!HIGH) return 1.0;
    // Towards a cascade's edge, more and more pixels take the next, so that no line shows between them.
    float edge = 0.98 - 0.12 * fract(scatterAt(gl_FragCoord.xy) + frame.phase);
    vec3 seen = fromSun(p);
    int strip = CASCADES - 1;
    for (int i = CASCADES - 2; i >= 0; i--) {
        if (all(lessThan(abs(inCascade(seen, daylight.cascades[i])), vec3(edge)))) strip = i;
    }
    // Looking from a little off the surface keeps it from shadowing itself where it slopes within a texel.
    vec4 cascade = daylight.cascades[strip];
    vec3 at = inCascade(seen + cascade.w * (1.6 * fromSun(normal) + vec3(0.0, 0.0, 2.0)), cascade);
    vec3 uv = at * 0.5 + 0.5;
    uv.y = (uv.y + float(strip)) / float(CASCADES);

    // Four lookups, each of which blends four comparisons. Temporal anti-aliasing turns and spreads them, and so hides the texels.
    vec2 apart = frame.shadowTap;
    float lit = 0.0;
    for (int i = 0; i < 4; i++, apart = vec2(-apart.y, apart.x)) {
        lit += 0.25 * textureLod(shadowMap, vec3(uv.xy + apart / vec2(CASCADE_WIDTH, CASCADE_HEIGHT * CASCADES), uv.z), 0.0);
    }
    float outward = max(max(abs(at.x), abs(at.y)), abs(at.z));
    return mix(1.0, lit, daylight.hasShadows * (strip < CASCADES - 1 ? 1.0 : 1.0 - smoothstep(0.75, 0.98, outward)));
}
