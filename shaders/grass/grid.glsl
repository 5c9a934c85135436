// Where the grass's cells and its map of heights lie in this frame. See internal/grass.

layout(push_constant) uniform Grid {
    ivec2 cell;      // the camera's, in the finest grid,
    vec2 fraction;   // and its place within that
    vec2 mapCentre;  // metres from the camera
    float mapRadius;
    float reach;     // metres at which the last blade has shrunk away
    float fullReach; // the same for the grids as they are laid out, which may be further than there are pages
    int side;        // tiles along a grid
    int capacity;    // plants
    int tiles;
} grid;

// The map of heights holds depths from 0 to 1 for so many metres, half of them below the camera. It is 0 where no ground is in view.
const float MAP_DEPTH = 512.0;
