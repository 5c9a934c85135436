#version 460
// Makes the pages that are finer than the baked ones. A square of 8 by 8 texels is four blocks of colour, and one block of each
// plane that has half the size. A workgroup makes a few squares with an invocation for each texel, and then compresses them with one for each block.
#include "vt/compose.glsl"
#include "vt/surface.glsl"
#include "vt/detail.glsl"
#include "vt/decals.glsl"
#include "vt/splats.glsl"
#include "common/blocks.glsl"

layout(local_size_x = 64) in;

layout(constant_id = 0) const bool SPLATS = false; // the world has materials of its own
layout(constant_id = 1) const int SQUARES = 16;    // that a workgroup makes, 16 at most

layout(push_constant) uniform World { float water; } world; // its level; above all ground if only the paint says where it is
layout(set = 0, binding = 2) writeonly buffer Blocks { uvec2 blocks[]; }; // job by job, then plane by plane
layout(set = 0, binding = 3) uniform sampler2DArray colourPages;
layout(set = 0, binding = 4) uniform sampler2DArray normalPages;
layout(set = 0, binding = 5) uniform sampler2DArray maskPages;

const int SIDE = PAGE_SIDE / 8; // in squares

shared uvec2 texels[64 * SQUARES]; // the colour in sRGB, and the normal's x and z with the surface, a byte each

Job job;

// Converts a position in the source page, given in its texels, to coordinates in the cache.
vec3 inSource(vec2 at) {
    at = floor(clamp(at, 1.0 - float(PAGE_BORDER), float(PAGE_TEXELS + PAGE_BORDER) - 1.0) * 256.0) / 256.0;
    vec2 corner = vec2(uvec2(job.slot, job.slot >> 8) & 255u) * float(PAGE_SIDE) + float(PAGE_BORDER);
    return vec3((corner + at) / float(ATLAS_SIDE), float(job.slot >> 16));
}

// Returns the height, and its gradient for each of the source's texels.
vec3 reliefAt(vec2 at) {
    const float APART = float(PAGE_TEXELS / (RELIEF_SIDE - 3));
    ivec2 node = clamp(ivec2(floor(at / APART)) - job.firstNode, 0, job.nodes - 2);
    vec2 f = at / APART - vec2(job.firstNode + node);
    int i = job.relief + node.y * job.nodes + node.x;
    float corner = relief[i], east = relief[i + 1] - corner, south = relief[i + job.nodes] - corner;
    float twist = relief[i + job.nodes + 1] - corner - east - south;
    return vec3(corner + (east * f.x + south * f.y + twist * f.x * f.y), (vec2(east, south) + twist * f.yx) / APART);
}

// Returns the material that covers most of the mask round a position. At an edge it also moves the position into that material,
// so that snow does not take its colour half from the rock beside it.
int materialAt(inout vec2 at) {
    vec2 corner = 2.0 * floor(0.5 * at + 0.5), f = 0.5 * (at - corner) + 0.5;
    vec4 mask = round(textureGather(maskPages, inSource(corner), 0) * (255.0 / 36.0));
    const vec4 EAST = vec4(0.0, 1.0, 1.0, 0.0), SOUTH = vec4(1.0, 1.0, 0.0, 0.0);
    vec4 weights = mix(vec4(1.0 - f.x), vec4(f.x), EAST) * mix(vec4(1.0 - f.y), vec4(f.y), SOUTH);
    float best = 0.0, most = 0.0;
    for (int i = 0; i < 4; i++) {
        float share = dot(weights, vec4(equal(mask, vec4(mask[i]))));
        best = share > most ? mask[i] : best;
        most = max(share, most);
    }
    weights *= vec4(equal(mask, vec4(best))) / most;
    at = mix(at, corner - 1.0 + 2.0 * vec2(dot(weights, EAST), dot(weights, SOUTH)), 0.8 * (1.0 - job.scale));
    return min(int(best), GROUND_MATERIALS - 1);
}

