package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/streamer/residency"
)

// idPages is how many of a model's first pages a view of ids loads. It does not wait for feedback.
const idPages = 64

// A pageReport is the GPU's word that a view uses a page or lacks it.
type pageReport struct {
	page   uint32
	pixels float32 // of error, without it
}

// A pageRequester hands out the room in the cache, to what is most needed first.
type pageRequester struct {
	pages    *residency.Snapshot[page]
	lists    *residency.Snapshot[pageList]
	requests *residency.Requests
	room     int64 // below zero once something has not fitted
	needed   int64 // the bytes that the view needs now, or a guess at them
	short    bool  // that was a page which the view needs now

	wants     int // pages that have been requested
	selection uint32
	asked     []uint32 // by entry of the page table: the last selection that asked for it
}

func (r *pageRequester) begin(snapshot *Snapshot, requests *residency.Requests, pages int) {
	r.pages, r.lists, r.requests, r.room = snapshot.pages, snapshot.lists, requests, snapshot.pageCapacity
	r.selection, r.wants = r.selection+1, 0
	r.asked = append(r.asked, make([]uint32, pages-len(r.asked))...)
}

// ask keeps or requests a page, if there is room. A page lists the others that it needs, so those are asked for once it has come.
func (r *pageRequester) ask(m *model, number int, priority float32) (fits bool) {
	id, asked := pageID(m.Number, number), &r.asked[m.firstPage+number]
	if *asked == r.selection || r.room < 0 {
		return *asked == r.selection
	}
	var stored *assets.MeshPage
	if e := r.pages.Find(id); e != nil {
		for _, need := range e.Value.needs {
			r.ask(m, int(need), priority)
		}
		r.room -= e.Bytes
	} else if stored = findPage(r.lists, r.requests, m, number, priority); stored != nil {
		r.room, r.wants = r.room-PageBytes(stored), r.wants+1
	} else {
		return false
	}
	// A resident page stays even if its needs do not fit. Without it they would be unknown, and it would be loaded again and again.
	if r.room < 0 && stored != nil {
		return false
	}
	*asked = r.selection
	switch {
	case r.pages.Use(r.requests, id) != nil:
	case number == 0:
		r.pages.Want(r.requests, m.item(0, stored), priority, m.tails...)
	default:
		r.pages.Want(r.requests, m.item(number, stored), priority)
	}
	return true
}

// selectPages asks for the roots of the wanted models, so that nothing is absent; then for what the GPU has reported, the worst error
// first; and with what room is left, for the leading pages of the models that may soon be in view.
func (s *Selector) selectPages(snapshot *Snapshot, v *feature.View, requests *residency.Requests) {
	r := &s.requester
	r.begin(snapshot, requests, s.catalog.pages)
	for _, model := range s.wanted {
		m, state := &s.catalog.models[model], &s.states[model]
		state.fits = r.ask(m, 0, state.priority)
		state.unavailable = !state.fits || snapshot.pages.Unavailable(pageID(m.Number, 0))
	}
	for _, model := range s.wanted {
		if m, state := &s.catalog.models[model], &s.states[model]; m.awaitedPage() > 0 && !state.unavailable {
			state.unavailable = !r.ask(m, m.awaitedPage(), state.priority) || snapshot.pages.Unavailable(pageID(m.Number, m.awaitedPage()))
		}
	}
	leading := assets.LeadingPages
	if v.IDs {
		leading = idPages
	} else {
		// Threads have raced to list the reports, so their order means nothing.
		s.reports = append(s.reports[:0], snapshot.reports...)
		slices.SortFunc(s.reports, func(a, b pageReport) int { return cmp.Or(cmp.Compare(b.pixels, a.pixels), cmp.Compare(a.page, b.page)) })
		for _, report := range s.reports {
			if m, number := s.locate(report.page); m != nil {
				r.ask(m, number, 2+min(float32(math.Log2(1+float64(report.pixels))), 8))
			}
		}
	}
	r.short, r.needed = r.room < 0, snapshot.pageCapacity-r.room
	if r.short {
		r.needed += r.needed / 4
	}
	// Arrivals raise the headroom. If a still camera heeded it, its last prefetched page would be loaded and evicted for ever.
	if v.Velocity.Len() > 0 {
		r.room -= snapshot.pageHeadroom
	}
	for _, model := range s.wanted {
		m, state := &s.catalog.models[model], &s.states[model]
		for number := 1; number < min(len(m.Pages), leading) && (state.soon > 0 || v.AllMeshes); number++ {
			r.ask(m, number, 0.9*min(state.priority, 2))
		}
	}
	if v.LoadAll {
		s.askForAll()
	}
}

