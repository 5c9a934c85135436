package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/farfield/farfield/internal/output"
)

// Exit codes.
const (
	ExitFailure     = 1   // the work failed
	ExitUsage       = 2   // the call was wrong
	ExitRequirement = 3   // a --require was missed
	ExitInterrupted = 130 // Ctrl-C, as shells report it
)

// An Error is an error that chooses the program's exit code. Any other error exits with ExitFailure.
type Error struct {
	Code int
	Err  error
}

// Error returns the message of the wrapped error.
func (e *Error) Error() string { return e.Err.Error() }

// Unwrap returns the wrapped error.
func (e *Error) Unwrap() error { return e.Err }

// ExitCode returns the exit code for a command's result.
func ExitCode(err error) int {
	if err == nil {
		return 0
	}
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded.Code
	}
	if _, ok := errors.AsType[output.RefusedError](err); ok {
		return ExitUsage
	}
	return ExitFailure
}

// Usagef returns an error that exits with ExitUsage.
func Usagef(format string, args ...any) error {
	return &Error{Code: ExitUsage, Err: fmt.Errorf(format, args...)}
}

// Streams says where a command writes: results to Out, progress and messages to Err. Those that a command gets
// are each a [TextWriter].
type Streams struct {
	Out, Err io.Writer

	typed map[string]string // the arguments as they were typed, by their redacted form
}

// A Program is a command line.
type Program struct {
	Name, Description string
	// Grammar points to a kong struct. Its commands have a Run method that returns an error, and may ask for a
	// context.Context and for Streams as arguments.
	Grammar any
	Options []kong.Option
	// Examples close each command's --help, by its name. Those of "" close the program's own.
	Examples map[string][]Example
}

// Main runs the program on the process's arguments, and exits. Ctrl-C or SIGTERM cancels the command's context, and a
// second one ends the process at once.
func (p Program) Main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	code := p.Run(ctx, os.Args[1:], Streams{Out: os.Stdout, Err: os.Stderr})
	stop()
	os.Exit(code)
}

// Run parses args, runs the command that they select, reports its error and returns the exit code.
func (p Program) Run(ctx context.Context, args []string, streams Streams) int {
	streams.Out, streams.Err = TextWriter{streams.Out}, TextWriter{streams.Err}
	args, streams.typed = redactAll(args)
	err := p.run(ctx, args, streams)
	if err == nil {
		return 0
	}
	code := ExitCode(err)
	if code == ExitFailure && ctx.Err() != nil && errors.Is(err, context.Canceled) {
		code, err = ExitInterrupted, errors.New("interrupted")
	}
	_, _ = fmt.Fprintf(streams.Err, "%s: %v\n", p.Name, err) // there is nowhere left to report a failure to
	return code
}

// Parser returns the whole grammar, with the flags that every program has.
func (p Program) Parser(options ...kong.Option) (*kong.Kong, error) {
	return kong.New(p.Grammar, slices.Concat([]kong.Option{
		kong.Name(p.Name), kong.Description(p.Description),
		kong.WithHyphenPrefixedParameters(true), // --nodata -9999
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.Help(p.help),
		kong.Embed(new(versionFlag)), kong.Vars{"version": p.Name + " " + version()},
	}, options, p.Options)...)
}

func (p Program) run(ctx context.Context, args []string, streams Streams) error {
	answered := false // by a flag such as --help, after which kong expects not to come back
	parser, err := p.Parser(kong.Writers(streams.Out, streams.Err), kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(streams))
	if err != nil {
		return err
	}
	call, err := parser.Parse(args)
	if answered {
		return nil
	}
	if err != nil {
		command := p.Name
		if wrong, ok := errors.AsType[*kong.ParseError](err); ok && wrong.Context != nil && wrong.Context.Selected() != nil {
			command += " " + wrong.Context.Selected().Name
		}
		return Usagef("%s\nSee `%s --help`.", withCloseSuggestions(err.Error()), command)
	}
	return call.Run()
}
