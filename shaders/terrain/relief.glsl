// The relief of bare rock and snow, from buttresses of a hundred metres down to ledges of a few centimetres. It is worked out for each
// pixel from the place in space. So it does not stretch on a cliff, as pages seen from above do, and it is there at distances where
// only baked pages are. It changes the light, and not the shape: collision and the silhouette stay those of the heights.

struct Relief {
    vec3 normal;
    float tone;     // a factor on the albedo
    float sun, sky; // the shares that its own ledges and hollows leave
};

// A place on a lattice has its cell in the 8 high bits. Whole numbers that wrap keep it exact anywhere in the world.
const float RELIEF_CELL = 16777216.0;

uvec3 onLattice(uvec3 p, mat3 perMetre) {
    mat3 m = perMetre * (RELIEF_CELL / float(RELIEF_UNITS));
    return p.x * uvec3(ivec3(round(m[0]))) + p.y * uvec3(ivec3(round(m[1]))) + p.z * uvec3(ivec3(round(m[2])));
}

// Four numbers from -1 to 1, for a corner of a cell.
vec4 atCorner(uvec3 q, vec3 corner) {
    q = q + (uvec3(corner) << 24) >> 24;
    uint h = (q.x | q.y << 8 | q.z << 16) * 0x9e3779b1u;
    h = (h ^ h >> 15) * 0x85ebca6bu;
    return unpackSnorm4x8(h ^ h >> 13);
}

// Four noises that are linear within each of a cell's six tetrahedra, so that they have flat faces and sharp edges like broken
// stone. rise is the first one's gradient, for each cell.
vec4 facets(uvec3 q, out vec3 rise) {
    vec3 f = vec3(ivec3(q & 0xffffffu)) / RELIEF_CELL, order = step(f.yzx, f);
    vec3 one = min(order, 1.0 - order.zxy), two = max(order, 1.0 - order.zxy);
    vec4 a = atCorner(q, vec3(0.0)), b = atCorner(q, one), c = atCorner(q, two), d = atCorner(q, vec3(1.0));
    mat3 axes = mat3(one, two - one, 1.0 - two);
    rise = axes * vec3(b.x - a.x, c.x - b.x, d.x - c.x);
    f = f * axes;
    return a + (b - a) * f.x + (c - b) * f.y + (d - c) * f.z;
}

// The share of a pixel that lies within some distance of an edge, given its own from the edge.
float within(float reach, float distance, float pixel) { return clamp((reach - distance) / pixel + 0.5, 0.0, min(reach / pixel, 1.0)); }

// p is in 1 / RELIEF_UNITS metres, and pixel is the metres that a pixel covers. Octaves fade out as they near that size.
Relief rockRelief(uvec3 p, vec3 normal, float pixel, float amount) {
    const float RATIO = 2.6;
    // Each octave is turned against the last. Its cells are taller than wide, which gives ribs and gullies.
    const mat3 TURN = mat3(-0.7374, 0.0, 0.6755, 0.0, 1.0, 0.0, -0.6755, 0.0, -0.7374);
    mat3 axes = mat3(0.95, 0.1, -0.3, 0.16, 0.55, 0.1, 0.3, -0.06, 0.95);
    const vec3 BEDS = vec3(0.3, 1.25, -0.22); // the way across the strata, and how many a cell has

    Relief r = Relief(normal, 1.0, 1.0, 1.0);
    vec3 slope = vec3(0.0), sunAlong = (SUN - normal * dot(SUN, normal)) / max(dot(SUN, normal), 0.2);
    for (float cell = 130.0; cell > max(1.5 * pixel, 0.05) && amount > 0.0; cell /= RATIO, axes = axes * TURN) {
        vec3 rise;
        uvec3 q = onLattice(p, axes / cell);
        vec4 n = facets(q, rise);
        float pixels = cell / pixel, seen = amount * smoothstep(1.5, 5.0, pixels);
        // A face hundreds of pixels wide that has no outline of its own would look painted on.
        seen *= 0.25 + 0.75 * (1.0 - smoothstep(120.0, 700.0, pixels));
        // Folding the noise makes ridges, with hollows between them.
        slope -= sign(n.x) * (rise * axes) * (0.19 * seen);
        float hollow = abs(n.x) - 0.33;
        r.sky *= 1.0 - 0.3 * seen * max(hollow, 0.0);
        r.tone *= 1.0 - 0.14 * seen * hollow;

        // Beds and two sets of joints break the rock into blocks. Some lie deeper, in the shadow of those above and beside them.
        q.y = onLattice(p, transpose(mat3(BEDS / cell, vec3(0.0), vec3(0.0)))).x + uint(int(0.45 * n.y * RELIEF_CELL));
        q.xz += (q.y >> 24) * uvec2(0x9e3779b1u, 0x85ebca6bu) + uvec2(ivec2(0.5 * n.zw * RELIEF_CELL));
        vec4 block = atCorner(q, vec3(0.0));
        vec3 inside = vec3(ivec3(q & 0xffffffu)) / RELIEF_CELL, sunward = vec3((axes * sunAlong).x, dot(BEDS, sunAlong), (axes * sunAlong).z);
        vec3 toLight = mix(inside, 1.0 - inside, step(0.0, sunward)), toEdge = min(inside, 1.0 - inside);
        seen *= smoothstep(3.0, 9.0, pixels) * smoothstep(-0.7, 0.3, n.w);
        float depth = 0.14 * seen * max(block.w, 0.0) * (1.0 - smoothstep(25.0, 120.0, pixels)), width = 1.0 / pixels;
        vec3 reach = depth * min(abs(sunward), 1.3);
        r.sun *= 1.0 - 0.4 * max(max(within(reach.x, toLight.x, width), within(reach.y, toLight.y, width)), within(reach.z, toLight.z, width));
        float corner = min(min(toEdge.x, toEdge.z) * 2.0, 1.0 - inside.y), dark = 3.2 * depth * (1.0 - smoothstep(0.0, 0.45, corner));
        r.sky *= 1.0 - dark;
        r.tone *= 1.0 + seen * (0.1 * block.x + 0.03) - 0.55 * dark;
        slope += seen * 0.2 * block.xyz;

        p += uvec3(ivec3(n.yzw * (0.13 * cell * float(RELIEF_UNITS))));
    }
    // The octaves together may not turn a face so far that it hides the form of the mountain.
    slope -= normal * dot(slope, normal);
    r.normal = normalize(normal - slope * inversesqrt(1.0 + 1.5 * dot(slope, slope)));
    // What faces up has weathered pale, and what overhangs is stained. That also shows the faces when the sun is behind the eye.
    r.tone *= 1.0 + 0.7 * (r.normal.y - normal.y) - 0.15 * amount;
    return r;
}

