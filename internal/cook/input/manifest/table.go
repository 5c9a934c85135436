package manifest

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/spelling"
)

// A document keeps the first error, so that reading a table is a list of getters with one check at the end.
type document struct {
	name  string
	lines map[string]int
	files []string // what Paths has returned
	err   error
}

// A Table is a table of TOML. Keys may be in any letter case, and have - for _.
type Table struct {
	Line
	doc     *document
	path    string
	values  map[string]any      // as go-toml decodes them
	spelled map[string][]string // the keys of values, by their usual spelling
}

func newTable(doc *document, path string, line int, values map[string]any) *Table {
	t := &Table{Line{doc.name, cmp.Or(doc.lines[path], line)}, doc, path, values, map[string][]string{}}
	for _, key := range t.keys() {
		usual := usualSpelling(key)
		t.spelled[usual] = append(t.spelled[usual], key)
	}
	return t
}

// keys returns them as written, in the order of the file.
func (t *Table) keys() []string {
	return slices.SortedFunc(maps.Keys(t.values), func(a, b string) int {
		return cmp.Or(cmp.Compare(t.lineOf(a).Number, t.lineOf(b).Number), cmp.Compare(a, b))
	})
}

func (t *Table) lineOf(spelling string) Line {
	return Line{t.File, cmp.Or(t.doc.lines[t.path+"/"+spelling], t.Number)}
}

// Where returns the line of a key, or that of the table if it lacks the key.
func (t *Table) Where(key string) Line {
	if spellings := t.spelled[key]; spellings != nil {
		return t.lineOf(spellings[0])
	}
	return t.Line
}

// Err returns the first fault that any table of the file has met.
func (t *Table) Err() error { return t.doc.err }

func (t *Table) failf(where Line, format string, args ...any) {
	if t.doc.err == nil {
		t.doc.err = where.Errorf(format, args...)
	}
}

// Want notes that a key is missing or wrong, unless ok.
func (t *Table) Want(ok bool, key, what string) {
	switch {
	case ok:
	case t.Has(key):
		t.failf(t.Where(key), "%s takes %s", key, what)
	default:
		t.failf(t.Line, "%s is missing here; it takes %s", key, what)
	}
}

// synonyms are what other tools call our keys. No count of typos would find them.
var synonyms = map[string]string{
	"position": "at", "pos": "at", "location": "at", "x": "at", "y": "at", "z": "at", "rotation": "yaw", "angle": "yaw", "heading": "yaw",
	"offset": "lift", "lean": "tilt", "path": "file", "src": "file", "size": "scale", "count": "density", "type": "kind", "lods": "levels", "area": "region",
	"file": "heightmap", "dem": "heightmap", "texture": "imagery", "resolution": "spacing", "object": "place", "objects": "place",
	"gradient": "max_gradient", "max_grade": "max_gradient", "elevation": "height", "level": "height", "falloff": "margin", "blend": "margin",
}

// allow notes the first key that is not among the valid ones.
func (t *Table) allow(valid ...string) {
	for _, key := range t.keys() {
		if !slices.ContainsFunc(valid, func(v string) bool { return slices.Contains(t.spelled[v], key) }) {
			t.failf(t.lineOf(key), "unknown key %.60q; %s", key, advise(key, valid))
		}
	}
}

// advise says what to do about a key that is not among the valid ones of its table.
func advise(key string, valid []string) string {
	usual := usualSpelling(key)
	if meant := synonyms[usual]; slices.Contains(valid, meant) {
		usual = meant
	}
	advice := cli.Suggest(usual, valid, "keys here")
	if i := slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.keys, usualSpelling(key)) }); i >= 0 {
		if question, asks := strings.CutSuffix(advice, "?"); asks {
			advice = question + ", or to put it under " + sections[i].header + "?"
		} else {
			advice = "it belongs under " + sections[i].header + ", and " + advice
		}
	}
	if slices.Contains(valid, "pitch") && looksLikePlacement(key) {
		if !strings.HasSuffix(advice, "?") {
			advice += "."
		}
		advice += " An object is placed by at, yaw, pitch, roll, scale = [x, y, z], align and lift"
	}
	return advice
}

func usualSpelling(key string) string {
	return strings.NewReplacer("-", "_", "color", "colour").Replace(strings.ToLower(key))
}

