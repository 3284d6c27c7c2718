package support

import "reflect"

// union takes the variant that holds v best: its type and tag must match, and its guard should.
func (d *jsonDecoder) union(t jsonTable, v any, path string) error {
	const failedGuard = 1 << 20
	var chosen, best reflect.Value
	fewest := 0
	for _, m := range t.members {
		trial := jsonDecoder{tolerant: d.tolerant}
		value := reflect.New(m.value().Type()).Elem()
		if trial.value(value, v, path) != nil || value.IsZero() {
			continue
		}
		if m.guard != nil && m.guard.check(v) != nil {
			trial.misfits += failedGuard
		}
		if !best.IsValid() || trial.misfits < fewest {
			chosen, best, fewest = m.value(), value, trial.misfits
		}
		if fewest == 0 {
			break
		}
	}
	switch {
	case best.IsValid():
		chosen.Set(best)
		d.misfits += fewest
		d.addOverlapping(t, v, path)
	case d.tolerant:
		d.misfits++
	default:
		return decodingError(path, "fits none of the alternatives")
	}
	return nil
}

// addOverlapping also sets each variant that v fits, if it holds a property that would be dropped.
func (d *jsonDecoder) addOverlapping(t jsonTable, v any, path string) {
	object, _ := v.(map[string]any)
	for _, m := range t.members {
		if !m.overlaps || !m.isAbsent() {
			continue
		}
		before := t.overlapping()
		if before == nil || m.guard.check(v) != nil {
			continue
		}
		trial, adds := jsonDecoder{tolerant: d.tolerant}, false
		if trial.value(m.value(), v, path) == nil {
			after := t.overlapping()
			for key := range object {
				adds = adds || (anyDeclares(after, key) && !anyDeclares(before, key))
			}
		}
		if !adds {
			m.value().SetZero()
		}
	}
}
