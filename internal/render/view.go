package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/glsl"
)

// A View is what the picture shows: the world, or one part of the machinery. The zero View is the lit world.
type View int

// Clay is lit bare terrain. Nothing else is streamed for it.
const Clay View = glsl.ViewClay

// Nav is the lit world, for the navigation mesh to be laid over as Marks.
const Nav View = glsl.ViewNav

// Zones is the lit world, with the zones that are kept ready laid over it as Marks.
const Zones View = glsl.ViewZones

// IDs is the picture that the zone bake reads. Users have no name for it.
const IDs View = glsl.ViewIDs

var viewNames = [...]string{
	glsl.ViewLit: "lit", glsl.ViewAlbedo: "albedo", glsl.ViewClay: "clay", glsl.ViewLOD: "lod",
	glsl.ViewCells: "cells", glsl.ViewMips: "mips", glsl.ViewPages: "pages", glsl.ViewSharp: "sharp",
	glsl.ViewWire: "wire", glsl.ViewNav: "nav", glsl.ViewZones: "zones", IDs: "ids",
}

// Views is how many views there are.
const Views = len(viewNames)

// ViewNames lists the views, in order and parted by commas.
func ViewNames() string { return strings.Join(viewNames[:IDs], ", ") }

// String returns the view's name.
func (v View) String() string { return viewNames[v] }

// UnmarshalText parses a view's name.
func (v *View) UnmarshalText(text []byte) error {
	i := slices.Index(viewNames[:IDs], strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("%q is not a view; choose from %s", text, ViewNames())
	}
	*v = View(i)
	return nil
}
