package vt

import (
	"errors"
	"fmt"
	"math/bits"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
)

// The pictures of a world's own ground materials repeat, so a page anywhere may need any of their texels. They are therefore not
// streamed: they are loaded when the texture is opened, and only composing reads them.

// A pictureArray holds one of the pictures of every material that has it, each in a layer. A smaller one leaves the top mips unused.
type pictureArray struct {
	image  *gpu.Image
	side   int
	layers int
}

// pictures are those arrays, and what each material has of them.
type pictures struct {
	arrays    [assets.GroundPictures]pictureArray
	materials []placedMaterial
	sampler   *gpu.Sampler
}

// A placedMaterial has, for each picture, a layer or -1, and the finest and the coarsest mip that are filled.
type placedMaterial struct {
	assets.GroundMaterial
	layer            [assets.GroundPictures]int32
	finest, coarsest [assets.GroundPictures]float32
}

var pictureKinds = [assets.GroundPictures]struct {
	name   string
	format gpu.Format
	worth  int // the others are halved before one that is worth more
}{{"colour", gpu.BC1, 4}, {"normals", gpu.BC5, 2}, {"roughness", gpu.BC5, 1}}

// planPictures sizes the arrays, and halves them until they fit some bytes.
func planPictures(materials []assets.GroundMaterial, budget int64) (arrays [assets.GroundPictures]pictureArray, halved bool) {
	for _, m := range materials {
		for role, p := range m.Pictures {
			arrays[role].side, arrays[role].layers = max(arrays[role].side, p.Side), arrays[role].layers+min(p.Side, 1)
		}
	}
	for ; ; halved = true {
		total, dearest, most := int64(0), 0, 0
		for role, a := range arrays {
			total += int64(a.layers * assets.GroundFormats[role].ChainBytes(a.side))
			if cost := a.side / pictureKinds[role].worth; a.side > assets.TailSide && cost > most {
				dearest, most = role, cost
			}
		}
		if total <= budget || most == 0 {
			return arrays, halved
		}
		arrays[dearest].side /= 2
	}
}

// open loads the pictures, and waits for that. A mip that is damaged leaves its material with the coarser ones.
func (p *pictures) open(o *Options) (err error) {
	var halved bool
	if p.arrays, halved = planPictures(o.World.GroundMaterials, o.MaterialBytes); halved && o.Log != nil {
		o.Log(fmt.Sprintf("the ground's materials are reduced to fit the VRAM budget, their colours to %d texels a side", p.arrays[assets.GroundColour].side))
	}
	if p.sampler, err = o.Device.NewSampler(gpu.SamplerDesc{Name: "ground materials", Linear: true, LinearMips: true, Repeat: true}); err != nil {
		return err
	}
	for _, m := range o.World.GroundMaterials {
		p.materials = append(p.materials, placedMaterial{GroundMaterial: m, layer: [...]int32{-1, -1, -1}})
	}
	for role := range p.arrays {
		if err := p.load(o, role); err != nil {
			return err
		}
	}
	return nil
}

func (p *pictures) load(o *Options, role int) (err error) {
	a, kind := &p.arrays[role], pictureKinds[role]
	if a.layers == 0 {
		return nil
	}
	mipOf := func(side int) int { return bits.Len(uint(a.side/side)) - 1 }
	a.image, err = o.Device.NewImage(gpu.ImageDesc{
		Name: "ground materials' " + kind.name, Pool: "ground materials", Format: kind.format, Width: a.side, Height: a.side, Mips: mipOf(4) + 1, Layers: a.layers,
	})
	if err != nil {
		return err
	}
	layer := 0
	for i := range p.materials {
		m := &p.materials[i]
		picture := &m.Pictures[role]
		if picture.Side == 0 {
			continue
		}
		smallest := 4 * picture.Side / picture.PartSide()
		for side := smallest; side <= min(picture.Side, a.side); side *= 2 {
			blocks, err := o.World.ReadGroundMip(picture, side)
			if err != nil && o.Log != nil {
				o.Log(fmt.Sprintf("a ground material is blurred: %v", assets.Advise(err)))
			}
			if err != nil {
				break
			}
			if err := uploadMip(o, a.image, layer, mipOf(side), blocks); err != nil {
				return err
			}
			m.layer[role], m.finest[role], m.coarsest[role] = int32(layer), float32(mipOf(side)), float32(mipOf(smallest))
		}
		layer++
	}
	return errors.Join(o.Uploads.Finish(), o.Uploads.Advance())
}

// uploadMip stages a mip, and waits for the GPU whenever the staging ring is full.
func uploadMip(o *Options, image *gpu.Image, layer, mip int, blocks []byte) error {
	for sent := 0; ; {
		taken, _ := o.Uploads.Mip(image, layer, mip, blocks, sent, 0)
		sent += taken
		if sent == len(blocks) {
			return nil
		}
		if err := errors.Join(o.Uploads.Finish(), o.Uploads.Advance()); err != nil {
			return err
		}
	}
}

// binding returns an array for the compose pass. Where there is none it has some other array image, which is never read.
func (p *pictures) binding(role int, other *gpu.Image) gpu.Binding {
	if image := p.arrays[role].image; image != nil {
		return gpu.Binding{Image: image, Sampler: p.sampler}
	}
	return gpu.Binding{Image: other, Sampler: p.sampler}
}
