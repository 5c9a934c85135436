// Starmap uses package streamer alone, to keep the part of a star catalogue near a moving ship in memory.
//
//	go run ./examples/starmap
package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"time"

	"github.com/farfield/farfield/streamer"
)

// The catalogue is a row of sectors. Each is a checksum, and the brightness of its stars, a byte each.
const sectors, stars, sectorBytes, reach = 500, 32 << 10, 4 + stars, 8

func catalogue() []byte {
	file, random := make([]byte, sectors*sectorBytes), rand.NewChaCha8([32]byte{})
	for i := range sectors {
		sector := file[i*sectorBytes:][:sectorBytes]
		_, _ = random.Read(sector[4:]) // it never fails
		binary.LittleEndian.PutUint32(sector, crc32.ChecksumIEEE(sector[4:]))
	}
	return file
}

// A chart is the streamer.Client. It keeps how many bright stars each sector has.
type chart struct{ counting, shown map[uint64]int }

// Decode runs on a worker.
func (chart) Decode(_ streamer.Item, stored, out []byte) error {
	if crc32.ChecksumIEEE(stored[4:]) != binary.LittleEndian.Uint32(stored) {
		return fmt.Errorf("the checksum does not match")
	}
	copy(out, stored[4:])
	return nil
}

// Integrate runs on the main loop, so it does a little at a time.
func (c chart) Integrate(it streamer.Item, data []byte, done int) streamer.Step {
	const step = 4096
	c.counting[it.ID] += bytes.Count(data[done:][:step], []byte{255})
	if done += step; done < len(data) {
		return streamer.Step{Status: streamer.More, Done: done}
	}
	return streamer.Step{Status: streamer.Finished}
}

func (c chart) Activate(id uint64) { c.shown[id] = c.counting[id] }

func (c chart) Release(id uint64) streamer.Step {
	delete(c.counting, id)
	delete(c.shown, id)
	return streamer.Step{Status: streamer.Finished}
}

func (chart) Describe(id uint64) string { return fmt.Sprint("sector ", id) }

func voyage(out io.Writer) error {
	file := bytes.NewReader(catalogue())
	s, err := streamer.New(file, file.Size(), streamer.Options{RAM: 12 << 20, Fixed: true})
	if err != nil {
		return err
	}
	defer s.Close()
	s.SetDrive(streamer.DVD)
	c := chart{map[uint64]int{}, map[uint64]int{}}
	kind := s.Register("sector", c)

	for frame := range 2 * (sectors - reach) {
		s.Begin(time.Duration(frame)*time.Second/60, 0)
		ship := frame / 2
		for ahead := range reach { // the nearer, the more urgent
			id := ship + ahead
			s.Want(kind, streamer.Item{ID: uint64(id), Offset: int64(id * sectorBytes), Stored: sectorBytes, Decoded: stars}, 1/float32(1+ahead))
		}
		if ship > 0 {
			s.Evict(streamer.Key{Kind: kind, ID: uint64(ship - 1)})
		}
		s.Run(time.Millisecond)
		if frame%200 == 199 {
			_, _ = fmt.Fprintf(out, "sector %d has %d bright stars; %d sectors are in memory\n", ship, c.shown[uint64(ship)], len(c.shown))
		}
	}
	_, err = fmt.Fprintf(out, "%d sectors came with %d seek\n", s.Counts(kind).Loaded, s.Stats().IO.Seeks)
	return err
}

func main() {
	if err := voyage(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
