package hud

import (
	"math"
	"unicode/utf8"

	"github.com/farfield/farfield"
)

// degrees writes a line with the camera's longitude and latitude, if the world knows where it is.
func (h *HUD) degrees(camera *farfield.Camera) {
	location := h.engine.World().Location
	if location == nil {
		return
	}
	write := func(degrees float64, positive, negative string) {
		if degrees < 0 {
			positive = negative
		}
		h.number(math.Abs(degrees), 5, 0, white).write(positive, grey)
	}
	longitude, latitude := location.Degrees(camera.Position[0], camera.Position[2])
	write(longitude, "°E ", "°W ")
	write(latitude, "°N", "°S")
	h.newline()
}

// credits names the sources of the world's data in the lower right corner. Their licences ask for that, so it shows at any Detail.
func (h *HUD) credits() {
	credits := h.engine.World().Map.Credits
	for i, credit := range credits {
		span := (utf8.RuneCountInString(credit) + 1) * h.font.width
		x, y := max(h.width-span, 0), h.height-(len(credits)-i)*h.font.height
		h.fill(x, y, span, h.font.height, background)
		text(&h.canvas, x+h.font.width/2, y, credit, white)
	}
}
