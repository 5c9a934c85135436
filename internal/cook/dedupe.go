package cook

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/units"
)

// savings count the textures that were dropped.
type savings struct {
	copies, mips int
	bytes        int64 // in the form in which the GPU holds them
}

func (s savings) String() string {
	return fmt.Sprintf("duplicate textures dropped: %d (copies: %d, mips of larger ones: %d), which saves %v",
		s.copies+s.mips, s.copies, s.mips, units.Size(s.bytes))
}

// sharedByImporter counts the copies that never reach the cooker: models from separate files get one texture if their
// images have the same bytes.
func sharedByImporter(src *source.World) (saved savings) {
	user := make([]string, len(src.Textures)) // the last model that had each
	use := func(texture int, name string) {
		t := src.Textures[texture]
		if last := user[texture]; last != "" && last != name {
			saved.copies, saved.bytes = saved.copies+1, saved.bytes+(&assets.Texture{Side: t.Side, Format: t.Format, Paged: t.Paged}).GPUBytes()
		}
		user[texture] = name
	}
	for _, m := range src.Models {
		for _, level := range m.Levels {
			for _, part := range level.Parts {
				for _, used := range part.Material.UsedMaps {
					use(int(used.Texture), m.Name)
				}
			}
		}
	}
	return saved
}

// A mean sums up a square of texels. Tools make mips by averaging either sRGB codes or light. The first gives the darker
// result, so any honest mip of the square lies between the two.
type mean struct {
	ofCodes, ofLight [3]uint8
	solid, holes     bool // it has some
}

func meanOf(picture *image.NRGBA, x, y, side int, cutout bool) mean {
	var codes, light [3]uint64
	var solids uint64
	for row := y * side; row < (y+1)*side; row++ {
		texels := picture.Pix[row*picture.Stride+4*x*side:][:4*side]
		for ; len(texels) >= 4; texels = texels[4:] {
			if t := (*[4]uint8)(texels); !cutout || t[3] >= 128 {
				codes[0], codes[1], codes[2] = codes[0]+uint64(t[0]), codes[1]+uint64(t[1]), codes[2]+uint64(t[2])
				light[0], light[1], light[2] = light[0]+uint64(srgb.Light16[t[0]]), light[1]+uint64(srgb.Light16[t[1]]), light[2]+uint64(srgb.Light16[t[2]])
				solids++
			}
		}
	}
	m := mean{solid: solids > 0, holes: solids < uint64(side*side)}
	for c := 0; c < 3 && m.solid; c++ {
		m.ofCodes[c], m.ofLight[c] = uint8((codes[c]+solids/2)/solids), srgb.Code16[light[c]/solids]
	}
	return m
}

// allows reports whether small could be the same square in a mip.
func (m *mean) allows(small *mean) bool {
	const slack = 2 // codes, for rounding at each halving
	if small.solid && !m.solid || small.holes && !m.holes {
		return false
	}
	if m.holes { // tools differ on what holes do to colour
		return true
	}
	for c, code := range small.ofCodes {
		if int(code) < int(m.ofCodes[c])-slack || int(code) > int(m.ofLight[c])+slack {
			return false
		}
	}
	return true
}

// A sketch is a texture in so few means that all pairs can be compared.
type sketch [sketchSide * sketchSide]mean

const sketchSide = 8

func newSketch(picture *image.NRGBA, cutout bool) *sketch {
	s := new(sketch)
	for i := range s {
		s[i] = meanOf(picture, i%sketchSide, i/sketchSide, picture.Rect.Dx()/sketchSide, cutout)
	}
	return s
}

func (s *sketch) allows(small *sketch) bool {
	for i := range s {
		if !s[i].allows(&small[i]) {
			return false
		}
	}
	return true
}

// isMip compares every texel of small with the square of large that it would stand for. At least half of the solid ones
// must have been compared by colour, or any two sprays of fine leaves would pass.
func isMip(small, large *image.NRGBA, smallCutout, largeCutout bool) bool {
	side, sure := small.Rect.Dx(), 0
	for i := range side * side {
		texel, square := meanOf(small, i%side, i/side, 1, smallCutout), meanOf(large, i%side, i/side, large.Rect.Dx()/side, largeCutout)
		switch {
		case !square.allows(&texel) || square.holes && !smallCutout:
			return false
		case square.solid && square.holes:
			sure--
		case square.solid:
			sure++
		}
	}
	return sure >= 0
}

// deduplicate fills in c.keepers, unless that has been done. A texture is dropped if it compresses to the same bytes as another, or is a
// mip of another, whatever their names.
func (c *cooker) deduplicate() error {
	if c.keepers != nil {
		return nil
	}
	list := c.textures[:len(c.src.Textures)]
	if err := c.all(texturing, len(list), func(i int) error {
		_, err := c.cookTexture(i)
		return err
	}); err != nil {
		return err
	}
	keeper, first := make([]int, len(list)), map[xxh3.Uint128]int{}
	var distinct []int
	for i, t := range list {
		hash := t.packed.Value.hash
		if _, ok := first[hash]; !ok {
			first[hash], distinct = i, append(distinct, i)
		}
		keeper[i] = first[hash]
	}
	slices.SortStableFunc(distinct, func(a, b int) int { return cmp.Compare(list[b].Side, list[a].Side) })
	if err := parallel.Each(c.ctx, len(distinct), func(k int) (err error) {
		keeper[distinct[k]], err = c.findLarger(distinct[k], distinct)
		return err
	}); err != nil {
		return err
	}
	c.keepers = make([]int, len(list))
	for i, t := range list {
		c.keepers[i] = i
		for keeper[c.keepers[i]] != c.keepers[i] {
			c.keepers[i] = keeper[c.keepers[i]]
		}
		switch {
		case keeper[i] == i:
			continue
		case list[keeper[i]].Side == t.Side:
			c.saved.copies++
		default:
			c.saved.mips++
		}
		listed := t.describe()
		c.saved.bytes += listed.GPUBytes()
	}
	return nil
}

// findLarger returns the first of the candidates, which come largest first, that has the texture for a mip; or itself.
func (c *cooker) findLarger(index int, candidates []int) (int, error) {
	// A sketch that fits costs two drawings, and a thousand textures may differ only in their small print.
	const maxTries = 4
	small, tries := c.textures[index], 0
	for _, i := range candidates {
		large := c.textures[i]
		if large.Side <= small.Side || tries == maxTries {
			break
		}
		if small.Format != assets.BC1 || large.Format != assets.BC1 || large.Paged.Levels() > 0 || !large.packed.Value.sketch.allows(small.packed.Value.sketch) {
			continue
		}
		tries++
		r, err := run(c, c.key("is mip", small.key(), large.key()), func(*step.Output) (bool, error) {
			var pictures [2]image.NRGBA
			err := cmp.Or(small.draw(&pictures[0]), large.draw(&pictures[1]))
			return err == nil && isMip(&pictures[0], &pictures[1], small.cutout, large.cutout), err
		})
		if err != nil || r.Value {
			return i, err
		}
	}
	return index, nil
}
