package bench

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/lod"
)

// A View is a pose at which a sweep judges the picture.
type View struct {
	Name string // why it was chosen
	Pose flight.Pose
}

// ViewsAlong spreads some views evenly along a path.
func ViewsAlong(path *flight.Path, name string, count int) (views []View) {
	for i := range count {
		pose, _, _ := path.At(path.Duration() * (float64(i) + 0.5) / float64(count))
		views = append(views, View{"along " + name, pose})
	}
	return views
}

// DefaultViews is how many views a sweep looks for.
const DefaultViews = 9

const (
	mapPlaces        = 16 // that are looked at, of the hundreds that a map names
	densestSpots     = 4  // that are searched for views
	subjectsOfSpot   = 12 // objects that are looked at from near by
	sides            = 8  // from which each is looked at
	hollowRadius     = 30 // metres. A larger object may be a town or a canyon, whose views are inside its bounds
	eyeHeight        = 1.7
	bytesPerTriangle = 20 // in the cache of clusters, with the coarser levels
)

// A candidate is a view with an estimate of what it demands.
type candidate struct {
	View
	demand  float64
	spot    int    // index among the densest
	subject *model // that it looks at; may be nil
	// coverPower says how much it counts that objects fill the picture: the demand is the bytes times that share to this power.
	coverPower float64
}

// A viewFinder judges views from the world's objects alone. It draws nothing, so it can afford thousands.
type viewFinder struct {
	content
	fov  float64
	size units.Dims
}

// DemandingViews finds up to count views that need the most VRAM, the most demanding first. No one kind of view strains every pool,
// so they take turns: views into the densest content and close-ups of it for mips and clusters, views low over the ground for
// pages, the world's places, and overviews for tiles and proxies.
func DemandingViews(ctx context.Context, o launch.Config, count int) ([]View, error) {
	w := o.World.World
	f := viewFinder{content: content{World: w, models: map[uint32]*model{}}, fov: o.Settings.FOV, size: o.Size}
	spots, err := f.densest(ctx, densestSpots)
	if err != nil {
		return nil, err
	}
	var crowded, closeUps, ground, overviews, places []candidate
	for i, at := range spots {
		things := f.thingsNear(at)
		for _, subject := range subjectsAmong(things) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			wide, near := f.lookAt(&subject, things, i)
			crowded, closeUps = append(crowded, wide), append(closeUps, near)
		}
		centre := centreOf(things, at)
		ground = append(ground, f.lookRound("low over the ground among dense content", things, centre, eyeHeight, -25, 0))
		overviews = append(overviews, f.lookRound("over dense content", things, centre, 40, -25, 70))
	}
	for i, name := range slices.Sorted(maps.Keys(w.Places)) {
		if w.Map.Credits != nil && i%(len(w.Places)/mapPlaces+1) != 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		at := mgl64.Vec2(w.Places[name])
		places = append(places, f.lookRound("at the place "+name, f.thingsNear(at), at, eyeHeight, -10, 0))
	}
	// Bare ground is all that some worlds have, and nothing hides its pages.
	open, named := w.Places["meadow"]
	if !named {
		open = mgl64.Vec2(w.Size()).Mul(0.5)
	}
	things := f.thingsNear(open)
	ground = slices.Insert(ground, 0, f.lookRound("low over open ground", things, open, eyeHeight, -25, 0))
	overviews = append(overviews, f.lookRound("high over open ground", things, open, min(max(60, 8*w.Spacing[0]), w.Size()[0]/4), -30, 0))
	ground[0].demand = math.Inf(1)
	return takeTurns(count, &crowded, &closeUps, &ground, &places, &closeUps, &overviews, &crowded, &places, &ground), nil
}

