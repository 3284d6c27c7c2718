package subset

import (
	"maps"
	"slices"

	"github.com/toolprobe/toolprobe/internal/syntax/jsonvalue"
)

// A matching gives each item of an array a value of its own. It is a bipartite
// matching between items and values, whose values are solved for on demand.
type matching struct {
	*engine
	supplies map[formula]*supply
	goals    []formula
	chosen   []supplied
	owner    map[valueID]int
}

// A supply lists distinct values of one goal.
type supply struct {
	values []supplied
	// rest is the goal less those values.
	goal, rest formula
	// unseen gives, for a key, the values that no object so far has under it.
	unseen map[string]formula
}

type supplied struct {
	id     valueID
	result Result
}

func newMatching(e *engine) *matching {
	return &matching{engine: e, supplies: map[formula]*supply{}, owner: map[valueID]int{}}
}

// push adds an item. Unless the answer is Found, the matching is left as it was.
func (m *matching) push(goal formula) Result {
	m.goals, m.chosen = append(m.goals, goal), append(m.chosen, supplied{})
	last := len(m.goals) - 1
	result := m.assign(last, map[valueID]bool{})
	if result.Status != Found {
		m.goals, m.chosen = m.goals[:last], m.chosen[:last]
	}
	return result
}

func (m *matching) pop() {
	last := len(m.goals) - 1
	delete(m.owner, m.chosen[last].id)
	m.goals, m.chosen = m.goals[:last], m.chosen[:last]
}

func (m *matching) valueAt(item int) Result { return m.chosen[item].result }

// extend adds one more value to a supply. An object with a new value under one
// key is new, and is much quicker to find than one that avoids each earlier object.
func (m *matching) extend(from *supply) (result Result) {
	for _, key := range slices.Sorted(maps.Keys(from.unseen)) {
		if result = m.solve(m.both(from.goal, m.field(key, from.unseen[key]))); result.Status == Found {
			break
		}
	}
	if result.Status != Found {
		if result = m.solve(from.rest); result.Status != Found {
			return result
		}
	}
	from.values = append(from.values, supplied{m.idOf(result.Value), result})
	from.rest = m.both(from.rest, m.oneOfValues(result.Value).not())
	object, _ := result.Value.(map[string]any)
	for _, member := range jsonvalue.Sorted(object) {
		from.unseen[member.Key] = m.both(from.unseen[member.Key], m.oneOfValues(member.Value).not())
	}
	return result
}

// assign finds a free value for item, or else takes one whose owner can move.
func (m *matching) assign(item int, tried map[valueID]bool) Result {
	from := m.supplies[m.goals[item]]
	if from == nil {
		from = &supply{goal: m.goals[item], rest: m.goals[item], unseen: map[string]formula{}}
		m.supplies[m.goals[item]] = from
	}
	take := func(v supplied) Result {
		m.owner[v.id], m.chosen[item] = item, v
		return v.result
	}
	m.spend(len(from.values) / 16)
	var best Result
	for i := 0; ; i++ {
		if i == len(from.values) {
			if best = m.extend(from); best.Status != Found {
				break
			}
		}
		if _, owned := m.owner[from.values[i].id]; !owned {
			return take(from.values[i])
		}
	}
	for _, v := range from.values {
		if !tried[v.id] {
			tried[v.id] = true
			if best = better(best, m.assign(m.owner[v.id], tried)); best.Status == Found {
				return take(v)
			}
		}
	}
	return best
}
