#version 460
#include "proxies/vertex.glsl"
#include "debug/view.glsl"

void main() {
    placeVertex();
    if (SOLID && VIEW == VIEW_ALBEDO) surface.rgb = decodeSRGB(unpackUnorm4x8(texelFetch(records, gl_VertexIndex).w).rgb);
}
