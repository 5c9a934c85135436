package cli

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
)

// Nearest returns the word among valid that was most likely meant, if any is close: it has at most one typo in four letters,
// or one of the two is a part of the other. A wrong guess would mislead more than none.
func Nearest(word string, valid []string) (meant string, found bool) {
	word = strings.ToLower(word[:min(len(word), 100)])
	least := math.MaxInt
	for _, candidate := range valid {
		v := strings.ToLower(candidate)
		distance, shorter := typos(word, v), min(len(word), len(v))
		if shorter > 3 && (strings.Contains(v, word) || strings.Contains(word, v)) {
			distance = min(distance, 2) // as "water" is to "water_level"
		} else if distance > max(len(word), len(v), 4)/4 || distance >= shorter {
			continue
		}
		if distance < least {
			meant, least = candidate, distance
		}
	}
	return meant, least < math.MaxInt
}

// Suggest ends the message for a word that is not among valid, whose plural is things. It names the Nearest, or else lists them.
func Suggest(word string, valid []string, things string) string {
	const most = 20
	if meant, found := Nearest(word, valid); found {
		return fmt.Sprintf("did you mean %q?", meant)
	}
	list := Printable(strings.Join(valid[:min(len(valid), most)], ", "))
	if len(valid) > most {
		list += fmt.Sprintf(" and %d more", len(valid)-most)
	}
	return fmt.Sprintf("the %s are %s", things, list)
}

// typos counts the letters to add, drop, change or swap to turn a into b.
func typos(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				d[i][j] = 1 + min(d[i-2][j-2], d[i-1][j], d[i][j-1])
			default:
				d[i][j] = 1 + min(d[i-1][j-1], d[i-1][j], d[i][j-1])
			}
		}
	}
	return d[len(a)][len(b)]
}

// kongSuggestion matches the end of kong's message for an unknown flag or command: the word, and the list of what it may mean.
var kongSuggestion = regexp.MustCompile(`(?:unknown flag|unexpected argument) "?-*([^\s"]*)"?(, did you mean (?:one of )?(".*")\?)$`)

// withCloseSuggestions corrects such a message. Kong offers all that is within two typos, which for a short word is nearly anything.
func withCloseSuggestions(message string) string {
	parts := kongSuggestion.FindStringSubmatch(message)
	if parts == nil {
		return message
	}
	word, message := parts[1], strings.TrimSuffix(message, parts[2])
	offered := slices.DeleteFunc(strings.Split(parts[3], ", "), func(quoted string) bool {
		name := strings.TrimLeft(strings.Trim(quoted, `"`), "-")
		_, found := Nearest(word, []string{name})
		return !found && (len(word) < 2 || !strings.HasPrefix(name, word))
	})
	if len(offered) == 0 {
		return message
	}
	return message + ", did you mean " + strings.Join(offered, " or ") + "?"
}
