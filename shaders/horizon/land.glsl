// The ground everywhere, in metres from the world's corner. Define LAND_SET first.
//
// Beyond its edge the world is mirrored, which meets the edge without a seam and has the world's own character at every scale. A
// smooth warp that grows with the distance hides the symmetry. Where the edge is sea, the mirrored land sinks under it.

struct Land {
    vec2 size;      // of the world
    vec2 perSample; // texture coordinates of the finest heights, for each metre
    vec2 focus;     // the middle of their windows
    vec2 nearBand, farBand; // how much of the world is mirrored at its west and north edges, and at the other two
    float low, relief, sea;
    float perRadius;        // 1 / the metres round the focus that the finest layer holds
    float finest, coarsest; // the layers that can be read
};

layout(set = LAND_SET, binding = 0) uniform sampler2DArray heights;
layout(set = LAND_SET, binding = 1) uniform sampler2D shore; // how open the sea is, clockwise round the edge

float distanceOutside(Land land, vec2 at) { return length(max(max(-at, at - land.size), 0.0)); }

// Further out the images grow, or those of a small world would line up like wallpaper.
float magnification(Land land, float outside) {
    float worlds = outside / max(land.size.x, land.size.y);
    return sqrt(1.0 + worlds * worlds / (1.0 + worlds));
}

// How far the warp moves a point (xy), and how far the land there sinks (z).
vec3 displacement(Land land, vec2 at) {
    float outside = distanceOutside(land, at), wavelength = sqrt(land.size.x * land.size.y), blur = 0.25 * wavelength;
    float scale = 1.0 / magnification(land, outside);
    vec2 fromMiddle = (at - 0.5 * land.size) * scale, warp = vec2(0.0), turned = fromMiddle;
    for (int i = 0; i < 4; i++, wavelength /= 3.3) {
        turned = mat2(0.8, 0.6, -0.6, 0.8) * turned;
        warp += sin(turned * (6.2832 / wavelength) + vec2(1.0, 4.0) * float(i + 1)) * (0.033 * wavelength * outside / (outside + 0.2 * wavelength));
    }
    vec2 share = clamp((at + 2.0 * warp) / land.size, 0.0, 1.0), beyond = max(-at, at - land.size);
    float along = beyond.y > beyond.x ? (at.y < 0.0 ? share.x : 3.0 - share.x) : (at.x < 0.0 ? 4.0 - share.y : 1.0 + share.y);
    float open = smoothstep(0.0, min(outside / blur + 0.05, 1.0), textureLod(shore, vec2(along / 4.0, 0.5), 0.0).r);
    // The eye finds a mirror line at once, unless the two sides slide along it.
    vec2 outwards = at - clamp(at, vec2(0.0), land.size);
    warp += vec2(-outwards.y, outwards.x) * (0.55 * blur / (blur + 2.0 * outside));
    // A twist round the world keeps the images from forming rows.
    warp += vec2(-fromMiddle.y, fromMiddle.x) * (0.5 - 0.5 * scale);
    return vec3(warp + (at - 0.5 * land.size) * (scale - 1.0), open * min(0.4 * outside, 1.1 * land.relief + 50.0));
}

// Where the band of the world that a point mirrors begins (xy), and its size (zw).
vec4 bandOf(Land land, vec2 at) {
    bvec2 before = lessThan(at, vec2(0.0)), beyond = greaterThan(at, land.size);
    return vec4(mix(vec2(0.0), land.size - land.farBand, beyond), mix(mix(land.size, land.farBand, beyond), land.nearBand, before));
}

// The point of the world whose mirror image a point is.
vec2 mirrored(Land land, vec2 at) {
    vec4 band = bandOf(land, at);
    return band.xy + band.zw - abs(mod(at - band.xy, 2.0 * band.zw) - band.zw);
}

float heightOn(Land land, float layer, vec2 source) {
    return land.low + land.relief * textureLod(heights, vec3(source * land.perSample * exp2(-layer) + 0.5 / float(textureSize(heights, 0).x), layer), 0.0).r;
}

// A point of the world lies within the window of this layer, rounded down, and of every coarser one.
float layerFor(Land land, vec2 source) {
    vec2 away = abs(source - land.focus) * land.perRadius;
    return min(max(log2(max(2.0 * max(away.x, away.y), 1.0)), land.finest), land.coarsest);
}

float sunk(Land land, float height, float metres) { return max(height - metres, min(height, land.sea)); }
