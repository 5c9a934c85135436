// Reads what the occlusion pass has found. It needs screen.glsl and light.glsl.

// The shares of the sun, of the sky and of the haze's sunlight that are hidden at a pixel. Of the four nearest samples, those at
// the pixel's own depth count most.
vec3 hiddenAt(ivec2 pixel, float depth) {
    ivec2 from = pixel - occlusionCorner(), last = textureSize(occlusion, 0) - 1;
    vec2 between = 0.5 * vec2(from & 1);
    float log2Depth = log2(max(depth, 1e-9));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 corner = ivec2(i & 1, i >> 1);
        vec4 found = texelFetch(occlusion, clamp((from >> 1) + corner, ivec2(0), last), 0);
        vec2 near = abs(vec2(1 - corner) - between) + 0.02;
        float apart = found.w - log2Depth;
        sum += vec4(found.xyz, 1.0) * (near.x * near.y / (0.002 + apart * apart));
    }
    return sum.xyz / sum.w;
}

// The light that some haze loses where the sun is hidden from a share of it. In the shade, only the sky lights it.
vec3 hazeLost(vec4 air, float hidden) { return max(air.rgb - SKY_LIGHT * vec3(0.5, 0.6, 0.78) * air.a, 0.0) * (0.96 * hidden); }
