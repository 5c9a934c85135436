package render

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
)

// A model is what selection and demand keep for one of the world's models.
// Its magnification is the pixels that one metre of it covers, at scale 1, in its most magnified instance.
type model struct {
	errors []float32 // of its levels
	bucket int32     // its first in objects.counts: one for each level, then one for when it is missing

	// In this frame's picture.
	seenIn int64     // frame
	mesh   gpu.Range // zero if it is missing
	seen   float32   // magnification
	pixels float32   // that its instances cover, roughly

	// Round the camera and ahead of it, in the survey that is under way and in the last.
	near   [2]sighting
	listed bool // in objects.active

	priority float32
	uses     []textureUse
	needs    []streamer.Key // the tails of its textures
}

type sighting struct {
	magnification float32
	at            [3]float64
}

// A textureUse is one way in which a model's parts show a texture.
type textureUse struct {
	texture    int
	metres     float32 // that one repeat of the texture covers
	upToPixels float32 // the magnification beyond which a finer level is drawn instead
}

func newModel(m *assets.Model, bucket int, tails streamer.Kind) model {
	out := model{bucket: int32(bucket)}
	for i, level := range m.Levels {
		out.errors = append(out.errors, level.Error)
		upTo := float32(math.MaxFloat32)
		if i > 0 && level.Error > 0 {
			upTo = 1 / level.Error
		}
		for _, part := range level.Parts {
			if key := (streamer.Key{Kind: tails, ID: uint64(part.Texture / assets.TailsPerBlock)}); !slices.Contains(out.needs, key) {
				out.needs = append(out.needs, key)
			}
			if part.UVPerMetre <= 0 {
				continue // one texel, in any mip
			}
			use := textureUse{int(part.Texture), 1 / part.UVPerMetre, upTo}
			covers := func(u textureUse) bool { return u.texture == use.texture && u.metres >= 0.9*use.metres }
			if !slices.ContainsFunc(out.uses, covers) {
				out.uses = append(out.uses, use)
			}
		}
	}
	return out
}

func (m *model) missingBucket() int32 { return m.bucket + int32(len(m.errors)) }

func (m *model) nearest() *sighting {
	if m.near[0].magnification > m.near[1].magnification {
		return &m.near[0]
	}
	return &m.near[1]
}
