package vt

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

// A material says how to make up the detail that the baked levels lack. It has no colour of its own: every part of it
// is a factor whose mean is 1, so it suits any imagery, and a composed level averages to the baked one.
// The layout is that of shaders/vt/detail.glsl.
type material struct {
	// Of the noise, for wavelengths of a metre and more, a decimetre, and a centimetre and less.
	shade [3]float32 // its contrast
	rough float32    // the material's roughness
	slope [3]float32 // its steepness
	crack float32    // how dark its creases are

	hue   [3]float32 // the way in which its colour varies
	cover float32    // what stands on it, in place of a roughness: see shaders/vt/surface.glsl

	// Paving lies in rows along its decal. Sizes are in metres, and the length divides assets.DecalPeriod.
	stone        [2]float32
	joint, crown float32

	scatters scatters // the uppermost first
}

type scatters [glsl.MaterialScatters]scatter

// A scatter is a family of small things, such as leaves, scattered over a grid with at most one in each cell. It is
// laid several times, on grids that are turned against each other.
type scatter struct {
	cell            [2]float32 // metres; a long cell makes long things
	passes, density float32    // the share of cells that have one, on average

	tint [3]float32 // against the ground's mean colour
	grey float32    // how much of that colour's hue it sheds

	hue     [3]float32 // the way in which one differs from the next,
	variety float32    // and how much in brightness

	aspect, angular float32 // width over length; 1 makes a hexagon of the ellipse
	dome, tilt      float32 // the slope of its edge, and of all of it

	bend, patchy float32 // metres by which it is warped; how much the density varies
	rim, cover   float32 // how much darker its edge is; the share of the ground that one pass covers at a density of 1
}

// sized works out a scatter's cover. Radii are uniform from a half to the whole of what fits a cell.
func (s scatter) sized() scatter {
	const meanSquareRadius = 0.25 * 7 / 12
	s.cover = meanSquareRadius * s.aspect * (math.Pi + s.angular*(3*sqrt(3)/2-math.Pi))
	return s
}

func grey(v float32) [3]float32 { return [3]float32{v, v, v} }

func stones(size, passes, density, tint, greyness float32) scatter {
	return scatter{
		cell: [2]float32{size, size}, passes: passes, density: density, tint: grey(tint), grey: greyness,
		hue: [3]float32{0.06, 0, -0.09}, variety: 0.3, aspect: 0.72, angular: 1, dome: 0.55, tilt: 0.4, bend: size / 9, patchy: 0.8, rim: 0.45,
	}.sized()
}

func blades(length, width, passes, density float32, tint [3]float32) scatter {
	return scatter{
		cell: [2]float32{length, width}, passes: passes, density: density, tint: tint,
		hue: [3]float32{0.24, 0.05, 0}, variety: 0.36, aspect: 0.8, dome: 0.35, tilt: 0.4, bend: length / 4, patchy: 0.2, rim: 0.3,
	}.sized()
}

func leaves(size, passes, density float32, tint, hue [3]float32) scatter {
	return scatter{
		cell: [2]float32{size, size}, passes: passes, density: density, tint: tint,
		hue: hue, variety: 0.4, aspect: 0.58, dome: 0.2, tilt: 0.45, bend: size / 8, patchy: 0.9, rim: 0.35,
	}.sized()
}

func clumps(size, passes, density, tint, dome float32) scatter {
	return scatter{
		cell: [2]float32{size, size}, passes: passes, density: density, tint: grey(tint),
		hue: [3]float32{0.1, 0.02, 0}, variety: 0.14, aspect: 0.8, dome: dome, bend: size / 5, patchy: 0.7, rim: 0.3,
	}.sized()
}

func (s scatter) tinted(tint [3]float32, greyness float32) scatter {
	s.tint, s.grey = tint, greyness
	return s
}

var asphalt = material{
	shade: [3]float32{0.05, 0.035, 0.1}, slope: [3]float32{0, 0.015, 0.12}, rough: 0.72, crack: 0.1,
	scatters: scatters{stones(0.03, 1, 0.12, 1.9, 1), stones(0.012, 3, 0.9, 1.25, 0.5)},
}

