#version 460
// A workgroup is one tile of one grid, and an invocation one of its cells. It finds what stands there, if anything, and the tile's
// plants are packed together in the order of their cells.
#include "common/frame.glsl"
#include "common/light.glsl"
#include "vt/pages.glsl"
#include "terrain/canopy.glsl"
#include "grass/plant.glsl"

layout(local_size_x = GRASS_TILE, local_size_y = GRASS_TILE) in;

struct Command { uint indices, instances, firstIndex, vertexOffset, firstInstance; };

layout(set = 1, binding = 0) writeonly buffer Plants { Plant plants[]; };
layout(set = 1, binding = 1) buffer Commands {
    uint count, triangles, unused[3];
    Command commands[]; // the tiles' blades, and then their solids
};
layout(set = 1, binding = 2) uniform sampler2D heights;

const int NOTHING = -1, TUFT = 0, SOLID = 1, WORDS = GRASS_TILE * GRASS_TILE / 32;

shared uint taken[2 * WORDS]; // a bit for each cell that has a tuft, and then for each that has a solid
shared uint firsts[2], segments;

// Returns the ground's height, or one far out of reach where the map has none.
float heightAt(vec2 at) {
    vec2 size = vec2(textureSize(heights, 0)), texel = (0.5 + 0.5 * (at - grid.mapCentre) / grid.mapRadius) * size - 0.5, f = fract(texel);
    vec4 depths = textureGather(heights, (floor(texel) + 1.0) / size);
    vec4 weights = vec4(1.0 - f.x, f.x, f.x, 1.0 - f.x) * vec4(f.y, f.y, 1.0 - f.y, 1.0 - f.y) * sign(depths) + 1e-6 * sign(depths);
    return (dot(depths, weights) / max(dot(weights, vec4(1.0)), 1e-9) - 0.5) * MAP_DEPTH;
}

bool inView(vec3 centre, float radius) {
    vec2 tangents = vec2(frame.tanX, frame.tanY), across = abs(vec2(dot(centre, frame.right), dot(centre, frame.up)));
    return all(lessThan(across - dot(centre, frame.forward) * tangents, radius * sqrt(1.0 + tangents * tangents)));
}

// Noise from 0 to 1 that is fixed to the world, with a wavelength of 2^shift cells of the finest grid.
float patches(ivec2 cell, int shift, vec2 offset) {
    return smoothNoise(vec2(cell & (256 << shift) - 1) / float(1 << shift) + offset);
}

int grow(out Plant plant, out float range) {
    int level = int(gl_WorkGroupID.z), cells = 1 << level;
    ivec2 firstTile = (grid.cell - (grid.side - 1) * GRASS_TILE / 2 * cells) >> findMSB(GRASS_TILE) + level;
    ivec2 own = firstTile * GRASS_TILE + ivec2(gl_GlobalInvocationID.xy);
    uint hash = mixBits(uint(own.x) + mixBits(uint(own.y) * uint(GRASS_LEVELS) + uint(level)));
    vec4 place = unpackUnorm4x8(hash), luck = dice(hash + 1u);
    vec2 at = (vec2(own * cells - grid.cell) + place.xy * float(cells) - grid.fraction) * GRASS_CELL;
    vec3 root = vec3(at.x, heightAt(at), at.y);

    range = length(root);
    float reach = min(grid.fullReach * exp2(float(level + 1 - GRASS_LEVELS)), grid.reach) * (0.5 + 0.5 * place.z);
    if (range >= reach || !inView(root + vec3(0.0, 0.3, 0.0), 0.75)) return NOTHING;
    float grown;
    Ground ground = sampleCover(at, grown);
    float grassy = grassiness(ground.surface), stony = stoniness(ground.surface) + 0.004 * grassy;
    if (grassy + stony <= 0.0) return NOTHING;
    grown *= (1.0 - smoothstep(0.72, 1.0, range / reach));

    ivec2 cell = own * cells + ivec2(place.xy * float(cells));
    ivec2 turned = ivec2(cell.x + cell.y, cell.x - cell.y);
    float clump = patches(turned, 3, vec2(0.0)), swathe = patches(cell, 5, vec2(71.0, 13.0)), field = patches(turned, 8, vec2(19.0, 101.0));
    float blooming = smoothstep(0.42, 0.8, 0.6 * patches(turned, 6, vec2(5.0, 47.0)) + 0.4 * field);
    uint seed = hash >> 16 & ~(LEVEL_BITS | FLOWER_BIT) | uint(level);

    int kind = TUFT;
    vec3 albedo = ground.albedo;
    float size = (0.13 + 0.2 * clump * clump + 0.17 * swathe + 0.14 * field) * (0.8 + 0.4 * luck.y) * (0.45 + 0.55 * grassy);
    if (luck.x < stony * (0.25 + 0.6 * swathe)) {
        kind = SOLID;
        size = 0.03 * pow(1.75, float(level)) * (0.6 + 1.3 * luck.y * luck.y * luck.y);
    } else if (luck.z * (1.5 - clump) >= 1.5 * grassy) {
        return NOTHING;
    } else if (luck.w < grassy * grassy * (0.015 + 0.3 * blooming) && level > 0) {
        // Flowers of one species stand together.
        const vec3 PETALS[] = {vec3(0.8, 0.52, 0.02), vec3(0.8, 0.8, 0.74), vec3(0.8, 0.8, 0.74), vec3(0.3, 0.17, 0.6)};
        kind = SOLID;
        seed |= FLOWER_BIT;
        size = 0.06 + 1.05 * size;
        albedo = PETALS[int(clamp(5.0 * patches(cell, 6, vec2(131.0, 7.0)) + 1.6 * place.w - 1.5, 0.0, 3.0))];
    } else {
        // Tall grass is lusher, and the short between it has dried.
        float dry = 0.9 * (0.5 - clump) + 0.6 * (0.5 - swathe) + 0.7 * (place.w - 0.5);
        albedo *= (1.0 + dry * vec3(0.5, 0.26, 0.05)) * meadowTint(root, 0.0);
    }

    // Gusts roll downwind, at about 3 m/s.
    float gust = patches(cell, 6, -vec2(1.0, -1.0) * daylight.seconds * 256.0 / float(WAVE_SECONDS));
    gust = 0.65 * gust + 0.35 * patches(cell, 4, -vec2(6.0, -4.0) * daylight.seconds * 256.0 / float(WAVE_SECONDS));
    vec4 air = haze(root);
    plant = Plant(root, packUnorm2x16(vec2(0.0, gust)) | seed, packUnorm4x8(vec4(sqrt(albedo), size * grown / TALLEST)),
                  packUnorm4x8(vec4(0.5 + 0.5 * ground.tilt, landLight(root))), uvec2(packHalf2x16(air.xy), packHalf2x16(air.zw)));
    return kind;
}

