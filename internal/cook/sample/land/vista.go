package land

import (
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

// openVista lowers the hills between the highest peak and the town, so that each can be seen from the other. It scales
// them down rather than cutting them off, so they keep their ridges and gullies.
func (l *Land) openVista() {
	const stations = 200
	g, town := l.ground, l.Sites[0]
	highest := slices.Index(g.Values, slices.Max(g.Values))
	peak, top, base := g.Node(highest%g.Side, highest/g.Side), float64(g.Values[highest]), g.At(town.Centre)
	way, length := peak.To(town.Centre).Unit(), peak.To(town.Centre).Length()-town.Radius/2
	if length < town.Radius {
		return
	}
	halfWidth := func(share float64) float64 { return 30 + share*town.Radius }

	// What share of its height above the town the land may keep, along the line of sight.
	var keep [stations + 1]float64
	for i := range keep {
		share := float64(i) / stations
		keep[i] = 1
		for side := -1.0; side <= 1 && share > 0.03 && share < 0.93; side += 1.0 / 16 {
			height := g.At(peak.Step(way, share*length).Step(way.Right(), side*halfWidth(share))) - base
			keep[i] = min(keep[i], 0.85*(top-base)*(1-share)/max(height, 1))
		}
	}
	if slices.Min(keep[:]) == 1 {
		return
	}
	reach := l.Size / 14
	for i := 1; i <= stations; i++ {
		ease := 0.5 * length / stations / reach
		keep[i], keep[stations-i] = min(keep[i], keep[i-1]+ease), min(keep[stations-i], keep[stations-i+1]+ease)
	}
	for i, h := range g.Values {
		p := peak.To(g.Node(i%g.Side, i/g.Side))
		share := field.Clamp(p.Dot(way)/length, 0, 1)
		aside := p.Step(way, -share*length).Length() - halfWidth(share)
		if aside < reach && float64(h) > base {
			at, between := field.Split(share * (stations - 0.001))
			weight := (1 - field.Smooth(0, reach, aside)) * field.Smooth(0, 0.04*length, p.Length())
			g.Values[i] = float32(base + (float64(h)-base)*field.Mix(1, field.Mix(keep[at], keep[at+1], between), weight))
		}
	}
}
