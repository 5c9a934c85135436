package scene

import (
	"bytes"
	"errors"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

const exportHeading = "# Objects that were placed or edited in the explorer. Add these tables to the world's manifest, or name this file under [[include]].\n"

// A placeTable is a [[place]] table of a manifest.
type placeTable struct {
	ID    string    `toml:"id"`
	Model string    `toml:"model"`
	At    []float64 `toml:"at"`
	Yaw   float64   `toml:"yaw"`
	Pitch float64   `toml:"pitch,omitempty"`
	Roll  float64   `toml:"roll,omitempty"`
	Scale any       `toml:"scale"`           // a number, or three
	Align any       `toml:"align,omitempty"` // a number, or true
	Lift  float64   `toml:"lift,omitempty"`
}

func newPlaceTable(id, model string, at [2]float64, t Transform) placeTable {
	table := placeTable{ID: id, Model: model, At: at[:], Yaw: t.Yaw, Pitch: t.Pitch, Roll: t.Roll, Scale: scaleValue(t.Scale), Lift: t.Lift}
	if t.Align != 0 {
		table.Align = t.Align
	}
	return table
}

// scaleValue returns one number if that says it all, and otherwise the three.
func scaleValue(scale [3]float64) any {
	if scale[0] == scale[1] && scale[1] == scale[2] {
		return scale[0]
	}
	return scale
}

// number returns a value of TOML as a number.
func number(value any, otherwise float64) float64 {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
	}
	return otherwise
}

// transform returns the table's transform as an object would report it.
func (t *placeTable) transform() Transform {
	written := Transform{Yaw: t.Yaw, Pitch: t.Pitch, Roll: t.Roll, Align: number(t.Align, 0), Lift: t.Lift}
	for axis := range written.Scale {
		written.Scale[axis] = number(t.Scale, 1)
		if list, _ := t.Scale.([]any); len(list) == len(written.Scale) {
			written.Scale[axis] = number(list[axis], 1)
		}
	}
	var o assets.Object
	o.SetTransform(written)
	return o.Transform()
}

// setKeys gives some keys in the text of a table the values that they have in another. A key that is missing there is taken out, and a
// new one goes before the anchor.
func setKeys[Table any](text []byte, from *Table, anchor *regexp.Regexp, keys ...string) ([]byte, error) {
	written, err := toml.Marshal(from)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		assignment := regexp.MustCompile(`(?mi)^[ \t]*` + key + `[ \t]*=[ \t]*(\[[^\]]*\]|[^\s#]+)`)
		switch line := assignment.Find(written); {
		case assignment.Match(text):
			text = assignment.ReplaceAllLiteral(text, line)
		case line != nil:
			at := anchor.FindIndex(text)[0]
			text = slices.Concat(text[:at], line, []byte("\n"), text[at:])
		}
	}
	return text, nil
}

func (t *placeTable) position() [3]float64 { return [3]float64{t.At[0], 0, t.At[len(t.At)-1]} }

// An exportFile is an export, in the parts in which it was written, so that comments and keys added by hand survive.
type exportFile struct {
	heading []byte
	texts   [][]byte     // of each table
	tables  []placeTable // in their order

	// These have the last table for each object.
	places map[string]exportPart[placeTable]
	edits  map[string]exportPart[editTable]
}

type exportPart[T any] struct {
	table T
	text  int // its index in texts
}

var (
	tableStart = regexp.MustCompile(`(?m)^[ \t]*\[\[[ \t]*(place|edit)[ \t]*\]\]`)
	atLine     = regexp.MustCompile(`(?m)^[ \t]*at[ \t]*=[ \t]*\[[^\]]*\]`)
	wasLine    = regexp.MustCompile(`(?m)^[ \t]*was[ \t]*=[ \t]*\[[^\[\]]*\]`)

	errNotExport = errors.New("that is not an export, or has been edited into something else")
)

func parseExport(text []byte) (*exportFile, error) {
	f := &exportFile{heading: []byte(exportHeading), places: map[string]exportPart[placeTable]{}, edits: map[string]exportPart[editTable]{}}
	if len(bytes.TrimSpace(text)) == 0 {
		return f, nil
	}
	var keys map[string]any
	var document struct {
		Place []placeTable
		Edit  []editTable
	}
	if !bytes.HasPrefix(text, []byte(exportHeading[:len("# Objects that were placed")])) || toml.Unmarshal(text, &keys) != nil || toml.Unmarshal(text, &document) != nil {
		return nil, errNotExport
	}
	places, edits, starts := document.Place, document.Edit, tableStart.FindAllSubmatchIndex(text, -1)
	if len(keys) != min(len(places), 1)+min(len(edits), 1) || len(starts) != len(places)+len(edits) {
		return nil, errNotExport
	}
	starts = append(starts, []int{len(text)})
	f.heading, f.tables = text[:starts[0][0]], places
	for i, start := range starts[:len(starts)-1] {
		f.texts = append(f.texts, text[start[0]:starts[i+1][0]])
		switch isPlace := string(text[start[2]:start[3]]) == "place"; {
		case isPlace && len(places) > 0 && len(places[0].At) >= 2 && atLine.Match(f.texts[i]):
			f.places[places[0].ID], places = exportPart[placeTable]{places[0], i}, places[1:]
		case !isPlace && len(edits) > 0 && wasLine.Match(f.texts[i]):
			f.edits[edits[0].Object], edits = exportPart[editTable]{edits[0], i}, edits[1:]
		default:
			return nil, errNotExport
		}
	}
	return f, nil
}

