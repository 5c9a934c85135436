#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct { float side, square, radius, height, step, slope; } nav_settings;
typedef struct { float corners[24], bottom, top; } prism;

void stb_bc1(unsigned char *out, const unsigned char *blocks, size_t n);
void stb_bc5(unsigned char *out, const unsigned char *blocks, size_t n);
size_t simplify(unsigned *out, const unsigned *indices, size_t n, const float *positions, size_t vertices, size_t target);
int navigation(const float *corners, int triangles, const prism *obstacles, int n, nav_settings s, double *area);

#ifdef __cplusplus
}
#endif
