// The detail of the ground: noise, strewn things and paving. See vt/materials.go for the meaning of each field.
//
// Nothing here repeats, and nothing is read from a texture. Every part is a factor on the baked colour whose mean is 1,
// and fades to 1 as it becomes too small for a texel. So each level averages to the one above it.

struct Scatter {
    vec2 cell; float passes, density;
    vec3 tint; float grey;
    vec3 hue;  float variety;
    float aspect, angular, dome, tilt;
    float bend, patchy, rim, cover;
};

struct Material {
    vec3 shade; float rough;
    vec3 slope; float crack;
    vec3 hue;   float cover;
    vec2 stone; float joint, crown;
    Scatter scatters[MATERIAL_SCATTERS];
};

layout(set = 0, binding = 0) uniform Materials { Material materials[MATERIALS]; };

struct Detail {
    vec3 factor;
    vec2 slope;
};

// Sizes between which a level has detail: its own texel's, and the baked level's, which has what is larger.
struct Band { float fine, coarse; };

float within(Band band, float size) {
    return smoothstep(1.0, 2.4, size / band.fine) * (1.0 - smoothstep(1.0, 2.4, size / band.coarse));
}

uint scramble(uint h) {
    h = (h ^ h >> 15) * 0x2c1b3c6du;
    h = (h ^ h >> 13) * 0x297a2d39u;
    return h ^ h >> 16;
}

// A place on a lattice has the cell in its 10 high bits. Whole numbers that wrap keep it exact 500 km from the origin.
const int CELL_BITS = 22;
const float CELL = float(1 << CELL_BITS);

uvec2 onLattice(uvec2 p, vec2 direction, vec2 cell) {
    vec2 scale = CELL / float(GROUND_UNITS) / cell;
    uvec4 axes = uvec4(ivec4(round(vec4(direction * scale.x, vec2(-direction.y, direction.x) * scale.y))));
    return p.x * axes.xz + p.y * axes.yw;
}

vec2 inCell(uvec2 p) { return vec2(ivec2(p & (1u << CELL_BITS) - 1u)) / CELL; }

// Four numbers from -1 to 1.
vec4 randoms(uint h) { return vec4(ivec4(uvec4(h, h >> 8, h >> 16, h >> 24) & 255u)) / 127.5 - 1.0; }

uint hashOf(uvec2 p, uint seed) { return scramble((p.x >> CELL_BITS | p.y >> CELL_BITS << 10 | seed << 20) * 0x9e3779b1u); }

vec2 turn(vec2 v, vec2 by) { return vec2(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x); }

const vec2 GOLDEN_ANGLE = vec2(-0.7373689, 0.6754903);

// Two noises from -1 to 1, and the first one's gradient for each cell.
vec4 noise(uvec2 p, vec2 direction, float cell, uint seed) {
    p = onLattice(p, direction, vec2(cell));
    const uvec2 NEXT = uvec2(1u << CELL_BITS, 0u);
    vec2 a = randoms(hashOf(p, seed)).xy, b = randoms(hashOf(p + NEXT, seed)).xy;
    vec2 c = randoms(hashOf(p + NEXT.yx, seed)).xy, d = randoms(hashOf(p + NEXT.xx, seed)).xy;
    vec2 f = inCell(p), s = f * f * (3.0 - 2.0 * f), twist = a - b - c + d;
    vec2 gradient = 6.0 * f * (1.0 - f) * (vec2(b.x, c.x) - a.x + twist.x * s.yx);
    return vec4(a + (b - a) * s.x + (c - a) * s.y + twist * s.x * s.y, turn(gradient, direction));
}

// What the octaves of noise leave for the strewn things: where they crowd, and how they are bent.
struct Field { float crowd; vec2 broadBend, fineBend; };

