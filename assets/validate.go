package assets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Limits on a world.
const (
	// MaxSamples bounds each side of the height map.
	MaxSamples = 1<<18 + 1
	// MaxTexels bounds each side of the virtual texture.
	MaxTexels = 1 << 19
	// MaxCells bounds each side of the grid of cells.
	MaxCells = 1 << 14
	// MaxHeight bounds the distance of any height from zero, in metres.
	MaxHeight = 1e7
	// MaxBands bounds the bands of an Area.
	MaxBands = 8
	// MaxImportance bounds the importance of a Model.
	MaxImportance = 1000

	maxLevel     = 17
	maxMaterials = 1 << 18 // of the resident models
	maxTextures  = 1 << 16
	minLength    = 1e-4 // metres, for spacings and cells
	maxLength    = 1e7
)

// checkShape checks the fields that say how large the world is, on which all other arithmetic rests.
func (in *Info) checkShape() error {
	length := func(v float64) bool { return v >= minLength && v <= maxLength }
	for axis := range 2 {
		switch {
		case in.Samples[axis] < 2 || in.Samples[axis] > MaxSamples:
			return fmt.Errorf("%dx%d height samples: each side must be from 2 to %d", in.Samples[0], in.Samples[1], MaxSamples)
		case in.Texels[axis] < 1 || in.Texels[axis] > MaxTexels:
			return fmt.Errorf("%dx%d texels: each side must be from 1 to %d", in.Texels[0], in.Texels[1], MaxTexels)
		case !length(in.Spacing[axis]) || !length(in.CellSize):
			return fmt.Errorf("a spacing of %g m with cells of %g m: both must be from %g to %g m",
				in.Spacing[axis], in.CellSize, minLength, maxLength)
		case in.Size()[axis]/in.CellSize > MaxCells:
			return fmt.Errorf("%g m across in cells of %g m: the limit is %d cells a side, so the cells must be larger",
				in.Size()[axis], in.CellSize, MaxCells)
		}
	}
	switch {
	case !(math.Abs(in.HeightBase) <= MaxHeight && in.HeightStep > 0 && in.HeightStep <= MaxHeight):
		return fmt.Errorf("heights from %g m in steps of %g m: the limit for both is %g m", in.HeightBase, in.HeightStep, MaxHeight)
	case !in.Sunlight().valid():
		return fmt.Errorf("a sun at %v and a latitude of %g°", in.Sun.Time, in.Sun.Latitude)
	case !in.Location.valid():
		return fmt.Errorf("a location of %v, which is not on the earth", *in.Location)
	case in.Water != nil && !(math.Abs(*in.Water) <= MaxHeight):
		return fmt.Errorf("water at %g m: the limit is %g m", *in.Water, MaxHeight)
	case in.ModelCount() > MaxModels:
		return fmt.Errorf("%d models: the limit is %d", in.ModelCount(), MaxModels)
	case in.ImpostorCount < 0 || in.ImpostorCount > MaxImpostors:
		return fmt.Errorf("%d impostors: the limit is %d", in.ImpostorCount, MaxImpostors)
	case len(in.Textures) > maxTextures:
		return fmt.Errorf("%d textures: the limit is %d", len(in.Textures), maxTextures)
	}
	for _, t := range in.Textures {
		if t.Side < TailSide || t.Side > MaxTextureSide || bits.OnesCount(uint(t.Side)) != 1 {
			return fmt.Errorf("texture %q has side %d: it must be a power of two from %d to %d", t.Name, t.Side, TailSide, MaxTextureSide)
		}
		if !t.Paged.Valid() || t.Paged.Levels() > 0 && t.Side != MaxTextureSide {
			return fmt.Errorf("texture %q cannot have pages of %dx%d texels", t.Name, t.Paged[0], t.Paged[1])
		}
		if t.Format >= TextureFormats {
			return fmt.Errorf("texture %q has the format %d, which does not exist", t.Name, t.Format)
		}
	}
	for i := range in.Materials {
		if err := in.Materials[i].check(len(in.Textures)); err != nil {
			return fmt.Errorf("material %d: %w", i, err)
		}
	}
	for name, p := range in.Places {
		if !finite(p[:]...) {
			return fmt.Errorf("place %q is at %v", name, p)
		}
	}
	for _, p := range in.Road {
		if !finite(p[:]...) {
			return fmt.Errorf("the road passes through %v", p)
		}
	}
	for i, route := range in.Routes {
		if len(route) < 2 || slices.ContainsFunc(route, func(p [2]float64) bool { return !finite(p[:]...) }) {
			return fmt.Errorf("road %d needs two points or more, all of them finite", i+1)
		}
	}
	for _, a := range in.Areas {
		if !finite(a.Low[0], a.Low[1], a.High[0], a.High[1]) || a.Low[0] >= a.High[0] || a.Low[1] >= a.High[1] || a.Bands < 1 || a.Bands > MaxBands {
			return fmt.Errorf("area %q is from %v to %v with %d bands: it needs an extent, and from 1 to %d bands", a.Name, a.Low, a.High, a.Bands, MaxBands)
		}
	}
	return cmp.Or(in.checkFineLevels(), in.checkGroundMaterials(), in.checkNamed())
}

