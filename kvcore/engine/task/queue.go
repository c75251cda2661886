package task

// A Queue is first in, first out. The zero Queue is empty.
type Queue[T any] struct {
	items []T
	first int
}

// Len returns the number of items.
func (q *Queue[T]) Len() int { return len(q.items) - q.first }

// Items returns them all, in a slice that lasts until the next change.
func (q *Queue[T]) Items() []T { return q.items[q.first:] }

// Push adds an item.
func (q *Queue[T]) Push(item T) { q.items = append(q.items, item) }

// First returns the item that Pop would.
func (q *Queue[T]) First() T { return q.items[q.first] }

// Pop removes the oldest item.
func (q *Queue[T]) Pop() T {
	item := q.items[q.first]
	q.first++
	if 2*q.first >= len(q.items) {
		left := copy(q.items, q.items[q.first:])
		clear(q.items[left:])
		q.items, q.first = q.items[:left], 0
	}
	return item
}
