package task_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/task"
)

func TestTasksTakeTurnsAtAMutex(t *testing.T) {
	var loop task.Loop
	var mutex task.Mutex
	var order []int
	var resume func()
	for i := range 20 {
		loop.Go(func() {
			loop.Lock(&mutex)
			order = append(order, i)
			loop.Await(func(done func()) { resume = done })
			loop.Unlock(&mutex)
		})
	}
	loop.Run()
	for i := range 20 {
		assert.Len(t, order, i+1)
		assert.Equal(t, i, order[i])
		resume()
	}
	assert.False(t, mutex.Locked)
}

func TestEachKeepsToItsWidthAndEndsAfterAnError(t *testing.T) {
	var loop task.Loop
	var waiting task.Queue[func()]
	var got error
	started, refused := 0, errors.New("refused")
	loop.Go(func() {
		got = loop.Each(100, 3, func(i int) error {
			started++
			if loop.Await(waiting.Push); i == 4 {
				return refused
			}
			return nil
		})
	})
	for loop.Run(); waiting.Len() > 0; waiting.Pop()() {
		assert.LessOrEqual(t, waiting.Len(), 3)
		require.NoError(t, got, "it ended with work under way")
	}
	assert.Equal(t, refused, got)
	assert.Equal(t, 7, started)
}
