package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestColourNames(t *testing.T) {
	for name, colours := range map[string]string{
		"black":  "#000000 #1a1a1a #0a0a20 #2b2d33",
		"grey":   "#808080 #c0c0c0 #444444 #6b7075",
		"white":  "#ffffff #FFFAF0 #e8eaed",
		"red":    "#ff0000 #dc143c #800000 #b22222",
		"orange": "#ffa500 #ff7f50 #e07020",
		"brown":  "#8b4513 #a0522d #d2b48c #4a3728",
		"yellow": "#ffff00 #ffd700 #f0e68c",
		"green":  "#00ff00 #228b22 #556b2f #808000 #98fb98",
		"teal":   "#008080 #00ffff #40e0d0",
		"blue":   "#0000ff #000080 #87ceeb #4682b4",
		"purple": "#800080 #663399 #9370db",
		"pink":   "#ffc0cb #ff69b4 #ff1493",
		"":       "#fff #gggggg #11223344 red",
	} {
		for colour := range strings.FieldsSeq(colours) {
			assert.Equal(t, name, colourName(colour), colour)
		}
	}
}

func TestEveryColourHasANameThatCanBeAskedFor(t *testing.T) {
	names := map[string]bool{}
	for i := range 1 << 12 {
		names[colourName(fmt.Sprintf("#%02x%02x%02x", i>>8*17, i>>4&15*17, i&15*17))] = true
	}
	assert.ElementsMatch(t, filterValues("color"), slices.Collect(maps.Keys(names)))
}
