// What both stages of the backdrop know.
#define LAND_SET 1
#include "horizon/land.glsl"

layout(push_constant) uniform Backdrop {
    Land land;
    ivec2 gridCamera; // the point of the grid that is nearest to the camera
    vec2 quad;        // metres between points
    vec2 gridOffset;  // of gridCamera from the camera
    vec2 chosenFrom;  // likewise, of the camera that the patches were chosen for,
    vec2 openSea;     // (a point of the world that has its colour)
    float above;      // and that camera's height above all ground
    float perMorph;   // 1 / the distance at which the finest patches have the shape of their parents
    float clearance;  // as frame.clearance
    float mean;       // the height of all the world's ground
} backdrop;
