package farfield

// A Prepass says whether the depths of foliage are drawn before its colours, so that each pixel is lit once. The picture is the same either way.
type Prepass int

const (
	// PrepassAuto is PrepassOff on a software device, and PrepassOn on any other.
	PrepassAuto Prepass = iota
	// PrepassOn draws foliage twice, and lights only the fragments that show.
	PrepassOn
	// PrepassOff draws each object once.
	PrepassOff
)

// String returns "auto", "on" or "off".
func (p Prepass) String() string { return nameOf(int(p), "auto", "on", "off") }

func (e *Engine) usesPrepass() bool {
	return e.Settings.Prepass == PrepassOn || e.Settings.Prepass == PrepassAuto && !e.ctx.Device.Info().Software
}
