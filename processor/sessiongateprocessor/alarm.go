package sessiongateprocessor

import (
	"sync"
	"time"
)

// alarm calls ring once after it is set, holding a lock. Setting it again before ring has the lock changes nothing,
// so goroutines do not pile up behind an exporter that blocks.
type alarm struct {
	lock sync.Locker
	ring func()

	mu      sync.Mutex
	timer   *time.Timer
	stopped bool
}

func (a *alarm) set(after time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.timer == nil && !a.stopped {
		a.timer = time.AfterFunc(after, a.fire)
	}
}

func (a *alarm) fire() {
	a.lock.Lock()
	defer a.lock.Unlock()
	a.mu.Lock()
	stopped := a.stopped
	a.timer = nil
	a.mu.Unlock()
	if !stopped {
		a.ring()
	}
}

func (a *alarm) stop() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.stopped = true
	if a.timer != nil {
		a.timer.Stop()
	}
}
