package render

import (
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/models"
)

var idShaders = map[string]string{
	"terrain/terrain.frag": "debug/terrain_ids.frag",
	"models/object.vert":   "debug/object.vert", "materials/plain.frag": "debug/object_ids.frag",
	"models/full.vert": "debug/object.vert", "materials/full.frag": "debug/object_ids.frag",
}

// recordIDs writes to each pixel of the colour target the id of the world's object that it shows, or 0. On the ground, the
// feedback image has the level of the virtual texture that the pixel wants.
func (r *Renderer) recordIDs(rec *feature.Recorder, f *Frame) error {
	if r.Models != nil {
		if err := r.Models.RecordClear(rec, f.Models); err != nil {
			return err
		}
		if err := r.Models.ListObjects(&f.View.View, f.Models, f.Proxies.Fades, feature.VisibleSet{}, nil, models.Options{IDs: true, Pyramid: r.pyramid.set}); err != nil {
			return err
		}
		if err := r.Models.UpdateRuns(rec, f.Textures); err != nil {
			return err
		}
		r.Models.RecordCulling(rec, f.View, &r.shown.models)
	}
	rec.BeginLabel("object ids")
	rec.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour, r.Targets.Feedback}, Depth: r.Targets.Depth})
	if r.Models != nil {
		r.Models.RecordObjects(rec, &r.shown.models)
	}
	err := r.Terrain.Record(rec, &r.shown.terrain, f.Terrain, r.Pages.Set())
	rec.EndRendering()
	rec.EndLabel()
	r.end(rec, r.Models != nil)
	return err
}
