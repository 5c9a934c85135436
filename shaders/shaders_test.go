package shaders_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/shaders/internal/sources"
)

func TestEmbeddedSPIRVMatchesItsSources(t *testing.T) {
	hashes, err := sources.Hashes()
	if err != nil {
		t.Fatal(err)
	}
	constants, err := sources.Constants()
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]string{sources.HashFile: hashes, sources.ConstantsFile: constants} {
		if got, err := os.ReadFile(file); err != nil || string(got) != want {
			t.Errorf("%s is out of date (read error: %v); run go generate ./shaders", file, err)
		}
	}
	stages, err := sources.Stages()
	if err != nil || len(stages) == 0 {
		t.Fatalf("%d stages found: %v", len(stages), err)
	}
	for _, name := range stages {
		if !bytes.HasPrefix(shaders.SPIRV(name), []byte{0x03, 0x02, 0x23, 0x07}) {
			t.Errorf("%s is not SPIR-V", name)
		}
	}
}
