//go:build baseline

#include "libraries.h"

#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include <Recast.h>
#include <meshoptimizer.h>
#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#include <stb/stb_dxt.h>

void stb_bc1(unsigned char *out, const unsigned char *blocks, size_t n) {
	for (size_t i = 0; i < n; i++) {
		stb_compress_dxt_block(out + 8 * i, blocks + 64 * i, 0, STB_DXT_NORMAL);
	}
}

void stb_bc5(unsigned char *out, const unsigned char *blocks, size_t n) {
	for (size_t i = 0; i < n; i++) {
		stb_compress_bc5_block(out + 16 * i, blocks + 32 * i);
	}
}

size_t simplify(unsigned *out, const unsigned *indices, size_t n, const float *positions, size_t vertices, size_t target) {
	return meshopt_simplify(out, indices, n, positions, vertices, 12, target, 1, 0, nullptr);
}

template <class T> static auto own(T *object, void (*release)(T *)) { return std::unique_ptr<T, void (*)(T *)>(object, release); }

// The steps of Recast's own sample, with monotone regions (its quickest), and without the filters and the detail mesh,
// for which ours has no equal.
int navigation(const float *corners, int triangles, const prism *obstacles, int n, nav_settings s, double *area) {
	const float layer = 0.1f; // metres
	const int side = int(s.side / s.square), height = int(std::ceil(s.height / layer)), step = int(s.step / layer + 0.5f);
	rcContext context(false);
	float low[3], high[3];
	rcCalcBounds(corners, 3 * triangles, low, high);
	low[0] = low[2] = 0, high[0] = high[2] = s.side;

	std::vector<int> indices(3 * triangles);
	std::iota(indices.begin(), indices.end(), 0);
	std::vector<unsigned char> areas(triangles);
	rcMarkWalkableTriangles(&context, s.slope, corners, 3 * triangles, indices.data(), triangles, areas.data());
	auto solid = own(rcAllocHeightfield(), rcFreeHeightField);
	if (!rcCreateHeightfield(&context, *solid, side, side, low, high, s.square, layer) ||
		!rcRasterizeTriangles(&context, corners, areas.data(), triangles, *solid, step)) {
		return 0;
	}

	auto open = own(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
	auto contours = own(rcAllocContourSet(), rcFreeContourSet);
	auto mesh = own(rcAllocPolyMesh(), rcFreePolyMesh);
	if (!rcBuildCompactHeightfield(&context, height, step, *solid, *open)) {
		return 0;
	}
	for (const prism *p = obstacles; p < obstacles + n; p++) {
		rcMarkConvexPolyArea(&context, p->corners, 8, p->bottom - s.height, p->top - s.step, RC_NULL_AREA, *open);
	}
	if (!rcErodeWalkableArea(&context, int(std::ceil(s.radius / s.square)), *open) ||
		!rcBuildRegionsMonotone(&context, *open, 0, 8 * 8, 20 * 20) ||
		!rcBuildContours(&context, *open, 1.3f, 0, *contours) ||
		!rcBuildPolyMesh(&context, *contours, 6, *mesh)) {
		return 0;
	}
	for (int i = 0; i < mesh->npolys; i++) {
		const unsigned short *polygon = mesh->polys + 2 * mesh->nvp * i, *a = mesh->verts + 3 * polygon[0];
		for (int k = 2; k < mesh->nvp && polygon[k] != RC_MESH_NULL_IDX; k++) {
			const unsigned short *b = mesh->verts + 3 * polygon[k - 1], *c = mesh->verts + 3 * polygon[k];
			*area += std::abs((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])) * s.square * s.square / 2;
		}
	}
	return mesh->npolys;
}
