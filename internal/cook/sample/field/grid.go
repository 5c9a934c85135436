package field

import (
	"runtime"
	"sync"
)

// Rows calls row for 0 to n-1 on all processors. Each call may write only what belongs to its row.
func Rows(n int, row func(z int)) {
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() {
			for z := first; z < n; z += workers {
				row(z)
			}
		})
	}
	group.Wait()
}

// A Grid samples a function over a square of the map. Beyond the square it repeats its edge.
type Grid struct {
	Origin Point     // the north-west node
	Step   float64   // metres between nodes
	Side   int       // nodes
	Values []float32 // row by row
}

// NewGrid samples f at the corners of quads² squares that together span size metres.
func NewGrid(origin Point, size float64, quads int, f func(Point) float64) *Grid {
	g := &Grid{origin, size / float64(quads), quads + 1, make([]float32, (quads+1)*(quads+1))}
	Rows(g.Side, func(z int) {
		for x := range g.Side {
			g.Values[z*g.Side+x] = float32(f(g.Node(x, z)))
		}
	})
	return g
}

// Node is the position of a node.
func (g *Grid) Node(x, z int) Point {
	return Point{g.Origin.X + float64(x)*g.Step, g.Origin.Z + float64(z)*g.Step}
}

// Locate returns the north-west node of the square that holds p, and how far across that square p is.
func (g *Grid) Locate(p Point) (x, z int, u, v float64) {
	last, scale := float64(g.Side-1)-1e-9, 1/g.Step
	u, v = Clamp((p.X-g.Origin.X)*scale, 0, last), Clamp((p.Z-g.Origin.Z)*scale, 0, last)
	x, z = int(u), int(v)
	return x, z, u - float64(x), v - float64(z)
}

// At interpolates bilinearly.
func (g *Grid) At(p Point) float64 {
	x, z, u, v := g.Locate(p)
	north, south := g.Values[z*g.Side+x:][:2], g.Values[(z+1)*g.Side+x:][:2]
	return Mix(Mix(float64(north[0]), float64(north[1]), u), Mix(float64(south[0]), float64(south[1]), u), v)
}

// Cubic interpolates with Catmull-Rom splines. Bilinear heights would show every square once they were lit.
func (g *Grid) Cubic(p Point) float64 {
	x, z, u, v := g.Locate(p)
	across, down := splineWeights(u), splineWeights(v)
	west, east, sum := max(x-1, 0), min(x+2, g.Side-1), 0.0
	for j, weight := range down {
		row := g.Values[min(max(z+j-1, 0), g.Side-1)*g.Side:]
		sum += weight * (across[0]*float64(row[west]) + across[1]*float64(row[x]) +
			across[2]*float64(row[x+1]) + across[3]*float64(row[east]))
	}
	return sum
}

func splineWeights(t float64) [4]float64 {
	return [4]float64{t * (t*(1-0.5*t) - 0.5), 1 + t*t*(1.5*t-2.5), t * (0.5 + t*(2-1.5*t)), 0.5 * t * t * (t - 1)}
}

// Uphill is the gradient at p, measured from reach metres on one side to reach metres on the other.
func (g *Grid) Uphill(p Point, reach float64) Point {
	return Point{
		(g.At(Point{p.X + reach, p.Z}) - g.At(Point{p.X - reach, p.Z})) / (2 * reach),
		(g.At(Point{p.X, p.Z + reach}) - g.At(Point{p.X, p.Z - reach})) / (2 * reach),
	}
}

// Around is the mean of four points reach metres from p.
func (g *Grid) Around(p Point, reach float64) float64 {
	d := reach * 0.7071
	return (g.At(Point{p.X - d, p.Z - d}) + g.At(Point{p.X + d, p.Z - d}) +
		g.At(Point{p.X - d, p.Z + d}) + g.At(Point{p.X + d, p.Z + d})) / 4
}
