package proxies

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/streamer"
)

// impostors are the sheets of a world's cards, which are always resident.
type impostors struct {
	feature.Pinned
	image   *gpu.Image
	sampler *gpu.Sampler
	fills   *gpu.Buffer
	layout  *gpu.SetLayout
	set     *gpu.Set
}

// A fill is the share of each view of a sheet that its model covers. A grove needs it to work out how much its plants hide.
type fill [assets.ImpostorViews]float32

const fillBytes = 4 * assets.ImpostorViews

func (m *impostors) open(b *feature.Builder) {
	m.fills = b.Buffer(gpu.BufferDesc{Name: "fills of impostors", Pool: "impostors", Size: assets.MaxImpostors * fillBytes, Usage: gpu.Uniform})
	m.layout, m.sampler = b.Layout("impostors", gpu.Texture, gpu.UniformBuffer), b.Sampler(gpu.SamplerDesc{Name: "impostors", Linear: true})
	m.makeImage(b)
	m.Open(b.Context, "impostors", b.World.Impostors, func(blob int, data []byte, done int) streamer.Step {
		first := blob * assets.ImpostorsPerBlock
		if done < len(data) {
			step := feature.UploadLayers(b.Uploads, m.image, assets.ImpostorMips, first, data, 0, done)
			if step.Status == streamer.Finished {
				step.Status = streamer.More
			}
			return step
		}
		// The fills follow, one sheet's in a step.
		sheet, sent := (done-len(data))/fillBytes, (done-len(data))%fillBytes
		shares := fillOf(data[sheet*assets.ImpostorBytes:])
		rest := block.Bytes(shares[:])[sent:]
		taken, ticket := b.Uploads.Buffer(m.fills, int64((first+sheet)*fillBytes+sent), rest)
		return feature.Staged(b.Uploads, rest[:taken], done, len(data)+len(data)/assets.ImpostorBytes*fillBytes, ticket)
	})
}

// makeImage replaces the image. Even with no impostors there is one, for the pipeline to have bound.
func (m *impostors) makeImage(b *feature.Builder) {
	m.set.Destroy()
	m.image.Destroy()
	m.image = b.Image(gpu.ImageDesc{
		Name: "impostors", Format: gpu.RGBA8, Width: assets.ImpostorWidth, Height: assets.ImpostorHeight, Mips: assets.ImpostorMips, Layers: max(b.World.ImpostorCount, 1),
	})
	m.set = b.Set(m.layout, "impostors", gpu.Binding{Image: m.image, Sampler: m.sampler}, gpu.Binding{Buffer: m.fills})
}

func fillOf(sheet []byte) (shares fill) {
	const side = assets.ImpostorWidth / assets.ImpostorViews
	for i := range assets.ImpostorWidth * side {
		shares[i%assets.ImpostorWidth/side] += float32(sheet[4*i+3]>>7) / (side * side)
	}
	return shares
}
