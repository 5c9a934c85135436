package far

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

// Leaving out the buildings that are smaller than a pixel would make a town of small houses fade away, and keeping them all would
// overflow a proxy. So each level has an error that it allows. A building becomes a box once that is within the error. Boxes that are
// little larger than the error are merged with those nearby, into one that covers as much ground and has their mean height and colours.

const (
	// massError is that of level 0 in cells of 256 m, in metres. It doubles with each level, and is under a pixel where that is first shown.
	massError = 1
	// A box whose outline is smaller than a square of smallBox errors is merged with the others in a square of mergedSquare errors.
	smallBox, mergedSquare = 2, 4
	// massShare is how much of a proxy the masses may take. If they need more, the error is raised.
	massShare = assets.MaxProxyVertices * 3 / 4
)

// A mass is a building, or several that have been merged. It belongs to the object of the largest, and counts from that.
type mass struct {
	source.Mass
	owner placed
}

// loadMasses gives a leaf those of its cell's objects.
func (t *Tree) loadMasses(n *node, x, z int, objects []assets.Object) error {
	for _, o := range objects {
		if t.Info.Models[o.Model].Far != assets.FarMerged {
			continue
		}
		masses, err := t.Masses(o.Model)
		if err != nil {
			return err
		}
		p, size := o.Position, t.Info.CellSize
		for _, m := range masses {
			n.masses = append(n.masses, mass{m, placed{o, [3]float64{float64(x)*size + float64(p[0]), float64(p[1]), float64(z)*size + float64(p[2])}}})
		}
	}
	return nil
}

// massStandIns simplifies a node's masses for its level. It returns their stand-ins, and their share of the proxy.
func (t *Tree) massStandIns(a assets.Address, n *node) (list []assets.StandIn, share int) {
	side := math.Ldexp(t.Info.CellSize, a.Level)
	for allowed := float32(max(massError*side/256, massError)); ; allowed *= 1.5 {
		n.masses, list, share = simplifyMasses(n.masses, allowed), nil, 0
		var shapes shapeBuilder
		for i := range n.masses {
			m := &n.masses[i]
			if i == 0 || m.owner.ID != n.masses[i-1].owner.ID {
				o := m.owner.Object
				o.Position = [3]float32{float32(m.owner.at[0] - float64(a.X)*side), o.Position[1], float32(m.owner.at[2] - float64(a.Z)*side)}
				shapes.standIn, shapes.open = assets.StandIn{Object: o, Count: 1, Widen: 1}, nil
			}
			shapes.add(m.faces(allowed), allowed)
		}
		for _, s := range shapes.list {
			list, share = append(list, s), share+s.Shape.Share()
		}
		if share <= massShare {
			return list, share
		}
	}
}

func (m *mass) area() float32 { return m.Box.Length * m.Box.Width }

func (m *mass) height() float32 { return m.Box.Eaves - m.Box.Ground }

// centre counts from the world's corner.
func (m *mass) centre() (x, z float64) {
	return m.owner.at[0] + float64(m.Box.Centre[0]), m.owner.at[2] + float64(m.Box.Centre[1])
}

// simplifyMasses returns the masses within an error, sorted by their owners.
func simplifyMasses(masses []mass, allowed float32) (kept []mass) {
	var (
		squares [][]mass
		numbers = map[image.Point]int{}
	)
	for _, m := range masses {
		if m.BoxError <= allowed {
			m.Faces = nil
		}
		if m.Faces != nil || max(m.area(), m.Box.Width*m.height()/2) >= smallBox*smallBox*allowed*allowed {
			kept = append(kept, m)
			continue
		}
		x, z := m.centre()
		square := image.Pt(int(x/float64(mergedSquare*allowed)), int(z/float64(mergedSquare*allowed)))
		if _, seen := numbers[square]; !seen {
			numbers[square], squares = len(squares), append(squares, nil)
		}
		squares[numbers[square]] = append(squares[numbers[square]], m)
	}
	for _, members := range squares {
		kept = append(kept, mergeMasses(members, allowed))
	}
	slices.SortStableFunc(kept, func(a, b mass) int { return cmp.Compare(a.owner.ID, b.owner.ID) })
	return kept
}

// mergeMasses returns a box with the direction of the largest.
func mergeMasses(members []mass, allowed float32) mass {
	merged := slices.MaxFunc(members, func(a, b mass) int { return cmp.Compare(a.area(), b.area()) })
	if len(members) == 1 {
		return merged
	}
	var (
		area, walls, height, ground, rise, upward float32
		wall, roof                                vec
		centre                                    mgl32.Vec2
	)
	box := &merged.Box
	for _, m := range members {
		a, w, lift := m.area(), (m.Box.Length+m.Box.Width)*m.height(), float32(m.owner.at[1]-merged.owner.at[1])
		x, z := m.centre()
		area, walls, height, ground = area+a, walls+w, height+a*m.height(), ground+a*(m.Box.Ground+lift)
		rise, upward, box.Bottom = rise+a*m.Box.Rise, upward+a*m.Box.Upward, min(box.Bottom, m.Box.Bottom+lift)
		wall, roof = wall.Add(vec(m.Box.Wall).Mul(w)), roof.Add(vec(m.Box.Roof).Mul(a))
		centre = centre.Add(mgl32.Vec2{float32(x - merged.owner.at[0]), float32(z - merged.owner.at[2])}.Mul(a))
	}
	aspect := min(box.Length/box.Width, 1.5)
	box.Width = float32(math.Sqrt(float64(area / aspect)))
	box.Length, box.Centre, box.Ground, box.Rise, box.Upward = aspect*box.Width, centre.Mul(1/area), ground/area, rise/area, upward/area
	box.Wall, box.Roof = wall.Mul(1/walls), roof.Mul(1/area)
	// One box has less wall than its members, so from low down the town would thin out. It makes up for that as far as the error allows.
	box.Eaves = box.Ground + min(walls/(box.Length+box.Width), height/area+allowed/2)
	return merged
}

