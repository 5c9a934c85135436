//go:build amd64 && cgo

// The encoders of fit.go and bc4.go, for several blocks at once. The names and the arithmetic are theirs, and so are
// the explanations. A lane cannot return early, so it goes on with harmless values and its result is picked at the end.
#include "lanes.h"

typedef struct { ints r, g, b; } colours;
typedef struct { floats r, g, b; } vector;
typedef struct { ints from, to; words steps; } line;

#define DOT(v, w) ((v).r * (w).r + (v).g * (w).g + (v).b * (w).b)

INLINE vector times(colours v, floats f) { return (vector){real(v.r) * f, real(v.g) * f, real(v.b) * f}; }
INLINE vector minus(vector v, vector w) { return (vector){v.r - w.r, v.g - w.g, v.b - w.b}; }
INLINE vector reals(colours v) { return (vector){real(v.r), real(v.g), real(v.b)}; }
INLINE ints pack(ints r, ints g, ints b) { return r << 11 | g << 5 | b; }
INLINE ints widen(ints code, int bits) { return code << (8 - bits) | code >> (2 * bits - 8); }

INLINE colours principal_axis(ints rr, ints gg, ints bb, ints rg, ints rb, ints gb) {
	vector red = reals((colours){rr, rg, rb}), green = reals((colours){rg, gg, gb}), blue = reals((colours){rb, gb, bb});
	ints r = (rr > gg) & (rr > bb), b = bb > gg;
	vector v = reals((colours){pick(r, rr, pick(b, rb, rg)), pick(r, rg, pick(b, gb, gg)), pick(r, rb, pick(b, bb, gb))});
	v = (vector){DOT(red, v), DOT(green, v), DOT(blue, v)};
	v = (vector){DOT(red, v), DOT(green, v), DOT(blue, v)};
	floats trace = red.r + real(most(gg, -(rr + bb == 0))) + blue.b, scale = 2048 / (trace * trace * trace);
	return (colours){whole(v.r * scale), whole(v.g * scale), whole(v.b * scale)};
}

INLINE ints below(floats value, int bits) {
	ints v = clamp(whole(value), 255), code = v >> (8 - bits);
	return least(code + (widen(code, bits) > v), all((1 << bits) - 2));
}

INLINE void ends(floats mean_step, floats variance, int bits, floats mean, floats rise, ints *from, ints *to) {
	floats start = mean - rise * mean_step;
	ints a = below(start, bits), b = below(start + rise, bits), best = all(INT32_MAX);
	for (int choice = 0; choice < 4; choice++) {
		floats first = real(widen(a + choice / 2, bits)), r = real(widen(b + choice % 2, bits)) - first;
		floats m = first + r * mean_step - mean;
		best = least(best, whole((m * m + variance * (r - rise) * (r - rise)) * 256) << 2 | choice);
	}
	*from = a + (best >> 1 & 1), *to = b + (best & 1);
}

INLINE ints mix(const int32_t *table, floats value) {
	ints at = whole(value + 0.5f), found;
	for (int l = 0; l < LANES; l++) {
		found[l] = table[at[l]];
	}
	return found;
}

