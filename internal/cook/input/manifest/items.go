package manifest

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/input/spelling"
)

func places(t *Table) (all []NamedPlace) {
	for _, name := range t.keys() {
		at, ok := numbers(t.values[name])
		if !ok || len(at) != 2 || !finite(at) {
			t.failf(t.lineOf(name), "the place %.60q takes [x, z] in metres; an object goes under [[place]]", name)
			return nil
		}
		all = append(all, NamedPlace{t.lineOf(name), name, Point(at)})
	}
	return all
}

func material(t *Table) Material {
	m := Material{Line: t.Line, Name: t.Text("name"), Mask: t.file("mask"), TextureSize: t.positive("texture_size", 16)}
	m.Pictures, m.Shuffle = [...]string{t.file("texture"), t.file("normal"), t.file("roughness")}, !t.Has("shuffle") || t.Bool("shuffle")
	t.Want(m.TextureSize >= 0.001 && m.TextureSize <= 1e6, "texture_size", "metres from 0.001 to 1000000")
	t.Want(m.Mask != "", "mask", "a picture that is bright where the material lies")
	channel, ok := map[string]int{
		"": 0, "grey": 0, "gray": 0, "red": 0, "r": 0, "green": 1, "g": 1, "blue": 2, "b": 2, "alpha": 3, "a": 3,
	}[strings.ToLower(t.Text("channel"))]
	t.Want(ok, "channel", "grey, red, green, blue or alpha")
	t.Want(t.Has("colour") || t.Has("texture"), "colour", `a colour like "#8a7f6d", unless there is a texture`)
	m.Channel, m.Colour = channel, t.colour([3]uint8{255, 255, 255})
	if t.Has("layer") {
		m.Layer = new(assets.Material(t.choice("layer", "grass", "forest", "rock", "scree", "snow", "sand", "soil", "asphalt")))
	}
	return m
}

func road(t *Table) Road {
	r := Road{Line: t.Line, Points: t.points("points"), CSV: t.file("file"), Width: t.positive("width", 6), Closed: t.Bool("closed")}
	t.Want(len(r.Points) >= 2 && r.CSV == "" || r.Points == nil && r.CSV != "", "points", "two or more like [[0, 0], [120, 40]], or else give a file")
	t.Want(r.Width <= 1000, "width", "at most 1000 m")
	r.Colour = t.colour([3]uint8{0x58, 0x56, 0x54})
	if t.Has("surface") {
		r.Surface = assets.Surface(t.choice("surface", "road", "lane", "path", "flagstones", "cobbles"))
	} else if red, blue := int(r.Colour[0]), int(r.Colour[2]); 5*blue < 4*red { // brown
		r.Surface = assets.SurfacePath
	} else if r.Width < twoLanes {
		r.Surface = assets.SurfaceLane
	}
	grade, isBool := t.value("grade").(bool)
	t.Want(isBool || !t.Has("grade"), "grade", "true or false; the limit on the gradient is max_gradient")
	r.Grade, r.Smooth = grade || !isBool, !t.Has("smooth") || t.Bool("smooth")
	percent := 12.0
	if r.Width < footpath {
		percent = 25
	}
	percent = t.number("max_gradient", percent)
	t.Want(percent >= 1 && percent <= 1000, "max_gradient", "a percentage from 1 to 1000, such as 12")
	r.MaxGradient, r.Margin = percent/100, t.margin(200)
	return r
}

// footpath is the width, in metres, below which a road is for walkers and may be steeper.
const footpath = 3

func pad(t *Table) Pad {
	const what, mostPoints = "two opposite corners of a rectangle, like [[0, 0], [40, 30]], or up to 1000 points of a polygon", 1000
	p := Pad{Line: t.Line, Region: slices.Compact(t.region()), Margin: t.margin(1000)}
	if last := len(p.Region) - 1; last > 0 && p.Region[last] == p.Region[0] {
		p.Region = p.Region[:last]
	}
	offLine := func(v Point) bool {
		a, b := p.Region[0], p.Region[1]
		return (b[0]-a[0])*(v[1]-a[1]) != (b[1]-a[1])*(v[0]-a[0])
	}
	t.Want(len(p.Region) >= 3 && len(p.Region) <= mostPoints && slices.ContainsFunc(p.Region, offLine), "region", what)
	if t.Has("height") {
		p.Height = new(t.number("height", 0))
	}
	return p
}

