package hud

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/report"
)

// columns is the width of the main panel, in characters.
const columns = 38

// layOut fills the canvas with the quads of one frame.
func (h *HUD) layOut(camera *farfield.Camera) {
	stats, stream := h.engine.Stats(), h.engine.Streamer().Stats()
	h.quads = h.quads[:0]
	h.history.add(stats)
	h.rates.add(stats.Last.Length, &stream)
	margin := h.font.width
	if h.Detail != Hidden {
		panel := h.panel(margin, margin, columns*h.font.width)
		h.headline(stats)
		if h.Detail == Full {
			h.graphs()
			h.memory(stats, &stream.RAM)
			h.stages(&stream)
		}
		h.status(stats, camera)
		h.close(panel)
	}
	right := h.width - margin
	if h.Detail == Full {
		span := 20 * h.font.width
		x := h.width - span - 2*margin
		h.cellMap(x, margin, span, stats.Focus, camera)
		h.pageCache(x, h.y+margin, span)
		right = x - margin
	}
	if h.Detail != Hidden {
		h.quests(right, margin)
	}
	h.crosshair()
	h.credits()
	if len(h.Help) == 0 || h.Console {
		h.console()
	}
	h.problem()
	h.help(h.Help)
}

func (h *HUD) headline(stats *farfield.Stats) {
	ms := h.history.meanFrameMs()
	h.number(1000/max(ms, 0.01), 0, 0, white).write(" fps ", grey).number(ms, 1, 0, white).write(" ms", grey)
	if stats.Passes != nil {
		h.write(", gpu ", grey).number(report.Ms(stats.GPUTime), 1, 0, white)
	}
	if !math.IsNaN(stats.Sharp) {
		tint := green
		if stats.Sharp < farfield.SharpEnough {
			tint = amber
		}
		h.tab(columns-10).write("sharp", grey).number(math.Floor(100*stats.Sharp), 0, 4, tint).write("%", tint)
	}
	h.newline()
	h.swatch(amber).write("pop-in ", grey).number(float64(stats.LateFrames), 0, 0, white).tab(14).write("frames with data late", grey).newline()
	h.swatch(red).write("hitch  ", grey).number(float64(stats.Hitches), 0, 0, white).tab(14).write("over twice the budget", grey).newline()
}

func (h *HUD) status(stats *farfield.Stats, camera *farfield.Camera) {
	settings := &h.engine.Settings
	h.skip(h.font.height / 3)
	for _, metres := range camera.Position {
		h.number(metres, 0, 0, white).write(" ", white)
	}
	h.tab(columns-10).number(camera.Velocity.Len(), 0, 6, white).write(" m/s", grey).newline()
	h.degrees(camera)
	h.write(settings.View.String(), white).write(" ", white).number(float64(stats.Triangles)/1000, 0, 0, white).write("k tris ", grey)
	h.number(float64(stats.Draws), 0, 0, white).write(" draws", grey).tab(columns-7).write("F1 help", grey).newline()
	if pages := &stats.Clusters; pages.Loaded > 0 {
		h.number(float64(stats.DrawnClusters), 0, 0, white).write(" clusters from ", grey).number(float64(pages.Live), 0, 0, white).write(" pages", grey).newline()
	}
	if pages := &stats.TexturePages; pages.Slots > 0 {
		h.write("texture pages ", grey).number(float64(pages.Live), 0, 0, white).write("/", grey).number(float64(pages.Slots), 0, 0, grey)
		if pages.Bias > 0 {
			h.write(" bias ", amber).number(pages.Bias, 1, 0, amber)
		}
		h.newline()
	}
	if h.Walking {
		h.write("on foot", white).tab(columns-5).write("G fly", grey).newline()
	}
	if h.Cooking {
		h.write("cooking the changes", amber).newline()
	}
	if settings.Frozen {
		h.write("streaming is frozen", amber).newline()
	}
	for _, option := range farfield.Switches {
		if !settings.On(option.Technique) {
			h.write(option.Name, amber).write("=off", amber).newline()
		}
	}
}

// problem says, over all else and even with the HUD hidden, why the world on screen is not the latest.
func (h *HUD) problem() {
	if h.Problem == "" {
		return
	}
	const heading, mostRows = "The last good world is shown until this is mended:", 8
	across := max(min(h.width/h.font.width-3, 100), 3)
	panel := h.panel((h.width-(across+1)*h.font.width)/2, h.height/3, across*h.font.width)
	h.quads[panel].colour = colour{96, 16, 16, 245}
	rows := 0
	write := func(line string, tint colour) {
		for ; line != "" && rows < mostRows; rows++ {
			end := len(line)
			if end > across {
				end = strings.LastIndexByte(line[:across], ' ') + 1
				if end < across/2 {
					end = across
				}
			}
			h.write(line[:end], tint).newline()
			line = line[end:]
		}
	}
	write(heading, amber)
	for line := range strings.SplitSeq(h.Problem, "\n") {
		write(line, white)
	}
	h.close(panel)
}

func (h *HUD) help(keys [][2]string) {
	if len(keys) == 0 {
		return
	}
	keyColumns, all := 0, 0
	for _, key := range keys {
		keyColumns = max(keyColumns, len(key[0])+2)
	}
	for _, key := range keys {
		all = max(all, keyColumns+len(key[1]))
	}
	span := all * h.font.width
	panel := h.panel((h.width-span)/2, max(h.height-len(keys)*h.font.height, 0)/2, span)
	h.quads[panel].colour[3] = 245
	for _, key := range keys {
		h.write(key[0], amber).tab(keyColumns).write(key[1], white).newline()
	}
	h.close(panel)
}

// console draws the log, wrapped, and under it the prompt if the console is open.
func (h *HUD) console() {
	if len(h.Log) == 0 && !h.Console {
		return
	}
	margin := h.font.width
	across := max(h.width/h.font.width-3, 3)
	rows, room := 0, h.height/2/h.font.height
	if h.Console {
		rows++
	} else if h.Crosshair {
		room /= 2 // to leave its hints clear
	}
	first, widest := len(h.Log), 0
	for ; first > 0 && rows < room; first-- {
		rows += max(len(h.Log[first-1])-1, 0)/across + 1
		widest = max(widest, min(len(h.Log[first-1]), across))
	}
	if h.Console {
		widest = across
	}
	credits := len(h.engine.World().Map.Credits) // which stay in view below it
	panel := h.panel(margin, h.height-2*margin-(rows+credits)*h.font.height, widest*h.font.width)
	h.quads[panel].colour[3] = 235
	for _, line := range h.Log[first:] {
		for ; len(line) > across; line = line[across:] {
			h.write(line[:across], white).newline()
		}
		h.write(line, white).newline()
	}
	if h.Console {
		typed, cursor := h.Prompt, h.Cursor
		for ; cursor > across-3; cursor-- { // scroll
			_, size := utf8.DecodeRune(typed)
			typed = typed[size:]
		}
		h.write("> ", amber)
		text(&h.canvas, h.x, h.y, typed[:min(len(typed), across-2)], white)
		h.fill(h.x+cursor*h.font.width, h.y, h.stroke(), h.font.height, amber)
		h.newline()
	}
	h.close(panel)
}
