package assets

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// indexLead is by how many blocks a page of the index comes early, at most.
const indexLead = 4096

// A ZoneList is the block of one zone, unpacked, with the heights of its floor and its ceiling in metres.
type ZoneList struct {
	Bytes     []byte
	Low, High float32
}

// Repack writes a copy of the world to dst, with other zones. The Count, Largest and Pages of zones are worked out from
// lists, which is keyed by addresses in ZoneLists.
//
// After what is always resident come the blocks in order, each at its first mention. A page of the index lies well
// before the first block that it locates, since a reader must have it to ask for that. All other blocks follow as [Writer.Finish] lays them out. Blocks are copied as
// they are stored, unless they must be migrated: the copy has the current format. One that fails its checksum ends the work.
func (w *World) Repack(ctx context.Context, dst io.WriterAt, zones Zones, lists map[Address]ZoneList, order []Address) error {
	models, err := w.ReadModels()
	if err != nil {
		return err
	}
	c := &contents{Info: w.clone()}
	c.Models, c.ModelList = models, ModelList{}
	if c.Overhangs, err = w.readOverhangs(); err != nil {
		return err
	}
	from := &Writer{info: c.Info, TexturePages: w.readTexturePages, index: map[Address]*IndexPage{}}
	if err := w.readIndex(from.index); err != nil {
		return err
	}
	zones.Count, zones.Largest, zones.Pages, zones.blocks = len(lists), 0, nil, nil
	for a, list := range lists {
		if !zoneAddress(a) || len(list.Bytes) == 0 || len(list.Bytes) > MaxBlockBytes {
			return fmt.Errorf("%v has a list of %d bytes: the limit is %d", a, len(list.Bytes), MaxBlockBytes)
		}
		if page, _ := a.locate(); from.index[page] == nil {
			from.index[page], zones.Pages = new(IndexPage), append(zones.Pages, page)
		}
		zones.Largest = max(zones.Largest, len(list.Bytes))
	}
	slices.SortFunc(zones.Pages, comparePages)

	out := newOutput(ctx, dst, w.file)
	out.moved, out.places = map[*Block]bool{}, map[Address]int64{}
	out.migrateMeshes(c.Models)
	for _, blocks := range [][]Block{c.Tails, c.Impostors} {
		for i := range blocks {
			out.move(&blocks[i])
		}
	}
	for _, page := range zones.Pages {
		out.reserve(page)
	}
	order = slices.Concat(order, slices.SortedFunc(maps.Keys(lists), comparePages))
	for i, a := range order {
		for k := i; (i == 0 || a.Table == ZoneLists) && k < len(order) && k < i+indexLead; k++ {
			if page, _ := order[k].locate(); from.index[page] != nil {
				out.reserve(page)
			}
		}
		if b := c.blockOf(a); b != nil {
			out.move(b)
			continue
		}
		list, isList := lists[a]
		if page, _ := a.locate(); !isList && (!c.contains(a) || from.index[page] == nil) {
			return fmt.Errorf("%s has no %v", w.Path(), a)
		}
		page, slot := a.locate()
		out.reserve(page)
		if entry := &from.index[page][slot]; !isList {
			out.move(&entry.Block)
		} else if entry.Stored == 0 {
			*entry = Entry{out.add(list.Bytes), list.Low, list.High}
		}
	}
	// The same models stay resident, since proxies describe only the others.
	if err = from.addRest(c, out, len(w.Models)); err == nil {
		for _, page := range zones.Pages {
			zones.blocks = append(zones.blocks, out.addIndexPage(page, encodeIndex(ZoneLists, from.index[page])))
		}
		c.Zones = zones
		err = out.finish(c, dst)
	}
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%s: %w; `cook verify` names the block; %s", w.Path(), err, cure)
	}
	return err
}

// clone copies all that locates a block, but for the models.
func (in Info) clone() Info {
	in.Textures = slices.Clone(in.Textures)
	for i := range in.Textures {
		in.Textures[i].Mips = slices.Clone(in.Textures[i].Mips)
	}
	in.Tails, in.Impostors = slices.Clone(in.Tails), slices.Clone(in.Impostors)
	return in
}

func (w *World) readIndex(index map[Address]*IndexPage) error {
	pages := slices.Clone(w.FinePages())
	for t := range Table(tables) {
		for level := range w.Levels(t) {
			for x, z := range morton(w.indexGrid(t, level)) {
				pages = append(pages, Address{t, level, x, z})
			}
		}
	}
	for _, a := range pages {
		index[a] = new(IndexPage)
		if err := w.readIndexPage(index[a], a); err != nil {
			return fmt.Errorf("%s: the index of %v: %w", w.Path(), a, Advise(err))
		}
	}
	return nil
}

// A patch is bytes for a place that was left empty.
type patch struct {
	offset int64
	bytes  []byte
}

// reserve leaves room for a page of the index, unless that has been done. What the page will say depends on where later
// blocks fall, and so on its own size: it is therefore stored uncompressed.
func (o *output) reserve(page Address) {
	if _, done := o.places[page]; !done {
		o.places[page] = o.offset
		o.write(make([]byte, indexBytes))
	}
}

// addIndexPage is add, but uses the room that was reserved, if any.
func (o *output) addIndexPage(page Address, raw []byte) Block {
	offset, reserved := o.places[page]
	if !reserved {
		return o.add(raw)
	}
	o.patches = append(o.patches, patch{offset, raw})
	return Block{Offset: offset, Stored: indexBytes, Size: indexBytes, CRC: checksum(raw)}
}