// texel is counted from the page's corner. surface gets the normal's x and z, and the number of surface.glsl.
vec3 compose(vec2 texel, out vec3 surface) {
    vec2 metres = texel * job.texel, at = job.within + texel * job.scale, sourceTexel = job.texel / job.scale;
    uvec2 p = job.origin + uvec2(ivec2(round(metres * float(GROUND_UNITS))));
    Band band = Band(max(job.texel.x, job.texel.y), max(sourceTexel.x, sourceTexel.y));

    // The baked texels are squares, and would show as such. A warp makes their edges wander.
    vec2 warp = vec2(0.0), direction = vec2(0.6, -0.8);
    for (float size = 1.3, reach = 0.55; size > 0.05 && size > job.scale; size *= 0.3, reach *= 0.5) {
        warp += noise(p, direction, min(size * band.coarse, 100.0), 1u).xy * reach * smoothstep(1.0, 3.0, size / job.scale);
        direction = turn(direction, GOLDEN_ANGLE);
    }

    // The baked colour beside a decal includes some of the decal, so the ground's colour is taken from further out.
    Paint paint = paintDecals(job, metres, band.fine, warp.x);
    vec2 warped = at + warp;
    float clear = min(1.3 * band.coarse, 2.0 * paint.nearest.halfWidth) - paint.nearest.outside - dot(warp * sourceTexel, paint.nearest.outwards);
    warped += paint.nearest.outwards * clamp(clear, 0.0, 2.0 * band.coarse) / sourceTexel;
    int ground = materialAt(warped), m = ground;
    vec3 colour = textureLod(colourPages, inSource(warped), 0.0).rgb * (1.0 - paint.colour.a) + paint.colour.rgb;
    if (paint.top.halfWidth > 0.0) m = materialOf(paint.top);

    vec2 tilt = textureLod(normalPages, inSource(at + 0.5 * warp), 0.0).rg * 2.0 - 1.0;
    vec3 normal = vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.01)), tilt.y);

    // Seen from above, a cliff would stretch its detail. There it is laid on from the side that the cliff faces.
    vec3 height = reliefAt(at), u = vec3(1.0, 0.0, 0.0), v = vec3(0.0, 0.0, 1.0);
    vec2 steep = min(abs(height.yz) / sourceTexel * 1.3, abs(tilt) / normal.y) * (1.0 + 0.3 * warp);
    int along = -1;
    if (max(steep.x, steep.y) > 1.0) {
        along = int(steep.x > steep.y);
        p = uvec2(steep.x > steep.y ? p.y : p.x, uint(int(height.x * float(GROUND_UNITS))));
        u = steep.x > steep.y ? v : u;
        v = vec3(0.0, 1.0, 0.0);
        band.fine *= sqrt(max(steep.x, steep.y));
    }

    Field field;
    Detail noisy = mottle(m, p, band, field);
    Detail strewn = strew(m, p, band, field, min(dot(colour, vec3(0.3, 0.6, 0.1)) / max(colour, 1e-4), 4.0));
    Detail paved = pave(m, paint.top.at + 0.004 * field.fineBend + materials[m].crown * 0.03 * field.broadBend, band);
    float dry = smoothstep(0.03, 0.12, height.x - world.water); // water is as level as the map has it
    if (world.water > 1e30) dry = 1.0 - smoothstep(0.14, 0.22, (colour.b - colour.r) / (colour.b + colour.r + 0.004));
    vec3 factor = mix(vec3(1.0), noisy.factor * strewn.factor * paved.factor, dry);
    vec2 slope = dry * (noisy.slope + strewn.slope + turn(paved.slope, paint.top.direction));
    float worn = 0.04 * field.crowd - 0.2 * paint.marked, bare = surfaceOf(materials[ground].rough + worn, materials[ground].cover);
    vec3 light = colour * factor;

    if (SPLATS) {
        Splatted own = splat(job, at + 0.5 * warp, metres, along, height.x, log2(band.fine / max(job.texel.x, job.texel.y)));
        float each = 1.0 / max(own.weight, 1e-4), share = min(own.weight, 1.0) * dry * (1.0 - paint.colour.a);
        // The mask's materials have sharp edges, and the colour above has been moved to suit those. Weights have none.
        colour = mix(colour, textureLod(colourPages, inSource(at + 0.5 * warp), 0.0).rgb, min(5.0 * share, 1.0));
        // Where other ground shows too, the pictures vary the baked colour, which has the mixture. Where none does they replace it,
        // and its errors of compression with it.
        // As the pictures fade to their mean, the built-in detail takes over from them.
        float faded = 1.0 - own.contrast * each;
        vec3 pictured = toLight(own.colour * each) * mix(vec3(1.0), factor, faded);
        light = colour * mix(factor, min(pictured / max(toLight(own.mean * each), 1e-4), 8.0), share);
        light = mix(light, pictured, smoothstep(0.6, 1.0, share));
        slope = mix(slope, own.slope * each * vec2(1.0, along < 0 ? -1.0 : 1.0) + faded * slope, share);
        bare = mix(bare, own.surface * each, min(own.weight, 1.0));
    }

    normal = normalize(normal - slope.x * u - slope.y * v);
    float decal = surfaceOf(materials[materialOf(paint.nearest)].rough + worn, materials[materialOf(paint.nearest)].cover);
    surface = vec3(normal.xz * 0.5 + 0.5, mix(0.5, mix(bare, decal, paint.colour.a), dry));
    return mix(light, MARKING_LIGHT * mix(vec3(1.0), factor, 0.45), paint.marked);
}

