// Package clitest has the checks that every program's command line must pass.
package clitest

import (
	"regexp"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/farfield/farfield/internal/cli"
)

// Parser returns a program's grammar.
func Parser(t *testing.T, p cli.Program) *kong.Kong {
	t.Helper()
	parser, err := p.Parser()
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

// Examples checks that the program and each of its commands show examples with --help, and that those are calls which
// the grammar takes. program returns a new grammar each time.
func Examples(t *testing.T, program func() cli.Program) {
	t.Helper()
	p := program()
	commands := []string{""}
	for _, node := range Parser(t, p).Model.Children {
		commands = append(commands, node.Name)
	}
	for _, command := range commands {
		var help strings.Builder
		program().Run(t.Context(), strings.Fields(command+" --help"), cli.Streams{Out: &help, Err: &help})
		if len(p.Examples[command]) == 0 {
			t.Errorf("%s %s has no examples: add some to examples.go", p.Name, command)
		}
		for _, example := range p.Examples[command] {
			if !strings.Contains(help.String(), example.Line) {
				t.Errorf("%s %s --help does not show `%s`", p.Name, command, example.Line)
			}
			call, err := Parser(t, program()).Parse(arguments(p.Name, example.Line))
			if err != nil {
				t.Errorf("`%s`: %v", example.Line, err)
			} else if command != "" && call.Selected().Name != command {
				t.Errorf("`%s` is no example of %s", example.Line, command)
			}
		}
	}
}

var word = regexp.MustCompile(`"[^"]*"|\S+`)

// arguments splits what follows a program's name as a shell would. Double quotes work in the shells of Windows too.
func arguments(program, line string) (words []string) {
	_, line, _ = strings.Cut(line, program)
	for _, w := range word.FindAllString(line, -1) {
		words = append(words, strings.Trim(w, `"`))
	}
	return words
}