// askForAll asks for the next few of all the pages of the models in use, the coarsest first.
func (s *Selector) askForAll() {
	const pending = 128
	r := &s.requester
	for number, more, last := 0, true, r.wants+pending; more && r.room >= 0 && r.wants < last; number++ {
		more = false
		for _, model := range s.inUse {
			if m := &s.catalog.models[model]; number < m.PageCount() {
				r.ask(m, number, block.WalkPriority)
				more = true
			}
		}
	}
}

// A resident is the Resident of shaders/models/residents.comp.
type resident struct{ page, address, bucket uint32 }

// A pageTable lists the pages that a frame may draw from: those of the models in use that are resident with all that they need.
// Any such set gives a cut without cracks.
type pageTable struct {
	version uint64
	pages   []resident
	runs    []run // the finest levels first, which are the nearest
	buckets int
	steps   int // that a traversal may take
}

func (t *pageTable) copyFrom(from *pageTable) {
	if t.version != from.version {
		*t = pageTable{from.version, append(t.pages[:0], from.pages...), append(t.runs[:0], from.runs...), from.buckets, from.steps}
	}
}

// A tableMaker keeps a pageTable up to date.
type tableMaker struct {
	pageTable
	madeFrom [3]uint64
	listed   []bool // by page of one model
	byLevel  [cluster.MaxLevels + 1][]run
}

// update lists the pages again if the cache has changed, or the models in use, whose changes modelsVersion counts.
func (t *tableMaker) update(c *Catalog, snapshot *Snapshot, inUse []int32, modelsVersion uint64) {
	from := [3]uint64{snapshot.pages.Version(), snapshot.layouts, modelsVersion}
	if from == t.madeFrom && t.version > 0 {
		return
	}
	t.madeFrom, t.pageTable = from, pageTable{version: t.version + 1, pages: t.pages[:0], runs: t.runs[:0], buckets: 1, steps: 1}
	for _, model := range inUse {
		t.addModel(&c.models[model], snapshot.pages)
	}
	for level, runs := range t.byLevel {
		t.runs, t.byLevel[level] = append(t.runs, runs...), runs[:0]
	}
}

func (t *tableMaker) addModel(m *model, pages *residency.Snapshot[page]) {
	t.listed = append(t.listed[:0], make([]bool, m.PageCount())...)
	for number := 0; number < len(t.listed) && (number == 0 || t.listed[0]); number++ {
		e := pages.Find(pageID(m.Number, number))
		if e == nil || slices.ContainsFunc(e.Value.needs, func(need uint32) bool { return !t.listed[need] }) {
			continue
		}
		p := &e.Value
		t.listed[number], t.steps = true, max(t.steps, m.steps())
		t.pages = append(t.pages, resident{uint32(m.firstPage + number), uint32(p.address), uint32(t.buckets)})
		for _, r := range p.runs {
			level := &t.byLevel[min(r.level, cluster.MaxLevels)]
			*level = append(*level, run{
				address: uint32(p.address), first: uint32(r.first), count: uint32(r.count), bucket: uint32(t.buckets) + uint32(r.first), material: m.materials[r.part],
				kind: feature.Word(m.plant) * glsl.KindPlant,
			})
		}
		t.buckets += p.records
	}
}
