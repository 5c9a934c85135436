package cook

import (
	"context"
	"fmt"
	"image"
	"math"
	"strings"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/remesh"
)

// split cuts the props that are too long to be culled, or given a level, as a whole. The importers have cut those with
// too many vertices, and named the later pieces "name#2" and so on. Each piece that lies far from its model's origin
// gets an origin of its own, and so goes into the cell where it is seen.
func (c *cooker) split(ctx context.Context) error {
	longest := float32(max(c.info.CellSize/2, 64)) // metres
	first, count := c.findPieces()
	pieces := make([][]remesh.Piece, len(c.models))
	if err := parallel.Each(ctx, len(pieces), func(i int) error {
		if m := &c.models[i]; m.Kind == assets.KindProp && c.usage[i].Objects > 0 {
			pieces[i] = remesh.Split(m.Levels, longest/c.usage[i].MaxScale, count[first[i]] > 1)
		}
		return nil
	}); err != nil {
		return err
	}

	becomes := map[uint32][]uint32{}
	for i, list := range pieces {
		for k, piece := range list {
			index, m := i, c.models[i]
			if k > 0 {
				count[first[i]]++
				index, m.pieceOf = len(c.models), uint32(1+first[i])
				m.Name = fmt.Sprintf("%s#%d", c.models[first[i]].Name, count[first[i]])
				c.models = append(c.models, m)
			}
			m.Levels, m.origin = piece.Levels, piece.Origin
			c.models[index], becomes[uint32(i)] = m, append(becomes[uint32(i)], uint32(index))
		}
	}
	for i, n := range count {
		c.models[i].hasPieces = n > 1
	}
	if len(becomes) == 0 {
		return nil
	}
	if err := c.placePieces(ctx, becomes); err != nil {
		return err
	}
	return c.survey(ctx, nil)
}

// findPieces returns the first piece of each model, and how many pieces each first one has.
func (c *cooker) findPieces() (first, count []int) {
	first, count = make([]int, len(c.models)), make([]int, len(c.models))
	for i := range c.models {
		first[i] = i
		if whole, _, ok := strings.Cut(c.models[i].Name, "#"); ok && i > 0 && c.models[first[i-1]].Name == whole {
			first[i], c.models[i].pieceOf = first[i-1], uint32(1+first[i-1])
		}
		count[first[i]]++
	}
	return first, count
}

// placePieces replaces each object of a model that was cut by one for each piece. The first keeps the id.
func (c *cooker) placePieces(ctx context.Context, becomes map[uint32][]uint32) error {
	var mu sync.Mutex
	added := map[image.Point][]assets.Object{}
	nx, nz := c.info.Grid(assets.Cells, 0)
	size := c.info.CellSize
	err := c.eachCell(ctx, nil, func(from image.Point, objects []assets.Object) error {
		for _, whole := range objects {
			for k, index := range becomes[whole.Model] {
				o, origin := whole, c.models[index].origin
				if o.Model = index; k > 0 {
					o.ID = deriveID("piece", whole.ID, uint64(k))
				}
				sin, cos := math.Sincos(float64(o.Yaw))
				dx, dz := float64(origin[0]*o.Scale), float64(origin[1]*o.Scale)
				x, z := float64(o.Position[0])+dx*cos-dz*sin, float64(o.Position[2])+dx*sin+dz*cos
				to := image.Pt(clamp(from.X+int(math.Floor(x/size)), 0, nx-1), clamp(from.Y+int(math.Floor(z/size)), 0, nz-1))
				o.Position[0], o.Position[2] = float32(x-float64(to.X-from.X)*size), float32(z-float64(to.Y-from.Y)*size)
				mu.Lock()
				added[to] = append(added[to], o) // in any order: a cell is sorted when it is written
				mu.Unlock()
			}
		}
		return nil
	})
	for index := range becomes {
		c.replaced[index] = true
	}
	c.added = added
	return err
}
