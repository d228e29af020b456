package ledger

import (
	"maps"
	"time"
)

// sessions decides which sessions keep their id.
type sessions struct {
	limit    int
	heard    map[string]time.Time
	thinning throttle
}

// admit returns the label that stands for a session on its points: the id itself, or the overflow mark.
func (s *sessions) admit(session label, now time.Time) label {
	if session.key == "" {
		return session
	}
	if _, live := s.heard[session.value]; !live {
		if len(s.heard) >= s.limit && s.thinning.allow(now) {
			maps.DeleteFunc(s.heard, func(_ string, heard time.Time) bool { return now.Sub(heard) > dormantAfter })
		}
		if len(s.heard) >= s.limit || len(session.value) > maxLabelBytes {
			return overflowLabel
		}
	}
	s.heard[session.value] = now
	return session
}

// restore gives a session its place back after a restart, unless it is dormant.
func (s *sessions) restore(session label, heard, now time.Time) {
	if now.Sub(heard) <= dormantAfter && heard.After(s.heard[session.value]) {
		s.admit(session, heard)
	}
}
