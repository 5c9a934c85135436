package model

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// Files are the glTF files of one model, finest level first.
type Files struct {
	Name         string
	Paths        []string
	Scale        float64 // metres to a unit
	AllowOutside bool    // as for gltf.Read
}

// An Import is what AddFiles has made of some Files.
type Import struct {
	Entry
	Read, Sought []string // as in gltf.Scene
	Said         []string // notes, each with its file's name
}

// An imported model is alone in its Library, so that it is the same in any world.
type imported struct {
	Import
	model    source.Model
	textures []source.Texture
}

// AddFiles is Add for a model's files. Parsing and welding take a tenth as long as all the rest of its cook, so the result is kept in
// steps, unless that is nil. The files are then parsed again only if a texture must be drawn, or the triangles of a very large model fetched.
func (l *Library) AddFiles(ctx context.Context, steps *step.Store, f Files) (Import, error) {
	m, err := f.load(ctx, steps, l.ScratchDir)
	if err != nil {
		return Import{}, err
	}
	numbers := make([]uint32, len(m.textures))
	for i, t := range m.textures {
		numbers[i] = l.number(f.Name, t.Key, func() source.Texture { return t })
	}
	for _, level := range m.model.Levels {
		for i := range level.Parts {
			for _, used := range level.Parts[i].Material.UsedMaps {
				used.Texture = numbers[used.Texture]
			}
		}
	}
	m.Index, l.Models = len(l.Models), append(l.Models, m.model)
	return m.Import, nil
}

func (f Files) parse(ctx context.Context, scratchDir string) (m *imported, err error) {
	m = new(imported)
	var scenes []*gltf.Scene
	for _, path := range f.Paths {
		scene, err := gltf.Read(ctx, path, f.AllowOutside)
		if err != nil {
			return nil, format.Named(path, err)
		}
		for _, note := range scene.Notes {
			m.Said = append(m.Said, path+": "+note)
		}
		scenes, m.Read, m.Sought = append(scenes, scene), append(m.Read, scene.Files...), append(m.Sought, scene.Sought...)
	}
	alone := Library{ScratchDir: scratchDir}
	if m.Entry, err = alone.Add(ctx, f.Name, scenes, f.Scale); err != nil {
		return nil, err
	}
	for _, note := range m.Notes {
		m.Said = append(m.Said, f.Paths[0]+": "+note)
	}
	m.model, m.textures = alone.Models[0], alone.Textures
	return m, nil
}

func (m *imported) files() []string { return slices.Concat(m.Read, m.Sought) }

// load takes two steps, since only a model's own files say which others its key must cover.
func (f Files) load(ctx context.Context, steps *step.Store, scratchDir string) (*imported, error) {
	program, err := step.Program()
	if steps == nil || err != nil {
		return f.parse(ctx, scratchDir)
	}
	// parseOf returns a key of some files, and a parse that fails unless they are the same after it.
	parseOf := func(paths []string) (step.Key, func() (*imported, error)) {
		key := step.KeyOf(program, f, contentsKey(paths))
		return key, sync.OnceValues(func() (*imported, error) {
			m, err := f.parse(ctx, scratchDir)
			if err == nil && step.KeyOf(program, f, contentsKey(paths)) != key {
				err = fmt.Errorf("%s was %w", f.Paths[0], errSaved)
			}
			return m, err
		})
	}
	key, parse := parseOf(f.Paths)
	files, err := step.Run(ctx, steps, step.KeyOf("model files", key), func(*step.Output) ([]string, error) {
		m, err := parse()
		if err != nil {
			return nil, err
		}
		return m.files(), nil
	})
	var stored step.Result[imported]
	if err == nil {
		if !slices.Equal(files.Value, f.Paths) {
			key, parse = parseOf(files.Value)
		}
		stored, err = step.Run(ctx, steps, step.KeyOf("model", key), func(*step.Output) (none imported, err error) {
			m, err := parse()
			if err != nil {
				return none, err
			} else if !slices.Equal(m.files(), files.Value) { // one has been renamed to another spelling
				return none, errSaved
			}
			return m.withoutFunctions(), nil
		})
	}
	if _, full := errors.AsType[step.WriteError](err); full || errors.Is(err, errSaved) {
		return f.parse(ctx, scratchDir)
	} else if err != nil {
		return nil, err
	}
	stored.Value.attach(key, parse)
	return &stored.Value, nil
}

var errSaved = errors.New("written to during the cook; cook again once it is saved")

// contentsKey hashes what some files hold. One that is missing or unreadable counts as that.
func contentsKey(paths []string) step.Key {
	var h step.Hasher
	for _, path := range paths {
		contents := xxh3.New()
		stat, err := os.Stat(path)
		if err == nil && stat.Mode().IsRegular() {
			var file *os.File
			if file, err = os.Open(path); err == nil {
				_, err = io.Copy(contents, file)
				_ = file.Close() // it was only read
			}
		}
		h.Add(path, err == nil, contents.Sum128())
	}
	return h.Key()
}

// withoutFunctions returns a copy that can be stored.
func (m *imported) withoutFunctions() imported {
	plain := *m
	plain.model.Levels, plain.textures = slices.Clone(m.model.Levels), slices.Clone(m.textures)
	for l := range plain.model.Levels {
		parts := slices.Clone(m.model.Levels[l].Parts)
		for i, p := range parts {
			if p.Fetched != nil {
				parts[i].Fetched = &source.Fetched{Count: p.Fetched.Count}
			}
		}
		plain.model.Levels[l].Parts = parts
	}
	for i := range plain.textures {
		plain.textures[i].Draw, plain.textures[i].Release = nil, nil
	}
	return plain
}

// attach undoes withoutFunctions, with functions that parse the files when they are first called.
func (m *imported) attach(key step.Key, parse func() (*imported, error)) {
	for i := range m.textures {
		m.textures[i].Draw = func(dst *image.NRGBA) error {
			whole, err := parse()
			if err != nil {
				return err
			}
			return whole.textures[i].Draw(dst)
		}
		m.textures[i].Release = func() {
			if whole, err := parse(); err == nil {
				whole.textures[i].Release()
			}
		}
	}
	for i, p := range m.model.Levels[0].Parts {
		if p.Fetched != nil {
			p.Fetched.Key, p.Fetched.Open = step.KeyOf(key, i), func() (source.Corners, error) {
				whole, err := parse()
				if err != nil {
					return nil, err
				}
				return whole.model.Levels[0].Parts[i].Fetched.Open()
			}
		}
	}
}
