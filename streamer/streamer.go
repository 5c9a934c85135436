package streamer

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/farfield/farfield/internal/process"
)

// Options configures a [Streamer]. The zero value works.
type Options struct {
	RAM      int64   // the hard budget in bytes, for cache, buffers and what clients reserve; 0 is 256 MiB
	Reserved int64   // bytes of RAM that clients hold from the start, such as a staging ring
	Workers  int     // goroutines that decode; 0 is one for each CPU but the main loop's, from 1 to 8
	Throttle float64 // the most bytes to read in a second; 0 is no limit

	// Packed says that the file lies in the order in which it will be wanted. A drive that seeks then sweeps through
	// what is wanted, and may keep the most urgent request waiting for seconds to do so.
	Packed bool

	// Fixed makes every decision independent of the wall clock: steps are charged their Cost, a worker takes one
	// frame, and a read takes one frame or as long as the drive model says.
	Fixed bool

	// Staging, if set, supplies the decode buffers, so that a GPU can copy an item from where a worker has decoded it.
	Staging StagingMemory

	// OnError is called once for each item that has failed, and for each outage. It runs on the main loop.
	OnError func(err error)

	// Trace is called for each finished read, decode and request. It runs on the main loop, and must not call the Streamer
	// other than for Name.
	Trace func(Span)
}

// A StagingMemory is memory for decode buffers that a GPU reads directly. An *upload.Queue is one.
type StagingMemory interface {
	// DecodeMemory is called once. The memory must be as fast to read as any other. With nil the streamer uses its own.
	DecodeMemory(bytes int) ([]byte, error)
	// InPlaceCopies counts the copies from that memory that have been started, and those that have finished, in the same order.
	// The buffer of an item that a client has begun to integrate is reused only when all the copies started by the end of the
	// frame that gave it up have finished.
	InPlaceCopies() (started, finished int64)
}

// A Streamer loads and unloads items. Its methods are for one goroutine.
type Streamer struct {
	options Options
	size    int64
	kinds   []*kind

	frame       int64
	now         time.Duration // as given to Begin
	interval    time.Duration // the expected time until the next frame
	ticket      uint64
	epoch       time.Time
	clockOffset time.Duration // the caller's clock minus the wall clock, at Begin
	charged     time.Duration // the modelled cost of this frame so far
	changed     bool          // something became live or failed in this frame

	requests    table[*request]
	stage       [stages]list
	requestPool freeList[request]
	needs       freeList[need]
	chunkRefs   freeList[chunkRef]
	order       heap // scratch for the stage that is being served

	ram     ram
	cache   blockCache
	pool    pool
	retired []retiredBuffer // oldest first

	drive   drive
	planner planner
	reader  reader
	decodes workQueue[request]
	pending sync.WaitGroup  // reads and decodes that other goroutines have yet to finish
	running sync.WaitGroup  // those goroutines
	ctx     context.Context // ends with Replace or Close
	stop    context.CancelFunc
	closed  bool

	nextRetry, lastRecovery int64 // frames
	firstLoss               error // see Losses.First
	outage                  error // the last outage that was reported

	changedItems []changedItem // see ReleaseChanged

	sources    []source
	lastSource SourceID
	stats      Stats
}

// A kind is a registered client.
type kind struct {
	name               string
	client             Client
	counts             Counts
	integrate, release time.Duration // what the next step is expected to take
	decoding           time.Duration // the workers' processor time
}

// New starts a streamer on the first size bytes of src, whose ReadAt is called from several goroutines at once.
// A [*File] is read in the system's fastest way, and a [Remote] through Fetch.
// The error is a [*BudgetError] if the RAM budget is too small.
func New(src io.ReaderAt, size int64, o Options) (*Streamer, error) {
	if src == nil || size < 0 || o.Workers < 0 || o.Reserved < 0 || !(o.Throttle >= 0) {
		return nil, fmt.Errorf("streamer: New needs a source, and a size (%d), Workers (%d), Reserved (%d) and Throttle (%g) of 0 or more",
			size, o.Workers, o.Reserved, o.Throttle)
	}
	o.RAM = cmp.Or(o.RAM, DefaultRAM)
	o.Workers = cmp.Or(o.Workers, min(max(runtime.GOMAXPROCS(0)-1, 1), 8))
	s := &Streamer{options: o, size: size, interval: time.Second / 60, epoch: process.Now()}
	if err := s.divideRAM(); err != nil {
		return nil, err
	}
	s.requests.reserve(1 << 14) // growing a large table would take much of a frame
	s.drive.init(o.Throttle)
	s.lastRecovery = -firstRetryDelay
	s.decodes.init(maxDecoded)
	s.start(src)
	return s, nil
}

