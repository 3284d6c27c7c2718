package subset

import "math/big"

// splits is the set of case splits, by depth, that a conclusion rests on. A set is never changed.
type splits struct {
	near uint64
	// far holds the depths from nearSplits on, which few searches reach. It is nil when there are none.
	far *big.Int
}

const nearSplits = 64

func splitAt(depth int) splits {
	if depth < nearSplits {
		return splits{near: 1 << depth}
	}
	return splits{far: new(big.Int).SetBit(new(big.Int), depth, 1)}
}

func (s splits) has(depth int) bool {
	if depth < nearSplits {
		return s.near&(1<<depth) != 0
	}
	return s.far != nil && s.far.Bit(depth) == 1
}

func (s splits) with(other splits) splits {
	s.near |= other.near
	switch {
	case s.far == nil:
		s.far = other.far
	case other.far != nil && other.far != s.far:
		s.far = new(big.Int).Or(s.far, other.far)
	}
	return s
}

func (s splits) without(depth int) splits {
	if depth < nearSplits {
		s.near &^= 1 << depth
	} else if s.has(depth) {
		s.far = new(big.Int).SetBit(s.far, depth, 0)
	}
	return s
}
