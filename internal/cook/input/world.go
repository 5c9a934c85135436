package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/model"
	"github.com/farfield/farfield/internal/cook/input/paint"
	"github.com/farfield/farfield/internal/cook/input/place"
	"github.com/farfield/farfield/internal/cook/input/spelling"
	"github.com/farfield/farfield/internal/cook/landcover"
)

// readManifest builds the whole world that a world.toml describes.
func (b *builder) readManifest(ctx context.Context, path string) error {
	var m *manifest.Manifest
	if err := b.readText(path, func(r io.Reader) (err error) {
		m, err = manifest.Read(r, path)
		return err
	}); err != nil {
		return err
	}
	for _, i := range m.Includes {
		if err := b.readText(i.Path, func(r io.Reader) error { return m.ReadIncluded(r, i.Path) }); errors.Is(err, fs.ErrNotExist) {
			return i.Errorf("%w", err)
		} else if err != nil {
			return err
		}
	}
	keys, err := terrainKeys(m.Terrain)
	if err != nil {
		return err
	}
	keys.OSM = m.OSM
	b.flags = b.flags.over(keys)
	if err := b.readTerrain(ctx, m.Terrain.Paths("heightmap")); err != nil {
		return m.Terrain.Where("heightmap").Errorf("%w", err)
	}
	return b.furnish(ctx, m, path)
}

// furnish adds to the terrain all that a manifest and the map data put on it. path is for messages.
func (b *builder) furnish(ctx context.Context, m *manifest.Manifest, path string) error {
	w := &b.world
	placer := &place.Placer{Name: path, Ground: &b.land, Spacing: w.Spacing, Canvas: paint.Canvas{Size: b.size()}, CellSize: w.CellSize, Water: w.Water}
	if b.osm != nil {
		placer.Obstacles = landcover.Obstacles{Map: b.osm}
	}
	for _, p := range m.Places {
		if err := placer.Check(p.At); err != nil {
			return p.Errorf("%w", err)
		}
		w.Places[p.Name] = p.At
	}
	for _, a := range m.Active {
		if err := placer.Check(a.Low); err != nil {
			return a.Errorf("%w", err)
		}
		if err := placer.Check(a.High); err != nil {
			return a.Errorf("%w", err)
		}
		w.Areas = append(w.Areas, a.Area)
	}
	if err := b.shapeGround(ctx, m, placer); err != nil {
		return err
	}
	masks, err := b.paintDetails(ctx, m, placer)
	if err != nil {
		return err
	}
	models, err := b.readModels(ctx, m.Models)
	if err != nil {
		return err
	}
	b.addGroundTextures()
	if err := b.placeListed(ctx, m, placer, models); err != nil {
		return err
	}
	for _, s := range m.Scatters {
		if err := scatter(s, placer, models, masks); err != nil {
			return s.Errorf("%w", err)
		}
		if low, high := b.land.metres(b.land.stats.Low), b.land.metres(b.land.stats.High); s.Height[1] < low || s.Height[0] > high {
			b.opener.Say(s.Errorf("warning: the rule scatters nothing, as the ground lies from %.6g to %.6g m; change its height", low, high).Error())
		}
	}
	if err := b.addMapContent(ctx, placer); err != nil {
		return err
	}
	placer.Mapped = w.Placer
	if err := placer.Edit(m.Edits, b.opener.Say); err != nil {
		return err
	}
	if len(m.Placements)+len(m.Lists)+len(m.Scatters) > 0 || placer.Mapped != nil && len(m.Edits) > 0 {
		w.Placer = placer
	}
	if m.Sun != nil && !m.SunLatitude && w.Sun != nil {
		m.Sun.Latitude = w.Sun.Latitude
	}
	w.ID, w.Named, w.Sun = spelling.Fold(m.ID), placer.Named(), cmp.Or(m.Sun, w.Sun)
	return nil
}

func (b *builder) readText(path string, read func(io.Reader) error) error {
	f, err := os.Open(path)
	if err != nil {
		return format.Named(path, err)
	}
	b.opener.Files = append(b.opener.Files, path)
	return errors.Join(read(f), f.Close())
}

// named holds models or materials by their folded names.
type named[T any] map[string]T

func (n named[T]) add(name string, v T) error {
	if _, taken := n[spelling.Fold(name)]; taken {
		return fmt.Errorf("the name %.60q is taken; give each its own", name)
	}
	n[spelling.Fold(name)] = v
	return nil
}

func (n named[T]) find(kind, name string) (T, error) {
	v, ok := n[spelling.Fold(name)]
	switch {
	case ok:
		return v, nil
	case len(n) == 0:
		return v, fmt.Errorf("there is no %s %.60q; add a [[%[1]s]] with that name", kind, name)
	}
	return v, fmt.Errorf("there is no %s %.60q; %s", kind, name, cli.Suggest(name, slices.Sorted(maps.Keys(n)), kind+"s"))
}

func (b *builder) readModels(ctx context.Context, models []manifest.Model) (named[model.Entry], error) {
	library := model.Library{ScratchDir: b.opener.Scratch.Dir}
	entries := named[model.Entry]{}
	for _, m := range models {
		in, err := library.AddFiles(ctx, b.steps(), model.Files{Name: m.Name, Paths: m.Files, Scale: m.Scale, AllowOutside: b.flags.AllowOutside})
		if err == nil {
			err = entries.add(m.Name, in.Entry)
		}
		if err != nil {
			return nil, m.Errorf("%w", err)
		}
		library.Models[in.Index].Kind, library.Models[in.Index].Importance = m.Kind, float32(m.Importance)
		for _, note := range in.Said {
			b.opener.Say(note)
		}
		b.opener.Files = append(b.opener.Files, in.Read...)
	}
	b.world.Models, b.world.Textures = library.Models, library.Textures
	return entries, nil
}

func (b *builder) placeListed(ctx context.Context, m *manifest.Manifest, placer *place.Placer, models named[model.Entry]) error {
	add := func(p manifest.Placement) error {
		entry, err := models.find("model", p.Model)
		if err != nil {
			return err
		}
		p.Model, p.ID = spelling.Fold(p.Model), spelling.Fold(p.ID) // from which its id is made
		return errors.Join(placer.Add(p, entry), ctx.Err())
	}
	for _, p := range m.Placements {
		if err := add(p); err != nil {
			return p.Errorf("%w", err)
		}
	}
	for _, list := range m.Lists {
		if err := b.readText(list.CSV, func(r io.Reader) error { return manifest.ReadPlacements(r, list, b.opener.Say, add) }); err != nil {
			return err
		}
	}
	return nil
}

func scatter(s manifest.Scatter, placer *place.Placer, models named[model.Entry], masks named[ground.Field]) (err error) {
	entries := make([]model.Entry, len(s.Models))
	for i, name := range s.Models {
		if entries[i], err = models.find("model", name); err != nil {
			return err
		}
		s.Models[i] = spelling.Fold(name)
	}
	var mask ground.Field
	s.Name = spelling.Fold(s.Name)
	s.Material = spelling.Fold(s.Material)
	if s.Material != "" {
		if mask, err = masks.find("material", s.Material); err != nil {
			return err
		}
	}
	return placer.Scatter(s, entries, mask)
}
