package earthworks

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// longestDecal is in metres.
	longestDecal = 128
	// A bank is bare if it is at least so many metres wide. Grass covers smaller ones.
	leastBare = 2.5
	// One decal covers the bank beside several stretches, as long as it stays within so many metres of it, and a share of its width.
	bankSlack, bankSlackShare = 0.5, 0.1
)

var bareRock = [3]uint8{0x62, 0x5e, 0x57}

func pair(p field.Point) [2]float64 { return [2]float64{p.X, p.Z} }

// appendRoadDecals paints each road over those before it. But one that ends on a wider road goes underneath, and so ends at its edge.
func (n *network) appendRoadDecals(decals []source.Decal) []source.Decal {
	order, layers := make([]int, len(n.roads)), make([]float64, len(n.roads))
	for i, r := range n.roads {
		order[i], layers[i] = i, math.Inf(1)
		if line := n.Lines[i]; r.Grade && (n.isOnWiderRoad(line[0], r.Width) || n.isOnWiderRoad(line[len(line)-1], r.Width)) {
			layers[i] = r.Width
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(layers[a], layers[b]) })
	for _, i := range order {
		decals = n.roads[i].appendDecals(decals, Subdivide(n.Lines[i], longestDecal))
	}
	return decals
}

func (p *Plan) isOnWiderRoad(at field.Point, width float64) bool {
	near := p.index.at(at)
	return near != nil && slices.ContainsFunc(near.stretches, func(i int32) bool {
		s := &p.stretches[i]
		distance, _ := at.ToSegment(s.from, s.to)
		return s.halfWidth > width/2 && distance < s.halfWidth+width/2
	})
}

func (r *Road) appendDecals(decals []source.Decal, line []field.Point) []source.Decal {
	if r.Bridge > 0 {
		return decals
	}
	along := 0.0
	for i, to := range line[1:] {
		decals = append(decals, source.Decal{From: pair(line[i]), To: pair(to), HalfWidth: r.Width / 2, Along: along, Colour: r.Colour, Surface: r.Surface})
		along += line[i].To(to).Length()
		if startsSection(line[i], to) {
			along = 0
		}
	}
	return decals
}

// A face is a line across a bare bank.
type face struct {
	middle    field.Point
	halfWidth float64 // metres; 0 if there is none
}

// bareBanks returns decals for the cuts, and for the embankments that stand in water.
func (n *network) bareBanks(natural func(field.Point) float64) (decals []source.Decal) {
	var run []face
	end := func() {
		decals, run = appendFaces(decals, run), run[:0]
	}
	for _, side := range [...]float64{-1, 1} {
		for i, s := range n.stretches {
			if !s.graded || s.blend > 0 || n.roads[n.spans[i].road].Mapped {
				continue
			}
			outwards := field.Point{}.Step(s.from.To(s.to).Unit().Right(), side)
			middle := s.from.Step(s.from.To(s.to), 0.5)
			f := n.faceAt(middle.Step(outwards, s.halfWidth+n.shoulder), outwards, (s.heights[0]+s.heights[1])/2, natural)
			run = append(run, f)
			if i+1 == len(n.stretches) || n.spans[i+1].ends[0] != n.spans[i].ends[1] {
				end()
			} else if startsSection(s.from, s.to) {
				end()
				run = append(run, f)
			}
		}
	}
	for _, p := range n.pads {
		if p.blend > 0 {
			continue
		}
		for i, a := range p.outline {
			b := p.outline[(i+1)%len(p.outline)]
			outwards := a.To(b).Unit().Right()
			if p.outside(a.Step(a.To(b), 0.5).Step(outwards, chordError)) < 0 {
				outwards = field.Point{}.Step(outwards, -1)
			}
			for _, at := range Subdivide([]field.Point{a, b}, stationStep) {
				run = append(run, n.faceAt(at.Step(outwards, n.shoulder), outwards, p.height, natural))
			}
		}
		end()
	}
	return decals
}

// faceAt follows the bank from a point on the edge of a bed to the natural ground.
func (p *Plan) faceAt(edge, outwards field.Point, bed float64, natural func(field.Point) float64) face {
	ground := natural(edge.Step(outwards, leastBare))
	slope, sign := cutSlope, 1.0
	if ground <= p.water {
		slope, sign = fillSlope, -1
	}
	excess := func(outside float64) float64 {
		return sign*(natural(edge.Step(outwards, outside))-bed) - bankHeight(outside, slope)
	}
	if sign*(ground-bed) <= bankHeight(leastBare, slope) {
		if ground <= p.water && bed > p.water { // the pages have water there, so even a low causeway needs paint, on its shoulder too
			return face{edge, p.shoulder + 1}
		}
		return face{}
	}
	near, far := leastBare, 2*leastBare
	for ; excess(far) > 0; far *= 2 {
		near = far
	}
	for far-near > bankSlack/2 {
		if middle := (near + far) / 2; excess(middle) > 0 {
			near = middle
		} else {
			far = middle
		}
	}
	f := face{edge.Step(outwards, near/2), near / 2}
	if sign < 0 {
		return face{edge.Step(outwards, (near-p.shoulder-1)/2), (near + p.shoulder + 1) / 2}
	}
	// Another road or a pad may have taken the bank away.
	if p.Shape(f.middle, natural(f.middle))-bed < bankHeight(near/2, slope)/2 {
		return face{}
	}
	return f
}

// appendFaces covers a row of faces with few decals.
func appendFaces(decals []source.Decal, faces []face) []source.Decal {
	fits := func(run []face) bool {
		first, last := run[0], run[len(run)-1]
		for _, f := range run {
			aside, _ := f.middle.ToSegment(first.middle, last.middle)
			if f.halfWidth == 0 || len(run) > 2 && aside+math.Abs(f.halfWidth-(first.halfWidth+last.halfWidth)/2) > bankSlack+bankSlackShare*f.halfWidth {
				return false
			}
		}
		return len(run) <= longestDecal/stationStep
	}
	for len(faces) > 1 {
		last := 0
		for last+1 < len(faces) && fits(faces[:last+2]) {
			last++
		}
		if last > 0 {
			decals = append(decals, source.Decal{
				From: pair(faces[0].middle), To: pair(faces[last].middle), HalfWidth: (faces[0].halfWidth + faces[last].halfWidth) / 2,
				Colour: bareRock, Surface: assets.SurfaceRock,
			})
		}
		faces = faces[max(last, 1):]
	}
	return decals
}