void main() {
    int number = int(gl_WorkGroupID.y), firstSquare = int(gl_WorkGroupID.x) * SQUARES, own = int(gl_LocalInvocationIndex);
    int squares = min(SIDE * SIDE - firstSquare, SQUARES);
    job = jobs[number];
    for (int i = 0; i < squares; i++) {
        ivec2 texel = 8 * ivec2((firstSquare + i) % SIDE, (firstSquare + i) / SIDE) + ivec2(own % 8, own / 8);
        vec3 surface, light = compose(vec2(texel - PAGE_BORDER) + 0.5, surface);
        texels[64 * i + own] = uvec2(packUnorm4x8(vec4(toSRGB(clamp(light, 0.0, 1.0)), 0.0)), packUnorm4x8(vec4(surface, 0.0)));
    }
    barrier();

    // Four invocations for each square make a block of colour each, and the first three of them one of the other channels too.
    if (own >= 4 * squares) return;
    int square = firstSquare + own / 4, corner = own % 4, start = own / 4 * 64, first = number * (PAGE_BYTES / 8 + SIDE * SIDE + 1);
    ivec2 block = ivec2(corner & 1, corner >> 1);
    ivec3 colours[16];
    for (int i = 0; i < 16; i++) colours[i] = ivec3(uvec3(texels[start + 32 * block.y + 4 * block.x + i / 4 * 8 + i % 4].x) >> uvec3(0u, 8u, 16u) & 255u);
    block += 2 * ivec2(square % SIDE, square / SIDE);
    blocks[first + block.y * 2 * SIDE + block.x] = fitBC1(colours);

    if (corner == 3) return;
    ivec4 rows[4];
    for (int i = 0; i < 16; i++) {
        int at = start + i / 4 * 16 + i % 4 * 2;
        uvec4 four = uvec4(texels[at].y, texels[at + 1].y, texels[at + 8].y, texels[at + 9].y) >> 8 * corner & 255u;
        rows[i / 4][i % 4] = 4 * int(four.x + four.y + four.z + four.w);
    }
    blocks[first + (corner < 2 ? PAGE_COLOUR_BYTES / 8 + 2 * square + corner : PAGE_BYTES / 8 + square)] = fitBC4(rows);
}
