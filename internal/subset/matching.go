package subset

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
	rest formula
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

// assign finds a free value for item, or else takes one whose owner can move.
func (m *matching) assign(item int, tried map[valueID]bool) Result {
	from := m.supplies[m.goals[item]]
	if from == nil {
		from = &supply{rest: m.goals[item]}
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
			if best = m.solve(from.rest); best.Status != Found {
				break
			}
			from.values = append(from.values, supplied{m.idOf(best.Value), best})
			from.rest = m.both(from.rest, m.oneOfValues(best.Value).not())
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
