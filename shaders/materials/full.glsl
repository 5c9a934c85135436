// A material with all that glTF's metallic-roughness model has, lit by the sun and the sky.
#include "materials/brdf.glsl"
#include "materials/layers.glsl"

struct Surface {
    vec3 albedo, emission;
    float opacity; // less what it transmits
    float mip, pageEdge; // the one shown, and the pixels to the edge of its page
    bool sharp;
    vec3 normal, smoothNormal; // with and without the normal map
    float roughness, metalness, occlusion;
    float cover, transmission; // glTF's alpha, and the share of the base that lets light through
};

// Tilts a normal by a texel of the normal map. Where the mesh has no tangents, the ways in which u and v grow over the
// surface follow from how they, and the place, change from pixel to pixel.
vec3 tiltNormal(vec3 normal, vec2 texel) {
    vec3 dx = dFdx(place), dy = dFdy(place), acrossY = cross(dy, normal), acrossX = cross(normal, dx);
    float handedness = sign(dot(dx, acrossY));
    vec3 right = handedness * (acrossY * dFdx(uv.x) + acrossX * dFdy(uv.x)), up = -handedness * (acrossY * dFdx(uv.y) + acrossX * dFdy(uv.y));
    if (dot(tangent.xyz, tangent.xyz) > 0.0) {
        right = tangent.xyz - normal * dot(normal, tangent.xyz);
        up = cross(normal, right) * (tangent.w < 0.0 ? -1.0 : 1.0);
    }
    vec2 tilt = texel * 2.0 - 1.0;
    float outward = sqrt(max(1.0 - dot(tilt, tilt), 1e-4));
    tilt *= materials[material.x].normalScale * inversesqrt(max(vec2(dot(right, right), dot(up, up)), 1e-36));
    return normalize(tilt.x * right + tilt.y * up + outward * normal);
}

// What a pixel will report, of the maps that it has read so far.
struct Report {
    Texel texel; // of the first map, or of the first that is blurred
    uint number; // its texture
    uint request;
    int rank; // of that request
};

const int RANK_TURN = 2, RANK_MISSING = 4;

// Samples a map. A feedback texel has room for one page, so neighbouring pixels take turns among the maps. A missing page goes first.
vec4 readMap(int map, inout Report r) {
    Texel t = sampleMap(material.x, map, uv, false);
    if (hasMap(map) && ((KIND & (1 << map) - 1) == 0 || r.texel.sharp && !t.sharp)) {
        r.texel = t;
        r.number = materials[material.x].maps[map].texture;
    }
    if (PAGED && t.paged.request != NO_REQUEST) {
        ivec2 turns = ivec2(gl_FragCoord.xy) + ivec2(gl_FragCoord.xy) / FEEDBACK_STRIDE;
        int rank = 1 + ((turns.x + 2 * turns.y) % MAP_COUNT == map ? RANK_TURN : 0) + (t.paged.missing ? RANK_MISSING : 0);
        if (rank > r.rank) r.request = t.paged.request;
        r.rank = max(r.rank, rank);
    }
    return t.value;
}

Surface objectSurface() {
    uint m = material.x;
    Report r = Report(flatTexel(vec4(1.0)), 0u, NO_REQUEST, 0);
    vec4 base = readMap(COLOUR_MAP, r), factor = materials[m].colour * vertexColour;
    vec2 bump = readMap(NORMAL_MAP, r).xy;
    vec3 channels = readMap(SURFACE_MAP, r).rgb;

    Surface s;
    s.emission = readMap(EMISSION_MAP, r).rgb * materials[m].emission;
    if ((materials[m].flags & MATERIAL_NOCTURNAL) != 0u) s.emission *= daylight.night;
    s.albedo = factor.rgb * (MASKED || BLENDED ? min(base.rgb / max(base.a, 1e-4), 1.0) : base.rgb);
    s.cover = MASKED || BLENDED ? factor.a * base.a : 1.0;
    s.occlusion = hasMap(SURFACE_MAP) ? mix(1.0, channels.r, materials[m].occlusion) : 1.0;
    s.metalness = materials[m].metalness * channels.b;
    s.smoothNormal = normalize(normalAndOpenness.xyz + 1e-6);
    s.normal = hasMap(NORMAL_MAP) ? tiltNormal(s.smoothNormal, bump) : s.smoothNormal;

    // A normal that turns within the pixel spreads the lobe, or glints would sparkle (Kaplanyan and others, 2016).
    vec3 dx = dFdx(s.smoothNormal), dy = dFdy(s.smoothNormal);
    float roughness = materials[m].roughness * channels.g, squared = roughness * roughness;
    s.roughness = sqrt(sqrt(min(squared * squared + min(0.25 * (dot(dx, dx) + dot(dy, dy)), 0.15), 1.0)));
    if ((KIND & KIND_DOUBLE_SIDED) != 0 && !gl_FrontFacing && (materials[m].flags & MATERIAL_FOLIAGE) == 0u) {
        s.normal = -s.normal;
        s.smoothNormal = -s.smoothNormal;
    }

    if (dropped(s.cover, materials[m].cutoff)) discard;
    if (BLENDED) {
        if (s.cover < LEAST_OPACITY || !inLayer()) discard;
    } else {
        s.cover = 1.0;
    }
    s.transmission = BLENDED ? materials[m].transmission : 0.0;
    s.opacity = s.cover * (1.0 - s.transmission * (1.0 - s.metalness) * dot(s.albedo, vec3(1.0 / 3.0)));
    s.mip = r.texel.shown;
    s.pageEdge = r.texel.paged.edge;
    // A resident page that is reported out of turn would only hide the blurred mip that `why` should name.
    bool namesMip = r.rank < RANK_TURN && !r.texel.sharp && r.texel.paged.request == NO_REQUEST;
    s.sharp = report(r.number, r.texel, namesMip ? NO_REQUEST : r.request);
    return s;
}

