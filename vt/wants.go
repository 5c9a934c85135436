package vt

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/glsl"
)

// A want is a missing page.
type want struct {
	page     page
	priority float32 // on the streamer's scale; never above its parent's
	inView   bool
	urgent   bool // without it the picture is blurred, and not just short of its best
	ready    bool // it is composed, and what it is composed from is there
}

// wants gathers a frame's missing pages, each once, with all their missing ancestors.
type wants struct {
	list   []want
	places []uint16 // by entry of the page table; right only where the list agrees
}

func newWants(levels int) wants {
	return wants{list: make([]want, 0, 2*glsl.FeedbackPages), places: make([]uint16, levels*glsl.TableSide*glsl.TableSide)}
}

func (w *wants) find(p page) *want {
	if i := int(w.places[p.entry()]); i < len(w.list) && w.list[i].page == p {
		return &w.list[i]
	}
	return nil
}

// add wants a page, and its ancestors below a level that is there. One that finds the list full waits for a later frame.
func (w *wants) add(wanted want, there int) {
	// The last level only sharpens a little; each before it cures a plain blur, and holds up those after it.
	gain := wanted.priority * 3
	for ; wanted.page.level() < there; wanted.page = wanted.page.parent() {
		known := w.find(wanted.page)
		switch {
		case known == nil && len(w.list) < min(cap(w.list), math.MaxUint16):
			w.places[wanted.page.entry()] = uint16(len(w.list))
			w.list = append(w.list, wanted)
		case known == nil:
		case known.priority >= wanted.priority && (known.inView || !wanted.inView) && (known.urgent || !wanted.urgent):
			return
		default:
			known.priority = max(known.priority, wanted.priority)
			known.inView, known.urgent = known.inView || wanted.inView, known.urgent || wanted.urgent
		}
		wanted.priority, wanted.urgent = wanted.priority+gain, wanted.urgent || wanted.inView
	}
}

// first fills best, to its capacity at most, with the pages to compose first. A parent comes before its children.
func (w *wants) first(best []want) []want {
	order := func(a, b want) int {
		switch {
		case a.urgent == b.urgent:
			return cmp.Or(cmp.Compare(b.priority, a.priority), cmp.Compare(a.page, b.page))
		case a.urgent:
			return -1
		}
		return 1
	}
	best = best[:0]
	for _, wanted := range w.list {
		if !wanted.ready {
			continue
		}
		if len(best) == cap(best) {
			if len(best) == 0 || order(wanted, best[len(best)-1]) > 0 {
				continue
			}
			best = best[:len(best)-1]
		}
		at, _ := slices.BinarySearchFunc(best, wanted, order)
		best = slices.Insert(best, at, wanted)
	}
	return best
}
