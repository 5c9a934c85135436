package main

import (
	"strings"
	"testing"
)

func TestTheShipAlwaysHasItsSectorAndTheDriveNeverSeeksAgain(t *testing.T) {
	var out strings.Builder
	if err := voyage(&out); err != nil || strings.Contains(out.String(), " 0 bright") || !strings.HasSuffix(out.String(), "with 1 seek\n") {
		t.Errorf("%v\n%s", err, &out)
	}
}
