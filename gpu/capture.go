package gpu

import "errors"

// ErrNoRenderDoc means that the program was not launched by RenderDoc.
var ErrNoRenderDoc = errors.New("RenderDoc is not attached: launch the program with renderdoccmd capture -w, or from RenderDoc")

// RenderDocAttached reports whether frames can be captured. If so, its overlay has been turned off.
func (d *Device) RenderDocAttached() bool { return d.renderDoc != nil }

// BeginCapture starts a RenderDoc capture, with or without a window. Call it before a frame's uploads. RenderDoc adds
// its own ending to the path given; an empty one leaves the choice to it.
func (d *Device) BeginCapture(pathPrefix string) error {
	if d.renderDoc == nil {
		return ErrNoRenderDoc
	}
	if pathPrefix != "" {
		d.renderDoc.SetPath(pathPrefix)
	}
	d.renderDoc.Start(d.instance)
	return nil
}

// EndCapture ends the capture, after Submit, and returns the path of its file.
func (d *Device) EndCapture() (string, error) {
	if d.renderDoc == nil {
		return "", ErrNoRenderDoc
	}
	if !d.renderDoc.End(d.instance) {
		return "", errors.New("RenderDoc could not capture the frame: see its log")
	}
	return d.renderDoc.Last(), nil
}
