package canon

// cutEndlessCycles cuts each reference that leads back to itself without
// stepping into a property or an item. A validator would never return from one.
func (r *reader) cutEndlessCycles() {
	type progress uint8
	const (
		open progress = iota + 1
		done
	)
	written := make(map[*Schema]reference, len(r.references))
	for _, ref := range r.references {
		written[ref.from] = ref
	}
	state := map[*Schema]progress{}
	// loops reports a cycle up to the nearest reference on it, which is then cut.
	var loops func(*Schema) bool
	loops = func(s *Schema) bool {
		if state[s] != 0 {
			return state[s] == open
		}
		state[s] = open
		for edge, child := range s.Children {
			if !edge.InPlace() || !loops(child) {
				continue
			}
			if edge.Keyword != "$ref" {
				delete(state, s)
				return true
			}
			r.cut(written[s], "leads back to itself without entering a property or an item")
		}
		state[s] = done
		return false
	}
	for _, ref := range r.references {
		loops(ref.from)
	}
}
