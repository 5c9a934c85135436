package gltf

import "fmt"

// document is as much of the JSON as is used. encoding/json matches the names in any letter case.
type document struct {
	Asset                              struct{ Version string }
	ExtensionsRequired, ExtensionsUsed []string
	Scene                              int
	Scenes                             []struct{ Nodes []int }
	Nodes                              []node
	Meshes                             []struct{ Primitives []primitive }
	Accessors                          []accessorJSON
	BufferViews                        []struct{ Buffer, ByteOffset, ByteLength, ByteStride int }
	Buffers                            []struct {
		URI        string
		ByteLength int
	}
	Materials []materialJSON
	Textures  []struct {
		Sampler, Source *int
		Extensions      struct {
			WebP struct{ Source *int } `json:"EXT_texture_webp"`
		}
	}
	Samplers []struct{ WrapS, WrapT Wrap }
	Images   []struct {
		URI        string
		BufferView *int
	}
}

type node struct {
	Children           []int
	Mesh               *int
	Matrix             *[16]float64
	Translation, Scale *[3]float64
	Rotation           *[4]float64
}

type primitive struct {
	Attributes              map[string]int
	Indices, Material, Mode *int
}

type accessorJSON struct {
	BufferView                       *int
	ByteOffset, ComponentType, Count int
	Normalized                       bool
	Type                             string
	Sparse                           *struct {
		Count   int
		Indices struct{ BufferView, ByteOffset, ComponentType int }
		Values  struct{ BufferView, ByteOffset int }
	}
}

type materialJSON struct {
	PBRMetallicRoughness struct {
		BaseColorFactor  *[4]float32
		BaseColorTexture *textureInfo
	}
	NormalTexture *textureInfo
	AlphaMode     string
	AlphaCutoff   *float32
	DoubleSided   bool
	Extensions    struct {
		SpecularGlossiness *struct {
			DiffuseFactor  *[4]float32
			DiffuseTexture *textureInfo
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type textureInfo struct {
	Index, TexCoord int
	Scale           *float32
	Extensions      struct {
		Transform struct {
			Offset   [2]float64
			Rotation float64
			Scale    *[2]float64
			TexCoord *int
		} `json:"KHR_texture_transform"`
	}
}

// supported lists the extensions that a file may require.
var supported = []string{
	"KHR_texture_transform", "KHR_mesh_quantization", "KHR_materials_unlit", "KHR_materials_pbrSpecularGlossiness", "EXT_texture_webp",
}

// item follows an index.
func item[T any](list []T, i int, kind string) (*T, error) {
	if i < 0 || i >= len(list) {
		return nil, invalidf("it refers to %s %d, and has %d", kind, i, len(list))
	}
	return &list[i], nil
}

func invalidf(format string, args ...any) error {
	return fmt.Errorf(format+"; the model is damaged, so export it again", args...)
}

// or returns what p points to, or the default that the specification gives.
func or[T any](p *T, otherwise T) T {
	if p == nil {
		return otherwise
	}
	return *p
}
