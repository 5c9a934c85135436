#version 460
// The bounding box of an instance that has moved since the last frame.
#include "common/frame.glsl"

// The Motion of internal/models: the rows of the matrices that take the box, from -1 to 1, to metres from this frame's camera.
layout(location = 0) in vec4 now[3];
layout(location = 3) in vec4 then[3];

layout(location = 0) flat out mat3x4 toBox;
layout(location = 3) flat out mat3x4 fromBoxThen;

void main() {
    mat4 fromBox = transpose(mat4(now[0], now[1], now[2], vec4(0.0, 0.0, 0.0, 1.0)));
    toBox = mat3x4(transpose(inverse(fromBox)));
    fromBoxThen = mat3x4(then[0], then[1], then[2]);
    // A strip of fourteen corners covers a cube. These are its twelve triangles, all wound the same way.
    int triangle = gl_VertexIndex / 3, corner = gl_VertexIndex % 3, bit = 1 << triangle + ((triangle & 1) == 0 ? corner : 2 - corner);
    vec3 at = vec3(notEqual(ivec3(0x287a, 0x02af, 0x31e3) & bit, ivec3(0))) * 2.0 - 1.0;
    gl_Position = project((fromBox * vec4(at, 1.0)).xyz);
}
