package manifest

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Fold returns the same text for all spellings of a name: in any letter case, and however its accents are encoded.
func Fold(name string) string { return strings.ToLower(norm.NFKC.String(name)) }
