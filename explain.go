package farfield

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
)

// An Explanation says what a pixel shows, and what it waits for.
type Explanation struct {
	Pixel [2]int      `json:"pixel"`
	Shows string      `json:"shows"` // sky, terrain, object, proxy or backdrop
	Sharp bool        `json:"sharp"`
	Pos   *mgl64.Vec3 `json:"pos"`
	Items []Item      `json:"items"`
}

// An Item is a streamed thing that a pixel depends on: the next that it waits for, or else the one that it shows.
type Item struct {
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Wanted   *int     `json:"wanted"` // levels; lower is finer
	Shown    *int     `json:"shown"`
	State    string   `json:"state"`
	Timeline Timeline `json:"story"`
	HeldBy   string   `json:"held_by,omitempty"`
}

// A Timeline is when an item passed each stage, in seconds on the engine's clock.
type Timeline struct {
	Requested  *float64 `json:"requested"`
	Read       *float64 `json:"read"`
	Decoded    *float64 `json:"decoded"`
	Staged     *float64 `json:"staged"`
	TicketDone *float64 `json:"ticket_done"`
	Mapped     *float64 `json:"mapped"`
}

// Explain explains a pixel of the frame that has just been drawn, counted from the top left. It waits for the GPU.
func (e *Engine) Explain(x, y int) (*Explanation, error) {
	depths, err := e.Depth()
	if err != nil {
		return nil, err
	}
	if x < 0 || y < 0 || x >= depths.Width || y >= depths.Height {
		return nil, fmt.Errorf("pixel %d,%d is outside the picture, which is %v", x, y, dims(e.Size()))
	}
	texels, err := e.renderer.ReadFeedbackImage()
	if err != nil {
		return nil, err
	}
	texel, depth, ray := texels[y*depths.Width+x], float64(depths.Metres[y*depths.Width+x]), depths.View.Ray(x, y)
	out := &Explanation{Pixel: [2]int{x, y}, Shows: "sky", Sharp: texel[3] <= glsl.PixelSharp || texel.Grass(), Items: []Item{}}
	e.worker.join() // the proxies' selector is asked below
	f := &e.features
	if texel[3] == glsl.PixelMissing {
		if finding, ok := f.explainMissing(&depths.View, ray); ok {
			out.Items = append(out.Items, e.describe(finding))
		}
	}
	if math.IsInf(depth, 1) {
		return out, nil
	}
	pos := depths.View.PointAt(x, y, depth)
	for c := range pos {
		pos[c] = math.Round(pos[c]*1000) / 1000
	}
	out.Pos = &pos
	switch request, paged := texel.Request(); {
	case texel.Grass():
		out.Shows = "grass"
	case paged:
		finding, texture := f.texturePages.Explain(request)
		out.Shows, out.Items = "object", append(out.Items, e.describe(finding))
		if texture >= 0 && finding.Levels[1] >= -1 { // the ordinary mips have a share in the pixel
			out.Items = append(out.Items, e.describe(f.textures.Explain(texture, 0)))
		}
		out.Items = e.explainClusters(out.Items, pos)
	case texel.Backdrop():
		out.Shows = "backdrop"
		if texel[2] > 0 {
			out.Items = append(out.Items, e.explainPage(texel))
		}
	case texel.Proxy():
		shown := int(texel[2] - glsl.FeedbackProxy)
		awaited, wanted := f.selectors.proxies.Awaited(pos[0], pos[2], shown)
		finding := f.explainSquare(awaited)
		finding.Levels = &[2]int{wanted, shown}
		out.Shows, out.Items = "proxy", append(out.Items, e.describe(finding))
	case texel[2] == glsl.FeedbackObject+glsl.FeedbackNoTexture:
		out.Shows, out.Items = "object", e.explainClusters(out.Items, pos)
	case texel.Object():
		finding := f.textures.Explain(int(texel[0])|int(texel[1])<<8, int(texel[2]-glsl.FeedbackObject))
		out.Shows, out.Items = "object", e.explainClusters(append(out.Items, e.describe(finding)), pos)
	default:
		out.Shows = "terrain"
		if finding, ok := f.terrain.Explain(&f.selected.terrain, pos[0], pos[2]); ok {
			out.Items = append(out.Items, e.describe(finding))
		}
		if texel[2] > 0 {
			out.Items = append(out.Items, e.explainPage(texel))
		}
	}
	return out, nil
}

// explainClusters appends the page of clusters that a point of an object depends on.
func (e *Engine) explainClusters(items []Item, point mgl64.Vec3) []Item {
	f := &e.features
	if finding, ok := f.models.ExplainClusters(&f.selected.models, f.selected.proxies.Fades, e.instances.lists[:], point); ok {
		return append(items, e.describe(finding))
	}
	return items
}

