package console

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/geo"
)

// goTo takes any two words, so they may also be degrees or a name.
func (s *Session) goTo(ctx context.Context, args *arguments) (result, error) {
	text, w := strings.Join(args.values, " "), &s.Engine.World().Info
	x, z := s.point(args)
	if args.err == nil && !meansDegrees(w, text) {
		return s.standAt(ctx, x, z)
	}
	x, z, err := find(w, text)
	if err == nil {
		return s.standAt(ctx, x, z)
	} else if !strings.ContainsFunc(text, unicode.IsLetter) || w.Location == nil {
		err = args.err
	}
	return nil, err
}

// meansDegrees reports whether two numbers are a longitude and a latitude in the world. As metres, they would be in its very corner.
func meansDegrees(w *assets.Info, text string) bool {
	_, _, err := findDegrees(w, text)
	return err == nil && strings.Count(text, ".") == 2
}

func (s *Session) goToPlace(ctx context.Context, args *arguments) (result, error) {
	x, z, err := find(&s.Engine.World().Info, args.text())
	if err != nil {
		return nil, err
	}
	return s.standAt(ctx, x, z)
}

// find returns the point that a name or a pair of degrees stands for.
func find(w *assets.Info, text string) (x, z float64, err error) {
	x, z, err = findPlace(w, text)
	if err != nil && w.Location != nil && strings.Trim(strings.ToUpper(text), "0123456789.,+-− °'′\"″NSEW") == "" && strings.ContainsAny(text, "0123456789") {
		return findDegrees(w, text)
	}
	return x, z, err
}

// findDegrees also takes the latitude first, as web maps give it, if only that order lies in the world.
func findDegrees(w *assets.Info, text string) (x, z float64, err error) {
	longitude, latitude, ok := geo.Parse(text)
	if first, second, _ := strings.Cut(strings.Join(strings.Fields(strings.ReplaceAll(text, ",", " ")), " "), " "); !ok {
		longitude, latitude, ok = geo.Parse(second + " " + first)
	}
	if !ok {
		return 0, 0, fmt.Errorf("%q is not a longitude and a latitude; write them like 7.42,43.73", text)
	}
	if x, z, err = w.Locate(longitude, latitude); err != nil {
		if x, z, swapped := w.Locate(latitude, longitude); swapped == nil {
			return x, z, nil
		}
	}
	return x, z, err
}

// findPlace tries the exact name, then other spellings of it, and then the only one that holds it as words.
func findPlace(w *assets.Info, name string) (x, z float64, err error) {
	names, plain := slices.Sorted(maps.Keys(w.Places)), plainWords(name)
	near := slices.DeleteFunc(slices.Clone(names), func(other string) bool { return !strings.Contains(plainWords(other), plain) })
	i := slices.Index(names, name)
	if i < 0 && strings.TrimSpace(plain) != "" {
		i = slices.IndexFunc(names, func(other string) bool { return plainWords(other) == plain })
	}
	switch {
	case i >= 0:
		name = names[i]
	case len(near) == 1 && strings.ContainsFunc(name, unicode.IsLetter):
		name = near[0]
	default:
		if len(near) > 0 {
			names = near
		}
		return 0, 0, fmt.Errorf("this world has no place called %q; write goto X Z, or name one of %q", name, names[:min(len(names), 20)])
	}
	return w.Places[name][0], w.Places[name][1], nil
}

// plainLetters spells the letters that Unicode does not split into a base and an accent as they are typed on other keyboards.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "ß", "ss", "æ", "ae", "œ", "oe", "þ", "th", "ς", "σ")

// plainWords drops case, accents and punctuation, and puts a space before and after each word.
func plainWords(name string) string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name))
	return " " + strings.Join(strings.FieldsFunc(plainLetters.Replace(bare), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }), " ") + " "
}

// degrees returns the camera's longitude and latitude, or nil.
func (s *Session) degrees() []float64 {
	if location := s.Engine.World().Location; location != nil {
		longitude, latitude := location.Degrees(s.Camera.X, s.Camera.Z)
		return []float64{longitude, latitude}
	}
	return nil
}
