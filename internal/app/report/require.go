package report

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/units"
)

// A Requirement is a condition on a report, written like sharp.mean>=0.99, vram.allocated_peak<200MiB or
// time_to_sharp_s[1]<=0.5. A list without an index, or a * in place of an index, pass or pool, means every one.
// It works as a flag type, so a mistake in it is found before the run.
type Requirement struct {
	text, path, operator string
	limit                float64
}

var (
	requirementForm = regexp.MustCompile(`^([^<>=!]+)(<=|>=|==|!=|<|>|=)([^<>=!]+)$`)
	indexBrackets   = strings.NewReplacer("[]", ".*", "[", ".", "]", "")
)

// String returns the requirement as it was written.
func (q Requirement) String() string { return q.text }

// UnmarshalText parses a Requirement.
func (q *Requirement) UnmarshalText(text []byte) error {
	written := strings.Trim(string(text), ` '"`) // cmd.exe leaves single quotes in place
	parts := requirementForm.FindStringSubmatch(strings.NewReplacer("≥", ">=", "≤", "<=", "≠", "!=").Replace(written))
	if parts == nil {
		return fmt.Errorf("%q is not a field, a comparison and a number; write it like 'sharp.mean>=0.99', in quotes", written)
	}
	path, err := resolve(indexBrackets.Replace(strings.ToLower(strings.TrimSpace(parts[1]))))
	if err != nil {
		return err
	}
	limit, err := unitOf(path).parse(strings.TrimSpace(parts[3]))
	if err != nil {
		return fmt.Errorf("%s: %w", written, err)
	}
	*q = Requirement{text: written, path: path, operator: parts[2], limit: limit}
	return nil
}

// Check returns an error that exits with [cli.ExitRequirement] and has a line for each requirement that the report
// misses, or nil. A figure that was not measured meets no requirement.
func Check(r *Report, requirements []Requirement) error {
	var missed []error
	for _, q := range requirements {
		if reason := q.miss(r); reason != "" {
			missed = append(missed, fmt.Errorf("--require %s is missed: %s", q.text, reason))
		}
	}
	if missed == nil {
		return nil
	}
	return &cli.Error{Code: cli.ExitRequirement, Err: errors.Join(missed...)}
}

// miss says why the report misses the requirement, or nothing.
func (q Requirement) miss(r *Report) string {
	reason := q.path + " is not in the report"
	for _, f := range r.fields("") {
		switch {
		case !matches(q.path, f.path):
		case math.IsNaN(f.number):
			return f.path + " is null"
		case !q.holds(f.number):
			exact := strconv.FormatFloat(f.number, 'f', -1, 64)
			if unitOf(f.path) == inBytes {
				exact += " (" + inBytes.format(f.number) + ")"
			}
			return f.path + " is " + exact
		default:
			reason = ""
		}
	}
	return reason
}

func (q Requirement) holds(v float64) bool {
	if q.operator == "!=" {
		return v != q.limit
	}
	return v < q.limit && q.operator[0] == '<' || v > q.limit && q.operator[0] == '>' ||
		v == q.limit && strings.HasSuffix(q.operator, "=")
}

// matches reports whether path fits a pattern in which * stands for any one name.
func matches(pattern, path string) bool {
	return slices.EqualFunc(strings.Split(pattern, "."), strings.Split(path, "."), func(want, got string) bool {
		return want == "*" || want == got
	})
}

// resolve checks that a path can name a number in some report, and completes that of a list.
func resolve(path string) (string, error) {
	blank := Report{VRAM: VRAM{Pools: map[string]PoolPeak{"*": {}}}}
	for p := range farfield.Pools {
		blank.VRAM.Pools[p.String()] = PoolPeak{}
	}
	var names, within []string
	for _, f := range blank.fields("*") {
		fits := f.path == path
		if list, isList := strings.CutSuffix(f.path, ".*"); isList && f.numeric {
			index, err := strconv.ParseUint(strings.TrimPrefix(path, list+"."), 10, 31)
			if err == nil && matches(f.path, path) {
				return fmt.Sprintf("%s.%d", list, index), nil
			} else if path == list {
				return f.path, nil
			}
		} else if !strings.HasPrefix(f.path, "vram.pools.") { // pools are known beforehand, and passes are not
			fits = matches(f.path, path)
		}
		switch {
		case fits && f.numeric:
			return path, nil
		case fits:
			return "", fmt.Errorf("%s is not a number, so it cannot be required", path)
		case f.numeric && strings.HasPrefix(f.path, path+"."):
			within = append(within, f.path)
		case f.numeric:
			names = append(names, f.path)
		}
	}
	if within != nil {
		return "", fmt.Errorf("%s holds several figures; name one, such as %s", path, strings.Join(within[:min(3, len(within))], " or "))
	}
	if meant, found := cli.Nearest(path, names); found {
		return "", fmt.Errorf("a report has no field %s; did you mean %s?", path, meant)
	}
	return "", fmt.Errorf("a report has no field %s; docs/report.md lists them", path)
}

// parse reads a bare number, or one with a unit that suits the field.
func (u unit) parse(text string) (float64, error) {
	if v, err := strconv.ParseFloat(text, 64); err == nil && finite(v) {
		return v, nil
	}
	duration, durationErr := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	percent, percentErr := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(text, "%"))+"e-2", 64)
	switch {
	case u == inBytes:
		var size units.Size
		err := size.UnmarshalText([]byte(text))
		return float64(size), err
	case u == inMs && durationErr == nil:
		return Ms(duration), nil
	case u == inSeconds && durationErr == nil:
		return duration.Seconds(), nil
	case u == inShare && percentErr == nil:
		return percent, nil
	}
	return 0, fmt.Errorf("%q is not a number that suits this field; write it like 0.99 or 12", text)
}
