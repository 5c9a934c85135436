package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/zeebo/xxh3"
)

// defaultSave returns the folder in which a window keeps the game of a world. Files of one name in different places
// have different folders, and a file that is cooked again keeps its own.
func defaultSave(world string) (string, error) {
	data, err := dataFolder()
	if err != nil {
		return "", err
	}
	name := strings.ReplaceAll(strings.TrimSuffix(world, ":default"), ":", "-")
	if !strings.HasPrefix(world+":", "sample:") {
		if world, err = filepath.Abs(world); err != nil {
			return "", err
		}
		name = fmt.Sprintf("%s-%08x", filepath.Base(world), uint32(xxh3.HashString(world)))
	}
	return filepath.Join(data, "farfield", "saves", name), nil
}

// dataFolder returns where the system keeps a user's data. On Windows and macOS that is where it keeps settings.
func dataFolder() (string, error) {
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}