// check lets the rest of the engine trust every count, range and reference in c.
func (c *contents) check(fileBytes int64) error {
	if err := c.checkShape(); err != nil {
		return err
	}
	if !finite(c.Heights[:]...) || c.Heights[0] > c.Heights[1] {
		return fmt.Errorf("the heights run from %g to %g m", c.Heights[0], c.Heights[1])
	}
	if c.Voids < 0 || c.Voids > int64(c.Samples[0])*int64(c.Samples[1]) || c.Objects < 0 || c.Objects > c.blocks(Cells)*MaxCellObjects {
		return fmt.Errorf("it cannot hold %d voids and %d objects", c.Voids, c.Objects)
	}
	if err := c.checkZones(fileBytes); err != nil {
		return err
	}
	if err := cmp.Or(c.checkReachPages(fileBytes), c.checkFinePages(fileBytes)); err != nil {
		return err
	}
	holds := func(b Block, size int64) bool { return b.within(fileBytes) && int64(b.Size) == size }

	if len(c.Materials) > maxMaterials {
		return fmt.Errorf("%d materials: the limit is %d", len(c.Materials), maxMaterials)
	}
	for i := range c.Models {
		m := &c.Models[i]
		if err := cmp.Or(m.Geometry.check(len(c.Materials), fileBytes), m.check(&c.Info)); err != nil {
			return fmt.Errorf("model %q: %w", m.Name, err)
		}
	}
	if err := c.checkModelList(fileBytes); err != nil {
		return err
	}
	for _, t := range c.Textures {
		if len(t.Mips) != streamedMips(t.Side) {
			return fmt.Errorf("texture %q has %d mips for side %d", t.Name, len(t.Mips), t.Side)
		}
		if err := t.checkPageIndex(fileBytes); err != nil {
			return err
		}
		for i, b := range t.Mips {
			if !holds(b, int64(t.Format.MipBytes(t.Side>>i))) {
				return fmt.Errorf("texture %q has no valid block for mip %d", t.Name, i)
			}
		}
	}
	if len(c.Tails) != ceilDiv(len(c.Textures), TailsPerBlock) {
		return fmt.Errorf("%d textures have %d blocks of tails", len(c.Textures), len(c.Tails))
	}
	for i, size := range c.tailSizes() {
		if !holds(c.Tails[i], size) {
			return fmt.Errorf("block %d of the texture tails is not valid", i)
		}
	}
	valid := len(c.Impostors) == ceilDiv(c.ImpostorCount, ImpostorsPerBlock)
	for i, b := range c.Impostors {
		valid = valid && holds(b, int64(min(ImpostorsPerBlock, c.ImpostorCount-i*ImpostorsPerBlock))*ImpostorBytes)
	}
	if !valid {
		return fmt.Errorf("the blocks of its %d impostors are not valid", c.ImpostorCount)
	}
	return c.checkDirectory(fileBytes)
}

func (c *contents) checkDirectory(fileBytes int64) error {
	for t := range Table(tables) {
		if len(c.directory[t]) != c.Levels(t) {
			return fmt.Errorf("the %v index has %d levels instead of %d", t, len(c.directory[t]), c.Levels(t))
		}
		for level, pages := range c.directory[t] {
			nx, nz := c.indexGrid(t, level)
			valid := len(pages) == nx*nz
			for _, b := range pages {
				valid = valid && b.within(fileBytes) && b.Size == indexBytes
			}
			if !valid {
				return fmt.Errorf("level %d of the %v index is not valid", level, t)
			}
		}
	}
	return nil
}

func (m *Model) validBounds() bool {
	return finite(m.Min[:]...) && finite(m.Max[:]...) && m.Min[0] <= m.Max[0] && m.Min[1] <= m.Max[1] && m.Min[2] <= m.Max[2]
}

// check checks all but the geometry.
func (m *Model) check(in *Info) error {
	if !m.validBounds() {
		return fmt.Errorf("its bounds are %v to %v", m.Min, m.Max)
	}
	if !finite(m.Origin[:]...) || int64(m.PieceOf) > int64(len(in.Models)) || m.PieceOf > 0 && in.Models[m.PieceOf-1].PieceOf > 0 {
		return errors.New("it is a piece of no whole model")
	}
	if !(m.Importance > 0 && m.Importance <= MaxImportance) {
		return fmt.Errorf("its importance is %g: it must be above 0 and at most %d", m.Importance, MaxImportance)
	}
	return m.checkFar(in.ImpostorCount)
}
