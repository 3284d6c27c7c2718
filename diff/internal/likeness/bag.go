package likeness

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// A bag is a sorted set of words or traits, with weights.
type bag []weighted

type weighted struct {
	term   string
	weight float64
}

func bagOf(weights map[string]float64) (b bag) {
	for _, term := range slices.Sorted(maps.Keys(weights)) {
		b = append(b, weighted{term, weights[term]})
	}
	return b
}

func (b bag) has(term string) bool {
	_, found := slices.BinarySearchFunc(b, term, func(w weighted, term string) int {
		return strings.Compare(w.term, term)
	})
	return found
}

func (b bag) weight() (total float64) {
	for _, w := range b {
		total += w.weight
	}
	return total
}

// shared returns the weight of what two bags have in common.
func (b bag) shared(other bag) (total float64) {
	for len(b) > 0 && len(other) > 0 {
		order := strings.Compare(b[0].term, other[0].term)
		if order == 0 {
			total += min(b[0].weight, other[0].weight)
		}
		if order <= 0 {
			b = b[1:]
		}
		if order >= 0 {
			other = other[1:]
		}
	}
	return total
}

// share is high when what is shared is most of both bags, or at least of the
// smaller: names and texts grow, and tools gain arguments.
func share(shared float64, a, b bag) float64 {
	if shared == 0 {
		return 0
	}
	ofBoth, ofSmaller := 2*shared/(a.weight()+b.weight()), shared/min(a.weight(), b.weight())
	return min((ofBoth+ofSmaller)/2, 1)
}

func agreement(a, b bag) float64 {
	shared := a.shared(b)
	return share(shared, a, b) * strength(shared)
}

// strength discounts a match that is too small to rule out chance.
func strength(weight float64) float64 { return 1 - math.Pow(0.6, weight) }
