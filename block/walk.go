package block

import "github.com/farfield/farfield/assets"

// A Walk visits every block of a table, the coarsest level first, in order to load all that fits. The zero value is at the start.
type Walk struct{ next walkPlace }

type walkPlace struct{ depth, x, z int } // depth counts levels from the coarsest, and then the index pages of fine tiles

const (
	// WalkPriority is below that of anything that a view asks for.
	WalkPriority = 0.001
	// One Step waits for at most walkPending blocks, and looks at no more than walkVisits.
	walkPending, walkVisits = 64, 4096
)

// Step calls load for the next few blocks, and moves past those at the front for which it reports that there is nothing left to do.
func (w *Walk) Step(world *assets.World, table assets.Table, load func(assets.Address) (done bool)) {
	at, levels := w.next, world.Levels(table)
	var fine []assets.Address
	if table == assets.Tiles {
		fine = world.FinePages()
	}
	for pending, visits := 0, 0; at.depth < levels+len(fine) && pending < walkPending && visits < walkVisits; visits++ {
		a := assets.Address{Table: table, Level: levels - 1 - at.depth, X: at.x, Z: at.z}
		columns, rows := world.Grid(table, a.Level)
		if a.Level < 0 {
			page := fine[len(fine)+a.Level]
			columns, rows = assets.IndexSide, assets.IndexSide
			a.Level, a.X, a.Z = page.Level, page.X*columns+at.x, page.Z*rows+at.z
		}
		if !load(a) {
			pending++
		}
		switch {
		case at.x+1 < columns:
			at.x++
		case at.z+1 < rows:
			at.x, at.z = 0, at.z+1
		default:
			at = walkPlace{depth: at.depth + 1}
		}
		if pending == 0 {
			w.next = at
		}
	}
}