// faces returns the triangles that show a mass.
func (m *mass) faces(allowed float32) []source.Face {
	b := &m.Box
	if m.Faces != nil || max(m.area(), b.Length*m.height()) < allowed*allowed/4 {
		return m.Faces
	}
	along, across := vec{b.Axis[0], 0, b.Axis[1]}, vec{-b.Axis[1], 0, b.Axis[0]}
	at := func(length, width, y float32) vec {
		return vec{b.Centre[0], y, b.Centre[1]}.Add(along.Mul(length / 2)).Add(across.Mul(width / 2))
	}
	var faces []source.Face
	fan := func(normal vec, openness int8, colour vec, corners ...vec) {
		n := [4]int8{int8(127 * normal[0]), int8(127 * normal[1]), int8(127 * normal[2]), openness}
		for i := 2; i < len(corners); i++ {
			faces = append(faces, source.Face{Corners: [3][3]float32{corners[0], corners[i-1], corners[i]}, Normal: n, Colour: colour})
		}
	}
	// A low roof becomes flat, at its mean height and with its mean normal. The walls go deeper, since the ground is coarser too.
	hipped, eaves, bottom := b.Rise > allowed/4, b.Eaves, b.Bottom-allowed/2
	if !hipped {
		eaves += b.Rise / 3
	}
	signs, outwards := [5][2]float32{{1, -1}, {-1, -1}, {-1, 1}, {1, 1}, {1, -1}}, [4]vec{across.Mul(-1), along.Mul(-1), across, along}
	corner := func(k int, y float32) vec { return at(signs[k][0]*b.Length, signs[k][1]*b.Width, y) }
	ridge := func(k int) vec { return at(signs[k][0]*(b.Length-b.Width), 0, eaves+b.Rise) }
	for k, outward := range outwards {
		fan(outward, b.Openness, b.Wall, corner(k, bottom), corner(k+1, bottom), corner(k+1, eaves), corner(k, eaves))
		if hipped {
			normal := outward.Mul(float32(math.Sqrt(float64(max(1-b.Upward*b.Upward, 0))))).Add(vec{0, b.Upward, 0})
			fan(normal, 127, b.Roof, []vec{corner(k, eaves), corner(k+1, eaves), ridge(k + 1), ridge(k)}[:4-k%2]...)
		}
	}
	if !hipped {
		fan(vec{0, b.Upward, 0}, 127, b.Roof, corner(0, eaves), corner(1, eaves), corner(2, eaves), corner(3, eaves))
	}
	return faces
}

// A shapeBuilder packs faces into the shapes of stand-ins.
type shapeBuilder struct {
	list    []assets.StandIn
	standIn assets.StandIn // for the next shape
	open    *assets.Shape

	// A triangle takes its normal and colour from its first vertex only, so its other two may be any that are in the right place.
	byPlace map[[3]float32]uint8
	leading map[assets.ShapeVertex]uint8
	claimed [assets.MaxShape]bool // it is the first vertex of some triangle
}

func (b *shapeBuilder) add(faces []source.Face, metres float32) {
	for _, f := range faces {
		if b.open == nil || len(b.open.Vertices)+3 > assets.MaxShape || len(b.open.Indices) == 3*assets.MaxShape {
			b.open, b.byPlace, b.leading, b.claimed = &assets.Shape{Error: metres}, map[[3]float32]uint8{}, map[assets.ShapeVertex]uint8{}, [assets.MaxShape]bool{}
			b.standIn.Shape = b.open
			b.list = append(b.list, b.standIn)
		}
		first, index := b.lead(&f)
		b.open.Indices = append(b.open.Indices, index, b.at(f.Corners[(first+1)%3]), b.at(f.Corners[(first+2)%3]))
	}
}

// lead returns the corner of a face that costs least as its first, and its vertex.
func (b *shapeBuilder) lead(f *source.Face) (corner int, index uint8) {
	colour := toSRGB(f.Colour)
	vertex := func(k int) assets.ShapeVertex {
		return assets.ShapeVertex{Position: f.Corners[k], Normal: f.Normal, Colour: colour}
	}
	for k := range f.Corners {
		if index, ok := b.leading[vertex(k)]; ok {
			return k, index
		}
	}
	corner = max(slices.IndexFunc(f.Corners[:], func(p [3]float32) bool { return !b.isClaimed(p) }), 0)
	if b.isClaimed(f.Corners[corner]) {
		delete(b.byPlace, f.Corners[corner])
	}
	index = b.at(f.Corners[corner])
	b.open.Vertices[index], b.leading[vertex(corner)], b.claimed[index] = vertex(corner), index, true
	return corner, index
}

func (b *shapeBuilder) isClaimed(place [3]float32) bool {
	index, ok := b.byPlace[place]
	return ok && b.claimed[index]
}

// at returns a vertex in some place.
func (b *shapeBuilder) at(place [3]float32) uint8 {
	if _, ok := b.byPlace[place]; !ok {
		b.byPlace[place], b.open.Vertices = uint8(len(b.open.Vertices)), append(b.open.Vertices, assets.ShapeVertex{Position: place})
	}
	return b.byPlace[place]
}
