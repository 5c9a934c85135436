package assets

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The functions here wait for the drive, unless all that they need is resident. They are for tools, workers and users' commands.
// A frame uses package block.

type modelLookup struct {
	byName   map[string]*Model // the resident ones
	variants map[materialVariant]bool
}

// modelCache is lookupCache for the list of models.
type modelCache struct {
	sync.Mutex
	records recent[[]*Model]
	names   recent[[]ModelName]
}

// A ModelName is an entry of ModelList.Names.
type ModelName struct {
	Name   string
	Number uint32
	Kind   Kind
}

const modelNameBytes = 12 // and the name

func (w *World) openModels() {
	w.byName, w.variants = make(map[string]*Model, len(w.Models)), w.variantsOf(w.Materials)
	for i := range w.Models {
		if m := &w.Models[i]; m.HasObjects() {
			w.byName[m.Name] = m
		}
	}
}

// HasObjects reports whether a model is one of the user's, and neither a batch nor a later piece of another.
func (m *Model) HasObjects() bool { return !m.IsBatch && m.PieceOf == 0 }

// readCached reads and decodes a block that has some place in a list, unless that has been done lately.
func readCached[T any](w *World, cache *recent[T], place int, b Block, decode func(raw []byte) (T, error)) (value T, err error) {
	w.modelCache.Lock()
	defer w.modelCache.Unlock()
	found, err := cache.get(Address{X: place, Z: place / 4}, func(value *T) error {
		raw, err := w.Read(b)
		if err == nil {
			*value, err = decode(raw)
		}
		return err
	})
	if err != nil {
		return value, fmt.Errorf("%s: the list of models: %w", w.Path(), Advise(err))
	}
	return *found, nil
}

// ReadModel returns a model, which the caller must not change.
func (w *World) ReadModel(number uint32) (*Model, error) {
	if m := w.ResidentModel(number); m != nil {
		return m, nil
	}
	if int64(number) >= int64(w.ModelCount()) {
		return nil, fmt.Errorf("%s has no model %d", w.Path(), number)
	}
	i := w.ModelList.BlockOf(number)
	b := w.ModelList.Blocks[i]
	models, err := readCached(w, &w.modelCache.records, i, b.Block, func(raw []byte) ([]*Model, error) { return w.DecodeModels(raw, i) })
	if err != nil {
		return nil, err
	}
	return models[number-b.First], nil
}

// readPages returns all of a model's pages.
func (w *World) readPages(m *Model) ([]MeshPage, error) {
	pages := slices.Clone(m.Pages)
	for _, b := range m.PageLists {
		var list [ListPages]MeshPage
		raw, err := w.Read(b)
		if err == nil {
			err = w.DecodePageList(&list, raw)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: the pages of model %q: %w", w.Path(), m.Name, Advise(err))
		}
		pages = append(pages, list[:len(raw)/meshPageBytes]...)
	}
	return pages, nil
}

// ReadModels returns a copy of every model, each with all its pages in Pages.
func (w *World) ReadModels() ([]Model, error) {
	var models []Model
	for number := range uint32(w.ModelCount()) {
		m, err := w.ReadModel(number)
		if err != nil {
			return nil, err
		}
		whole := *m
		if whole.Pages, err = w.readPages(m); err != nil {
			return nil, err
		}
		whole.PageLists, whole.ListedPages = nil, 0
		models = append(models, whole)
	}
	return models, nil
}

// ResidentModelNamed returns the resident model that has objects and a name, or nil.
func (w *World) ResidentModelNamed(name string) *Model { return w.byName[name] }

// FindModel returns the model that has objects and a name, or nil if there is none.
func (w *World) FindModel(name string) (*Model, error) {
	if m := w.byName[name]; m != nil {
		return m, nil
	}
	return w.findStreamed(name, func(other string) bool { return other == name })
}

// FindTypedModel is FindModel for a name as people type it: unless a model has exactly that, case and Unicode composition do not count.
func (w *World) FindTypedModel(name string) (*Model, error) {
	if m, err := w.FindModel(name); m != nil || err != nil {
		return m, err
	}
	folded := foldName(name)
	alike := func(other string) bool { return foldName(other) == folded }
	for i := range w.Models {
		if m := &w.Models[i]; m.HasObjects() && alike(m.Name) {
			return m, nil
		}
	}
	return w.findStreamed(name, alike)
}

func (w *World) findStreamed(name string, matches func(name string) bool) (*Model, error) {
	if len(w.ModelList.Names) == 0 {
		return nil, nil
	}
	names, err := w.readNames(bucketOf(name, len(w.ModelList.Names)))
	if i := slices.IndexFunc(names, func(n ModelName) bool { return matches(n.Name) }); i >= 0 {
		return w.ReadModel(names[i].Number)
	}
	return nil, err
}

func (w *World) readNames(bucket int) ([]ModelName, error) {
	return readCached(w, &w.modelCache.names, bucket, w.ModelList.Names[bucket], w.DecodeNames)
}

// ReadNames lists the models that have objects, in order.
func (w *World) ReadNames() (names []ModelName, err error) {
	for i := range w.Models {
		if m := &w.Models[i]; m.HasObjects() {
			names = append(names, ModelName{m.Name, m.Number, m.Kind})
		}
	}
	for bucket := range w.ModelList.Names {
		more, err := w.readNames(bucket)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	slices.SortFunc(names, func(a, b ModelName) int { return cmp.Compare(a.Number, b.Number) })
	return names, nil
}

// DecodeNames returns the entries in one of ModelList.Names, unpacked.
func (w *World) DecodeNames(raw []byte) ([]ModelName, error) {
	d := decoder{rest: raw}
	names := list(&d, modelNameBytes, func() ModelName { return ModelName{d.text(), d.u32(), Kind(d.bytes4()[0])} })
	switch {
	case d.short:
		return nil, errLength
	case slices.ContainsFunc(names, func(n ModelName) bool { return int(n.Number) < len(w.Models) || int(n.Number) >= w.ModelCount() }):
		return nil, errModel
	}
	return names, nil
}

// foldName composes a name, and replaces each letter with the lowest of its cases.
func foldName(name string) string {
	return strings.Map(func(r rune) rune {
		lowest := r
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			lowest = min(lowest, other)
		}
		return lowest
	}, norm.NFC.String(name))
}

func bucketOf(name string, buckets int) int {
	return int(checksum([]byte(foldName(name))) % uint32(buckets))
}