// Counts the cells before one that have a plant of a kind.
uint before(int kind, uint cell) {
    int sum = 0;
    for (int word = 0; word < WORDS; word++) {
        int bits = clamp(int(cell) - 32 * word, 0, 32);
        sum += bitCount(taken[kind * WORDS + word] & (bits == 32 ? ~0u : (1u << bits) - 1u));
    }
    return uint(sum);
}

// Takes room for a tile's plants of one kind, and writes the command that draws them. See internal/grass/mesh.go for the indices.
void command(int kind) {
    const uint TILE_PLANTS = uint(GRASS_TILE * GRASS_TILE), SOLID_INDICES = uint(12 * SOLID_SIDES), TUFT_INDICES = uint(3 * GRASS_BLADES);
    uint number = before(kind, TILE_PLANTS), first = number > 0u ? atomicAdd(count, number) : 0u, coarser = segments - 1u;
    firsts[kind] = first;
    number = first + number <= uint(grid.capacity) ? number : 0u;
    Command c = Command(number * SOLID_INDICES, min(number, 1u), 0u, first * uint(SOLID_VERTICES), 0u);
    if (kind == TUFT) {
        c = Command(number * TUFT_INDICES * (2u * segments - 1u), c.instances, TILE_PLANTS * (SOLID_INDICES + TUFT_INDICES * coarser * coarser),
                    first * uint(GRASS_BLADES * BLADE_VERTICES), segments);
    }
    if (number > 0u) atomicAdd(triangles, c.indices / 3u);
    commands[kind * grid.tiles + (int(gl_WorkGroupID.z) * grid.side + int(gl_WorkGroupID.y)) * grid.side + int(gl_WorkGroupID.x)] = c;
}

void main() {
    uint cell = gl_LocalInvocationIndex;
    if (cell < uint(2 * WORDS)) taken[cell] = 0u;
    if (cell == 0u) segments = 1u;
    barrier();

    Plant plant;
    float range;
    int kind = grow(plant, range);
    if (kind != NOTHING) atomicOr(taken[uint(kind * WORDS) + cell / 32u], 1u << cell % 32u);
    // A blade needs a second segment when it is about 16 pixels tall, and a third at 45.
    if (kind == TUFT && range < 0.022 * frame.focal) atomicMax(segments, range < 0.008 * frame.focal ? 3u : 2u);
    barrier();

    if (cell < 2u) command(int(cell));
    barrier();

    if (kind == NOTHING) return;
    uint place = firsts[kind] + before(kind, cell);
    if (place < uint(grid.capacity)) plants[place] = plant;
}
