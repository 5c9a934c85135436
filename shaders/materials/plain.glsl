// A plain material: matte, and either one colour or one texture. Foliage and walls are, and they fill most pixels.

struct Surface {
    vec3 albedo, emission;
    float opacity;
    float mip, pageEdge; // the one shown, and the pixels to the edge of its page
    bool sharp;
};

Surface objectSurface() {
    Texel t = flatTexel(vec4(uintBitsToFloat(material), 1.0));
    if (hasMap(COLOUR_MAP)) t = sampleTexture(COLOUR_MAP, material.x, material.yz, 0u, uv, mat2(dFdx(uv), dFdy(uv)), false);
    if (dropped(t.value.a, 0.5)) discard;
    return Surface(MASKED ? t.value.rgb / t.value.a : t.value.rgb, vec3(0.0), 1.0, t.shown, t.paged.edge, report(material.x, t, t.paged.request));
}

vec4 shadeSurface(Surface s) {
#ifdef PER_PIXEL
    vec3 normal = normalize(normalAndOpenness.xyz + 1e-6);
    if (PLANT) {
        float leaf = leafiness(s.albedo);
        Shaded plant = shadePlantHere(s.albedo, normal, leaf, lightHere(normal, leaf));
        return finish(plant.light, plant.sunShare, air);
    }
    Light lit = illuminate(normal, normalAndOpenness.w, lightHere(normal, 0.0));
    return finish(s.albedo * tint(light.x) * total(lit), sunShare(lit), air);
#else
    return finish(s.albedo * light, 0.0, air);
#endif
}
