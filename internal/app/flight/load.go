package flight

import (
	"fmt"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/textio"
)

const (
	header = "t,x,y,z,yaw,pitch"
	// maxTime leaves room for the seconds since 1970, which a logger may write.
	maxTime = 1e10
)

var (
	metres  = []string{"m", "metres", "meters"}
	angles  = []string{"deg", "degrees", "°"}
	columns = []textio.Column{
		{Name: "t", Units: []string{"s", "sec", "seconds"}},
		{Name: "x", Units: metres}, {Name: "y", Units: metres}, {Name: "z", Units: metres},
		{Name: "yaw", Units: angles}, {Name: "pitch", Units: angles},
	}
	// cameraColumn matches the names that other tools give to a camera's rotation or its lens.
	cameraColumn = regexp.MustCompile(`(?i)(^|[^a-z])(roll|bank|tilt|[hv]?fov|zoom|focal|rot|quat|q[xyzw])`)
)

// Load reads a path from a CSV file with the columns t,x,y,z,yaw,pitch. Others are ignored, so a frames.csv will do.
// Time counts from the first row. A height like ~2 is resolved at its row, and the line to the next row is straight.
func Load(file string, ground Ground) (*Path, error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return read(f, file, ground)
}

func read(r io.Reader, name string, ground Ground) (*Path, error) {
	table, err := textio.NewTable(r, name, columns...)
	if err != nil {
		return nil, err
	}
	path := Path{Unread: slices.DeleteFunc(table.Unread(), func(name string) bool { return !cameraColumn.MatchString(name) })}
	var first, previous float64
	for table.Next() {
		t, pose, err := readRow(table)
		if err != nil {
			return nil, err
		}
		if path.rows == nil {
			first = t
		} else if t < previous {
			return nil, table.Errorf("t goes back from %g to %g; sort the rows by t", previous, t)
		}
		if pose, err = pose.Resolve(ground); err != nil {
			return nil, err
		}
		path.add(t-first, pose)
		previous = t
	}
	if err := table.Err(); err != nil {
		return nil, err
	}
	if path.rows == nil {
		return nil, fmt.Errorf("%s has no rows under its header; add some, like 0,1200,~30,840,90,-10", name)
	}
	return &path, nil
}

func readRow(table *textio.Table) (t float64, pose Pose, err error) {
	if t, err = table.Number("t"); err != nil {
		return t, pose, err
	}
	if math.Abs(t) > maxTime {
		return t, pose, table.Errorf("t is %g; give seconds from the start of the path", t)
	}
	for i, value := range pose.values() {
		text := table.Text(poseNames[i])
		if value == &pose.Y {
			text, pose.AboveGround = strings.CutPrefix(text, "~")
		}
		*value, err = table.NumberIn(poseNames[i], text)
		if err != nil {
			return t, pose, err
		}
	}
	if err = pose.Check(); err != nil {
		err = table.Errorf("%w", err)
	}
	return t, pose, err
}
