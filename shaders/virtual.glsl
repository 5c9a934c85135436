// Sampling the virtual texture. A place in it is given in pages of level 0 from the windows' centre, which keeps
// float32 exact enough anywhere in any world.

layout(set = 0, binding = 1) uniform usampler2DArray pageTable; // one layer for each level
layout(set = 0, binding = 2) uniform sampler2DArray colourPages;
layout(set = 0, binding = 3) uniform sampler2DArray normalPages;

struct Page {
    int level;
    ivec2 id;
    vec2 within; // 0 to 1
};

Page pageAt(vec2 at, int level) {
    vec2 p = (vec2(frame.pageCentre & ((1 << level) - 1)) + frame.pageFraction + at) / float(1 << level);
    vec2 whole = floor(p);
    return Page(level, (frame.pageCentre >> level) + ivec2(whole), p - whole);
}

// An entry is a slot (x and y in 4 bits each, then layer + 1 in 8) and the bits of the page's x and z that the
// window's wrapping loses (8 each). Checking those lets the window move without any entry being rewritten.
uint slotOf(Page page) {
    uint entry = texelFetch(pageTable, ivec3(page.id & (TABLE_SIDE - 1), page.level), 0).r;
    uvec2 tag = uvec2(page.id / TABLE_SIDE) & 255u;
    return entry >> 16 == (tag.x | tag.y << 8) ? entry & 0xffffu : 0u;
}

struct Ground {
    vec3 albedo;
    vec2 tilt; // x and z of the normal
};

Ground readPage(Page page, uint slot) {
    // Rounded to the 8 bits that filtering resolves, so that adding the slot's corner loses nothing.
    vec2 texel = floor(page.within * float(PAGE_TEXELS * 256)) / 256.0;
    vec2 corner = vec2(uvec2(slot, slot >> 4) & 15u) * float(PAGE_SIDE) + float(PAGE_BORDER);
    vec3 uv = vec3((corner + texel) / float(ATLAS_SIDE), float(slot >> 8) - 1.0);
    return Ground(textureLod(colourPages, uv, 0.0).rgb, textureLod(normalPages, uv, 0.0).rg * 2.0 - 1.0);
}

struct VirtualSample {
    Ground ground;
    int ideal;   // the level that the pixel's footprint asks for
    Page wanted; // the same, unless that lies outside its window
    Page shown;
};

VirtualSample sampleVirtual(vec2 metres) {
    vec2 at = (metres - frame.pageOffset) * frame.pagesPerMetre;
    vec2 dx = dFdx(at), dy = dFdy(at);
    float mip = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)) * float(PAGE_TEXELS * PAGE_TEXELS), 1.0));
    mip = min(mip, float(frame.pageTop));
    at = clamp(at, -vec2(frame.pageCentre) - frame.pageFraction + 1.0 / 1024.0, frame.pageLast - 1.0 / 1024.0);
    float inWindow = ceil(log2(max(max(abs(at.x), abs(at.y)) / float(TABLE_SIDE / 2 - 2), 1.0)));

    VirtualSample s;
    s.ideal = int(mip);
    s.wanted = pageAt(at, min(int(max(mip, inWindow)), frame.pageTop));
    s.shown = s.wanted;
    uint slot = slotOf(s.shown);
    while (slot == 0u && s.shown.level < frame.pageTop) {
        s.shown = pageAt(at, s.shown.level + 1);
        slot = slotOf(s.shown);
    }
    s.ground = readPage(s.shown, slot);

    // Trilinear filtering is a second lookup, since the next level lies anywhere in the cache.
    float blend = mip - float(s.shown.level);
    if (blend > 0.0) {
        Page parent = pageAt(at, s.shown.level + 1);
        slot = slotOf(parent);
        if (slot != 0u) {
            Ground coarser = readPage(parent, slot);
            s.ground = Ground(mix(s.ground.albedo, coarser.albedo, blend), mix(s.ground.tilt, coarser.tilt, blend));
        }
    }
    return s;
}