// margin returns nil, or up to so many metres.
func (t *Table) margin(most float64) *float64 {
	if !t.Has("margin") {
		return nil
	}
	metres := t.number("margin", 0)
	t.Want(metres >= 0 && metres <= most, "margin", fmt.Sprintf("metres from 0 to %g", most))
	return &metres
}

// region reads a polygon, or two opposite corners of a rectangle.
func (t *Table) region() []Point {
	r := t.points("region")
	if len(r) == 2 {
		return []Point{r[0], {r[1][0], r[0][1]}, r[1], {r[0][0], r[1][1]}}
	}
	return r
}

// twoLanes is the least width, in metres, at which a road has markings unless it asks for them.
const twoLanes = 6

func active(t *Table) Active {
	a := Active{t.Line, assets.Area{Name: t.Text("name")}}
	const what = "two opposite corners of a rectangle, like [[0, 0], [500, 300]]"
	r := t.points("region")
	if t.Want(len(r) == 2 && r[0][0] != r[1][0] && r[0][1] != r[1][1], "region", what); len(r) == 2 {
		a.Low, a.High = Point{min(r[0][0], r[1][0]), min(r[0][1], r[1][1])}, Point{max(r[0][0], r[1][0]), max(r[0][1], r[1][1])}
	}
	bands := t.number("bands", 1)
	a.Bands = int(bands)
	t.Want(bands >= 1 && bands <= assets.MaxBands && float64(a.Bands) == bands, "bands", fmt.Sprintf("a whole number from 1 to %d", assets.MaxBands))
	return a
}

// choice returns which of some words a key holds.
func (t *Table) choice(key string, words ...string) int {
	i := slices.Index(words, spelling.Fold(t.Text(key)))
	t.Want(i >= 0, key, strings.Join(words[:len(words)-1], ", ")+" or "+words[len(words)-1])
	return max(i, 0)
}

func model(t *Table) Model {
	m := Model{Line: t.Line, Name: t.Text("name"), Files: append([]string{t.file("file")}, t.Paths("levels")...), Scale: t.positive("scale", 1)}
	t.Want(m.Files[0] != "", "file", "a .gltf or .glb file")
	t.Want(m.Name != "" && !strings.Contains(m.Name, "#"), "name", "a name without #, by which to place the model")
	t.Want(len(m.Files) <= 8, "levels", "at most 7 files")
	for kind := spelling.Fold(t.Text("kind")); kind != "" && kind != m.Kind.String() && m.Kind <= assets.KindRoamer; {
		m.Kind++
	}
	t.Want(m.Kind <= assets.KindRoamer, "kind", "prop, door, chest, npc, spawner or roamer")
	m.Importance = t.number("importance", 1)
	t.Want(m.Importance >= 0.001 && m.Importance <= assets.MaxImportance, "importance", fmt.Sprintf("a factor from 0.001 to %d", assets.MaxImportance))
	return m
}

const atValue = "[x, z] on the ground, or [x, y, z], in metres"

func placement(t *Table) Placement {
	p := placementKeys(t)
	t.Want(p.Model != "", "model", "the name of a [[model]]")
	t.Want(t.Has("at"), "at", atValue)
	return p
}

// placementKeys reads those that are there.
func placementKeys(t *Table) Placement {
	p := Placement{Line: t.Line, Model: t.Text("model"), ID: t.Text("id")}
	p.Yaw, p.Pitch, p.Roll = t.number("yaw", 0), t.number("pitch", 0), t.number("roll", 0)
	p.Align, p.Lift = t.onGround()
	p.Scale, p.Factor = t.scales(), 1
	if p.Scale[0] == p.Scale[1] && p.Scale[1] == p.Scale[2] {
		p.Factor = p.Scale[0]
	}
	at := t.Numbers("at", 2, 3, atValue)
	if at != nil {
		p.At = Point{at[0], at[len(at)-1]}
	}
	if len(at) == 3 {
		p.Y = &at[1]
	}
	return p
}

