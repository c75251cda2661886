package task

// A Signal is a condition variable: tasks wait on it in a loop, for something to become true.
type Signal struct{ waiting []*coroutine }

// Wait makes the current task wait for the next [Loop.Notify].
func (l *Loop) Wait(s *Signal) {
	s.waiting = append(s.waiting, l.current)
	l.current.suspend(struct{}{})
}

// Notify readies the tasks that wait. They go on in [Loop.Run].
func (l *Loop) Notify(s *Signal) {
	for _, c := range s.waiting {
		l.ready.Push(step{coroutine: c})
	}
	s.waiting = nil
}

// A Mutex keeps tasks apart across their waits.
type Mutex struct {
	Locked bool
	freed  Signal
}

// Lock waits until m is free, and takes it.
func (l *Loop) Lock(m *Mutex) {
	l.WaitUnlocked(m)
	m.Locked = true
}

// WaitUnlocked waits until m is free.
func (l *Loop) WaitUnlocked(m *Mutex) {
	for m.Locked {
		l.Wait(&m.freed)
	}
}

// Unlock frees m.
func (l *Loop) Unlock(m *Mutex) {
	m.Locked = false
	l.Notify(&m.freed)
}