Detail mottle(int m, uvec2 p, Band band, out Field field) {
    vec3 shade = materials[m].shade, slope = materials[m].slope, hue = materials[m].hue;
    float crack = materials[m].crack;
    Detail d = Detail(vec3(1.0), vec2(0.0));
    field = Field(0.0, vec2(0.0), vec2(0.0));
    vec2 direction = vec2(0.8, 0.6);
    // The octaves are the same in every world, and are skipped where the baked levels have them.
    const float RATIO = 2.3, FIRST = 1.45;
    float first = clamp(floor(log2(FIRST / (2.4 * band.coarse)) / log2(RATIO)) + 1.0, -4.0, 0.0);
    for (float cell = FIRST * pow(RATIO, -first), octave = first; cell > band.fine; cell /= RATIO, octave++) {
        vec4 n = noise(p, direction, cell, uint(octave + 8.0));
        direction = turn(direction, GOLDEN_ANGLE);
        float seen = within(band, cell), decade = clamp(-log2(cell) * 0.30103, 0.0, 2.0);
        vec3 mixture = max(1.0 - abs(decade - vec3(0.0, 1.0, 2.0)), 0.0) * seen;
        // A crease is a thin line where the second noise crosses zero. Its share of the ground is nearly its width.
        float width = max(0.035, 0.9 * band.fine / cell), crease = max(1.0 - abs(n.y) / width, 0.0) / width * 0.035;
        d.factor *= (1.0 + n.x * dot(shade, mixture) + n.y * hue * seen * (1.0 - 0.4 * decade)) *
            (1.0 - crack * seen * (1.0 - 0.45 * decade) * max(n.x + 0.4, 0.0) * (crease - 0.028));
        d.slope += n.zw * dot(slope, mixture);
        field.crowd += octave == 0.0 || octave == 1.0 ? 0.7 * n.y * smoothstep(1.0, 2.4, cell / band.fine) : 0.0;
        field.broadBend += octave == 2.0 || octave == 3.0 ? n.xy * (octave == 2.0 ? 1.0 : 0.6) * smoothstep(1.0, 2.4, cell / band.fine) : vec2(0.0);
        field.fineBend += octave == 4.0 || octave == 5.0 ? n.xy * 0.6 * smoothstep(1.0, 2.4, cell / band.fine) : vec2(0.0);
    }
    field.crowd = clamp(field.crowd, -1.0, 1.0);
    return d;
}

float widthOf(int m, int family) { return materials[m].scatters[family].cell.y * materials[m].scatters[family].aspect * 0.75; }

