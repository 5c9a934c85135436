#version 460
// The bounds of something that should be in the picture and is not. Its pixels count against sharpness.
#include "frame.glsl"
#include "instance.glsl"

layout(push_constant) uniform Bounds { vec4 low, high; } bounds;

void main() {
    // A cube is twelve triangles; corner c is high along the axes whose bits are set in c.
    const int CORNERS[36] = int[](0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5);
    vec3 pick = vec3(ivec3(CORNERS[gl_VertexIndex]) >> ivec3(0, 1, 2) & 1);
    gl_Position = project(placed(mix(bounds.low.xyz, bounds.high.xyz, pick)));

    // From inside the bounds, the missing thing could be in front of anything.
    vec3 p = -placement.xyz / placement.w;
    vec3 camera = vec3(p.x * heading.y + p.z * heading.x, p.y, p.z * heading.y - p.x * heading.x);
    if (camera == clamp(camera, bounds.low.xyz, bounds.high.xyz)) gl_Position.z = 0.999 * gl_Position.w;
}
