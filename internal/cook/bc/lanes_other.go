//go:build !amd64 || !cgo

package bc

var useVectors = false

func vectorBC1([]byte, [][3]uint8, int) bool  { return useVectors }
func vectorBC5([]byte, [][2]uint16, int) bool { return useVectors }
