package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/pprof"
)

type profileFlags struct {
	CPUProfile string `name:"cpuprofile" help:"Write a CPU profile for go tool pprof." placeholder:"FILE"`
	MemProfile string `name:"memprofile" help:"Write a profile of every Go allocation." placeholder:"FILE"`
}

// profile runs work under the profilers that were asked for. Their files are made first, so a bad name costs no run.
func (f profileFlags) profile(work func() error) (err error) {
	if f.MemProfile != "" {
		file, createErr := os.Create(f.MemProfile)
		if createErr != nil {
			return fmt.Errorf("--memprofile: %w", createErr)
		}
		runtime.MemProfileRate = 1 // a steady flight allocates too little for sampling to find
		defer func() {
			runtime.GC() // which publishes the counts
			err = errors.Join(err, pprof.Lookup("allocs").WriteTo(file, 0), file.Close())
		}()
	}
	if f.CPUProfile != "" {
		file, createErr := os.Create(f.CPUProfile)
		if createErr != nil {
			return fmt.Errorf("--cpuprofile: %w", createErr)
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		if err := pprof.StartCPUProfile(file); err != nil {
			return fmt.Errorf("--cpuprofile: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	return work()
}