// takeTurns takes the most demanding view of each kind in turn, until it has enough or none is left.
func takeTurns(count int, kinds ...*[]candidate) (views []View) {
	for more := true; more; {
		more = false
		for _, kind := range kinds {
			*kind = slices.DeleteFunc(*kind, func(c candidate) bool {
				return c.demand == 0 || slices.ContainsFunc(views, func(v View) bool { return v.Pose == c.Pose })
			})
			if len(*kind) > 0 && len(views) < count {
				taken := slices.MaxFunc(*kind, func(a, b candidate) int { return cmp.Compare(a.demand, b.demand) })
				views, more = append(views, taken.View), true
				discountLike(*kind, taken)
			}
		}
	}
	return views
}

// discountLike favours other models and other spots once a view of an object has been taken. The estimate is rough, and a second view
// of the same kind would only repeat its error.
func discountLike(others []candidate, taken candidate) {
	for i := range others {
		if c := &others[i]; c.subject == taken.subject {
			c.demand *= 0.5
		} else if c.spot == taken.spot {
			c.demand *= 0.9
		}
	}
}

// subjectsAmong returns the objects that are worth a close look: the heaviest, and those at the edges, which have all the others behind.
func subjectsAmong(things []thing) []thing {
	if len(things) == 0 {
		return nil
	}
	// Each model gets its turn before a much lighter one has any, and its largest objects come first.
	ranked, turn := slices.Clone(things), map[*model]int{}
	slices.SortStableFunc(ranked, func(a, b thing) int { return cmp.Compare(b.radius, a.radius) })
	for i := range ranked {
		t := &ranked[i]
		t.rank = t.bytes / math.Pow(4, float64(turn[t.model]))
		turn[t.model]++
	}
	slices.SortStableFunc(ranked, func(a, b thing) int { return cmp.Compare(b.rank, a.rank) })
	subjects := slices.Clone(ranked[:min(len(ranked), subjectsOfSpot)])
	for side := range sides {
		out := flight.Pose{Yaw: float64(side) * 360 / sides}.Forward()
		edge := slices.MaxFunc(ranked, func(a, b thing) int { return cmp.Compare(a.centre.Dot(out), b.centre.Dot(out)) })
		if !slices.Contains(subjects, edge) {
			subjects = append(subjects, edge)
		}
	}
	return subjects
}

// lookAt returns two views from near an object: the one that needs the most bytes, and one in which objects also fill the picture, so
// that their blur would weigh most.
func (f *viewFinder) lookAt(subject *thing, things []thing, spot int) (crowded, closeUp candidate) {
	crowded = candidate{View: View{Name: "past " + subject.Name + " into dense content"}, spot: spot, subject: subject.model, coverPower: 0.05}
	closeUp = candidate{View: View{Name: "close to " + subject.Name}, spot: spot, subject: subject.model, coverPower: 0.5}
	for side := range sides {
		for _, radii := range []float64{0.9, 1.4, 2.5} {
			yaw := float64(side) * 360 / sides
			eye := subject.centre.Sub(flight.Pose{Yaw: yaw, Pitch: -8}.Forward().Mul(radii * subject.radius))
			eye[1] = max(eye[1], f.groundAt(eye[0], eye[2])+0.3)
			to := subject.centre.Sub(eye)
			f.consider(things, eye, yaw, mgl64.RadToDeg(math.Atan2(to[1], math.Hypot(to[0], to[2]))), &crowded, &closeUp)
		}
	}
	return crowded, closeUp
}

// lookRound returns the most demanding direction in which to look at a point, from some metres above the ground and before it.
func (f *viewFinder) lookRound(name string, things []thing, at mgl64.Vec2, height, pitch, before float64) (found candidate) {
	middle := mgl64.Vec2(f.Size()).Mul(0.5).Sub(at)
	inwards := mgl64.RadToDeg(math.Atan2(middle[0], -middle[1]))          // which wins where there are no objects: most of the world is that way
	for ; found.demand == 0; before, height = before+height, 1.5*height { // until the camera is not inside an object
		for side := range sides {
			yaw := inwards + float64(side)*360/sides
			eye := mgl64.Vec3{at[0], 0, at[1]}.Sub(flight.Pose{Yaw: yaw}.Forward().Mul(before))
			eye[1] = f.groundAt(eye[0], eye[2]) + height
			f.consider(things, eye, yaw, pitch, &found)
		}
	}
	found.Name = name
	return found
}