// Lays a material's scatters over one another, from the top down. hueless is the factor that would make the ground grey.
Detail strew(int m, uvec2 p, Band band, Field field, vec3 hueless) {
    Detail d = Detail(vec3(0.0), vec2(0.0));
    vec3 left = vec3(1.0); // of the light, for what lies below
    float bare = 1.0;
    // Most levels show only one or two of the families, and the others are not even read.
    uint families = 0u;
    for (int i = 0; i < MATERIAL_SCATTERS; i++) families |= uint(within(band, widthOf(m, i) * 1.5) > 0.0) << i;
    for (; families != 0u; families &= families - 1u) {
        int family = max(findLSB(families), 0);
        Scatter s = materials[m].scatters[family];
        float width = widthOf(m, family), seen = within(band, width * 1.5), angle = 0.284 + 1.266 * float(family);
        float density = min(s.density * (1.0 + s.patchy * field.crowd), 1.0);
        vec3 tint = s.tint * mix(vec3(1.0), hueless, s.grey);
        // What shows between the things is darkened by just as much as they brighten the ground.
        float share = s.cover * density * seen;
        vec3 between = max(1.0 - share * tint, 0.0) / (1.0 - share);
        vec2 bend = s.bend * mix(field.fineBend, field.broadBend + 0.25 * field.fineBend, smoothstep(0.004, 0.025, s.bend));
        uvec2 bent = p + uvec2(ivec2(bend * float(GROUND_UNITS)));
        vec2 along = vec2(cos(angle), sin(angle));
        for (int pass = 0; pass < int(s.passes); pass++) {
            along = turn(along, GOLDEN_ANGLE);
            uvec2 q = onLattice(bent, along, s.cell);
            q.x += scramble(q.y >> CELL_BITS); // each row is shifted, so that there are no columns to see
            uint h = hashOf(q, uint(64 + 8 * family + pass));
            vec4 shape = randoms(h), look = randoms(scramble(h));
            float radius = 0.375 + 0.125 * shape.z;
            vec2 facing = normalize(look.xy + 1e-3), at = (inCell(q) - 0.5 - shape.xy * (0.5 - radius)) / radius;
            vec2 own = turn(at, facing) / vec2(1.0, s.aspect);

            // How far the point is towards the thing's edge, and the way out.
            vec2 slant = vec2(1.0, 0.57735027) * sign(own);
            float side = dot(own, slant), end = abs(own.y) * 1.15470054, ring = max(length(own), 1e-4);
            float edge = mix(ring, max(side, end), s.angular);
            vec2 outwards = mix(own / ring, side > end ? slant * 0.866 : vec2(0.0, sign(own.y)), s.angular);
            outwards = turn(normalize(turn(outwards, vec2(facing.x, -facing.y)) * s.cell.yx + 1e-9), along);

            float chance = float(int(scramble(h + 1u) >> 8)) / 16777216.0;
            float cover = chance < density ? seen * clamp(0.5 + (1.0 - edge) * max(0.5 * width / band.fine, 1.0), 0.0, 1.0) : 0.0;
            d.factor += left * cover * tint * (1.0 + s.variety * look.z) * (1.0 + s.hue * look.w) * (1.0 + s.rim * (0.5 - min(edge * edge, 1.0)));
            d.slope += bare * cover * (s.tilt * vec2(shape.w, look.w) - s.dome * min(edge * edge, 1.0) * 1.6 * outwards);
            left *= (1.0 - cover) * between;
            bare *= 1.0 - cover;
        }
    }
    d.factor += left;
    return d;
}

// The share of a texel that lies within some distance of a line, given its own.
float stripe(float distance, float halfWidth, float texel) {
    return max(min(distance + 0.5 * texel, halfWidth) - max(distance - 0.5 * texel, -halfWidth), 0.0) / texel;
}

// Stones in courses across a decal. at is metres along it and across.
Detail pave(int m, vec2 at, Band band) {
    vec2 stone = materials[m].stone;
    if (stone.x == 0.0) return Detail(vec3(1.0), vec2(0.0));
    float joint = materials[m].joint, seen = within(band, min(stone.x, stone.y));
    int courses = int(round(float(DECAL_PERIOD) / stone.x));
    uint course = uint(int(floor(at.x / stone.x)) + courses) % uint(courses);
    vec2 cell = at / stone + vec2(0.0, 0.5 * float(course & 1u) + 0.2 * randoms(scramble(course)).x);
    vec4 look = randoms(scramble(course * 0x9e3779b1u + uint(int(floor(cell.y)))));
    vec2 off = fract(cell) - 0.5, toJoint = (0.5 - abs(off)) * stone;
    vec2 open = 1.0 - vec2(stripe(toJoint.x, 0.5 * joint, band.fine), stripe(toJoint.y, 0.5 * joint, band.fine)), meanOpen = 1.0 - joint / stone;
    const float GROUT = 0.35;
    vec3 factor = mix(vec3(GROUT), 1.0 + 0.17 * look.x + vec3(0.05, 0.0, -0.06) * look.y, open.x * open.y) / mix(GROUT, 1.0, meanOpen.x * meanOpen.y);
    vec2 bevel = 0.5 * vec2(stripe(toJoint.x, 1.2 * joint, 2.0 * band.fine), stripe(toJoint.y, 1.2 * joint, 2.0 * band.fine));
    return Detail(mix(vec3(1.0), factor, seen), seen * (materials[m].crown * (0.3 * look.zw - 8.0 * off * off * off * 1.5) - bevel * sign(off)));
}
