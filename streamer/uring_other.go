//go:build !linux

package streamer

import "os"

func (*Streamer) startRing(*File, []byte) bool { return false }

func purgeCache(*os.File, int64, int64) {}
