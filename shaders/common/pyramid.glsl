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
    if (any(lessThan(to, vec2(0.0))) || any(greaterThan(from, size))) return false;
    ivec2 low = ivec2(clamp(from, vec2(0.0), size - 1.0)) / PYRAMID_PIXELS, high = ivec2(clamp(to, vec2(0.0), size - 1.0)) / PYRAMID_PIXELS;

    // On this level it covers at most five texels a side.
    int level = max(findMSB(max(high.x - low.x, high.y - low.y)) - 1, 0), start = pyramidStart(level), width = pyramidSize(level).x;
    float nearest = pyramid.nearPlane / (z - radius);
    for (int y = low.y >> level; y <= high.y >> level; y++) {
        for (int x = low.x >> level; x <= high.x >> level; x++) {
            if (pyramid.depths[start + y * width + x] <= nearest) return false;
        }
    }
    return true;
}
