// Package tokensource runs a token command, reads its output and keeps the token fresh.
package tokensource

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// Source caches a token. It fetches only when asked for one, so an idle collector runs no command.
type Source struct {
	fetch func(context.Context) (Token, error)
	// lifetime outlasts any one export: a deadline ends the wait for a fetch, not the fetch.
	lifetime context.Context
	cancel   context.CancelFunc
	fetches  sync.WaitGroup
	backoff  Backoff

	mu       sync.Mutex
	token    Token
	err      error         // of the last fetch
	fetching chan struct{} // closed when the running fetch ends; nil if none runs
}

// NewSource returns a Source that calls fetch, never twice at once.
func NewSource(fetch func(context.Context) (Token, error)) *Source {
	lifetime, cancel := context.WithCancel(context.Background())
	return &Source{fetch: fetch, lifetime: lifetime, cancel: cancel}
}

// Token returns a token that is not known to be expired or refused.
func (s *Source) Token(ctx context.Context) (Token, error) {
	for {
		token, fetching, err := s.poll()
		if fetching == nil {
			return token, err
		}
		select {
		case <-fetching:
		case <-ctx.Done():
			return Token{}, fmt.Errorf("the token command is still running: %w", ctx.Err())
		}
		// Not poll again: a token that is due at once would start fetch after fetch.
		if token, err := s.fetched(); token.secret != nil || err != nil {
			return token, err
		}
	}
}

// poll starts a fetch if one is due, and returns either an answer or the fetch to wait for.
func (s *Source) poll() (Token, <-chan struct{}, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.lifetime.Err(); err != nil {
		return Token{}, nil, err
	}
	now := time.Now()
	usable := s.token.usable(now)
	if usable && now.Before(s.token.RefreshAt) {
		return s.token, nil, nil
	}
	if s.fetching == nil && !s.backoff.Pausing() {
		s.fetching = make(chan struct{})
		s.fetches.Go(s.refresh)
	}
	// A token of unknown lifetime may well be dead by now, so it is used only while the command fails.
	if usable && (!s.token.expiry.IsZero() || s.err != nil) {
		return s.token, nil, nil
	}
	return Token{}, s.fetching, s.err
}

// fetched returns neither a token nor an error if another export has already seen the new token refused.
func (s *Source) fetched() (Token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token.usable(time.Now()) {
		return s.token, nil
	}
	return Token{}, s.err
}

func (s *Source) refresh() {
	token, err := s.fetch(s.lifetime)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err = err; err != nil {
		s.backoff.Fail()
	} else {
		s.token = token
		s.backoff.Reset()
	}
	close(s.fetching)
	s.fetching = nil
}

// Discard forgets a refused token, unless a later fetch has already replaced it.
func (s *Source) Discard(refused Token) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.token.secret == refused.secret {
		s.token = Token{}
	}
}

// Close ends a running fetch and waits for it.
func (s *Source) Close() {
	s.mu.Lock()
	s.cancel()
	s.mu.Unlock()
	s.fetches.Wait()
}
