package console

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/farfield/farfield/scene"
)

// arguments hands out a command's arguments in order, and keeps the first thing that was wrong with them.
type arguments struct {
	names, values []string
	err           error
}

// phrases are the parameters that may hold spaces, and so take the rest of the line.
var phrases = []string{"FILE", "SIZE", "POSE", "VALUE", "PLACE"}

// markup matches a word in quotes, straight or as a word processor sets them, or else a comment.
var markup = regexp.MustCompile(`(^|[\s\p{Zs}])(?:"[^"]*"|'[^']*'|[“„]([^“”"]*)[”“]|(#(?:[\s\p{Zs}].*|$)))`)

// tidy straightens a line's quotes and drops its comment, which starts at a # that stands alone outside quotes.
// A parameter that takes the rest of the line would otherwise take those too.
func tidy(line string) string {
	return markup.ReplaceAllStringFunc(line, func(found string) string {
		switch m := markup.FindStringSubmatch(found); {
		case m[3] != "":
			return ""
		case m[2] != "":
			return m[1] + `"` + m[2] + `"`
		}
		return found
	})
}

// parseArguments splits what follows the first words of a line, and reports whether there is one for each parameter.
func parseArguments(line string, skip int, parameters []string) (*arguments, bool) {
	args, rest := &arguments{names: parameters}, strings.TrimSpace(line)
	for i := -skip; i < len(parameters) && rest != ""; i++ {
		word := strings.Fields(rest)[0]
		if quoted, _, closed := strings.Cut(rest[1:], rest[:1]); closed && (rest[0] == '"' || rest[0] == '\'') {
			word = rest[:len(quoted)+2]
		}
		if i >= 0 && slices.Contains(phrases, parameters[i]) {
			word = rest
		}
		rest = strings.TrimSpace(rest[len(word):])
		if i >= 0 {
			args.values = append(args.values, unquote(word))
		}
	}
	return args, rest == "" && len(args.values) == len(parameters)
}

func unquote(s string) string {
	if len(s) >= 2 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0] {
		return s[1 : len(s)-1]
	}
	return s
}

func (a *arguments) text() string {
	value := a.values[0]
	a.names, a.values = a.names[1:], a.values[1:]
	return value
}

func (a *arguments) number(low, high float64) float64 {
	name := a.names[0]
	text := a.text()
	plain := strings.TrimSuffix(strings.Replace(text, "−", "-", 1), ",") // as in "goto 1261, 903"
	n, err := strconv.ParseFloat(plain, 64)
	if inRange := n >= low && n <= high; (err != nil || !inRange) && a.err == nil {
		cure := ""
		if strings.Contains(plain, ",") {
			cure = ", written like 1234.5"
		}
		a.err = fmt.Errorf("%s is %q; it must be a number from %g to %g%s", name, text, low, high, cure)
	}
	return n
}

func (a *arguments) id() (id scene.ID) {
	if err := id.UnmarshalText([]byte(a.text())); a.err == nil {
		a.err = err
	}
	return id
}

func (a *arguments) whole() int {
	name, text := a.names[0], a.values[0]
	n := a.number(0, math.MaxInt32)
	if n != math.Trunc(n) && a.err == nil {
		a.err = fmt.Errorf("%s is %q; it must be a whole number", name, text)
	}
	return int(n)
}
