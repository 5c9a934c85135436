package save

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"testing"
)

var update = flag.Bool("update", false, "write the save of the current format into testdata")

// testdata/format1 holds these, so they must not change.
var (
	oak         = Object{"oak", [3]float64{300.25, -2, 3}, 0.3, 1.5}
	keptRecord  = Record{[]Change{{ID: 1, InFile: true, Was: oak}, {ID: 2, Present: true, Placed: true, Now: oak, State: 3}}, []Roamer{{9, oak}}}
	keptPlayer  = Player{true, [3]float64{1, 2, 3}, 40, -5, true, true, 12, 2, []Quest{{1 << 60, "Timber", "fell", 5, 2, 30, false}}}
	keptCellKey = Key{1, 0}
)

func TestASaveOfFormat1Opens(t *testing.T) {
	const fixture = "testdata/format1"
	if *update {
		s := must(Open(fixture, valley))
		s.Stage(map[Key]*Record{keptCellKey: &keptRecord}, &keptPlayer)
		check(s.Close())
	}
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(fixture)))
	s := must(Open(dir, valley))
	defer s.Close()
	if r := must(s.Get(keptCellKey)); !reflect.DeepEqual(r, keptRecord) || !reflect.DeepEqual(s.Player(), keptPlayer) || len(s.Messages()) > 0 {
		t.Errorf("it holds %+v and %+v", r, s.Player())
	}
}

// FuzzPayloads starts behind the checksum.
func FuzzPayloads(f *testing.F) {
	f.Add(encodeRecord(keptRecord))
	f.Add(encodeJournal([]entry{{"cell_1_0.ffs", encodeRecord(keptRecord)}, {"cell_2_0.ffs", nil}}))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if r, err := decodeRecord(payload); err == nil {
			if cap(r.Changes)+len(r.Roamers) > len(payload) || !reflect.DeepEqual(must(decodeRecord(encodeRecord(r))).Roamers, r.Roamers) {
				t.Errorf("%d bytes became %+v", len(payload), r)
			}
		}
		if entries, err := decodeJournal(payload); err == nil && !bytes.Equal(encodeJournal(entries), payload) {
			t.Errorf("the journal %q does not encode as it was", entries)
		}
	})
}
