// Sampling the virtual texture for a pixel.
#include "vt/pages.glsl"

// Filters a page along a line, given in its texels. The sampler's own anisotropy would do that too, but how far it
// reaches is up to the driver, and one texel past the border lies another page.
Ground readPage(Page page, uint entry, vec2 line) {
    vec2 texel = page.within * float(PAGE_TEXELS);
    int taps = min(int(length(line) / 1.5 + 1.8), window.anisotropy);
    Ground g = Ground(vec3(0.0), vec2(0.0), 0.0);
    for (int i = 0; i < taps; i++) {
        float along = (float(i) - 0.5 * float(taps - 1)) / float(max(taps - 1, 1));
        g.albedo += textureLod(colourPages, inCache(entry, texel + along * line), 0.0).rgb / float(taps);
    }
    taps = (taps + 1) / 2; // the other planes have texels twice as large
    for (int i = 0; i < taps; i++) {
        float along = (float(i) - 0.5 * float(taps - 1)) * 0.6;
        g.tilt += (textureLod(normalPages, inCache(entry, texel + along * line), 0.0).rg * 2.0 - 1.0) / float(taps);
    }
    g.surface = page.level < 0 ? textureLod(surfacePages, inCache(entry, texel), 0.0).r : guessSurface(g.albedo);
    return g;
}

// A pixel covers an ellipse of the texture. Returns its long axis, and log2 of the width that a few taps along that
// axis need in order to cover it. Both are in texels of the bottom level.
float footprint(vec2 at, out vec2 axis) {
    const float FAR = 268435456.0; // keeps the fourth powers finite
    vec2 dx = clamp(dFdx(at) * float(PAGE_TEXELS), -FAR, FAR), dy = clamp(dFdy(at) * float(PAGE_TEXELS), -FAR, FAR);
    vec2 squares = dx * dx + dy * dy;
    float skew = dx.x * dx.y + dy.x * dy.y, mean = 0.5 * (squares.x + squares.y);
    float gap = length(vec2(0.5 * (squares.x - squares.y), skew)), major = mean + gap;
    axis = squares.x > squares.y ? vec2(major - squares.y, skew) : vec2(skew, major - squares.x);
    axis *= sqrt(major / max(dot(axis, axis), 1e-20));
    return 0.5 * log2(max(max(mean - gap, major / float(window.anisotropy * window.anisotropy)), 1e-6));
}

const Page NO_PAGE = Page(-128, ivec2(0), vec2(0.0));

struct VirtualSample {
    Ground ground;
    int ideal;   // the level that the pixel's footprint asks for
    bool sharp;  // at least half of the sample comes from within a level of that
    Page wanted; // on the ideal level, or coarser because of the bias or the window's size
    Page shown;  // the finest page that contributes to the sample
};

VirtualSample sampleVirtual(vec2 metres) {
    vec2 at = (metres - window.offset) * window.perMetre, axis;
    float log2Width = footprint(at, axis);
    int ideal = clamp(int(log2Width) + window.bottom, window.bottom, window.top);
    VirtualSample s = VirtualSample(Ground(vec3(0.0), vec2(0.0), 0.0), ideal, false, NO_PAGE, NO_PAGE);
    log2Width = clamp(log2Width + window.bias, float(layerOf(window.finest)), float(layerOf(window.top)));
    // The taps are spread over what the filter's own width leaves of the ellipse, and the border has room for.
    float major = length(axis), width = exp2(log2Width);
    vec2 line = axis / max(major, 1e-6) * clamp(major - width, 0.0, float(window.anisotropy - 1) * width);

    at = clamp(at, window.low, window.high);
    float inWindow = ceil(log2(max(max(abs(at.x), abs(at.y)) / float(TABLE_SIDE / 2 - 2), 1.0)));
    s.wanted = pageAt(at, min(int(max(log2Width, inWindow)) + window.bottom, window.top));

    // Each resident page takes its share of what the finer ones have left: a part if the pixel lies between its
    // level and the next, which is trilinear filtering, or if it is still fading in. Otherwise it takes all.
    float left = 1.0, near = 0.0;
    for (int level = s.wanted.level; left > 0.0 && level <= window.top; level++) {
        Page page = pageAt(at, level);
        uint entry = entryOf(page);
        while (entry == 0u && level < window.top) {
            page = pageAt(at, ++level);
            entry = entryOf(page);
        }
        float share = left * min(float(layerOf(level) + 1) - log2Width, 1.0) * (1.0 - float(entry >> 16 & 3u) / float(FADE_STEPS));
        if (left - share < 1.0 / 256.0) share = left;
        Ground g = readPage(page, entry, line / float(1 << layerOf(level)));
        s.ground = Ground(s.ground.albedo + share * g.albedo, s.ground.tilt + share * g.tilt, s.ground.surface + share * g.surface);
        left -= share;
        if (level <= s.ideal + 1) near += share;
        if (s.shown.level == NO_PAGE.level) s.shown = page;
    }
    s.sharp = near >= 0.5;
    return s;
}
