// The distances of the air table's slices, in kilometres. The last is AIR_REACH. Those of the others grow as the fourth power of
// their numbers, up to this one. For a ray that points down it lies just below the lowest ground, so that the ground keeps its place
// among the slices, and shows no rings from high up. rise and skyline are the sines of the ray's elevation and the horizon's.
float hazeReach(float rise, float skyline) {
    float altitude = 0.5 * EARTH_RADIUS * skyline * skyline;
    return 1.0 / (max(skyline - rise, 0.0) / (1.03 * altitude + 0.3) + 1.3 / AIR_REACH);
}
