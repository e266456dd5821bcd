package config

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// unknown is the error for a name that is none of the known ones.
func unknown(given string, known []string) error {
	if meant := nearest(given, known); meant != "" {
		return fmt.Errorf("there is no setting called %s: did you mean %s?", given, meant)
	}
	return fmt.Errorf("there is no setting called %s: tidings serve --help lists the settings", given)
}

// nearest returns the known name that is a few slips from the given one, or else one that starts or
// ends with all its words, or else nothing.
func nearest(given string, known []string) (meant string) {
	plain := func(name string) string {
		return strings.ReplaceAll(flagName(strings.TrimPrefix(name, variablePrefix)), ".", "-")
	}
	given, known = plain(given), slices.Sorted(slices.Values(known))
	least := min(len(given)/3, 3) + 1
	for _, name := range known {
		if distance := levenshtein.ComputeDistance(given, plain(name)); distance < least {
			meant, least = name, distance
		}
	}
	for _, name := range known {
		if meant == "" && (strings.HasSuffix(plain(name), "-"+given) || strings.HasPrefix(plain(name), given+"-")) {
			meant = name
		}
	}
	return meant
}
