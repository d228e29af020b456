package silmaril

import (
	"context"
	"errors"
	"sync"

	"golang.org/x/sync/semaphore"
)

const maxQueued = 64

var errQueueFull = errors.New("too many events of one conversation are waiting")

// turns lets the calls of a conversation go one at a time, in order of arrival, as the service's history needs.
type turns struct {
	mu     sync.Mutex
	queues map[string]*queue
}

type queue struct {
	turn    *semaphore.Weighted
	members int
}

// await returns when it is the caller's turn, which lasts until it calls done.
func (t *turns) await(ctx context.Context, conversation string) (done func(), err error) {
	if conversation == "" {
		return func() {}, nil
	}
	q, err := t.join(conversation)
	if err != nil {
		return nil, err
	}
	if err := q.turn.Acquire(ctx, 1); err != nil {
		t.leave(conversation, q)
		return nil, err
	}
	return func() {
		q.turn.Release(1)
		t.leave(conversation, q)
	}, nil
}

func (t *turns) join(conversation string) (*queue, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	q := t.queues[conversation]
	if q == nil {
		q = &queue{turn: semaphore.NewWeighted(1)}
		t.queues[conversation] = q
	}
	if q.members > maxQueued {
		return nil, errQueueFull
	}
	q.members++
	return q, nil
}

func (t *turns) leave(conversation string, q *queue) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if q.members--; q.members == 0 {
		delete(t.queues, conversation)
	}
}
