package assets

import (
	"maps"
	"math"
	"slices"
)

// contents is everything that the sections hold.
type contents struct {
	Info
	directory  directory
	reachPages sparseDirectory
	finePages  sparseDirectory
}

const (
	identityTag                                 = "IDEN"
	curveTag, sunTag, locationTag, buildingsTag = "CURV", "SUNL", "LOCN", "BLDG"
)

// optionalTags are the sections that may be missing, as they are in format 1.
var optionalTags = []string{curveTag, sunTag, locationTag, buildingsTag, groundMaterialsTag, fineTag}

// sections lists the parts of a file that Open reads. A reader skips tags that it does not know, and bytes after the
// end of a section that it does, so the format can grow without a new version.
var sections = []struct {
	tag    string
	encode func(*contents, *encoder)
	decode func(*contents, *decoder)
}{
	{"TERR", encodeTerrain, decodeTerrain},
	{curveTag, encodeCurve, decodeCurve},
	{sunTag, encodeSun, decodeSun},
	{locationTag, encodeLocation, decodeLocation},
	{buildingsTag, encodeBuildings, decodeBuildings},
	{"PLAC", encodePlaces, decodePlaces},
	{"MODL", encodeModels, decodeModels},
	{materialsTag, encodeMaterials, decodeMaterials},
	{"TEXT", encodeTextures, decodeTextures},
	{groundMaterialsTag, encodeGroundMaterials, decodeGroundMaterials},
	{"IMPO", encodeImpostors, decodeImpostors},
	{"ZONE", encodeZones, decodeZones},
	{identityTag, encodeIdentity, decodeIdentity},
	{overhangTag, encodeOverhangs, decodeOverhangs},
	{"INDX", encodeDirectory, decodeDirectory},
	{fineTag, encodeFineLevels, decodeFineLevels},
}

func encodeTerrain(c *contents, e *encoder) {
	for _, n := range []int{c.Samples[0], c.Samples[1], c.Texels[0], c.Texels[1]} {
		e.count(n)
	}
	e.f64(c.Spacing[0], c.Spacing[1], c.Heights[0], c.Heights[1], c.HeightBase, c.HeightStep, c.CellSize)
	e.u64(uint64(c.Voids))
	e.u64(uint64(c.Objects))
	if c.Water == nil {
		e.f64(math.Inf(-1))
	} else {
		e.f64(*c.Water)
	}
}

func decodeTerrain(c *contents, d *decoder) {
	c.Samples = [2]int{int(d.u32()), int(d.u32())}
	c.Texels = [2]int{int(d.u32()), int(d.u32())}
	c.Spacing, c.Heights = d.pair(), d.pair()
	c.HeightBase, c.HeightStep, c.CellSize = d.f64(), d.f64(), d.f64()
	c.Voids, c.Objects = int64(d.u64()), int64(d.u64())
	if water := d.f64(); !math.IsInf(water, -1) {
		c.Water = &water
	}
}

func encodeBuildings(c *contents, e *encoder) { e.u64(uint64(c.Buildings)) }

func decodeBuildings(c *contents, d *decoder) { c.Buildings = int64(d.u64() & math.MaxInt64) }

func encodeCurve(c *contents, e *encoder) {
	if c.Curved {
		e.u32(1)
	} else {
		e.u32(0)
	}
}

func decodeCurve(c *contents, d *decoder) { c.Curved = d.u32() != 0 }

func encodePlaces(c *contents, e *encoder) {
	e.count(len(c.Places))
	for _, name := range slices.Sorted(maps.Keys(c.Places)) {
		e.text(name)
		e.f64(c.Places[name][0], c.Places[name][1])
	}
	e.count(len(c.Road))
	for _, p := range c.Road {
		e.f64(p[:]...)
	}
	e.count(len(c.Routes))
	for _, route := range c.Routes {
		e.count(len(route))
		for _, p := range route {
			e.f64(p[:]...)
		}
	}
	e.count(len(c.Areas))
	for _, a := range c.Areas {
		e.text(a.Name)
		e.f64(a.Low[0], a.Low[1], a.High[0], a.High[1])
		e.count(a.Bands)
	}
}

func decodePlaces(c *contents, d *decoder) {
	c.Places = map[string][2]float64{}
	for range d.count(20) {
		name := d.text()
		c.Places[name] = d.pair()
	}
	c.Road = list(d, 24, func() [3]float64 { return [3]float64{d.f64(), d.f64(), d.f64()} })
	c.Routes = list(d, 4+2*16, func() [][2]float64 { return list(d, 16, d.pair) })
	c.Areas = list(d, 40, func() Area { return Area{Name: d.text(), Low: d.pair(), High: d.pair(), Bands: int(d.u32())} })
}

func encodeTextures(c *contents, e *encoder) {
	e.count(len(c.Textures))
	for _, t := range c.Textures {
		e.text(t.Name)
		e.count(t.Side)
		e.bytes4(byte(t.Format), 0, 0, 0)
		e.blocks(t.Mips)
		e.count(t.Paged[0])
		e.count(t.Paged[1])
		e.blocks(t.PageIndex)
	}
	e.blocks(c.Tails)
}

func decodeTextures(c *contents, d *decoder) {
	c.Textures = list(d, 28, func() Texture {
		return Texture{
			Name: d.text(), Side: int(d.u32()), Format: TextureFormat(d.bytes4()[0]), Mips: d.blocks(),
			Paged: PagedSize{int(d.u32()), int(d.u32())}, PageIndex: d.blocks(),
		}
	})
	c.Tails = d.blocks()
}

func encodeImpostors(c *contents, e *encoder) {
	e.count(c.ImpostorCount)
	e.blocks(c.Impostors)
}

func decodeImpostors(c *contents, d *decoder) {
	c.ImpostorCount, c.Impostors = int(d.u32()), d.blocks()
}

func encodeDirectory(c *contents, e *encoder) {
	for _, levels := range c.directory {
		e.count(len(levels))
		for _, pages := range levels {
			e.blocks(pages)
		}
	}
}

func decodeDirectory(c *contents, d *decoder) {
	for t := range c.directory {
		c.directory[t] = list(d, 4, d.blocks)
	}
}

func (e *encoder) blocks(blocks []Block) {
	e.count(len(blocks))
	for _, b := range blocks {
		e.block(b)
	}
}

func (d *decoder) blocks() []Block { return list(d, blockBytes, d.block) }
