package assets

const (
	entryBytes = blockBytes + 8

	// indexBytes is the size of an unpacked index page.
	indexBytes = 1 + IndexSide*IndexSide*entryBytes
)

// A directory locates the pages of the index: by table, by level, then row by row.
type directory [tables][][]Block

// IndexBlock locates a page of the index. The page's X and Z are those of the blocks on it, divided by IndexSide.
// Every page within a table's grid exists, but for the fine levels of Tiles; outside it, the answer is the zero Block.
func (w *World) IndexBlock(page Address) Block {
	if page.Table == ZoneLists {
		return w.Zones.indexBlock(page)
	}
	if page.Table == ReachTable {
		return w.reachPages.indexBlock(page)
	}
	if page.Table == Tiles && page.Level < 0 {
		return w.finePages.indexBlock(page)
	}
	nx, nz := w.indexGrid(page.Table, page.Level)
	if page.X < 0 || page.X >= nx || page.Z < 0 || page.Z >= nz || page.Level >= len(w.directory[page.Table]) {
		return Block{}
	}
	return w.directory[page.Table][page.Level][page.Z*nx+page.X]
}

// DecodeIndex turns an unpacked index page into dst. Each entry then has either no block, or one that lies inside the
// file and has a size that its table allows.
func (w *World) DecodeIndex(dst *IndexPage, raw []byte) error {
	if len(raw) != indexBytes || Table(raw[0]) > ZoneLists {
		return errLength
	}
	table := Table(raw[0])
	for i := range dst {
		var record [entryBytes]byte
		gather(record[:], raw[1:], i, len(dst))
		d := decoder{rest: record[:]}
		e := Entry{d.block(), d.f32(), d.f32()}
		if w.format == 1 {
			migrateEntry(table, &e)
		}
		if e.Block != (Block{}) && (!e.within(w.fileBytes) || !table.allows(e.Size)) {
			return errBlock
		}
		if !finite(e.Low, e.High) || e.Low > e.High {
			return errNumber
		}
		dst[i] = e
	}
	return nil
}

func (t Table) allows(size uint32) bool {
	switch t {
	case Tiles:
		return int(size) <= MaxTileBytes
	case Pages:
		return size >= PageMaskOffset && size <= maxPageBytes
	case ZoneLists:
		return true
	case Proxies:
		return size >= 4+standInBytes
	}
	_, _, valid := cellLayout(int(size))
	return valid
}

func encodeIndex(t Table, page *IndexPage) []byte {
	raw := make([]byte, indexBytes)
	raw[0] = byte(t)
	e := make(encoder, 0, entryBytes)
	for i, entry := range page {
		e = e[:0]
		e.block(entry.Block)
		e.f32(entry.Low, entry.High)
		scatter(raw[1:], e, i, len(page))
	}
	return raw
}
