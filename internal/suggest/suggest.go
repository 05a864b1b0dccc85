// Package suggest finds what a misspelt word was meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the candidate that word is most likely a slip for, or "".
func Closest(word string, candidates []string) string {
	word = strings.ToLower(word)
	closest, best := "", min(1+len(word)/4, 3)+1
	for _, candidate := range candidates {
		if gap := len(word) - len(candidate); gap >= best || -gap >= best {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < best {
			closest, best = candidate, distance
		}
	}
	return closest
}

// DidYouMean phrases Closest as a question, or returns "".
func DidYouMean(word string, candidates []string) string {
	if closest := Closest(word, candidates); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return ""
}