// CountEdits returns how many of the world's own objects an export changes.
func CountEdits(text []byte) int {
	f, err := parseExport(text)
	if err != nil {
		return 0
	}
	return len(f.edits)
}

// IsExport reports whether a text is an export that Export can add to.
func IsExport(text []byte) bool {
	_, err := parseExport(text)
	return err == nil
}

// cookedID returns the id that the cook gives to a placement whose id key is name as an ID.
func cookedID(name uint64) uint64 { return mix(mix(xxh3.HashString("named "+ID(name).String()), 0), 0) }

// Export takes the objects that have been placed or edited, anywhere. The function that it returns adds them as [[place]] and [[edit]]
// tables to the text of an earlier export, which may be empty, and returns the whole with the number of its [[place]] tables. No table is
// taken out, and one changes only where its object has. That function may wait for the disk, and may be called from any goroutine, one at
// a time, but not during a Reload.
func (c *Scene) Export() func(earlier []byte) (text []byte, tables int, err error) {
	c.stage()
	return c.export
}

func (c *Scene) export(earlier []byte) (text []byte, tables int, err error) {
	file, err := parseExport(earlier)
	if err != nil {
		return nil, 0, err
	}
	changes, _, err := c.wholeChanges()
	if err != nil {
		return nil, 0, err
	}
	placed := slices.DeleteFunc(slices.Clone(changes), func(change save.Change) bool { return !change.Placed })
	saved := c.store.World()
	saved.Exports = slices.Clone(saved.Exports)
	exports, tables := map[uint64]int{}, len(file.tables)
	for i, e := range saved.Exports {
		exports[e.ID], exports[e.Cooked] = i, i
	}
	inUse := map[string]bool{} // the ids of the tables whose objects stand in this game
	for _, change := range placed {
		if i, exported := exports[change.ID]; exported {
			inUse[ID(saved.Exports[i].Name).String()] = true
		}
	}

	for _, change := range placed {
		o := change.Now
		at := [2]float64{o.Position[0], o.Position[2]}
		i, exported := exports[change.ID]
		if !exported {
			i = len(saved.Exports)
			saved.Exports = append(saved.Exports, save.Export{ID: change.ID, Name: c.exportName(&change, file.tables, inUse)})
		}
		e := &saved.Exports[i]
		name := ID(e.Name).String()
		inUse[name] = true
		moved := len(e.Positions) == 0 || !near(o.Position, e.Positions[len(e.Positions)-1])
		if moved {
			e.Positions = append(slices.Clip(e.Positions), at)
		}
		transform := o.Transform()
		transformed := len(e.Transforms) == 0 || transform != e.Transforms[len(e.Transforms)-1]
		if transformed {
			e.Transforms = append(slices.Clip(e.Transforms), transform)
		}
		table := newPlaceTable(name, o.Model, at, transform)
		part, written := file.places[name]
		if !written {
			text, err := toml.Marshal(map[string][]placeTable{"place": {table}})
			if err != nil {
				return nil, 0, err
			}
			file.texts = append(file.texts, append([]byte("\n"), text...))
			tables++
			continue
		}
		// A position that no export wrote has been set by hand, and stays until the object moves. The same goes for a transform.
		var keys []string
		if was := part.table.position(); !near(was, at) && (moved || slices.ContainsFunc(e.Positions, func(p [2]float64) bool { return near(was, p) })) {
			keys = append(keys, "at")
		}
		if was := part.table.transform(); was != transform && (transformed && exported || slices.Contains(e.Transforms, was)) {
			keys = append(keys, "yaw", "pitch", "roll", "scale", "align", "lift")
		}
		file.texts[part.text], err = setKeys(file.texts[part.text], &table, atLine, keys...)
		if err != nil {
			return nil, 0, err
		}
	}
	if err := file.exportEdits(changes, &saved); err != nil {
		return nil, 0, err
	}
	c.store.UpdateWorld(func(w *save.World) { w.Exports, w.Edits = saved.Exports, saved.Edits })
	return slices.Concat(file.heading, slices.Concat(file.texts...)), tables, nil
}

// exportName chooses the id key of an object's table when it is first exported. That is its own id, unless another game
// has exported the same object already, or has used that id for another.
func (c *Scene) exportName(change *save.Change, tables []placeTable, inUse map[string]bool) uint64 {
	for _, t := range tables {
		var id ID
		same := t.Model == change.Now.Model && t.transform() == change.Now.Transform() && near(t.position(), [2]float64{change.Now.Position[0], change.Now.Position[2]})
		if same && !inUse[t.ID] && id.UnmarshalText([]byte(t.ID)) == nil && id.String() == t.ID {
			return uint64(id)
		}
	}
	for name := change.ID; ; name = mix(name, 0) {
		key := ID(name).String()
		_, cooked := c.world.FindNamed(cookedID(name))
		if !cooked && !inUse[key] && !slices.ContainsFunc(tables, func(t placeTable) bool { return t.ID == key }) {
			return name
		}
	}
}
