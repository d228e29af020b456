package tokensource

import (
	"sync"
	"time"
)

const (
	firstPause   = time.Second
	longestPause = time.Minute
)

// Backoff spaces out attempts after failures. Its zero value has seen none.
type Backoff struct {
	mu    sync.Mutex
	pause time.Duration
	until time.Time
}

// Fail starts a pause twice as long as the last. Concurrent attempts that fail together count as one.
func (b *Backoff) Fail() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if now := time.Now(); !now.Before(b.until) {
		b.pause = min(max(2*b.pause, firstPause), longestPause)
		b.until = now.Add(b.pause)
	}
}

// Reset forgets the failures.
func (b *Backoff) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pause, b.until = 0, time.Time{}
}

// Failing reports whether the last attempt failed.
func (b *Backoff) Failing() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.pause > 0
}

// Pausing reports whether it is too early for another attempt.
func (b *Backoff) Pausing() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return time.Now().Before(b.until)
}
