// Reads a vertex of a cluster from its page, which internal/cluster/page.go lays out.

layout(set = 1, binding = 1) uniform usamplerBuffer buckets; // two texels each
layout(set = 1, binding = 2) uniform usamplerBuffer cache;

const uint HAS_UV = 1u << 8, HAS_TANGENT = 2u << 8, HAS_COLOUR = 4u << 8;

uint clusterMaterial, clusterFormat; // see Bucket
uvec4 head;                          // the vertex's first four words
uvec3 tail;                          // and up to three more

// Sets those, and returns the position in grid space.
vec3 loadVertex() {
    uvec4 bucket = texelFetch(buckets, 2 * (gl_VertexIndex >> VERTEX_BITS) + 1);
    clusterMaterial = bucket.y;
    clusterFormat = bucket.w;
    uint word = bucket.z + (uint(gl_VertexIndex) & (1u << VERTEX_BITS) - 1u) * (clusterFormat & 255u);
    ivec3 at = min(int(word / 4u) + ivec3(0, 1, 2), textureSize(cache) - 1);
    uvec4 a = texelFetch(cache, at.x), b = texelFetch(cache, at.y), c = texelFetch(cache, at.z);
    bvec4 two = bvec4((word & 2u) != 0u), one = bvec4((word & 1u) != 0u);
    a = mix(a, uvec4(a.zw, b.xy), two);
    b = mix(b, uvec4(b.zw, c.xy), two);
    head = mix(a, uvec4(a.yzw, b.x), one);
    tail = mix(b.xyz, b.yzw, one.xyz);
    return vec3(head.x & 0x1fffffu, (head.x >> 21 | head.y << 11) & 0x1fffffu, head.y >> 10);
}

vec3 unpackDirection(uint word) {
    vec2 e = vec2(word & 1023u, word >> 10 & 1023u) / 511.0 - 1.0;
    vec3 n = vec3(e, 1.0 - abs(e.x) - abs(e.y));
    if (n.z < 0.0) n.xy = (1.0 - abs(e.yx)) * mix(vec2(-1.0), vec2(1.0), greaterThanEqual(e, vec2(0.0)));
    return normalize(n);
}

// The normal, and the openness.
vec4 vertexNormal() { return vec4(unpackDirection(head.z), float(head.z >> 24) / 255.0); }

vec2 vertexUV() { return (clusterFormat & HAS_UV) == 0u ? vec2(0.0) : uintBitsToFloat(uvec2(head.w, tail.x)); }

vec4 vertexTangent() {
    if ((clusterFormat & HAS_TANGENT) == 0u) return vec4(0.0);
    uint word = (clusterFormat & HAS_UV) == 0u ? head.w : tail.y;
    return vec4(unpackDirection(word), (word & 1u << 20) == 0u ? 1.0 : -1.0);
}

// The colour is the last word.
vec4 vertexRGBA() {
    uint words = clusterFormat & 255u;
    return (clusterFormat & HAS_COLOUR) == 0u ? vec4(1.0) : unpackUnorm4x8(words == 4u ? head.w : words == 5u ? tail.x : words == 6u ? tail.y : tail.z);
}
