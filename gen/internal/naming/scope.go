// Package naming gives out identifiers in no particular language, and keeps them from one run to the next.
//
// An emitter claims the identifier that it wants for each thing in a [Scope], which settles collisions. It writes
// who got what into its output as a [Memory], so that a later newcomer cannot take an identifier that is in use.
package naming

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
)

// A Claim asks for an identifier.
type Claim struct {
	Wanted string
	Owner  Owner
	// Seed orders the claims that collide, and its hash tells them apart.
	// So it may never change once an emitter is released.
	Seed string
	// Rank settles a collision between kinds of thing: the lower keeps the plain name.
	Rank int
	// Name is filled in when the scope is settled.
	Name string
}

// A Scope hands out distinct identifiers. Of the claims that collide, one keeps
// the plain name, and the others add a hash.
type Scope struct {
	Reserved []string
	// Spell makes the pieces of a type's name. It is [Camel] when nil.
	Spell  func(text string) string
	claims []*Claim
}

// Add returns the claim whose Name will be set.
func (s *Scope) Add(c Claim) *Claim {
	s.claims = append(s.claims, &c)
	return &c
}

// Taken lists every identifier of a settled scope, for a later one that must avoid them.
func (s *Scope) Taken() []string {
	names := slices.Clone(s.Reserved)
	for _, c := range s.claims {
		names = append(names, c.Name)
	}
	return names
}

// Settle names every claim. The owners of earlier identifiers keep them.
func (s *Scope) Settle(earlier map[string]Owner) {
	taken := map[string]bool{}
	for _, name := range s.Reserved {
		taken[name] = true
	}
	claims := slices.SortedStableFunc(slices.Values(s.claims), func(a, b *Claim) int {
		return cmp.Or(a.Rank-b.Rank, a.oddness()-b.oddness(), cmp.Compare(a.Seed, b.Seed))
	})
	give := func(c *Claim, name string) {
		if c.Name == "" && !taken[name] {
			c.Name, taken[name] = name, true
		}
	}
	for _, c := range claims {
		for _, name := range []string{c.Wanted, c.hashed()} {
			if earlier[name] == c.Owner {
				give(c, name)
			}
		}
	}
	for _, c := range claims {
		give(c, c.Wanted)
	}
	for _, c := range claims {
		give(c, c.hashed())
		for n := 2; c.Name == ""; n++ {
			give(c, c.hashed()+"_"+strconv.Itoa(n))
		}
	}
}

func (c *Claim) hashed() string {
	sum := sha256.Sum256([]byte(c.Seed))
	return fmt.Sprintf("%s_%X", c.Wanted, sum[:2])
}

// oddness prefers plain snake_case, whatever the order in the contract.
func (c *Claim) oddness() (n int) {
	for _, r := range c.Seed {
		if (r < 'a' || r > 'z') && r != '_' {
			n++
		}
	}
	return n
}
