package cook

import (
	"fmt"
	"image"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/remesh"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

const (
	// smallProp is the longest diagonal of a prop that joins a batch, in metres. A larger one is worth its own culling.
	smallProp = 12
	// fewestMembers make a batch worth a second copy of their meshes.
	fewestMembers = 3
)

// batch merges the small upright props of each cell whose models have no other object. Instancing does nothing for those:
// each would be a draw, and a read, of its own.
func (c *cooker) batch() error {
	cells, byCell, err := c.batchable()
	if err == nil && len(cells) > 0 {
		err = c.deduplicate() // so that an atlas holds no texture twice
	}
	if err != nil {
		return err
	}
	for _, cell := range cells {
		var members []remesh.Member
		for _, i := range byCell[cell] {
			m := c.models[i]
			levels, err := m.sampledLevels()
			if err != nil {
				return err
			}
			members = append(members, remesh.Member{Object: c.usage[i].only, Levels: withMaps(levels, func(used *assets.Map) {
				used.Texture = uint32(c.keepers[m.textures[used.Texture]])
			})})
		}
		for _, group := range remesh.Group(members) {
			if len(group) < fewestMembers {
				continue
			}
			if err := c.addBatch(cell, group); err != nil {
				return err
			}
		}
	}
	return nil
}

// batchable returns the cells that have enough such props for a batch, and the models of those.
func (c *cooker) batchable() (cells []image.Point, byCell map[image.Point][]int, err error) {
	byCell = map[image.Point][]int{}
	for i, u := range c.usage {
		if m := c.models[i]; u.Objects != 1 || m.Kind != assets.KindProp || !u.only.Plain() || !u.spare || m.ofSheets() || m.Generated != nil {
			continue
		}
		m, err := c.buildHierarchy(i)
		if err != nil {
			return nil, nil, err
		}
		if m.high.Sub(m.low).Len()*u.MaxScale <= smallProp {
			if byCell[u.cell] == nil {
				cells = append(cells, u.cell)
			}
			byCell[u.cell] = append(byCell[u.cell], i)
		}
	}
	cells = slices.DeleteFunc(cells, func(cell image.Point) bool { return len(byCell[cell]) < fewestMembers })
	return cells, byCell, nil
}

func (c *cooker) addBatch(cell image.Point, members []remesh.Member) error {
	name := fmt.Sprintf("#batch %d,%d/%d", cell.X, cell.Y, members[0].Model)
	atlases := remesh.Pack(members, len(c.textures), func(texture int) source.Texture { return c.textures[texture].Texture })
	for _, a := range atlases {
		var h step.Hasher
		tiles := make([]*texture, len(a.Tiles))
		for i, tile := range a.Tiles {
			tiles[i] = c.textures[tile.Texture]
			h.Add(tiles[i].key(), tile.At)
		}
		lossless := slices.ContainsFunc(tiles, func(t *texture) bool { return t.lossless })
		c.textures = append(c.textures, &texture{cutout: a.Cutout, lossless: lossless, Texture: source.Texture{
			Name: name, Key: h.Key(), Side: a.Side, Draw: func(dst *image.NRGBA) error { return drawAtlas(dst, a.Tiles, tiles) },
		}})
	}
	levels, position := remesh.Merge(members, atlases)
	c.added[cell] = append(c.added[cell], assets.Object{
		ID: deriveID("cluster", members[0].ID, 0), Position: position, Scale: 1, Model: uint32(len(c.models)),
	})
	batch, err := c.newModel(source.Model{Name: name, Levels: levels}, len(c.models))
	if err != nil {
		return err
	}
	for _, m := range members {
		c.models[m.Model].batched = true
		batch.Importance = max(batch.Importance, c.models[m.Model].describe().Importance)
	}
	batch.isBatch, c.models = true, append(c.models, batch)
	return nil
}

// drawAtlas repeats the first tile where there is none, so that coarse mips do not fade towards black.
func drawAtlas(dst *image.NRGBA, tiles []remesh.Tile, textures []*texture) error {
	var picture image.NRGBA
	for i, tile := range tiles {
		if err := textures[i].draw(&picture); err != nil {
			return err
		}
		for k := 3; k < len(picture.Pix) && !textures[i].cutout; k += 4 {
			picture.Pix[k] = 255 // its alpha was ignored, and the atlas's may not be
		}
		area := image.Rectangle{tile.At, tile.At.Add(picture.Rect.Max)}
		if i == 0 {
			area = dst.Rect
		}
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for row := range slices.Chunk(dst.Pix[dst.PixOffset(area.Min.X, y):][:4*area.Dx()], picture.Stride) {
				copy(row, picture.Pix[y%tile.Side*picture.Stride:])
			}
		}
	}
	return nil
}

// deriveID returns the id of an object that the cooker adds. It lasts as long as the id that it comes from.
func deriveID(what string, from, number uint64) uint64 {
	return xxh3.Hash(le.AppendUint64(le.AppendUint64([]byte(what), from), number))
}