// Has reports whether the key is there.
func (t *Table) Has(key string) bool { return t.spelled[key] != nil }

func (t *Table) value(key string) any {
	spellings := t.spelled[key]
	if spellings == nil {
		return nil
	}
	if len(spellings) > 1 {
		t.failf(t.lineOf(spellings[1]), "%s is also on line %d; keep one", spellings[1], t.Where(key).Number)
	}
	return t.values[spellings[0]]
}

// tables returns those under a key, which may be one or a list.
func (t *Table) tables(key string) (tables []*Table) {
	for _, written := range t.spelled[key] {
		_, many := t.values[written].([]any)
		for i, v := range list(t.values[written]) {
			path := t.path + "/" + written
			if many {
				path += "/" + strconv.Itoa(i)
			}
			values, ok := v.(map[string]any)
			t.Want(ok, key, "a table of keys, under a line like [["+key+"]]")
			tables = append(tables, newTable(t.doc, path, t.lineOf(written).Number, values))
		}
	}
	slices.SortStableFunc(tables, func(a, b *Table) int { return cmp.Compare(a.Number, b.Number) })
	return tables
}

// list lets one value stand for a list of one.
func list(v any) []any {
	if many, ok := v.([]any); ok || v == nil {
		return many
	}
	return []any{v}
}

// numbers also takes them in one string, as on the command line.
func numbers(v any) (all []float64, ok bool) {
	for _, item := range list(v) {
		switch n := item.(type) {
		case int64:
			all = append(all, float64(n))
		case float64:
			all = append(all, n)
		case string:
			for part := range strings.SplitSeq(strings.ReplaceAll(strings.ToLower(n), "x", ","), ",") {
				v, err := strconv.ParseFloat(strings.TrimSpace(part), 64)
				if err != nil {
					return nil, false
				}
				all = append(all, v)
			}
		default:
			return nil, false
		}
	}
	return all, len(all) > 0
}

func finite(all []float64) bool {
	return !slices.ContainsFunc(all, func(v float64) bool { return !(math.Abs(v) < 1e15) })
}

// Numbers returns nil, or from least to most finite numbers.
func (t *Table) Numbers(key string, least, most int, what string) []float64 {
	all, ok := numbers(t.value(key))
	if ok = ok && finite(all) && len(all) >= least && len(all) <= most; !ok {
		t.Want(!t.Has(key), key, what)
		return nil
	}
	return all
}

// Float returns nil or a number, which may be NaN.
func (t *Table) Float(key string) *float64 {
	all, ok := numbers(t.value(key))
	if !ok || len(all) != 1 {
		t.Want(!t.Has(key), key, "a number")
		return nil
	}
	return &all[0]
}

func (t *Table) number(key string, otherwise float64) float64 {
	if all := t.Numbers(key, 1, 1, "a number"); all != nil {
		return all[0]
	}
	return otherwise
}

// Bool returns false if the key is not there.
func (t *Table) Bool(key string) bool {
	b, ok := t.value(key).(bool)
	t.Want(ok || !t.Has(key), key, "true or false")
	return b
}

func (t *Table) texts(key string) (all []string) {
	for _, v := range list(t.value(key)) {
		text, _ := v.(string)
		if n, ok := v.(int64); ok {
			text = strconv.FormatInt(n, 10)
		}
		t.Want(text != "", key, `text in quotes, like "this"`)
		all = append(all, text)
	}
	return all
}

// Text returns "" if the key is not there.
func (t *Table) Text(key string) string {
	all := t.texts(key)
	t.Want(len(all) <= 1, key, "one value, not a list")
	return strings.Join(all, "")
}

// Paths returns the files under a key, which are relative to the manifest.
func (t *Table) Paths(key string) []string {
	paths := t.texts(key)
	for i, path := range paths {
		t.Want(!strings.Contains(path, "://"), key, "a file on this computer, not a URL; download it first") // which may hold a secret
		if paths[i] = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/")); !filepath.IsAbs(paths[i]) {
			paths[i] = filepath.Join(filepath.Dir(t.File), spelling.OnDisk(filepath.Dir(t.File), paths[i]))
		}
	}
	t.doc.files = append(t.doc.files, paths...)
	return paths
}

func (t *Table) file(key string) string {
	paths := t.Paths(key)
	t.Want(len(paths) <= 1, key, "one file, not a list")
	return strings.Join(paths, "")
}
