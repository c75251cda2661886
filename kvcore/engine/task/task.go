// Package task runs functions that wait, one at a time and in a repeatable order.
//
// A WebAssembly export must not block, and goroutines would run only once the Go
// runtime is idle. So a task is a coroutine. It runs until it waits, needs no lock
// in between, and is resumed by whoever brings what it waits for.
package task

import "iter"

// A Loop runs tasks. The zero Loop is ready to use.
type Loop struct {
	ready   Queue[step]
	current *coroutine
	spare   []*coroutine
}

// A step resumes a coroutine, or else starts work.
type step struct {
	*coroutine
	work func()
}

type coroutine struct {
	work    func()
	resume  func() (struct{}, bool)
	suspend func(struct{}) bool
}

// maxSpare coroutines are kept, as making one costs more than most tasks do.
const maxSpare = 4

// Go adds a task. It starts in [Loop.Run].
func (l *Loop) Go(work func()) { l.ready.Push(step{work: work}) }

// Run goes on until every task has ended or waits. Inside a task it does nothing.
func (l *Loop) Run() {
	for l.current == nil && l.ready.Len() > 0 {
		next := l.ready.Pop()
		l.current = next.coroutine
		if l.current == nil {
			l.current = l.coroutine()
			l.current.work = next.work
		}
		l.current.resume()
		l.current = nil
	}
}

func (l *Loop) coroutine() *coroutine {
	if last := len(l.spare) - 1; last >= 0 {
		c := l.spare[last]
		l.spare = l.spare[:last]
		return c
	}
	c := &coroutine{}
	c.resume, _ = iter.Pull(func(suspend func(struct{}) bool) {
		for c.suspend = suspend; ; suspend(struct{}{}) {
			c.work()
			c.work = nil
			if len(l.spare) == maxSpare {
				return
			}
			l.spare = append(l.spare, c)
		}
	})
	return c
}

// Await makes the current task wait until done is called, from anywhere.
func (l *Loop) Await(start func(done func())) {
	c := l.current
	start(func() {
		l.ready.Push(step{coroutine: c})
		l.Run()
	})
	c.suspend(struct{}{})
}

// Each calls work for each index below count, in up to width tasks at a time. It
// starts no more after an error, and returns the first once none is running.
func (l *Loop) Each(count, width int, work func(i int) error) (first error) {
	var ended Signal
	next, running := 0, max(1, min(count, width))
	worker := func() {
		for next < count && first == nil {
			next++
			if err := work(next - 1); first == nil {
				first = err
			}
		}
		running--
		l.Notify(&ended)
	}
	for range running - 1 {
		l.Go(worker)
	}
	for worker(); running > 0; {
		l.Wait(&ended)
	}
	return first
}
