package models

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/streamer/residency"
)

// cellPriority is high because the cell is in RAM already, and its meshes cannot be requested until it is on the GPU.
const cellPriority = 8

// A Snapshot is what selection knows of the scene, the cache and the GPU's feedback.
type Snapshot struct {
	live     []liveCell // row by row
	moving   []int32    // the slots of the models of the objects that move
	feedback []modelFeedback
	reports  []pageReport

	cells        *residency.Snapshot[feature.Buffered[cellContents]]
	pages        *residency.Snapshot[page]
	lists        *residency.Snapshot[pageList]
	cellsCrowded bool
	pageCapacity int64
	pageHeadroom int64
	layouts      uint64
}

type liveCell struct {
	feature.Cell
	version   uint64
	held      bool       // it is drawn from further than others
	low, high [3]float32 // from its corner
}

// Snapshot returns what is loaded now, and replaces the last snapshot. live is the cells that may be drawn, and
// moving the models of the objects that move.
func (c *Cache) Snapshot(live []*scene.Cell, moving []int32) *Snapshot {
	s := &c.snapshot
	s.live, s.moving, s.feedback = s.live[:0], append(s.moving[:0], moving...), append(s.feedback[:0], c.feedback...)
	for _, cell := range live {
		state := feature.Cell{X: cell.X, Z: cell.Z, Empty: true, Edited: cell.Edited}
		for range cell.Objects() {
			state.Empty = false
			break
		}
		s.live = append(s.live, liveCell{state, uint64(cell.Version), c.cells.scene.Held(cell), cell.Min, cell.Max})
	}
	s.cells, s.cellsCrowded = c.cells.Snapshot(), c.cells.Bytes() > c.cells.Capacity()*3/4
	s.lists, s.pageHeadroom = c.lists.Snapshot(), c.pages.headroom()
	s.pages, s.pageCapacity, s.layouts, s.reports = c.pages.Snapshot(), c.pages.capacity(), c.pages.layouts, append(s.reports[:0], c.reports...)
	return s
}

// Digest is a hash of some cells and of the GPU's feedback, in which magnifications count to a quarter of an octave.
func (c *Cache) Digest(live []*scene.Cell) (cells, needs uint64) {
	for _, cell := range live {
		mix(&cells, uint64(cell.Version))
	}
	for i := range c.feedback {
		f := &c.feedback[i]
		mix(&needs, uint64(math.Float32bits(f.seen)>>21)<<32|uint64(math.Float32bits(f.soon)>>21))
	}
	for _, report := range c.reports { // in any order
		var page uint64
		mix(&page, uint64(report.page))
		needs += page ^ page>>32
	}
	return cells, needs
}

func mix(sum *uint64, word uint64) { *sum = (*sum ^ *sum>>29 ^ word + 1) * 0x9e3779b97f4a7c15 }

// Draws are the cells and pages of one frame. The GPU decides which of their objects are drawn.
type Draws struct {
	Cells    feature.Cells
	Textures []feature.TextureNeed
	Short    bool // the cache has no room for a page that the view needs

	copies    []cellCopy // by index in Cells
	models    []int32    // the slots in use
	table     pageTable
	pageBytes int64 // that the view needs
}

// A cellCopy is a cell's objects on the GPU.
type cellCopy struct {
	x, z    int
	version uint64 // 0 for none
	current bool   // the cell has not changed since
	bytes   gpu.Range
	cellContents
	low, high mgl64.Vec3
}

// A Selector chooses cells and pages.
type Selector struct {
	catalog       *Catalog
	cellSize      float64
	copies        []cellCopy // of the last frame
	states        []modelState
	inUse         []int32 // slots, in the order of their models' numbers
	byPage        []int32 // the same, in that of the page table
	digest        uint64  // of what inUse was made from
	modelsVersion uint64  // counts the changes to inUse
	wanted        []int32 // the most needed first

	reports   []pageReport
	requester pageRequester
	table     tableMaker
}

type modelState struct {
	demand
	listed, found  bool // it is in inUse; the present update of that has come across it
	resident, fits bool // its root
	unavailable    bool // it does not fit the budget, or is damaged
	priority       float32
}

