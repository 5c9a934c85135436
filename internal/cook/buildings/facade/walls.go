package facade

import (
	"math"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

var (
	trim    = matte(0xffffff)
	joinery = matte(0xe4e8f0)
	iron    = matte(0x303438)
	steel   = matte(0x8c9298)
)

// A bay paints one window or door, from the left end of its floor. number counts the bays along the wall.
type bay func(c *canvas, dice *field.Rand, number int)

func plaster(c *canvas) {
	c.cover(func(u, v float64) paint { return paint{colour: colour.Hex(0xeeeeee).Shade(1 + 0.03*grain(u, v))} })
}

func storeys(draw bay) func(*canvas) {
	return func(c *canvas) {
		plaster(c)
		for i := range Bays * Bays {
			c.origin = field.Point{X: float64(i % Bays * Bay), Z: float64((i/Bays + 1) * Bay)}
			draw(c, field.Seed(7).At(i, 0).Rand(), i%Bays)
		}
	}
}

func groundFloor(draw bay) func(*canvas) {
	return func(c *canvas) {
		plaster(c)
		c.origin = field.Point{Z: GroundLine}
		const course, stone, plinth = 0.35, 0.75, 0.35
		for row := range 13 {
			for i := range int(Metres / stone) {
				x, y := (float64(i)+float64(row%2)/2)*stone, plinth-float64(row)*course
				c.shade(rect{x, y - course, x + stone, y}, 0.66, 0.66)
				k := 1.08 + 0.16*field.Seed(5).At(i, row).Unit(0)
				c.shade(rect{x, y - course, x + stone, y}.grown(-0.012), k, 0.96*k)
			}
		}
		c.shade(rect{0, plinth, Metres, 1.2}, 1, 0.9)
		for i := range Bays {
			c.origin.X = float64(i * Bay)
			draw(c, field.Seed(11).At(i, 0).Rand(), i)
		}
	}
}

// pane returns glass, behind which a lamp is lit by some chance.
func pane(dice *field.Rand, lit float64) paint {
	p := paint{colour: colour.Hex(0x323c4a).Shade(dice.Range(0.7, 1.35)), gloss: 0.66}
	if lamp := colour.Hex(field.Pick[uint32](dice, 0xffc070, 0xffd090, 0xffb060, 0xf0e8d0)).Shade(dice.Range(0.6, 1)); dice.Chance(lit) {
		p.glow = lamp
	}
	return p
}

// window draws glass in a recess, between bars and perhaps curtains.
func window(c *canvas, dice *field.Rand, r rect, columns, rows int, bars paint, lit float64) {
	glass := pane(dice, lit)
	c.fill(r, glass)
	if drawn := (r[2] - r[0]) * dice.Range(0.12, 0.36); dice.Chance(0.55) {
		glass.colour = colour.Hex(0x8c8c8c).Shade(dice.Range(0.8, 1.25))
		c.fill(rect{r[0], r[1], r[0] + drawn, r[3]}, glass)
		c.fill(rect{r[2] - drawn, r[1], r[2], r[3]}, glass)
	}
	for i := range columns {
		left, right := field.Mix(r[0], r[2], float64(i)/float64(columns)), field.Mix(r[0], r[2], float64(i+1)/float64(columns))
		c.outline(rect{left, r[1], right, r[3]}, 0.04, bars)
	}
	for i := 1; i < rows; i++ {
		y := field.Mix(r[1], r[3], float64(i)/float64(rows))
		c.fill(rect{r[0], y - 0.014, r[2], y + 0.014}, bars)
	}
	recess(c, r)
}

func recess(c *canvas, r rect) {
	c.shade(rect{r[0], r[3] - 0.28, r[2], r[3]}, 0.4, 1)
	c.shade(rect{r[0], r[1], r[0] + 0.05, r[3]}, 0.6, 0.7)
	c.shade(rect{r[2] - 0.05, r[1], r[2], r[3]}, 0.6, 0.7)
}

// sill draws one under a window, and the stains that the rain leaves from its ends.
func sill(c *canvas, r rect) {
	c.ledge(rect{r[0] - 0.1, r[1] - 0.08, r[2] + 0.1, r[1]}, trim)
	for _, x := range [...]float64{r[0] - 0.1, r[2]} {
		c.shade(rect{x, r[1] - 0.7, x + 0.1, r[1] - 0.08}, 0.92, 1)
	}
}

// slats draws a shutter or a blind.
func slats(c *canvas, r rect, p paint, pitch float64) {
	c.fill(r, p)
	for y := r[1]; y+pitch <= r[3]; y += pitch {
		c.shade(rect{r[0], y, r[2], y + pitch/2}, 0.62, 0.85)
	}
}

func shutter(c *canvas, r rect, p paint) {
	c.shade(rect{r[0] - 0.02, r[1] - 0.05, r[2] + 0.02, r[3]}, 0.75, 0.7)
	slats(c, r, p, 0.07)
	c.outline(r, 0.055, p)
	c.fill(rect{r[0], field.Mix(r[1], r[3], 0.42), r[2], field.Mix(r[1], r[3], 0.46)}, p)
}

func shutteredWindow(c *canvas, dice *field.Rand, r rect, p paint) {
	c.fill(r.grown(0.1), trim)
	window(c, dice, r, 2, 3, joinery, 0.3)
	half := (r[2] - r[0]) / 2
	p.colour = p.colour.Shade(dice.Range(0.92, 1.08))
	open := half * field.Pick(dice, 0.0, 1, 1, 1)
	shutter(c, rect{r[0] - open, r[1], r[0] + half - open - 0.008, r[3]}, p)
	shutter(c, rect{r[2] - half + open + 0.008, r[1], r[2] + open, r[3]}, p)
	sill(c, r)
}

func shuttered(hex uint32) bay {
	return func(c *canvas, dice *field.Rand, _ int) { shutteredWindow(c, dice, rect{1, 0.8, 2, 2.45}, matte(hex)) }
}

func railing(c *canvas, r rect) {
	for x := r[0]; x < r[2]; x += 0.11 {
		c.fill(rect{x, r[1], x + 0.022, r[3]}, iron)
	}
	c.outline(r, 0.035, iron)
	c.fill(rect{r[0], r[3] - 0.17, r[2], r[3] - 0.145}, iron)
}

// ornate has tall windows under cornices, with iron balconies, between pilasters.
func ornate(c *canvas, dice *field.Rand, number int) {
	r := rect{0.95, 0.25, 2.05, 2.4}
	if number%2 == 0 {
		c.shade(rect{-0.24, 0, 0.24, Bay}, 0.84, 0.84)
		c.fill(rect{-0.2, 0, 0.2, Bay}, trim)
	}
	c.ledge(rect{0, 2.86, Bay, Bay}, trim)
	c.shade(r.grown(0.19), 0.82, 0.82)
	c.fill(r.grown(0.16), trim)
	c.ledge(rect{0.68, 2.62, 2.32, 2.72}, trim)
	window(c, dice, r, 2, 4, joinery, 0.3)
	if drop := dice.Range(0.4, 2.1); dice.Chance(0.35) {
		slats(c, rect{r[0], r[3] - drop, r[2], r[3]}, matte(0xb0b8bc), 0.07)
		recess(c, r)
	}
	c.ledge(rect{0.62, 0.13, 2.38, 0.25}, trim)
	railing(c, rect{0.68, 0.25, 2.32, 1.15})
}

// balcony is a deep terrace behind a solid front, often under an awning.
func balcony(c *canvas, dice *field.Rand, number int) {
	c.shade(rect{0, Railing, Bay, Bay}, 0.58, 0.84)
	window(c, dice, rect{0.35, 0.3, 2.65, 2.5}, 3, 1, steel, 0.35)
	if drop := dice.Range(0.4, 1); dice.Chance(0.4) {
		awning := rect{0.15, 2.8 - drop, 2.85, 2.8}
		c.ledge(awning, matte(field.Pick[uint32](dice, 0xe09858, 0xe09858, 0xe8dcc0)))
		c.shade(awning, 0.6, 1)
	}
	if number%2 == 0 {
		c.fill(rect{-0.08, 0, 0.08, Bay}, matte(0xe0e0e0))
	}
	c.fill(rect{0, 0, Bay, Railing}, matte(0xf8f8f8))
	c.ledge(rect{0, 2.85, Bay, Bay}, matte(0xf8f8f8))
}

func modern(c *canvas, dice *field.Rand, number int) {
	r := [...]rect{{0.55, 0.9, 2.45, 2.4}, {0.85, 0.9, 2.15, 2.4}}[number%2]
	c.shade(rect{0, 2.78, Bay, Bay}, 0.93, 0.9)
	window(c, dice, r, 3-number%2, 1, joinery, 0.3)
	if drop := dice.Range(0.25, 1.5); dice.Chance(0.5) {
		slats(c, rect{r[0], r[3] - drop, r[2], r[3]}, matte(0xc8c8c8), 0.06)
		recess(c, r)
	}
	sill(c, r)
}

func curtainWall(c *canvas, dice *field.Rand, _ int) {
	glass := pane(dice, 0.3)
	glass.metal = 0.8
	for x := 0.0; x < Bay; x += Bay / 2.0 {
		glass.colour = colour.Hex(0x688ca8).Shade(dice.Range(0.88, 1.08))
		c.fill(rect{x, 0.75, x + Bay/2.0, Bay}, glass)
		c.fill(rect{x, 0, x + Bay/2.0, 0.75}, paint{colour: colour.Hex(0x9cb0c0), gloss: 0.4})
		c.outline(rect{x, 0.75, x + Bay/2.0, Bay}, 0.035, steel)
	}
}

// hall has ribbed cladding, and a band of windows under the eaves and in every second storey below.
func hall(c *canvas, dice *field.Rand, _ int) {
	for x := 0.0; x < Bay; x += Bay / 10.0 {
		c.shade(rect{x, 0, x + 0.06, Bay}, 0.86, 0.86)
	}
	if int(c.origin.Z/Bay)%2 == 1 {
		window(c, dice, rect{0.2, 1.4, 2.8, 2.3}, 4, 1, steel, 0.1)
	}
}

// arch is a narrow window with a round head, in a wall of dressed stone.
func arch(c *canvas, dice *field.Rand, _ int) {
	for i := range 40 {
		x, y := (float64(i%4)+float64(i/4%2)/2)*Bay/4, float64(i/4)*Bay/10
		k := dice.Range(1.04, 1.13)
		c.shade(rect{x, y, x + Bay/4.0, y + Bay/10.0}, 0.9, 0.9)
		c.shade(rect{x, y, x + Bay/4.0, y + Bay/10.0}.grown(-0.01), k, k)
	}
	const radius, spring = 0.34, 2.1
	opening := func(radius float64, p paint) {
		c.fill(rect{1.5 - radius, 0.6, 1.5 + radius, spring}, p)
		for up := 0.0; up < radius; up += 0.01 {
			half := math.Sqrt(radius*radius - up*up)
			c.fill(rect{1.5 - half, spring - 0.05, 1.5 + half, spring + up}, p)
		}
	}
	opening(radius+0.13, matte(0xc4c4c4))
	opening(radius+0.11, trim)
	opening(radius, pane(dice, 0.2))
	for y := 0.85; y <= spring; y += 0.25 {
		c.fill(rect{1.5 - radius, y, 1.5 + radius, y + 0.015}, steel)
	}
	sill(c, rect{1.5 - radius, 0.6, 1.5 + radius, spring})
}

func door(c *canvas, dice *field.Rand, wood paint) {
	r := rect{0.95, 0, 2.05, 2.1}
	c.shade(rect{0.77, 0, 2.23, 2.68}, 0.8, 0.8)
	c.fill(rect{0.8, 0, 2.2, 2.65}, trim)
	c.fill(r, wood)
	for _, panel := range [...]rect{{1.05, 0.2, 1.44, 0.85}, {1.56, 0.2, 1.95, 0.85}, {1.05, 1, 1.44, 1.95}, {1.56, 1, 1.95, 1.95}} {
		c.shade(panel, 0.65, 0.75)
		c.shade(panel.grown(-0.035), 1.4, 1.3)
	}
	c.fill(rect{1.49, 0, 1.51, 2.1}, iron)
	window(c, dice, rect{r[0], r[3], r[2], 2.5}, 3, 1, wood, 0.7)
	recess(c, rect{r[0], r[1], r[2], 2.5})
	c.ledge(rect{0.75, -0.15, 2.25, 0.02}, matte(0xc0c0c0))
}

// home has its door in the first bay.
func home(c *canvas, dice *field.Rand, number int) {
	if number == 0 {
		door(c, dice, matte(0x70503c))
	} else {
		shutteredWindow(c, dice, rect{1.03, 0.95, 1.97, 2.35}, matte(0x98948c))
	}
}

func shop(c *canvas, dice *field.Rand, number int) {
	for y := 0.75; y < DoorHead; y += 0.4 {
		c.shade(rect{0, y, Bay, y + 0.03}, 0.72, 0.85)
	}
	if number == 0 {
		door(c, dice, matte(0x4c3c34))
		return
	}
	front := matte([...]uint32{1: 0x34505c, 0x7c3434, 0x3c4040}[number])
	c.fill(rect{0.25, 0, 2.75, 2.7}, front)
	window(c, dice, rect{0.35, 0.4, 1.7, 2.25}, 1, 1, front, 0.8)
	window(c, dice, rect{1.75, 0.08, 2.65, 2.25}, 1, 2, front, 0.8)
	c.letter([...]string{1: "HOTEL", "CAFE", "BOUTIQUE"}[number], 1.5, 2.36, 0.025, paint{colour: colour.Hex(0xf0e0b0), glow: colour.Hex(0xf0e0b0)})
	c.ledge(rect{0.2, 2.68, 2.8, DoorHead}, trim)
}

func garage(c *canvas, dice *field.Rand, number int) {
	switch r := (rect{0.35, 0, 2.65, 2.2}); number {
	case 0:
		slats(c, r, matte(0xa8acb0), 0.14)
		recess(c, r)
	case 2:
		r = rect{1.05, 0, 1.95, 2.05}
		c.fill(r, matte(0x68747c))
		recess(c, r)
	case 3:
		window(c, dice, rect{0.9, 1.4, 2.1, 2.05}, 3, 1, steel, 0)
	}
}