// explainSquare explains a cell or a proxy.
func (f *features) explainSquare(a assets.Address) feature.Finding {
	if a.Table == assets.Proxies {
		return f.proxies.Explain(a)
	}
	return f.models.ExplainCell(&f.selected.models, a.X, a.Z)
}

// explainMissing explains the nearest of the missing things that a ray from the camera meets.
func (f *features) explainMissing(v *lod.View, ray mgl64.Vec3) (feature.Finding, bool) {
	found, nearest := f.models.ExplainMissing(&f.selected.models, f.selected.proxies.Fades, v.Position, ray)
	for _, missing := range f.selected.proxies.Missing {
		box := v.Box(missing.Low, missing.High)
		if at, hit := box.Enter(mgl64.Vec3{}, ray); hit && at < nearest {
			found, nearest = f.explainSquare(missing.Address), at
		}
	}
	return found, !math.IsInf(nearest, 1)
}

func (e *Engine) explainPage(texel render.FeedbackTexel) Item {
	wanted, shown := e.pages.DecodeFeedback(texel)
	// A composed page has the timeline of the baked page from which it is made.
	above := max(shown.Level-1, wanted.Level, 0) - wanted.Level
	next := assets.Address{Table: assets.Pages, Level: wanted.Level + above, X: wanted.X >> above, Z: wanted.Z >> above}
	it := e.describe(feature.Finding{
		Key: e.pages.Key(next), Name: next.String(), Block: &next, Levels: &[2]int{wanted.Level, shown.Level},
		NotRequested: "feedback, which has not reported it yet",
	})
	if wanted.Level < 0 && shown.Level <= 0 {
		it.Name = fmt.Sprintf("%v (composed from %v)", wanted, next)
		if shown != wanted {
			it.State, it.HeldBy = "queued", "the frame's budget for composing, or the room in the page cache"
		}
	}
	return it
}

func (e *Engine) describe(f feature.Finding) Item {
	timeline := e.ctx.Streamer.RequestTimeline(f.Key)
	seconds := func(at time.Duration) *float64 {
		if at == streamer.Never || timeline.State == streamer.Absent {
			return nil
		}
		return new(at.Round(time.Millisecond).Seconds())
	}
	it := Item{Kind: e.ctx.Streamer.Name(f.Key.Kind), Name: f.Name, State: timeline.State.String(), HeldBy: e.heldBy(f, timeline), Timeline: Timeline{
		seconds(timeline.Requested), seconds(timeline.Read), seconds(timeline.Decoded), seconds(timeline.Staged), seconds(timeline.Uploaded), seconds(timeline.Live),
	}}
	if f.Levels != nil {
		it.Wanted, it.Shown = &f.Levels[0], &f.Levels[1]
	}
	return it
}

func (e *Engine) heldBy(f feature.Finding, timeline streamer.RequestTimeline) string {
	switch {
	case timeline.State == streamer.Live:
		return ""
	case timeline.Err != nil:
		return timeline.Err.Error()
	case e.Settings.Frozen:
		return "the setting freeze"
	case timeline.State != streamer.Absent && timeline.QueueLength > 0:
		return fmt.Sprintf("%s, in which it is %d of %d", timeline.WaitsFor, timeline.QueuePosition, timeline.QueueLength)
	case timeline.State != streamer.Absent:
		return timeline.WaitsFor
	}
	if f.Block != nil {
		if page := e.ctx.Streamer.RequestTimeline(e.ctx.Index.Key(*f.Block)); page.State != streamer.Live && page.State != streamer.Absent {
			return "the index page that locates it, which waits for " + e.heldBy(feature.Finding{}, page)
		}
	}
	return f.NotRequested
}

// Lines puts an explanation into words.
func (x *Explanation) Lines() []string {
	verdict := "sharp"
	if !x.Sharp {
		verdict = "not sharp"
	}
	lines := []string{fmt.Sprintf("pixel %d,%d: %s, %s", x.Pixel[0], x.Pixel[1], x.Shows, verdict)}
	for _, it := range x.Items {
		line := fmt.Sprintf("  %s is %s", it.Name, it.State)
		if it.Wanted != nil {
			line += fmt.Sprintf("; level %d wanted, %d shown", *it.Wanted, *it.Shown)
		}
		lines = append(lines, line)
		if s := it.Timeline; s.Requested != nil {
			steps := []string{fmt.Sprintf("    requested at %.2f s", *s.Requested)}
			for i, at := range []*float64{s.Read, s.Decoded, s.Staged, s.TicketDone, s.Mapped} {
				if at != nil {
					steps = append(steps, fmt.Sprintf("%s %+.0f", [...]string{"read", "decoded", "staged", "ticket done", "mapped"}[i], 1000*(*at-*s.Requested)))
				}
			}
			if line = strings.Join(steps, ", "); len(steps) > 1 {
				line += " ms"
			}
			lines = append(lines, line)
		}
		if it.HeldBy != "" {
			lines = append(lines, "    held back by "+it.HeldBy)
		}
	}
	return lines
}