// materials holds the ground's by assets.Material, and then the decals' by assets.Surface.
var materials = [glsl.Materials]material{
	assets.MaterialGrass: {
		shade: [3]float32{0.13, 0.17, 0.1}, slope: [3]float32{0.07, 0.16, 0.05}, hue: [3]float32{0.11, 0.02, -0.02}, cover: 1,
		scatters: scatters{
			leaves(0.035, 1, 0.012, grey(1), [3]float32{0, 0, 0.8}).tinted([3]float32{5, 4.6, 2.4}, 1), // flowers
			blades(0.11, 0.0085, 6, 0.85, [3]float32{1.27, 1.25, 1.1}),
			blades(0.2, 0.045, 2, 0.8, grey(1.14)),
			clumps(0.55, 2, 0.7, 1.08, 0.4),
		},
	},
	assets.MaterialForest: {
		shade: [3]float32{0.18, 0.18, 0.14}, slope: [3]float32{0.08, 0.16, 0.12}, hue: [3]float32{0.2, -0.05, 0}, cover: 0.55,
		scatters: scatters{
			blades(0.55, 0.022, 2, 0.035, grey(1)).tinted([3]float32{1.5, 1.05, 0.7}, 1), // twigs
			leaves(0.085, 4, 0.5, [3]float32{1.75, 1.05, 1}, [3]float32{0.25, 0.1, 0}),
			blades(0.06, 0.005, 3, 0.7, [3]float32{1.5, 1.1, 1.1}), // needles
			clumps(0.7, 1, 0.6, 1.1, 0.45),
		},
	},
	assets.MaterialRock: {
		shade: [3]float32{0.07, 0.1, 0.15}, slope: [3]float32{0.12, 0.13, 0.2}, hue: [3]float32{0.03, 0.005, -0.035}, cover: 0.01, crack: 0.55,
		scatters: scatters{
			clumps(0.09, 1, 0.1, 1, 0).tinted([3]float32{1.1, 1.35, 1}, 0), // lichen
			scatter{cell: [2]float32{2.6, 0.9}, passes: 3, density: 0.9, tint: grey(1.06), variety: 0.1, aspect: 0.85, angular: 1, dome: 0.06, tilt: 0.2, bend: 0.06, rim: 0.12}.sized(),
			scatter{cell: [2]float32{0.5, 0.22}, passes: 2, density: 0.8, tint: grey(1.03), variety: 0.1, aspect: 0.85, angular: 1, dome: 0.05, tilt: 0.18, bend: 0.02, patchy: 0.2, rim: 0.15}.sized(),
		},
	},
	assets.MaterialScree: {
		shade: [3]float32{0.09, 0.07, 0.1}, slope: [3]float32{0.1, 0.1, 0.16}, hue: [3]float32{0.03, 0, -0.04}, cover: 0.23,
		scatters: scatters{stones(0.95, 1, 0.3, 1.25, 0.6), stones(0.3, 3, 0.55, 1.28, 0.5), stones(0.09, 3, 0.55, 1.28, 0.3), stones(0.025, 2, 0.55, 1.25, 0)},
	},
	assets.MaterialSnow: {
		shade: [3]float32{0.012, 0.012, 0.025}, slope: [3]float32{0.09, 0.07, 0.1}, hue: [3]float32{0.008, 0.004, 0}, cover: 0.01,
		scatters: scatters{
			scatter{cell: [2]float32{1.3, 0.25}, passes: 2, density: 0.6, tint: grey(1.01), variety: 0.01, aspect: 0.8, dome: 0.16, bend: 0.1, patchy: 0.6}.sized(),
		},
	},
	assets.MaterialSand: {
		shade: [3]float32{0.05, 0.04, 0.11}, slope: [3]float32{0.04, 0.06, 0.1}, hue: [3]float32{0.015, 0, -0.02}, rough: 1,
		scatters: scatters{
			stones(0.07, 2, 0.05, 0.9, 0.8), stones(0.018, 1, 0.2, 1.1, 0.5),
			scatter{cell: [2]float32{0.7, 0.1}, passes: 1, density: 1, tint: grey(1.02), aspect: 0.9, dome: 0.3, bend: 0.07, rim: 0.05}.sized(),
		},
	},
	assets.MaterialSoil: {
		shade: [3]float32{0.08, 0.12, 0.15}, slope: [3]float32{0.05, 0.22, 0.25}, hue: [3]float32{0.03, 0, -0.02}, cover: 0.37, crack: 0.15,
		scatters: scatters{
			blades(0.14, 0.007, 3, 0.12, [3]float32{1.7, 1.65, 1.3}), // straw
			stones(0.06, 1, 0.1, 1.5, 0.7), clumps(0.16, 3, 0.55, 1.15, 0.8), clumps(0.04, 2, 0.6, 1.15, 0.7),
		},
	},
	assets.MaterialAsphalt: asphalt,

	glsl.GroundMaterials + assets.SurfaceRoad: asphalt,
	glsl.GroundMaterials + assets.SurfaceLane: asphalt,
	glsl.GroundMaterials + assets.SurfacePath: {
		shade: [3]float32{0.09, 0.07, 0.11}, slope: [3]float32{0.03, 0.08, 0.14}, hue: [3]float32{0.02, 0, -0.03}, rough: 0.85,
		scatters: scatters{stones(0.11, 1, 0.14, 1.2, 0.7), stones(0.04, 2, 0.5, 1.2, 0.5), stones(0.014, 2, 0.55, 1.2, 0.3)},
	},
	glsl.GroundMaterials + assets.SurfaceFlagstones: {
		shade: [3]float32{0.06, 0.05, 0.08}, slope: [3]float32{0, 0.03, 0.08}, hue: [3]float32{0.02, 0, -0.02}, rough: 0.7, crack: 0.08,
		stone: [2]float32{0.75, 0.5}, joint: 0.016, crown: 0.03,
	},
	glsl.GroundMaterials + assets.SurfaceCobbles: {
		shade: [3]float32{0.09, 0.05, 0.1}, slope: [3]float32{0.02, 0.08, 0.12}, hue: [3]float32{0.02, 0, -0.02}, rough: 0.6,
		stone: [2]float32{0.15, 0.22}, joint: 0.018, crown: 0.4,
	},
}
