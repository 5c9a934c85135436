package cook

import "golang.org/x/sys/cpu"

// vectored returns how many of n columns the vector code takes, four at a time.
func vectored(n int) int {
	if !cpu.X86.HasAVX2 {
		return 0
	}
	return n &^ 3
}

func (g *gauge) subtract(ground []int32, v float64) {
	n := vectored(len(g.below))
	subtractAVX2(g, ground[:n], v)
	g.subtractFrom(n, ground, v)
}

func (g *gauge) integrate() {
	n := vectored(len(g.below) - 1)
	integrateAVX2(g, n, 1.0/12, 1.0/36)
	g.integrateFrom(n)
}

// Given no columns, these run no vector instruction.

//go:noescape
func subtractAVX2(rows *gauge, ground []int32, v float64)

//go:noescape
func integrateAVX2(rows *gauge, columns int, forSums, forDifferences float64)