// consider makes a pose that of each candidate for which it demands more, unless it is inside an object.
func (f *viewFinder) consider(things []thing, eye mgl64.Vec3, yaw, pitch float64, candidates ...*candidate) {
	short := func(v float64) float64 { return math.Round(v*100) / 100 }
	pose := flight.Pose{X: short(eye[0]), Y: short(eye[1]), Z: short(eye[2]), Yaw: short(math.Remainder(yaw, 360)), Pitch: short(pitch)}
	bytes, covered := f.estimate(things, pose)
	for _, c := range candidates {
		if demand := bytes * math.Pow(covered+0.01, c.coverPower); demand > c.demand {
			c.Pose, c.demand = pose, demand
		}
	}
}

// estimate returns the bytes of the models and textures in a view, each at the largest size at which it shows, and the share of the
// picture that objects cover. The bytes are 0 inside a small object, and else above 0.
func (f *viewFinder) estimate(things []thing, pose flight.Pose) (bytes, covered float64) {
	view, screen := lod.NewView(pose.Position(), pose.Yaw, pose.Pitch, f.fov, f.size.W, f.size.H), float64(f.size.W*f.size.H)
	type sighting struct {
		*model
		pixels, magnification float64 // the latter in pixels for a metre of the model
	}
	var seen []sighting
	places, inCorner := map[*model]int{}, math.Sqrt(1+view.TanX*view.TanX+view.TanY*view.TanY)
	for i := range things {
		t := &things[i]
		to := t.centre.Sub(view.Position)
		if t.radius < hollowRadius && math.Abs(to[0]) < t.half[0] && math.Abs(to[1]) < t.half[1] && math.Abs(to[2]) < t.half[2] {
			return 0, 0
		}
		if !view.SeesSphere(float32(to[0]), float32(to[1]), float32(to[2]), float32(t.radius)) {
			continue
		}
		if places[t.model] == 0 {
			seen = append(seen, sighting{model: t.model})
			places[t.model] = len(seen)
		}
		s, across := &seen[places[t.model]-1], view.Focal*t.radius/max(to.Len()-t.radius/2, t.radius/4)
		// Towards the edge of the picture, things are drawn larger than their distance says.
		depth := max(to.Dot(view.Forward)-t.radius, (to.Len()-t.radius)/inCorner, 1)
		s.pixels, s.magnification = max(s.pixels, across*across), max(s.magnification, view.Focal*t.scale/depth)
		covered += across * across * max(to.Dot(view.Forward), 0) / to.Len() / screen
	}
	textures := map[uint32]float64{}
	for _, s := range seen {
		bytes += min(s.meshBytes, bytesPerTriangle*s.pixels)
		for _, use := range s.textures {
			need := residentBytes(&f.Textures[use.number], s.magnification*use.metres, min(s.pixels, screen))
			bytes += max(need-textures[use.number], 0)
			textures[use.number] = max(textures[use.number], need)
		}
	}
	return bytes + 1, min(covered, 1)
}

// residentBytes is what a texture takes when its width would span some pixels, and its object covers some. Mips are loaded whole, but
// pages only where they show.
func residentBytes(t *assets.Texture, across, covered float64) float64 {
	side := min(assets.TailSide<<bits.Len(uint(min(across, assets.MaxTextureSide)/assets.TailSide)), t.Side)
	bytes := float64(t.Format.ChainBytes(side))
	if across > float64(t.Side) {
		bytes += min(float64(t.GPUBytes())-bytes, 4*covered)
	}
	return bytes
}
