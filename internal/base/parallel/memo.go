package parallel

import "sync"

// A Memo does the work for each key once, however many goroutines ask. The zero Memo is ready to use.
type Memo[Key comparable, Value any] struct {
	mutex   sync.Mutex
	results map[Key]func() (Value, error)
}

// Get returns what the first work that was given for key returned.
func (m *Memo[Key, Value]) Get(key Key, work func() (Value, error)) (Value, error) {
	m.mutex.Lock()
	if m.results == nil {
		m.results = map[Key]func() (Value, error){}
	}
	result := m.results[key]
	if result == nil {
		result = sync.OnceValues(work)
		m.results[key] = result
	}
	m.mutex.Unlock()
	return result()
}