// NewSelector returns a selector for a catalog's models, in cells of some metres.
func NewSelector(catalog *Catalog, cellSize float64) *Selector {
	return &Selector{catalog: catalog, cellSize: cellSize}
}

// Select lists the cells that are on the GPU and the pages of their models, and requests those that are missing.
func (s *Selector) Select(snapshot *Snapshot, v *feature.View, out *Draws, requests *residency.Requests) {
	s.selectCells(snapshot, v, out, requests)
	s.updateModels(snapshot, out)
	s.rankModels(snapshot, v)
	s.selectPages(snapshot, v, requests)
	out.Short, out.pageBytes = s.requester.short, s.requester.needed
	s.listTextures(out)
	s.table.update(s.catalog, snapshot, s.inUse, s.modelsVersion)
	out.table.copyFrom(&s.table.pageTable)
	out.models = append(out.models[:0], s.inUse...)
	for i := range out.Cells {
		out.Cells[i].Ready = out.Cells[i].Uploaded && !slices.ContainsFunc(out.copies[i].models, s.awaited)
	}
}

// awaitedPage returns the last page that a model needs to look as good as its stand-ins. That is its root, except that no root can hold
// all the buildings of a merged model.
func (m *model) awaitedPage() int {
	if m.Far == assets.FarMerged {
		return min(1, m.PageCount()-1)
	}
	return 0
}

// awaited reports whether a cell with a model must wait for its root before it takes over from its proxy.
func (s *Selector) awaited(model int32) bool {
	state := &s.states[model]
	return !state.resident && !state.unavailable && s.catalog.models[model].inProxy
}

// selectCells merges the live cells with the last frame's, both of which are sorted, to find each one's copy.
func (s *Selector) selectCells(snapshot *Snapshot, v *feature.View, out *Draws, requests *residency.Requests) {
	out.Cells, out.copies = out.Cells[:0], out.copies[:0]
	before := s.copies
	for i := range snapshot.live {
		cell := &snapshot.live[i]
		for ; len(before) > 0 && cmp.Or(before[0].z-cell.Z, before[0].x-cell.X) < 0; before = before[1:] {
			snapshot.cells.Drop(requests, before[0].version)
		}
		var shown uint64
		if len(before) > 0 && before[0].x == cell.X && before[0].z == cell.Z {
			shown, before = before[0].version, before[1:]
		}
		chosen, state := s.selectCopy(snapshot, v, cell, shown, requests), cell.Cell
		state.Uploaded = chosen.version != 0
		out.Cells, out.copies = append(out.Cells, state), append(out.copies, chosen)
	}
	for i := range before {
		snapshot.cells.Drop(requests, before[i].version)
	}
	s.copies = append(s.copies[:0], out.copies...)
}

// selectCopy returns the newest copy of a cell, given the version that was shown last, and requests a newer if there is one.
func (s *Selector) selectCopy(snapshot *Snapshot, v *feature.View, cell *liveCell, shown uint64, requests *residency.Requests) cellCopy {
	c := cellCopy{x: cell.X, z: cell.Z}
	for i, corner := range [3]float64{float64(cell.X) * s.cellSize, 0, float64(cell.Z) * s.cellSize} {
		c.low[i], c.high[i] = corner+float64(cell.low[i]), corner+float64(cell.high[i])
	}
	box := c.box(&v.View)
	distance := box.Distance()
	// When memory is short, cells that are too far to be drawn go without. Unused, their copies are the first to be evicted.
	if snapshot.cellsCrowded && !cell.held && distance > 1.2*v.CellDistance() {
		return c
	}
	switch {
	case shown == cell.version:
	case cell.Empty || snapshot.cells.Find(cell.version) != nil:
		snapshot.cells.Drop(requests, shown)
		shown = cell.version
	default:
		snapshot.cells.Want(requests, streamer.Item{ID: cell.version}, cellPriority*100/(100+distance))
	}
	if item := snapshot.cells.Use(requests, shown); item != nil {
		c.version, c.current, c.bytes, c.cellContents = shown, shown == cell.version, item.Range, item.Value
	}
	return c
}

func (c *cellCopy) box(v *lod.View) lod.Box { return v.Box(c.low, c.high) }