// Register adds a kind of item, of which there can be 256.
func (s *Streamer) Register(name string, c Client) Kind {
	if len(s.kinds) > math.MaxUint8 {
		panic("streamer: more than 256 kinds")
	}
	s.kinds = append(s.kinds, &kind{name: name, client: c})
	return Kind(len(s.kinds) - 1)
}

// Name returns the name under which a kind was registered.
func (s *Streamer) Name(k Kind) string { return s.kinds[k].name }

// Sync waits, on the fixed clock, until the work of the other goroutines is done. Begin would wait too; call Sync first
// to keep the wait out of the measured time. On the real clock it does nothing.
func (s *Streamer) Sync() {
	if s.options.Fixed {
		s.pending.Wait()
	}
}

// Begin starts a frame: it collects finished reads and decodes, and activates what is ready. now counts from any
// start and does not go back; on the real clock it keeps pace with the wall. Every ticket up to completed is done.
func (s *Streamer) Begin(now time.Duration, completed uint64) {
	s.mustBeOpen()
	s.Sync()
	if step := min(now-s.now, time.Second/2); step > 0 && s.frame > 0 {
		if !s.options.Fixed {
			// Real frames vary, and to expect too short a frame leaves the drive idle.
			step = max(step+step/2, s.interval-s.interval/8)
		}
		s.interval = step
	}
	s.frame++
	s.now, s.ticket = max(s.now, now), max(s.ticket, completed)
	s.clockOffset = s.now - s.wall()
	s.charged, s.changed = 0, false

	s.reuseRetired()
	s.collectReads()
	s.collectDecodes()
	s.activateReady()
}

// Charge takes the modelled cost of other streaming work out of this frame's budget. On the real clock it does nothing:
// give Run less instead.
func (s *Streamer) Charge(cost time.Duration) { s.charged += cost }

// Run ends a frame. It cancels expired requests, starts reads and decodes, and then releases and integrates in steps
// until the next step would pass the budget. However small the budget, it takes a step of each if it can.
// With a budget of 0 or less, everything that is ready is done at once.
func (s *Streamer) Run(budget time.Duration) { s.RunAtLeast(budget, 0) }

// RunAtLeast is Run, but guarantees the steps some time, however long the bookkeeping took. A long backlog makes its own
// bookkeeping slow, and if that were allowed to use the whole budget, the backlog would never clear.
func (s *Streamer) RunAtLeast(budget, steps time.Duration) {
	s.mustBeOpen()
	b := s.newTimeBudget(budget)
	if !s.options.Fixed { // what has finished since Begin need not wait a frame
		s.collectReads()
		s.collectDecodes()
	}
	s.expireRequests()
	s.retryFailed()
	s.startReads(&b)
	s.startDecodes(&b, b.limit/4)

	if budget <= 0 { // with no time limit, the other goroutines may as well start at once
		s.dispatch()
	}
	defer s.dispatch()

	b.limit = max(b.limit, b.elapsed()+steps)

	// Unloading goes first because it makes room, but may not starve loading.
	s.release(&b, b.limit/2, true)
	s.integrate(&b)
	s.release(&b, b.limit, false)
	if budget <= 0 && !s.options.Fixed { // integrating has freed buffers
		s.startDecodes(&b, b.limit/4)
	}
}

// dispatch hands the reads and decodes that this frame has started to the other goroutines.
func (s *Streamer) dispatch() {
	s.reader.queue.send()
	s.decodes.send()
}

// Close waits for the reads and decodes under way, and frees the streamer's memory. It calls no Release, and leaves the
// source open. Afterwards only Stats, Counts and Close may be called.
func (s *Streamer) Close() {
	if s.closed {
		return
	}
	s.closed = true
	s.stop()
	s.running.Wait()
	unmapMemory(s.ram.arena)
}

func (s *Streamer) mustBeOpen() {
	if s.closed {
		panic("streamer: used after Close")
	}
}

// wall is the real time since New. Any goroutine may call it.
func (s *Streamer) wall() time.Duration { return process.Since(s.epoch) }
