//go:build !amd64

package assets

func (in *Info) unfilter(dst *[tileHeights]float32, raw []byte) { in.unfilterPortably(dst, raw) }
