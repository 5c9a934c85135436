package scene

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

// An ID names an object or a roamer. As text it is 16 hexadecimal digits.
type ID uint64

func (id ID) String() string { return fmt.Sprintf("%016x", uint64(id)) }

// MarshalText returns String.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText undoes MarshalText.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil {
		return fmt.Errorf("%q is not an id; `objects RADIUS` lists those nearby", text)
	}
	*id = ID(n)
	return nil
}

// A Thing is an object or a roamer as the player knows it.
type Thing struct {
	ID       ID
	Model    string
	Kind     assets.Kind
	Position [3]float64
	Yaw      float64 // degrees
	State    string  // docs/console.md lists them
}

const stateRemoved = "removed"

func (c *Scene) describe(change *save.Change) Thing {
	now := &change.Now
	t := Thing{ID: ID(change.ID), Model: now.Model, Kind: c.kindOf(c.byName[now.Model]), Position: now.Position, Yaw: degrees(now.Yaw)}
	either := func(first bool, a, b string) string {
		if first {
			return a
		}
		return b
	}
	switch t.Kind {
	case assets.KindDoor:
		t.State = either(change.State == 0, "closed", "open")
	case assets.KindChest:
		t.State = either(change.State == 0, "closed", "looted")
	case assets.KindNPC:
		t.State = c.villagerState(change.ID)
	case assets.KindSpawner:
		t.State = either(change.State < brood, "active", "spent")
	default:
		t.State = either(change.Placed, "placed", either(change.Put(), "moved", "standing"))
	}
	return t
}

// degrees rounds away the error of a float32 of radians.
func degrees(radians float32) float64 { return math.Round(float64(radians)*180/math.Pi*1e3) / 1e3 }

// Things returns what the live cells hold within a radius of a point in x and z, nearest first.
func (c *Scene) Things(x, z, radius float64) (things []Thing) {
	away := func(t *Thing) float64 { return math.Hypot(t.Position[0]-x, t.Position[2]-z) }
	const swung = 8 // metres by which an open door may be from its place
	c.around(x, z, radius+swung, func(cell *Cell, o *Object) {
		if c.models[o.Model].pieces > 0 {
			change := c.changeOf(cell, o)
			things = append(things, c.describe(&change))
		}
	})
	for _, cell := range c.live {
		for i := range cell.roamers {
			if r := &cell.roamers[i]; !r.lost {
				t := Thing{ID: ID(r.ID), Model: r.Model, Kind: assets.KindRoamer, Position: r.Position, Yaw: degrees(r.Yaw), State: "idle"}
				if c.player.Walking && r.hears(c.player.Feet) {
					t.State = "chasing"
				}
				things = append(things, t)
			}
		}
	}
	things = slices.DeleteFunc(things, func(t Thing) bool { return away(&t) > radius })
	slices.SortFunc(things, func(a, b Thing) int { return cmp.Or(cmp.Compare(away(&a), away(&b)), cmp.Compare(a.ID, b.ID)) })
	return things
}

// An Aim is what a ray meets.
type Aim struct {
	Ground    [3]float64
	HasGround bool
	Thing     Thing // the first solid one before the ground; its Model is empty if there is none
}

// Aim follows a ray for some metres. direction has unit length. What has not loaded is asked for, and missed meanwhile.
func (c *Scene) Aim(from, direction [3]float64, metres float64) (aim Aim) {
	at := func(t float64) [3]float64 {
		return [3]float64{from[0] + t*direction[0], from[1] + t*direction[1], from[2] + t*direction[2]}
	}
	buried := func(t float64) bool {
		p := at(t)
		return c.inside(p[0], p[2]) && p[1] <= c.ground.height(p[0], p[2])
	}
	const stride = 0.5
	for t := 0.0; t < metres && !aim.HasGround; t += stride {
		if aim.HasGround = buried(t + stride); aim.HasGround {
			for half := stride / 2; half > 1e-4; half /= 2 {
				if !buried(t + half) {
					t += half
				}
			}
			metres, aim.Ground = t, at(t)
			c.ground.want(aim.Ground[0], aim.Ground[2])
		}
	}
	end := at(metres)
	low, high := [2]float64{min(from[0], end[0]), min(from[2], end[2])}, [2]float64{max(from[0], end[0]), max(from[2], end[2])}
	c.within(low, high, func(cell *Cell, o *Object) {
		body := c.bodyOf(cell, o)
		if body.Shape = c.shape(o.Model, 1); body.Shape == nil {
			return
		}
		t, hit := body.Hit(from, direction, metres)
		if hit && c.models[o.Model].pieces == 0 {
			o = cell.standing(c.models[o.Model].first, o.X, o.Z, 0)
		}
		if hit && o != nil {
			change := c.changeOf(cell, o)
			metres, aim.Thing = t, c.describe(&change)
		}
	})
	return aim
}
