package main

import (
	"slices"
	"testing"

	"github.com/farfield/farfield/internal/cli/clitest"
	"github.com/farfield/farfield/internal/cook/inspect"
	"github.com/farfield/farfield/internal/promise"
)

func TestEveryCommandHasExamples(t *testing.T) { clitest.Examples(t, program) }

func TestPromisedCommandsAndFields(t *testing.T) {
	promise.Keep(t, "cook", slices.Concat(promise.Commands(clitest.Parser(t, program()).Model.Node),
		promise.Fields[inspect.Summary]("inspect --json"), promise.Fields[inspect.Cell]("inspect --cell")))
}
