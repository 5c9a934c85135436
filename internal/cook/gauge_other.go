//go:build !amd64

package cook

func (g *gauge) subtract(ground []int32, v float64) { g.subtractFrom(0, ground, v) }

func (g *gauge) integrate() { g.integrateFrom(0) }
