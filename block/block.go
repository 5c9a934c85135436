// Package block streams the blocks of a world file by their addresses. It joins package assets, which knows the format,
// to package streamer, which does not know what it carries.
//
// [Open] gives a streamer the world's bytes. An [Index] turns an address into a place in the file, and [Item] or
// [ItemOf] turns that place into a request. A client's Decode then calls [Unpack].
package block

import (
	"sync"
	"time"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/streamer"
)

// Item describes a block that is used just as it unpacks. One that is not compressed may be used where it lies in the
// cache, so Decode must not change it.
func Item(id uint64, b assets.Block) streamer.Item {
	return streamer.Item{
		ID: id, Offset: b.Offset, Stored: b.Stored, Decoded: b.Size, Size: b.Size, Checksum: b.CRC, Encoding: uint32(b.Migration),
		InPlace: b.Stored == b.Size && b.Migration == 0,
	}
}

// ItemOf describes a block that decodes to n values of a type without pointers. They take the front of the decode
// buffer, where As finds them, and the unpacked bytes take the back.
func ItemOf[T any](id uint64, b assets.Block, n int) streamer.Item {
	var value T
	it := Item(id, b)
	it.Decoded += uint32(n * int(unsafe.Sizeof(value)))
	return it
}

// TileItem describes a tile. Its decode buffer holds only the assets.Tile, which DecodeTile writes and Tile finds.
// Below level 0, it holds an assets.FineTile.
func TileItem(id uint64, b assets.Block) streamer.Item {
	it := Item(id, b)
	it.Decoded, it.InPlace = uint32(unsafe.Sizeof(assets.Tile{})), false
	if Address(id).Level < 0 {
		it.Decoded = uint32(unsafe.Sizeof(assets.FineTile{}))
	}
	return it
}

// PageItem is ItemOf one assets.Page, with the unpacked texels so aligned that the GPU can copy them from where they lie.
func PageItem(id uint64, b assets.Block) streamer.Item {
	it := Item(id, b)
	it.Decoded += uint32(unsafe.Sizeof(assets.Page{})+15) &^ 15
	return it
}

// LeaveCoded has Unpack leave an item's coded pictures for the GPU, if it has any and onGPU is set.
func LeaveCoded(it streamer.Item, onGPU bool) streamer.Item {
	if onGPU {
		it.Encoding = uint32(assets.Migration(it.Encoding).LeaveCoded())
	}
	return it
}

// IsCoded reports whether Unpack leaves coded pictures in an item.
func IsCoded(it streamer.Item) bool { return assets.Migration(it.Encoding).StaysCoded() }

// Unpack checks and expands an item into the back of its decode buffer, and returns that part.
func Unpack(it streamer.Item, stored, out []byte) ([]byte, error) {
	raw := out[it.Decoded-it.Size:]
	return raw, assets.Unpack(raw, stored, it.Checksum, assets.Migration(it.Encoding))
}

// As views the front of a decode buffer as the values that ItemOf made room for.
func As[T any](it streamer.Item, out []byte) []T {
	var value T
	return View[T](out, int(uintptr(it.Decoded-it.Size)/unsafe.Sizeof(value)))
}

// View views the start of some bytes, suitably aligned, as n values of a type without pointers.
func View[T any](b []byte, n int) []T {
	if n == 0 {
		return nil
	}
	var value *T
	return unsafe.Slice((*T)(unsafe.Pointer(&b[:n*int(unsafe.Sizeof(*value))][0])), n)
}

// Bytes views values of a type without pointers as the bytes that the GPU reads.
func Bytes[T any](values []T) []byte {
	var value T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(len(values))*unsafe.Sizeof(value))
}

// Cost is what the fixed clock charges for a step that copies some bytes: a call, and a copy at 2 GB/s.
func Cost(bytes int) time.Duration { return 5*time.Microsecond + time.Duration(bytes/2) }

// Done is a step that ends the work and costs next to nothing.
func Done() streamer.Step { return streamer.Step{Status: streamer.Finished, Cost: Cost(0)} }

const coordinateBits = 26

// ID packs an address into an item's id.
func ID(a assets.Address) uint64 {
	return uint64(a.Table)<<60 | uint64(uint8(a.Level))<<(2*coordinateBits) | uint64(a.Z)<<coordinateBits | uint64(a.X)
}

// Address undoes ID.
func Address(id uint64) assets.Address {
	const mask = 1<<coordinateBits - 1
	return assets.Address{
		Table: assets.Table(id >> 60), Level: int(int8(id >> (2 * coordinateBits))), X: int(id & mask), Z: int(id >> coordinateBits & mask),
	}
}

// Tile views the front of a decode buffer as a tile.
func Tile(out []byte) *assets.Tile { return &View[assets.Tile](out, 1)[0] }

// FineTile is Tile for a TileItem of a level below 0.
func FineTile(out []byte) *assets.FineTile { return &View[assets.FineTile](out, 1)[0] }

var tileScratch = sync.Pool{New: func() any { return new([assets.MaxTileBytes]byte) }}

// DecodeTile is Decode for a TileItem, or an ItemOf one assets.Tile. If onGPU is set it may leave the heights coded: see assets.CodedHeights.
// The filtered heights are unpacked into scratch that stays in the processor's cache.
func DecodeTile(w *assets.World, it streamer.Item, stored, out []byte, onGPU bool) error {
	scratch := tileScratch.Get().(*[assets.MaxTileBytes]byte)
	defer tileScratch.Put(scratch)
	if int(it.Size) > len(scratch) {
		return assets.ErrDamaged
	}
	if err := assets.Unpack(scratch[:it.Size], stored, it.Checksum, assets.Migration(it.Encoding)); err != nil {
		return err
	}
	if Address(it.ID).Level < 0 && len(out) >= int(unsafe.Sizeof(assets.FineTile{})) {
		return w.DecodeFineTile(FineTile(out), scratch[:it.Size])
	}
	err := w.DecodeTile(Tile(out), scratch[:it.Size])
	if err == nil && onGPU {
		w.LeaveHeightsCoded(Bytes(Tile(out).Heights[:]), scratch[:it.Size])
	}
	return err
}