// Returns the slope of drifts, which the wind has drawn out along its way and given sharp crests, and how far the place lies in their hollows.
vec3 drifts(uvec3 p, float pixel, float amount) {
    float hollow = 0.0;
    vec2 slope = vec2(0.0), wind = vec2(0.8, -0.6);
    for (float cell = 60.0; cell > max(1.5 * pixel, 0.1) && amount > 0.0; cell /= 3.1, wind = normalize(wind + 0.22 * vec2(-wind.y, wind.x))) {
        mat2 axes = mat2(0.45 * wind.x, -wind.y, 0.45 * wind.y, wind.x);
        uvec3 q = onLattice(p, mat3(vec3(axes[0], 0.0), vec3(0.0), vec3(axes[1], 0.0)) / cell);
        vec3 n = noiseAndSlope(vec2(q.xy >> 8) / 65536.0);
        float seen = amount * smoothstep(1.5, 5.0, cell / pixel);
        float side = clamp((n.x - 0.55) * min(0.3 * cell / pixel, 25.0), -1.0, 1.0);
        slope -= (n.yz * axes) * (0.3 * seen * (side + 0.25));
        hollow += seen * (abs(n.x - 0.55) + 0.35 * max(side, 0.0) * (1.0 - smoothstep(0.55, 0.8, n.x)));
        p.xz += uvec2(ivec2(vec2(n.x - 0.5) * (0.35 * cell * float(RELIEF_UNITS))));
    }
    return vec3(slope, hollow);
}

// Gives relief to bare ground, and returns it. Where rock and snow share a texel, the snow is moved to the faces that look up.
Relief addRelief(inout vec3 albedo, vec3 normal, uvec3 p, float pixel, float bare, out float snowy) {
    const float ROCK = 0.26, SNOW = 0.72; // albedos
    float light = min(albedo.r, albedo.b);
    snowy = bare * clamp((light - ROCK) / (SNOW - ROCK), 0.0, 1.0) * smoothstep(0.75, 0.9, albedo.b / (albedo.r + 0.004)); // pale stone is warmer
    // BC1 has one more bit of green, which tints a grey rock green and purple by turns.
    float neutral = mix(albedo.b, albedo.r, 0.62);
    albedo.g += bare * (neutral - albedo.g) * (1.0 - smoothstep(0.15, 0.3, abs(albedo.g - neutral) / (neutral + 0.004)));
    float steep = (1.0 - smoothstep(0.72, 0.97, normal.y));
    Relief r = rockRelief(p, normal, pixel, bare * steep * (1.0 - smoothstep(0.8, 1.0, snowy)));

    float moved = clamp(snowy + 4.0 * snowy * (1.0 - snowy) * (5.0 * (r.normal.y - normal.y + 0.04 * steep) + steep * (snowy - 0.5)), 0.0, 1.0);
    albedo *= (1.0 + (moved - snowy) * (SNOW - ROCK) / max(light, ROCK)) * mix(r.tone, 1.0, moved);
    vec3 slope = drifts(p, pixel, smoothstep(0.3, 0.9, moved));
    // Light that has gone deep into snow comes out blue. That shows the drifts also under a high sun, which casts no shade.
    albedo *= exp2(-slope.z * vec3(0.3, 0.27, 0.21));
    r.normal = normalize(mix(r.normal, normal, 0.7 * moved) - vec3(slope.x, 0.0, slope.y));
    r.sky = mix(r.sky, 1.0, moved);
    // Sunlit snow lies on the tone curve's shoulder, which would flatten its faces.
    albedo *= 1.0 - 0.2 * moved + 0.8 * moved * clamp(dot(r.normal - normal, SUN), -0.4, 0.1);
    return r;
}
