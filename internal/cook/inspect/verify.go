package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/outage"
	"github.com/farfield/farfield/internal/pvs"
)

// A Verdict is what Verify found.
type Verdict struct{ Blocks, Faults int }

type verifier struct {
	Verdict
	objectCounts
	w       *assets.World
	report  func(fault string)
	stop    context.CancelCauseFunc
	tile    assets.FineTile
	page    assets.Page
	objects []assets.Object
}

// Verify reads and decodes every block, checks what refers to what, and reports each fault as a line such as
// "tile 2/5/7: damaged: the checksum does not match". assets.Open has checked the rest of the file.
// An error means that the check could not be finished: ctx ended, or the source became unavailable.
func Verify(ctx context.Context, w *assets.World, report func(fault string)) (Verdict, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	v := &verifier{w: w, stop: stop, report: report}
	v.uses, v.plants = map[uint32]int{}, map[assets.Address]int64{}
	for i, b := range w.Impostors {
		v.check(fmt.Sprintf("impostors %d", i), b, nil)
	}
	for i, b := range w.Tails {
		v.check(fmt.Sprintf("texture tails %d", i), b, nil)
	}
	v.checkModels(ctx)
	for _, t := range w.Textures {
		for mip := 0; mip < len(t.Mips) && ctx.Err() == nil; mip++ {
			v.check(fmt.Sprintf("texture %q mip %d", t.Name, mip), t.Mips[mip], nil)
		}
		v.checkTexturePages(ctx, &t)
	}
	before := v.Faults
	v.checkTable(ctx, assets.Cells)
	v.complete = v.Faults == before && ctx.Err() == nil
	if v.complete && v.counted != w.Objects {
		v.fault("the cells", fmt.Errorf("they hold %d objects, and the world counts %d", v.counted, w.Objects))
	}
	slices.Sort(v.ids)
	for i := 1; i < len(v.ids); i++ {
		if v.ids[i] == v.ids[i-1] {
			v.fault(fmt.Sprintf("object %d", v.ids[i]), errors.New("another has the same id"))
		}
	}
	v.checkTable(ctx, assets.Proxies)
	v.checkTable(ctx, assets.Tiles)
	v.checkTable(ctx, assets.Pages)
	v.checkZones(ctx)
	index := new(assets.IndexPage)
	for _, page := range w.ReachPages() {
		v.check(fmt.Sprintf("overhang index %d/%d/%d", page.Level, page.X, page.Z), w.IndexBlock(page), func(raw []byte) error { return w.DecodeIndex(index, raw) })
	}
	return v.Verdict, context.Cause(ctx)
}

func (v *verifier) fault(what string, err error) {
	if errors.Is(err, outage.ErrUnavailable) {
		v.stop(fmt.Errorf("%s: %s: %w", v.w.Path(), what, err))
		return
	}
	v.Faults++
	v.report(what + ": " + err.Error())
}

// check reads a block and hands it to decode, which may be nil.
func (v *verifier) check(what string, b assets.Block, decode func(raw []byte) error) bool {
	v.Blocks++
	raw, err := v.w.Read(b)
	if err == nil && decode != nil {
		err = decode(raw)
	}
	if err != nil {
		v.fault(what, err)
	}
	return err == nil
}

func (v *verifier) checkTexturePages(ctx context.Context, t *assets.Texture) {
	for i, b := range t.PageIndex {
		pages := make([]assets.Block, t.Paged.IndexEntries(i))
		decode := func(raw []byte) error { return v.w.DecodePageIndex(pages, raw, t.Format) }
		if ctx.Err() != nil || !v.check(fmt.Sprintf("texture %q index %d", t.Name, i), b, decode) {
			continue
		}
		for k := 0; k < len(pages) && ctx.Err() == nil; k++ {
			level, x, y := t.Paged.Page(i*assets.PagesPerIndexBlock + k)
			v.check(fmt.Sprintf("texture %q page %d/%d/%d", t.Name, level, x, y), pages[k], nil)
		}
	}
}

func (v *verifier) checkTable(ctx context.Context, t assets.Table) {
	index := new(assets.IndexPage)
	for page := range indexPages(v.w, t) {
		if ctx.Err() != nil {
			return
		}
		name := fmt.Sprintf("%v index %d/%d/%d", t, page.Level, page.X, page.Z)
		if !v.check(name, v.w.IndexBlock(page), func(raw []byte) error { return v.w.DecodeIndex(index, raw) }) {
			continue
		}
		for a, slot := range addressesOn(v.w, page) {
			switch e := index[slot]; {
			case e.Size > 0:
				v.check(a.String(), e.Block, func(raw []byte) error { return v.decode(a, e, raw) })
			case t == assets.Proxies:
				if err := v.checkProxy(a, e, nil); err != nil {
					v.fault(a.String(), err)
				}
			case t != assets.Cells && a.Level >= 0:
				v.fault(a.String(), errors.New("it is missing"))
			}
		}
	}
}

func (v *verifier) checkZones(ctx context.Context) {
	index := new(assets.IndexPage)
	for _, page := range v.w.Zones.Pages {
		name := fmt.Sprintf("zone index %d/%d/%d", page.Level, page.X, page.Z)
		if ctx.Err() != nil || !v.check(name, v.w.IndexBlock(page), func(raw []byte) error { return v.w.DecodeIndex(index, raw) }) {
			continue
		}
		for slot, e := range index {
			a := pvs.ID{Band: page.Level, X: page.X*assets.IndexSide + slot%assets.IndexSide, Z: page.Z*assets.IndexSide + slot/assets.IndexSide}.Address()
			if e.Size > 0 {
				v.check(a.String(), e.Block, func(raw []byte) error { return pvs.Check(raw, &v.w.Info) })
			}
		}
	}
}

func (v *verifier) decode(a assets.Address, e assets.Entry, raw []byte) error {
	switch a.Table {
	case assets.Tiles:
		if a.Level < 0 {
			return cmp.Or(v.w.DecodeFineTile(&v.tile, raw), checkBounds(&v.tile.Tile, e))
		}
		return cmp.Or(v.w.DecodeTile(&v.tile.Tile, raw), checkBounds(&v.tile.Tile, e))
	case assets.Cells:
		v.objects = v.objects[:0]
		if err := v.w.DecodeCell(raw, func(o assets.Object) { v.objects = append(v.objects, o) }); err != nil {
			return err
		}
		v.counted += int64(assets.CellObjects(len(raw)) - len(v.objects)) // the world counts the records that are skipped
		return v.count(v.w, a, v.objects)
	case assets.Proxies:
		return v.checkProxy(a, e, raw)
	case assets.Pages:
		return v.w.DecodePage(&v.page, raw, a.Level)
	}
	return nil
}

// checkBounds makes sure that culling by the index or by a patch can never hide ground.
func checkBounds(tile *assets.Tile, e assets.Entry) error {
	for i, p := range tile.Patches {
		corner := (i/assets.TilePatches*assets.TileSamples+i%assets.TilePatches)*assets.PatchQuads + assets.TileSamples + 1
		for z := range assets.PatchQuads + 1 {
			for _, h := range tile.Heights[corner+z*assets.TileSamples:][:assets.PatchQuads+1] {
				if h < p.Low || h > p.High || p.Low < e.Low || p.High > e.High {
					return fmt.Errorf("the ground of patch %d leaves its stated bounds", i)
				}
			}
		}
	}
	return nil
}
