package streamer

import "fmt"

const (
	// DefaultRAM is the budget unless Options give one.
	DefaultRAM = 256 << 20

	minScratch, maxScratch = 256 << 10, maxReadChunks * chunkBytes // for each reader
	minPool, maxPool       = 4 << 20, 32 << 20
	minCache               = 2 * maxReadChunks * chunkBytes
	minRAM                 = localReaders*minScratch + minPool + minCache
)

// A BudgetError says that the RAM budget is too small to start with.
type BudgetError struct{ Budget, Minimum int64 }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a RAM budget of %.4gMiB is too small to stream; it takes at least %dMiB",
		float64(e.Budget)/(1<<20), (e.Minimum+1<<20-1)>>20)
}

// ram divides the budget. Read and decode buffers have fixed shares, and the block cache has whatever clients leave.
type ram struct {
	arena    []byte // address space; the system supplies a page when it is first written
	scratch  int64
	staging  bool  // the decode buffers are Options.Staging's, and so take their memory whether they are used or not
	shared   int64 // between the block cache and clients
	reserved int64
	peak     int64
}

// divideRAM sets up the cache and the pool, after the readers' share. Nothing here depends on the number of
// workers or the kind of source, or a replay would.
func (s *Streamer) divideRAM() (err error) {
	o := s.options
	own := o.RAM - o.Reserved
	if o.RAM < 0 || own < minRAM {
		return &BudgetError{o.RAM, minRAM + o.Reserved}
	}
	s.ram.scratch = localReaders * min(max(own/128/chunkBytes*chunkBytes, minScratch), maxScratch)
	poolBytes := min(max(own/4/chunkBytes*chunkBytes, minPool), maxPool)
	s.ram.shared, s.ram.reserved = o.RAM-s.ram.scratch-poolBytes, o.Reserved

	// A cache larger than the file is of no use.
	chunks := min(s.ram.shared, min(s.size, s.ram.shared)+minCache) / chunkBytes
	var buffers []byte
	if o.Staging != nil {
		if buffers, err = o.Staging.DecodeMemory(int(poolBytes)); err != nil {
			return err
		}
	}
	s.ram.staging = buffers != nil
	end := s.ram.scratch + chunks*chunkBytes
	s.ram.arena, err = mapMemory(end + poolBytes - int64(len(buffers)))
	if err != nil {
		return fmt.Errorf("the system refuses a RAM budget of %dMiB (%w); lower it", o.RAM>>20, err)
	}
	if buffers == nil {
		buffers = s.ram.arena[end:]
	}
	s.pool.init(buffers)
	s.retired = make([]retiredBuffer, 0, 4*maxDecoded)
	s.cache.init(s.ram.arena[s.ram.scratch:end])
	s.Reserve(0)
	return nil
}

// Reserve charges bytes that a client is about to hold to the RAM budget, and shrinks the block cache to make room.
// If there is none it charges nothing and answers false, which Integrate passes on as NoRoom.
func (s *Streamer) Reserve(bytes int64) bool {
	if bytes < 0 {
		panic("streamer: Reserve of a negative size")
	}
	left := s.ram.shared - s.ram.reserved - bytes
	if left < max(minCache, int64(s.cache.inUse)*chunkBytes) {
		return false
	}
	s.ram.reserved += bytes
	s.cache.setLimit(left)
	s.updatePeak()
	return true
}

// Return gives back bytes that were reserved.
func (s *Streamer) Return(bytes int64) {
	if bytes < 0 || bytes > s.ram.reserved {
		panic("streamer: Return of bytes that were not reserved")
	}
	s.ram.reserved -= bytes
	s.cache.setLimit(s.ram.shared - s.ram.reserved)
}

func (s *Streamer) ramInUse() int64 {
	return s.ram.scratch + s.ram.reserved + int64(s.cache.committed)*chunkBytes + s.decodeBytes()
}

func (s *Streamer) decodeBytes() int64 {
	if s.ram.staging {
		return int64(len(s.pool.memory))
	}
	return int64(s.pool.used) * pageBytes
}

func (s *Streamer) updatePeak() { s.ram.peak = max(s.ram.peak, s.ramInUse()) }