// updateModels brings the list of the models in use up to date, and takes in the GPU's feedback on them.
func (s *Selector) updateModels(snapshot *Snapshot, out *Draws) {
	s.states = append(s.states, make([]modelState, len(s.catalog.models)-len(s.states))...)
	var digest uint64
	for i := range out.copies {
		mix(&digest, out.copies[i].version)
	}
	for _, model := range snapshot.moving {
		mix(&digest, uint64(model))
	}
	if digest != s.digest {
		s.digest = digest
		for i := range out.copies {
			s.list(out.copies[i].models)
		}
		s.list(snapshot.moving)
		s.inUse = slices.DeleteFunc(s.inUse, func(model int32) bool {
			state := &s.states[model]
			if !state.found {
				*state = modelState{}
				s.modelsVersion++
			}
			state.found = false
			return !state.listed
		})
		models := s.catalog.models
		slices.SortFunc(s.inUse, func(a, b int32) int { return cmp.Compare(models[a].Number, models[b].Number) })
		s.byPage = append(s.byPage[:0], s.inUse...)
		slices.SortFunc(s.byPage, func(a, b int32) int { return cmp.Compare(models[a].firstPage, models[b].firstPage) })
	}
	for _, f := range snapshot.feedback {
		if state := &s.states[f.model]; state.listed {
			state.demand = f.demand
		}
	}
}

func (s *Selector) list(models []int32) {
	for _, model := range models {
		state := &s.states[model]
		if !state.listed {
			s.inUse = append(s.inUse, model)
			s.modelsVersion++
		}
		state.listed, state.found = true, true
	}
}

// locate returns the model in use that has an entry of the page table, if there is one, and the page's number within it.
func (s *Selector) locate(entry uint32) (m *model, number int) {
	i := sort.Search(len(s.byPage), func(i int) bool { return s.catalog.models[s.byPage[i]].firstPage > int(entry) })
	if i > 0 {
		m = &s.catalog.models[s.byPage[i-1]]
		if number, has := m.pageAt(entry); has {
			return m, number
		}
	}
	return nil, 0
}

func (m *model) pageAt(entry uint32) (number int, has bool) {
	number = int(entry) - m.firstPage
	return number, number >= 0 && number < m.PageCount()
}

// rankModels lists the models that the GPU last found to be in view or near.
func (s *Selector) rankModels(snapshot *Snapshot, v *feature.View) {
	focal := float32(v.Focal)
	picturePixels := 4 * focal * focal * float32(v.TanX*v.TanY)
	s.wanted = s.wanted[:0]
	for _, model := range s.inUse {
		state, m := &s.states[model], &s.catalog.models[model]
		state.resident = snapshot.pages.Find(pageID(m.Number, 0)) != nil && snapshot.pages.Find(pageID(m.Number, m.awaitedPage())) != nil
		switch {
		case state.seen > 0:
			state.priority = 2 + 10*min(float32(state.pixels)/picturePixels, 1)
		case state.soon > 0 || m.inProxy && v.Proxies || v.AllMeshes:
			state.priority = 0.2 + 1.8*state.soon/(state.soon+focal/100) // half way at 100 m
		default:
			continue
		}
		s.wanted = append(s.wanted, model)
	}
	if s.catalog.pageBytes > snapshot.pageCapacity { // or else all fit, in any order
		slices.SortFunc(s.wanted, func(a, b int32) int {
			return cmp.Or(cmp.Compare(s.states[b].priority, s.states[a].priority), cmp.Compare(s.catalog.models[a].Number, s.catalog.models[b].Number))
		})
	}
}

// listTextures lists what the wanted models need of each texture.
func (s *Selector) listTextures(out *Draws) {
	out.Textures = out.Textures[:0]
	for _, model := range s.wanted {
		state, m := &s.states[model], &s.catalog.models[model]
		for i := 0; i < len(m.textures) && state.fits; i++ {
			use := &m.textures[i]
			out.Textures = append(out.Textures, feature.TextureNeed{Texture: use.texture, Now: use.mipsFor(state.seen), Soon: use.mipsFor(state.soon), Priority: state.priority})
		}
	}
}
