package render

import "github.com/farfield/farfield/internal/feature"

// compilePrepass makes the pipelines of the depth prepass when a frame first wants them, since a software driver seldom does.
func (r *Renderer) compilePrepass(wanted bool) error {
	if !wanted {
		return nil
	}
	b := feature.Builder{Context: r.ctx}
	r.Models.CompilePrepass(&b, &r.shown.models, &r.shown.style)
	return b.Err
}

// recordPrepass draws the depths of foliage. Its fragments write no colour, and are not counted.
func (r *Renderer) recordPrepass(rec *feature.Recorder) {
	rec.CountFragments(false)
	r.Models.RecordDepths(rec, &r.shown.models)
	rec.CountFragments(true)
}