// What a lobe gathers from all round but the sun. A smooth one sees the sky and a plain ground, and a rough one the same light
// as a matte surface.
vec3 surroundings(vec3 normal, vec3 toEye, float roughness, vec2 land) {
    float blur = roughness * roughness;
    vec3 way = normalize(mix(reflect(-toEye, normal), normal, blur)), sky = clearSky(way);
    if (HIGH && roughness < 0.35) sky = mix(cloudySky(place, way), sky, smoothstep(0.15, 0.35, roughness));
    vec3 mirror = mix(0.4 * BOUNCE_LIGHT * (0.45 + 0.55 * land.x), sky, smoothstep(-blur, blur, way.y));
    return mix(mirror * (0.3 + 0.7 * land.y), illuminateBy(0.0, way.y, 1.0, land).ambient, smoothstep(0.1, 0.8, roughness));
}

vec4 shadeSurface(Surface s) {
    if ((materials[material.x].flags & MATERIAL_UNLIT) != 0u) {
        return vec4(finish(undoDisplay(encodeSRGB(s.albedo)), 0.0, air).rgb, BLENDED ? s.opacity : ALPHA_OF_GLOW);
    }
    vec3 toEye = -normalize(place);
    float leaf = PLANT ? leafiness(s.albedo) : 0.0;
    vec2 land = lightHere(s.smoothNormal, leaf);
    Light lit = illuminate(s.normal, normalAndOpenness.w, land);
    Reflector r = reflectorOf(s.albedo, s.metalness, materials[material.x].reflectance, s.roughness, dot(s.normal, toEye));

    // What is transmitted is not bent, and blending cannot tint it. So coloured glass scatters some of its colour instead.
    vec3 through = s.transmission * r.diffuse;
    vec3 diffuse = r.diffuse - through + 0.5 * (through - min(min(through.r, through.g), through.b));
    float opacity = s.cover * (1.0 - dot(through, vec3(1.0 / 3.0)));

    // A plant's base is lit as its impostor is. Its leaves lie at all angles, so little of them glints at once.
    Shaded plant = Shaded(vec3(0.0), 0.0);
    if (PLANT) {
        plant = shadePlantHere(diffuse, s.normal, leaf, land);
        diffuse = vec3(0.0);
    }
    float gain = tint(light.x) * (1.0 - 0.6 * leaf);
    vec3 bySun = plant.light * plant.sunShare + gain * SUN_LIGHT * lit.sun * (diffuse + glint(r, s.normal, toEye, SUN));
    vec3 bySky = plant.light * (1.0 - plant.sunShare) * s.occlusion + gain * s.occlusion * (diffuse * lit.ambient + r.mirrored * surroundings(s.normal, toEye, r.roughness, land) * (0.15 + 0.85 * normalAndOpenness.w));
    vec3 leaving = min(bySun + bySky + s.emission, BRIGHTEST);
    if (BLENDED) return vec4(finish(min(leaving * s.cover / max(opacity, 1e-4), 50.0 * BRIGHTEST), 0.0, air).rgb, opacity);
    vec4 pixel = finish(leaving, bySun.g / max(leaving.g, 1e-6), air);
    return vec4(pixel.rgb, dot(s.emission - bySun - bySky, vec3(1.0)) > 0.0 ? ALPHA_OF_GLOW : pixel.a);
}
