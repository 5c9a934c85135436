// The depth pyramid: each texel is the farthest depth in a square of the picture. On level 0 that has PYRAMID_PIXELS a side, and on each
// further level twice as many. The levels follow one another, row by row.

layout(set = 2, binding = 0) buffer Pyramid {
    // The camera of that picture, as in frame.glsl.
    vec3 right;    float tanX;
    vec3 up;       float tanY;
    vec3 forward;  float nearPlane;
    ivec2 pixels;
    float depths[];
} pyramid;

ivec2 pyramidSize(int level) { return (pyramid.pixels - 1) / (PYRAMID_PIXELS << level) + 1; }

int pyramidStart(int level) {
    int start = 0;
    for (int i = 0; i < level; i++) start += pyramidSize(i).x * pyramidSize(i).y;
    return start;
}

// Reports whether the picture is nearer than a depth in all of a rectangle of pixels. It looks at up to 2^detail + 1 texels a side.
bool covered(vec2 from, vec2 to, float nearest, int detail) {
    vec2 size = vec2(pyramid.pixels);
    if (any(lessThan(to, vec2(0.0))) || any(greaterThan(from, size))) return false;
    ivec2 low = ivec2(clamp(from, vec2(0.0), size - 1.0)) / PYRAMID_PIXELS, high = ivec2(clamp(to, vec2(0.0), size - 1.0)) / PYRAMID_PIXELS;
    int level = max(findMSB(max(high.x - low.x, high.y - low.y)) + 1 - detail, 0), start = pyramidStart(level), width = pyramidSize(level).x;
    // From the top, where sky is most likely.
    for (int y = low.y >> level; y <= high.y >> level; y++) {
        for (int x = low.x >> level; x <= high.x >> level; x++) {
            if (pyramid.depths[start + y * width + x] <= nearest) return false;
        }
    }
    return true;
}

// Reports whether all of a sphere, in metres from the pyramid's camera, lies behind what that picture shows.
bool occluded(vec3 centre, float radius) {
    radius = bentRadius(centre, radius);
    centre = bend(centre);
    vec2 c = vec2(dot(centre, pyramid.right), -dot(centre, pyramid.up));
    float z = dot(centre, pyramid.forward);
    radius += 1e-4 * z; // for rounding
    if (z - radius <= pyramid.nearPlane) return false;

    // The tangents from the camera bound it on screen (Mara and McGuire, 2D Polyhedral Bounds of a Clipped, Perspective-Projected 3D Sphere, 2013).
    // Half a pixel more allows for that picture's jitter.
    vec2 t = sqrt(c * c + z * z - radius * radius), size = vec2(pyramid.pixels), perTangent = 0.5 * size / vec2(pyramid.tanX, pyramid.tanY);
    vec2 from = (c * t - z * radius) / (z * t + c * radius) * perTangent + 0.5 * size - 0.5, to = (c * t + z * radius) / (z * t - c * radius) * perTangent + 0.5 * size + 0.5;
    return covered(from, to, pyramid.nearPlane / (z - radius), 2);
}

// The same for a box. Those of proxies are wide and flat, and few, so it looks more closely.
bool boxOccluded(vec3 low, vec3 high) {
    vec2 from = vec2(1e9), to = vec2(-1e9), span = high.xz - low.xz, middle = 0.5 * vec2(pyramid.pixels);
    high.y += 0.125 * frame.curvature * dot(span, span); // bending leaves its middle above its corners
    float z = 1e30;
    for (int i = 0; i < 8; i++) {
        vec3 p = bend(mix(low, high, vec3(ivec3(i) >> ivec3(0, 1, 2) & 1)));
        float depth = dot(p, pyramid.forward);
        vec2 at = vec2(dot(p, pyramid.right) / pyramid.tanX, -dot(p, pyramid.up) / pyramid.tanY) / max(depth, pyramid.nearPlane) * middle + middle;
        from = min(from, at);
        to = max(to, at);
        z = min(z, depth);
    }
    // A grove's slots, and the jitter, reach up to a pixel further.
    return z > pyramid.nearPlane && covered(from - 1.0, to + 1.0, pyramid.nearPlane / z, 4);
}
