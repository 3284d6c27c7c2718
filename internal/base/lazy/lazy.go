// Package lazy puts off work that most runs never need, so that the program starts quickly.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a constant expression when it is first wanted.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
