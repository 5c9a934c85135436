package feature

import (
	"fmt"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// PinnedPriority is for what must be resident before the first frame.
const PinnedPriority = 100

// A Blob is bytes to stream: a block of the world file or, for what a program has made at run time, memory.
type Blob struct {
	Block  assets.Block
	Memory []byte
}

// Item returns the streamer's description of the blob. For one in memory there is nothing to read.
func (b *Blob) Item(id uint64) streamer.Item {
	if b.Memory != nil {
		return streamer.Item{ID: id}
	}
	return block.Item(id, b.Block)
}

// Bytes returns the blob's bytes, given those that the streamer has passed to Integrate.
func (b *Blob) Bytes(decoded []byte) []byte {
	if b.Memory != nil {
		return b.Memory
	}
	return decoded
}

// DecodeBlob is Decode for a Blob's Item.
func DecodeBlob(it streamer.Item, stored, out []byte) (err error) {
	if it.Stored > 0 {
		_, err = block.Unpack(it, stored, out)
	}
	return err
}

// Inlined returns the step of Integrate that has offered a whole item to an inline copy.
func Inlined(taken bool) streamer.Step {
	if !taken {
		return streamer.Step{Status: streamer.Blocked}
	}
	return block.Done()
}

// Pinned streams blobs that are loaded once and never evicted. An item's id is the number of its blob.
type Pinned struct {
	name     string
	streamer *streamer.Streamer
	kind     streamer.Kind
	blobs    []Blob
	inWorld  int    // the first so many blobs are blocks
	changed  []bool // by blob, as of the last Reload
	upload   func(blob int, data []byte, done int) streamer.Step
}

// Open registers a kind of item. upload is one step of Integrate.
func (p *Pinned) Open(c *Context, name string, blocks []assets.Block, upload func(blob int, data []byte, done int) streamer.Step) {
	p.name, p.streamer, p.upload = name, c.Streamer, upload
	p.kind, p.inWorld = c.Streamer.Register(name, p), len(blocks)
	for _, b := range blocks {
		p.Add(Blob{Block: b})
	}
}

// Add adds a blob, and returns its number.
func (p *Pinned) Add(b Blob) int {
	p.streamer.Pin(p.Key(len(p.blobs)))
	p.blobs = append(p.blobs, b)
	return len(p.blobs) - 1
}

// Key returns the streamer's name for a blob.
func (p *Pinned) Key(blob int) streamer.Key { return streamer.Key{Kind: p.kind, ID: uint64(blob)} }

// Request asks for the blobs that are missing, and reports whether each has arrived or failed.
func (p *Pinned) Request() (done bool) {
	done = true
	for i := 0; i < len(p.blobs) && !p.Complete(); i++ {
		p.streamer.Want(p.kind, p.blobs[i].Item(uint64(i)), PinnedPriority)
		done = done && !p.Loading(i)
	}
	return done
}

// Loading reports whether a blob has neither arrived nor failed.
func (p *Pinned) Loading(blob int) bool {
	state := p.streamer.State(p.Key(blob))
	return state != streamer.Live && state != streamer.Failed
}

// Complete reports whether every blob is resident.
func (p *Pinned) Complete() bool { return int(p.streamer.Counts(p.kind).Live) == len(p.blobs) }

// Reload takes the blocks of a new version of the world. Those that differ, or with all set every one, are released by the engine, and
// Request loads them again. If their number differs, there must be no other blobs.
func (p *Pinned) Reload(blocks []assets.Block, all bool) {
	before, added := p.blobs[:p.inWorld], p.blobs[p.inWorld:]
	p.blobs, p.changed, p.inWorld = nil, nil, len(blocks)
	for i, b := range blocks {
		p.Add(Blob{Block: b})
		p.changed = append(p.changed, all || i >= len(before) || !before[i].Block.Same(b))
	}
	for _, b := range added {
		p.Add(b)
	}
}

// Compare implements block.Reloader.
func (p *Pinned) Compare(_ *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	if blob := int(id); blob >= len(p.blobs) || blob < len(p.changed) && p.changed[blob] {
		return streamer.Item{}, streamer.Removed
	}
	return streamer.Item{}, streamer.Unchanged
}

// Decode implements streamer.Client.
func (p *Pinned) Decode(it streamer.Item, stored, out []byte) error {
	return DecodeBlob(it, stored, out)
}

// Integrate implements streamer.Client.
func (p *Pinned) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	return p.upload(int(it.ID), p.blobs[it.ID].Bytes(data), done)
}

// Activate implements streamer.Client.
func (p *Pinned) Activate(uint64) {}

// Release implements streamer.Client.
func (p *Pinned) Release(uint64) streamer.Step { return block.Done() }

// Describe implements streamer.Client.
func (p *Pinned) Describe(id uint64) string { return fmt.Sprintf("block %d of the %s", id, p.name) }

// UploadLayers is one step of Integrate for data that holds, from start on, whole layers of an array image, each with all its mips.
// A step is one mip of one layer.
func UploadLayers(q *upload.Queue, image *gpu.Image, mips, firstLayer int, data []byte, start, done int) streamer.Step {
	size := func(mip int) int { return image.Format().Bytes(image.Size(mip)) }
	layerBytes := 0
	for mip := range mips {
		layerBytes += size(mip)
	}
	mip, sent := 0, (done-start)%layerBytes
	for ; sent >= size(mip); mip++ {
		sent -= size(mip)
	}
	taken, ticket := q.Mip(image, firstLayer+(done-start)/layerBytes, mip, data[done-sent:][:size(mip)], sent, 0)
	return Staged(q, data[done:][:taken], done, len(data), ticket)
}
