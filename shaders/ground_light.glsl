// The light on a pixel of terrain. It needs frame.glsl and light.glsl.

// Returns the finished pixel, given the ground's linear albedo, its unit normal, its roughness from 0 to 1, its place,
// and the haze in front of it. It takes derivatives, so all of a quad must call it.
vec4 shadeGround(vec3 albedo, vec3 normal, float roughness, vec3 position, vec4 air) {
    return display(shade(albedo, normal, 1.0) * (1.0 - air.a) + air.rgb);
}
