package scene

import (
	"math"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/farfield/farfield/scene/internal/save"
)

// A change to one of the world's own objects is exported as an [[edit]] table, with only the keys that differ. Once that has been cooked
// in, the world has the object as the game does, and the migration is left with no change.

// An editTable is an [[edit]] table of a manifest.
type editTable struct {
	Object string    `toml:"object"`
	Was    any       `toml:"was"` // x and z, or several such points in one list
	Remove *bool     `toml:"remove,omitempty"`
	At     []float64 `toml:"at,omitempty"`
	Yaw    *float64  `toml:"yaw,omitempty"`
	Pitch  *float64  `toml:"pitch,omitempty"`
	Roll   *float64  `toml:"roll,omitempty"`
	Scale  any       `toml:"scale,omitempty"`
	Align  *float64  `toml:"align,omitempty"`
	Lift   *float64  `toml:"lift,omitempty"`
}

// exportEdits writes the changes to the world's objects into an export, and notes them in the save.
func (f *exportFile) exportEdits(changes []save.Change, saved *save.World) error {
	var edits []save.Change
	standing := map[uint64]bool{}
	for _, change := range changes {
		standing[change.ID] = change.Placed
		if change.Vacated() && !change.Placed {
			edits = append(edits, change)
		}
	}
	// A placed object is removed by an edit too, since its table may have been pasted into the manifest. It may also have come back.
	for _, e := range saved.Exports {
		id, stands := cookedID(e.Name), standing[e.ID] || standing[e.Cooked]
		_, hasEdit := f.edits[ID(id).String()]
		_, hasTable := f.places[ID(e.Name).String()]
		if n := len(e.Positions); n > 0 && (stands && hasEdit || !stands && e.Cooked == 0 && hasTable) {
			at := save.Object{Position: [3]float64{e.Positions[n-1][0], 0, e.Positions[n-1][1]}}
			edits = append(edits, save.Change{ID: id, InFile: true, Present: stands, Was: at, Now: at})
		}
	}
	exported := map[uint64]bool{}
	for _, change := range edits {
		exported[change.ID] = true
	}
	// An edit that has been undone since the last export must be undone there too.
	for _, change := range saved.Edits {
		if !exported[change.ID] {
			edits = append(edits, save.Change{ID: change.ID, InFile: true, Present: true, Was: change.Was, Now: change.Was})
		}
	}
	saved.Edits = nil
	for _, change := range edits {
		if err := f.exportEdit(&change); err != nil {
			return err
		}
		if change.Was.Model != "" && change.Vacated() {
			saved.Edits = append(saved.Edits, save.Edit{ID: change.ID, Was: change.Was})
		}
	}
	return nil
}

// exportEdit adds a table for a change, or brings the object's last table up to date.
func (f *exportFile) exportEdit(change *save.Change) error {
	name := ID(change.ID).String()
	part, written := f.edits[name]
	if !written && !change.Vacated() {
		return nil
	}
	old := part.table
	was := [2]float64{millimetres(change.Was.Position[0]), millimetres(change.Was.Position[2])}
	table := editTable{Object: name, Was: was[:]}
	if !change.Present || old.Remove != nil {
		table.Remove = new(!change.Present)
	}
	keys := []string{"remove"}
	if change.Present && change.Now.Model != "" {
		table.describe(change, &old)
		keys = append(keys, "at", "yaw", "pitch", "roll", "scale", "align", "lift")
	}
	if !written {
		text, err := toml.Marshal(map[string][]editTable{"edit": {table}})
		f.texts = append(f.texts, append([]byte("\n"), text...))
		return err
	}
	// The world has the object where the table has found it or put it, unless one of the two has changed since the last cook.
	points := numbersIn(old.Was)
	known := len(old.At) >= 2 && near(change.Was.Position, [2]float64{old.At[0], old.At[len(old.At)-1]})
	for point := range slices.Chunk(points, 2) {
		known = known || len(point) == 2 && near(change.Was.Position, [2]float64(point))
	}
	if !known && change.Was.Model != "" {
		table.Was, keys = slices.Concat(points, was[:]), append(keys, "was")
	}
	var err error
	f.texts[part.text], err = setKeys(f.texts[part.text], &table, wasLine, keys...)
	return err
}

// describe fills in what a change alters, and what an earlier table did.
func (t *editTable) describe(change *save.Change, old *editTable) {
	was, now, at := change.Was.Transform(), change.Now.Transform(), change.Now.Position
	if old.At != nil || !near(change.Was.Position, [2]float64{at[0], at[2]}) {
		t.At = []float64{millimetres(at[0]), millimetres(at[2])}
	}
	if len(old.At) == 3 && near(at, [2]float64{old.At[0], old.At[2]}) && was.Lift == now.Lift {
		t.At = old.At // with the height that the user has written there
	}
	if old.Yaw != nil || old.Pitch != nil || old.Roll != nil || was.Yaw != now.Yaw || was.Pitch != now.Pitch || was.Roll != now.Roll {
		t.Yaw, t.Pitch, t.Roll = &now.Yaw, &now.Pitch, &now.Roll
	}
	if old.Scale != nil || was.Scale != now.Scale {
		t.Scale = scaleValue(now.Scale)
	}
	if old.Align != nil || was.Align != now.Align {
		t.Align = &now.Align
	}
	if old.Lift != nil || was.Lift != now.Lift {
		t.Lift = &now.Lift
	}
}

func millimetres(metres float64) float64 { return math.Round(metres*1000) / 1000 }

// numbersIn returns the numbers in a list of TOML.
func numbersIn(value any) (numbers []float64) {
	list, _ := value.([]any)
	for _, item := range list {
		numbers = append(numbers, number(item, 0))
	}
	return numbers
}