INLINE line fit(const colours *texels, const int32_t *mix5, const int32_t *mix6) {
	colours sum = {0};
	ints rr = {0}, gg = {0}, bb = {0}, rg = {0}, rb = {0}, gb = {0};
	for (int i = 0; i < 16; i++) {
		ints r = texels[i].r, g = texels[i].g, b = texels[i].b;
		sum.r += r, sum.g += g, sum.b += b;
		rr += r * r, gg += g * g, bb += b * b, rg += r * g, rb += r * b, gb += g * b;
	}
	vector mean = times(sum, real(all(1)) / 16);
	colours axis = principal_axis(16 * rr - sum.r * sum.r, 16 * gg - sum.g * sum.g, 16 * bb - sum.b * sum.b,
		16 * rg - sum.r * sum.g, 16 * rb - sum.r * sum.b, 16 * gb - sum.g * sum.b);

	// sortAlong
	ints along[16], low = all(1 << 30), high = -low, sk = {0}, kk = {0};
	for (int i = 0; i < 16; i++) {
		along[i] = DOT(axis, texels[i]), low = least(low, along[i]), high = most(high, along[i]);
	}
	floats scale = 4 / real(high - low + 1);
	colours by_k = {0};
	for (int i = 0; i < 16; i++) {
		ints k = whole(real(along[i] - low) * scale);
		sk += k, kk += k * k, by_k.r += k * texels[i].r, by_k.g += k * texels[i].g, by_k.b += k * texels[i].b;
	}

	const float per_step = 1.0f / 16 / 3;
	ints spread = 16 * kk - sk * sk;
	floats mean_step = real(sk) * per_step, variance = real(spread) * (per_step * per_step);
	vector rise = times((colours){16 * by_k.r - sk * sum.r, 16 * by_k.g - sk * sum.g, 16 * by_k.b - sk * sum.b}, 3 / real(most(spread, all(1))));
	colours a, b;
	ends(mean_step, variance, 5, mean.r, rise.r, &a.r, &b.r);
	ends(mean_step, variance, 6, mean.g, rise.g, &a.g, &b.g);
	ends(mean_step, variance, 5, mean.b, rise.b, &a.b, &b.b);

	// nearestSteps
	colours from = {widen(a.r, 5), widen(a.g, 6), widen(a.b, 5)};
	colours span = {widen(b.r, 5) - from.r, widen(b.g, 6) - from.g, widen(b.b, 5) - from.b};
	ints origin = DOT(span, from), length = DOT(span, span), kt = {0};
	floats half_steps = 6 / real(most(length, all(1)));
	words chosen = {0};
	kk = all(0);
	for (int i = 15; i >= 0; i--) {
		ints t = DOT(span, texels[i]) - origin, k = nearest(t, half_steps, 3);
		chosen = chosen << 2 | (words)k, kt += k * t, kk += k * k;
	}
	floats gain = real(6 * kt - kk * length) / 9;

	// oneColour
	colours one = {mix(mix5, mean.r), mix(mix6, mean.g), mix(mix5, mean.b)};
	vector miss = minus(mean, times((colours){one.r >> 16, one.g >> 16, one.b >> 16}, real(all(1)) / 6));
	vector off = minus(mean, reals(from));
	ints flat = (spread == 0) | (length == 0) | (DOT(off, off) - gain / 16 >= DOT(miss, miss));
	return (line){
		pick(flat, pack(one.r & 255, one.g & 255, one.b & 255), pack(a.r, a.g, a.b)),
		pick(flat, pack(one.r >> 8 & 255, one.g >> 8 & 255, one.b >> 8 & 255), pack(b.r, b.g, b.b)),
		(words)pick(flat, all(0x55555555), (ints)chosen),
	};
}

INLINE void four_colours(line l, words block[2]) {
	ints swap = l.from < l.to;
	words steps = (l.steps ^ (words)swap) & (words)(l.from != l.to);
	words high = steps >> 1 & 0x55555555, low = steps & 0x55555555;
	block[0] = (words)most(l.from, l.to) | (words)least(l.from, l.to) << 16, block[1] = (high ^ low) << 1 | high;
}

AVX2 void encode_bc1(void *out, const void *image, size_t width, size_t blocks, const void *mix5, const void *mix6) {
	cursor c = {.next = image, .texel = 3, .width = width, .left = blocks};
	for (size_t n; (n = advance(&c)) > 0;) {
		colours texels[16];
		for (size_t row = 0; row < 4; row++) { // whose four texels are three words
			words x = load(&c, 3 * width * row), y = load(&c, 3 * width * row + 4), z = load(&c, 3 * width * row + 8);
			words packed[4] = {x, x >> 24 | y << 8, y >> 16 | z << 16, z >> 8};
			for (int i = 0; i < 4; i++) {
				ints t = (ints)packed[i];
				texels[4 * row + i] = (colours){t & 255, t >> 8 & 255, t >> 16 & 255};
			}
		}
		words block[2];
		four_colours(fit(texels, mix5, mix6), block);
		out = store(out, n, block, 2);
	}
}

INLINE void encode_bc4(const ints *values, words block[2]) {
	ints low = values[0], high = low;
	for (int i = 1; i < 16; i++) {
		low = least(low, values[i]), high = most(high, values[i]);
	}
	ints inset = (high - low) >> 5;
	low = (low + inset) / 257, high = (high - inset + 256) / 257;
	floats half_steps = 14 / real(most(high - low, all(1)) * 257);
	words codes[2] = {0}; // 24 bits each
	for (int i = 15; i >= 0; i--) {
		ints code = -nearest(values[i] - low * 257, half_steps, 7) & 7;
		codes[i / 8] = codes[i / 8] << 3 | (words)(code ^ ((code < 2) & 1));
	}
	words varies = (words)(low != high);
	block[0] = (words)(high | low << 8) | (codes[0] << 16 & varies), block[1] = (codes[0] >> 16 | codes[1] << 8) & varies;
}

AVX2 void encode_bc5(void *out, const void *image, size_t width, size_t blocks) {
	cursor c = {.next = image, .texel = 4, .width = width, .left = blocks};
	for (size_t n; (n = advance(&c)) > 0;) {
		ints first[16], second[16];
		for (size_t i = 0; i < 16; i++) {
			words pair = load(&c, 4 * (i / 4 * width + i % 4));
			first[i] = (ints)(pair & 0xffff), second[i] = (ints)(pair >> 16);
		}
		words block[4];
		encode_bc4(first, block);
		encode_bc4(second, block + 2);
		out = store(out, n, block, 4);
	}
}
