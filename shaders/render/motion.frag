#version 460
// Gives the pixels of a moving instance their motion vectors. They are those that show an object, at a point within its bounds.
// All other pixels move only with the camera, and temporal.frag finds that from their depths.
#include "common/frame.glsl"
#include "render/screen.glsl"
#include "render/temporal.glsl"

layout(location = 0) flat in mat3x4 toBox;
layout(location = 3) flat in mat3x4 fromBoxThen;

layout(location = 0) out vec4 motion; // from here to there, in the picture; and 1

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec3 inBox = vec4(unbend(pointAt(gl_FragCoord.xy, texelFetch(depths, at, 0).r)), 1.0) * toBox;
    if (texelFetch(feedbackImage, at, 0).z < FEEDBACK_TEXTURE_PAGE || any(greaterThan(abs(inBox), vec3(1.0)))) discard;
    vec2 here = 0.5 * (gl_FragCoord.xy * frame.perPixel - frame.jitter);
    motion = vec4(placeBefore(bend(vec4(inBox, 1.0) * fromBoxThen + before.moved)) - here, 1.0, 1.0);
}