// scales reads one scale, or one for each axis.
func (t *Table) scales() (scales [3]float64) {
	const what = "a number above zero, up to a million, or three of them as [x, y, z]"
	all := t.Numbers("scale", 1, 3, what)
	if all == nil {
		all = []float64{1}
	}
	t.Want(len(all) != 2 && slices.Min(all) >= assets.MinScale && slices.Max(all) <= assets.MaxScale, "scale", what)
	for axis := range scales {
		scales[axis] = all[axis%len(all)]
	}
	return scales
}

// onGround reads how an object stands on the ground.
func (t *Table) onGround() (align, lift float64) {
	if on, isBool := t.value("align").(bool); !isBool {
		align = t.number("align", 0)
	} else if on {
		align = 1
	}
	lift = t.number("lift", 0)
	t.Want(align >= 0 && align <= 1, "align", "a number from 0 (upright) to 1 (along the ground)")
	t.Want(math.Abs(lift) <= assets.MaxLift, "lift", "metres above the ground, up to a million")
	return align, lift
}

func placements(t *Table) List {
	l := List{Line: t.Line, CSV: t.file("file"), Model: t.Text("model")}
	t.Want(l.CSV != "", "file", "a CSV file with the columns model, x and z")
	return l
}

func scatter(t *Table) Scatter {
	s := Scatter{
		Line: t.Line, Name: t.Text("name"), Material: t.Text("material"), Models: t.texts("model"), Density: t.number("density", 0),
		Slope: t.span("slope", 0, 90), Height: t.span("height", math.Inf(-1), math.Inf(1)), Scale: t.span("scale", 1, 1),
		Region: t.region(), Seed: int64(t.number("seed", 0)),
	}
	s.Align, s.Lift = t.onGround()
	s.Tilt = t.number("tilt", 0)
	t.Want(s.Tilt >= 0 && s.Tilt <= 180, "tilt", "the most that an object leans, in degrees from 0 to 180")
	t.Want(s.Models != nil, "model", "the name of a [[model]], or a list of them")
	t.Want(s.Density >= 1e-9, "density", "objects to the hectare (100 m by 100 m), above zero")
	t.Want(s.Slope[0] >= 0 && s.Slope[1] <= 90, "slope", "degrees from 0 to 90")
	t.Want(s.Scale[0] >= 1e-6 && s.Scale[1] <= 1e6, "scale", "a factor above zero, or [least, most]")
	t.Want(len(s.Region) != 1, "region", "two corners of a rectangle or more of a polygon, like [[0, 0], [500, 300]]")
	return s
}

func (t *Table) positive(key string, otherwise float64) float64 {
	v := t.number(key, otherwise)
	t.Want(v >= 1e-6 && v <= 1e6, key, "a number above zero, up to a million")
	return v
}

// span reads [least, most]. One number is the most, or both where they are the same by default.
func (t *Table) span(key string, least, most float64) [2]float64 {
	const what = "[least, most]"
	all := t.Numbers(key, 1, 2, what)
	switch {
	case len(all) == 2 || len(all) == 1 && least == most:
		least, most = all[0], all[len(all)-1]
	case len(all) == 1:
		most = all[0]
	}
	t.Want(least <= most, key, what)
	return [2]float64{least, most}
}

// points reads [[x, z], ...], or the same numbers in one list.
func (t *Table) points(key string) (points []Point) {
	items := list(t.value(key))
	flat, ok := numbers(items)
	if !ok {
		flat, ok = nil, true
		for _, item := range items {
			pair, _ := numbers(item)
			flat, ok = append(flat, pair...), ok && len(pair) == 2
		}
	}
	t.Want(ok && len(flat)%2 == 0 && finite(flat), key, "points of x and z in metres, like [[0, 0], [120, 40]]")
	for ; len(flat) >= 2; flat = flat[2:] {
		points = append(points, Point(flat))
	}
	return points
}

func (t *Table) colour(otherwise [3]uint8) [3]uint8 {
	if text, ok := t.value("colour").(string); ok {
		if c, err := hex.DecodeString(strings.TrimPrefix(text, "#")); err == nil && len(c) == 3 {
			return [3]uint8(c)
		}
	}
	const what = `"#rrggbb", or three whole numbers from 0 to 255`
	for i, v := range t.Numbers("colour", 3, 3, what) {
		otherwise[i] = raster.Byte(float32(v))
		t.Want(float64(otherwise[i]) == v, "colour", what)
	}
	return otherwise
}
