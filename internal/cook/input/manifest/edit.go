package manifest

import (
	"io"
	"slices"
	"strconv"
)

// An Edit changes one object that another table makes, such as a scattered tree. The explorer's export writes them.
type Edit struct {
	Placement // without a model or an id; only the parts that Has names count
	Object    uint64
	Was       []Point // where the other table may have the object
	Remove    bool
	Has       struct{ At, Rotation, Scale, Align, Lift bool }
}

// An Include is a file with further placements and edits.
type Include struct {
	Line
	Path string
}

func edit(t *Table) Edit {
	e := Edit{Placement: placementKeys(t), Was: t.points("was"), Remove: t.Bool("remove")}
	var err error
	e.Object, err = strconv.ParseUint(t.Text("object"), 16, 64)
	t.Want(err == nil, "object", "an id of 16 hexadecimal digits in quotes, as the console's `objects` lists it")
	t.Want(e.Was != nil, "was", "[x, z], where the object stands without this table")
	e.Has.At, e.Has.Scale, e.Has.Align, e.Has.Lift = t.Has("at"), t.Has("scale"), t.Has("align"), t.Has("lift")
	e.Has.Rotation = t.Has("yaw") || t.Has("pitch") || t.Has("roll")
	return e
}

func include(t *Table) Include {
	i := Include{t.Line, t.file("file")}
	t.Want(i.Path != "", "file", "a file of [[place]] and [[edit]] tables, as the console's `export` writes")
	return i
}

// ReadIncluded adds the tables of an included file to the manifest's own.
func (m *Manifest) ReadIncluded(r io.Reader, path string) error {
	top, err := parse(r, path)
	if err != nil {
		return err
	}
	top.allow("place", "edit")
	tables := func(name string) []*Table {
		found := top.tables(name)
		for _, t := range found {
			t.allow(sections[slices.IndexFunc(sections, func(s section) bool { return s.header == "[["+name+"]]" })].keys...)
		}
		return found
	}
	m.Placements, m.Edits = append(m.Placements, each(tables("place"), placement)...), append(m.Edits, each(tables("edit"), edit)...)
	return top.Err()
}
