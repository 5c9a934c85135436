package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cli/clitest"
	"github.com/farfield/farfield/internal/console"
	"github.com/farfield/farfield/internal/engine"
	"github.com/farfield/farfield/internal/flight"
	"github.com/farfield/farfield/internal/promise"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/report"
)

func TestEveryCommandHasExamples(t *testing.T) { clitest.Examples(t, program) }

func TestPromisedCommandsAndSettings(t *testing.T) {
	names := promise.Commands(clitest.Parser(t, program()).Model.Node)
	for _, key := range engine.Keys() {
		names = append(names, "--set "+key.Name)
	}
	for view := range strings.SplitSeq(render.ViewNames(), ", ") {
		names = append(names, "--view "+view)
	}
	for _, path := range flight.Names() {
		names = append(names, "--path "+path)
	}
	for _, line := range new(console.Session).Run(t.Context(), "help").Lines() {
		usage, _, _ := strings.Cut(line, "  ")
		names = append(names, "console: "+usage)
	}
	promise.Keep(t, "explorer", names)
}

func TestPromisedReportFields(t *testing.T) {
	names := append(promise.Fields[report.Report]("report.json"), promise.Fields[report.Sweep]("sweep.json")...)
	file := filepath.Join(t.TempDir(), "frames.csv")
	check(report.NewRecorder(report.RecorderOptions{}).SaveFrames(file))
	for column := range strings.SplitSeq(strings.TrimSpace(string(must(os.ReadFile(file)))), ",") {
		names = append(names, "frames.csv: "+column)
	}
	promise.Keep(t, "reports", names)
}
