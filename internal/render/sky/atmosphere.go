package sky

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/glsl"
)

// An rgb is linear light, or a share of it. Radiance is in the unit in which white matte ground that faces the sun, above the
// air, has 1.
type rgb = mgl64.Vec3

const (
	groundAlbedo = 0.2
	// moonlight is the full moon's share of the sun's light. It is four times the true one, for the eye's better sight at night.
	moonlight = 1e-5
)

var (
	white = rgb{1, 1, 1}
	// moonColour is how moonlight looks, since rods see blue best.
	moonColour = rgb{0.62, 0.86, 1.45}
)

func times(a, b rgb) rgb { return rgb{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

func each(c rgb, f func(float64) float64) rgb { return rgb{f(c[0]), f(c[1]), f(c[2])} }

func smoothstep(from, to, x float64) float64 {
	t := mgl64.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// A medium is what a kilometre of air does to light.
type medium struct {
	rayleigh, extinction rgb
	mie                  float64
}

func mediumAt(altitude float64) medium {
	rayleigh := rgb{glsl.RayleighRed, glsl.RayleighGreen, glsl.RayleighBlue}.Mul(math.Exp(-altitude / glsl.RayleighHeight))
	ozone := rgb{glsl.OzoneRed, glsl.OzoneGreen, glsl.OzoneBlue}.Mul(max(1-math.Abs(altitude-glsl.OzoneAltitude)/glsl.OzoneHalfWidth, 0))
	haze := math.Exp(-altitude / glsl.MieHeight)
	return medium{rayleigh, rayleigh.Add(ozone).Add(white.Mul(haze * glsl.MieExtinction)), haze * glsl.MieScattering}
}

func (m *medium) scattering() rgb { return m.rayleigh.Add(white.Mul(m.mie)) }

// A step is a stretch of a ray. weight turns the light that a kilometre of it scatters into what reaches the ray's start.
type step struct {
	medium
	altitude float64
	up       mgl64.Vec3
	weight   rgb
}

// march visits the steps of a ray that starts at an altitude, up to the ground or the top of the air. It returns the transmittance
// of the whole ray, and whether that ends on the ground.
func march(altitude float64, direction mgl64.Vec3, steps int, visit func(*step)) (transmittance rgb, grounded bool) {
	const top = glsl.EarthRadius + glsl.AirHeight
	r := glsl.EarthRadius + altitude
	closest := -r * direction[1]
	missed := r*r - closest*closest // the square of the ray's least distance from the earth's centre
	length := closest + math.Sqrt(top*top-missed)
	if grounded = closest > 0 && missed < glsl.EarthRadius*glsl.EarthRadius; grounded {
		length = closest - math.Sqrt(glsl.EarthRadius*glsl.EarthRadius-missed)
	}
	transmittance = white
	var s step
	for i := range steps {
		from, to := length*float64(i*i)/float64(steps*steps), length*float64((i+1)*(i+1))/float64(steps*steps)
		at := direction.Mul((from + to) / 2).Add(mgl64.Vec3{1: r})
		s.altitude, s.up = max(at.Len()-glsl.EarthRadius, 0), at.Normalize()
		s.medium = mediumAt(s.altitude)
		for c, extinction := range s.extinction {
			kept := math.Exp(-extinction * (to - from))
			s.weight[c] = transmittance[c] * (1 - kept) / extinction
			transmittance[c] *= kept
		}
		if visit != nil {
			visit(&s)
		}
	}
	return transmittance, grounded
}

// A table holds a colour for each sine of the sun's elevation, and each altitude. Its texels are closest together near the
// horizon and near the ground. It keeps fourth roots, which interpolate well through the twilight and fit half floats.
type table [][glsl.SunlightColumns]rgb

func newTable(rows int, value func(sine, altitude float64) rgb) table {
	t := make(table, rows)
	for y := range t {
		for x := range t[y] {
			u, v := 2*float64(x)/(glsl.SunlightColumns-1)-1, float64(y)/float64(rows-1)
			t[y][x] = each(each(value(u*math.Abs(u), v*v*glsl.AirHeight*0.999), math.Sqrt), math.Sqrt)
		}
	}
	return t
}

func (t table) at(sine, altitude float64) rgb {
	x := (0.5 + math.Copysign(0.5, sine)*math.Sqrt(min(math.Abs(sine), 1))) * (glsl.SunlightColumns - 1)
	y := math.Sqrt(min(altitude/glsl.AirHeight, 1)) * float64(len(t)-1)
	column, row := min(int(x), glsl.SunlightColumns-2), min(int(y), len(t)-2)
	between := func(a, b rgb, share float64) rgb { return a.Add(b.Sub(a).Mul(share)) }
	x, y = x-float64(column), y-float64(row)
	root := between(between(t[row][column], t[row][column+1], x), between(t[row+1][column], t[row+1][column+1], x), y)
	root = times(root, root)
	return times(root, root)
}

// An atmosphere has the tables that depend on neither the sun nor the camera.
type atmosphere struct{ transmittance, scattered table }

var earth = sync.OnceValue(func() *atmosphere {
	a := &atmosphere{transmittance: newTable(glsl.TransmittanceRows, transmittanceTowards)}
	a.scattered = newTable(glsl.ScatteredRows, a.scatteredAgain)
	return a
})

func towards(sine float64) mgl64.Vec3 { return mgl64.Vec3{math.Sqrt(1 - sine*sine), sine, 0} }

// transmittanceTowards returns the share of the sun's light that reaches an altitude. The earth's shadow has a soft edge.
func transmittanceTowards(sine, altitude float64) rgb {
	const penumbra = 0.008
	horizon := -math.Sin(math.Acos(glsl.EarthRadius / (glsl.EarthRadius + altitude)))
	kept, _ := march(altitude, towards(max(sine, horizon+1e-6)), 32, nil)
	return kept.Mul(smoothstep(horizon-penumbra, horizon+penumbra, sine))
}

// spread returns the i-th of n directions that cover the sphere evenly, from the top down.
func spread(i, n int) mgl64.Vec3 {
	const goldenAngle = 2.399963
	level := towards(1 - (2*float64(i)+1)/float64(n))
	sin, cos := math.Sincos(goldenAngle * float64(i))
	return mgl64.Vec3{level[0] * cos, level[1], level[0] * sin}
}

// scatteredAgain returns the mean radiance, at a point, of the sunlight that has been scattered already. It takes that light to
// come evenly from all sides, so that the orders of scattering are a geometric series. The moon's light is added here too.
func (a *atmosphere) scatteredAgain(sine, altitude float64) rgb {
	const directions = 32
	var once, returned rgb
	sun := towards(sine)
	for i := range directions {
		kept, grounded := march(altitude, spread(i, directions), 10, func(s *step) {
			scattered := times(s.weight, s.scattering()).Mul(1.0 / directions)
			once, returned = once.Add(times(scattered, a.transmittance.at(sun.Dot(s.up), s.altitude)).Mul(0.25)), returned.Add(scattered)
		})
		if grounded {
			once = once.Add(times(kept, a.transmittance.at(sine, 0)).Mul(groundAlbedo * max(sine, 0) / directions))
		}
	}
	moon := moonColour.Mul(0.25 * moonlight)
	return times(once, each(returned, func(share float64) float64 { return 1 / (1 - share) })).Add(moon)
}

// radiance returns that of the clear sky, seen from an altitude.
func (a *atmosphere) radiance(altitude float64, direction, sun mgl64.Vec3) (light rgb) {
	const g = glsl.MieAsymmetry
	cosine := direction.Dot(sun)
	rayleighPhase, miePhase := 3.0/16*(1+cosine*cosine), 0.25*(1-g*g)/math.Pow(1+g*g-2*g*cosine, 1.5)
	march(altitude, direction, 12, func(s *step) {
		sine := sun.Dot(s.up)
		direct := times(s.rayleigh.Mul(rayleighPhase).Add(white.Mul(s.mie*miePhase)), a.transmittance.at(sine, s.altitude))
		light = light.Add(times(s.weight, direct.Add(times(s.scattering(), a.scattered.at(sine, s.altitude)))))
	})
	return light
}
