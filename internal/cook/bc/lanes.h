// Vectors with one block in each lane. Operators work on all lanes at once, and a comparison gives -1 where it holds.
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#pragma STDC FP_CONTRACT OFF

// GCC does not keep the stack aligned for 32-byte vectors on Windows, and then crashes on its own spills.
#ifdef _WIN32
#define LANES 4
#define EPI32(op, a, b) (ints) _mm_##op##_epi32((__m128i)(a), (__m128i)(b))
#else
#define LANES 8
#define EPI32(op, a, b) (ints) _mm256_##op##_epi32((__m256i)(a), (__m256i)(b))
#endif

// Only functions marked so may use AVX2, and Go calls them only if the processor has it.
#define AVX2 __attribute__((target("avx2")))
#define INLINE static inline __attribute__((always_inline)) AVX2

typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef float floats __attribute__((vector_size(4 * LANES)));

INLINE floats real(ints v) { return __builtin_convertvector(v, floats); }
INLINE ints whole(floats v) { return __builtin_convertvector(v, ints); }
INLINE ints all(int32_t v) { return (ints){0} + v; }
INLINE ints least(ints a, ints b) { return EPI32(min, a, b); }
INLINE ints most(ints a, ints b) { return EPI32(max, a, b); }
INLINE ints clamp(ints v, int32_t last) { return least(most(v, all(0)), all(last)); }
INLINE ints pick(ints where, ints yes, ints no) { return (where & yes) | (~where & no); }

// nearest is that of fit.go.
INLINE ints nearest(ints t, floats half_steps, int32_t last) { return clamp((whole(real(t) * half_steps) + 1) >> 1, last); }

// A cursor goes through an image's blocks, a vector of them at a time.
typedef struct {
	const uint8_t *next;
	size_t texel, width, column, left; // bytes, texels, texels, blocks
	const uint8_t *corner[LANES];
} cursor;

// advance points the lanes at the next blocks and returns how many there were. Spare lanes repeat the first.
INLINE size_t advance(cursor *c) {
	size_t n = c->left < LANES ? c->left : LANES;
	for (size_t l = 0; l < n; l++) {
		c->corner[l] = c->next;
		c->next += 4 * c->texel;
		if ((c->column += 4) == c->width) {
			c->column = 0, c->next += 3 * c->width * c->texel;
		}
	}
	for (size_t l = n; l < LANES; l++) {
		c->corner[l] = c->corner[0];
	}
	c->left -= n;
	return n;
}

// load reads the word at an offset from the corner of each lane's block.
INLINE words load(const cursor *c, size_t offset) {
	words v;
	for (int l = 0; l < LANES; l++) {
		uint32_t word;
		memcpy(&word, c->corner[l] + offset, 4);
		v[l] = word;
	}
	return v;
}

// store writes n blocks, each of which is the same lane of count vectors.
INLINE uint8_t *store(uint8_t *out, size_t n, const words *parts, int count) {
	for (size_t l = 0; l < n; l++) {
		for (int i = 0; i < count; i++, out += 4) {
			uint32_t word = parts[i][l];
			memcpy(out, &word, 4);
		}
	}
	return out;
}
