package support

import (
	"errors"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// backtrackingPattern takes an expression with lookarounds or back-references.
// A match that takes over a second fails the whole check.
func backtrackingPattern(expression string) func(string) bool {
	compile := sync.OnceValue(func() *regexp2.Regexp {
		compiled := regexp2.MustCompile(expression)
		compiled.MatchTimeout = time.Second
		return compiled
	})
	return func(text string) bool {
		matched, err := compile().MatchString(text)
		if err != nil {
			panic(checkAborted{errors.New("a text took too long to match against its pattern")})
		}
		return matched
	}
}
