package engine_test

import (
	"maps"
	"slices"
	"strings"
)

// A model is what a namespace should hold, and each state that a crash may take it back to.
type model struct {
	now    state
	steps  []step
	doubts map[string][]entry // from writes that failed, but whose manifest may have been written
}

type entry struct {
	value      string
	expiration int64
	uploaded   bool // so it has files of its own, whatever its size
}

type state map[string]entry

func (s state) at(key string, second int64) string { return s[key].at(second) }

func (e entry) at(second int64) string {
	if e.value == "" || e.expiration != 0 && e.expiration <= second {
		return missing
	}
	return e.value
}

// A step is some calls that ran at once. A crash may keep any of its changes, but only with all of the steps before.
type step struct {
	before  state
	changes map[string][]entry
	whole   bool // its changes are kept all together, or not at all
	doubts  map[string][]entry
	ended   int64 // the time
	flushed bool  // all before it was then in the files
	wiped   bool  // its log items, and those of later steps, may be of no use
}

func (m *model) begin() *step {
	m.steps = append(m.steps, step{before: maps.Clone(m.now), changes: map[string][]entry{}, doubts: maps.Clone(m.doubts)})
	return &m.steps[len(m.steps)-1]
}

// restart forgets the past, as a crash has settled it.
func (m *model) restart(now state) { m.now, m.steps, m.doubts = now, nil, map[string][]entry{} }

// since returns the steps from the last flush that ended by a time.
func (m *model) since(time int64) []step {
	for i, s := range slices.Backward(m.steps) {
		if s.flushed && s.ended <= time {
			return m.steps[i:]
		}
	}
	return m.steps
}

// afterAKill returns the steps that a kill may undo: those of the last second, or since the last flush if there was a wipe.
func (m *model) afterAKill(now int64) []step {
	steps := m.since(now)
	if slices.ContainsFunc(steps, func(s step) bool { return s.wiped }) {
		return steps
	}
	for len(steps) > 1 && steps[0].ended < now-second {
		steps = steps[1:]
	}
	return steps
}

// explain returns a state which the steps passed through, and which reads as found does.
func explain(steps []step, keys []string, found map[string]string, second int64) (state, bool) {
	for _, s := range slices.Backward(steps) {
		match, kept, dropped := state{}, false, false
		for _, key := range keys {
			options := slices.Concat([]entry{s.before[key]}, s.changes[key], s.doubts[key])
			i := slices.IndexFunc(options, func(e entry) bool { return found[key] == damaged || e.at(second) == found[key] })
			if i < 0 {
				match = nil
				break
			}
			if changes := s.changes[key]; len(changes) > 0 && len(s.doubts[key]) == 0 && found[key] != damaged &&
				changes[len(changes)-1].at(second) != s.before.at(key, second) {
				kept, dropped = kept || i > 0, dropped || i == 0
			}
			match[key] = options[i]
		}
		if match != nil && (!s.whole || !kept || !dropped) {
			return match, true
		}
	}
	return nil, false
}

// inRange reports whether a scan has a damaged range with a key in it.
func inRange(all map[string]string, key string) bool {
	for name := range all {
		if from, until, isRange := strings.Cut(name, "…"); isRange && from <= key && key < until {
			return true
		}
	}
	return false
}
