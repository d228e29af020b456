package report

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/report/logfile"
)

// Last chooses the session that was active most recently.
const Last = "last"

const (
	maxSessions = 50_000
	// maxDepth ends the search for a root, should sessions name each other as parents.
	maxDepth = 32
)

// ErrNoSession is the cause when Options.Session does not choose exactly one session.
var ErrNoSession = errors.New("cannot choose a session")

type sessionKey struct{ agent, id string }

// session is one conversation, without its subagents. Its Start stays unset until an event passes the filter.
type session struct {
	Session
	parent, persona string
	files           []int
}

func (s *session) key() sessionKey { return sessionKey{s.Agent, s.ID} }

type sessions struct {
	byKey map[sessionKey]*session
	// unlisted takes the events of the sessions past maxSessions.
	unlisted session
}

// note returns the record's session, and learns where that belongs.
func (all *sessions) note(r *logfile.Record, file int) *session {
	s := all.find(r.Agent, r.Session)
	if s == &all.unlisted {
		return s
	}
	s.parent = cmp.Or(s.parent, r.Parent)
	s.persona = cmp.Or(s.persona, r.Persona)
	if r.Repository != "" {
		s.Repository, s.Branch = r.Repository, r.Branch
	}
	if s.parent != "" {
		s.Repository = cmp.Or(s.Repository, all.find(r.Agent, s.parent).Repository)
	}
	if len(s.files) == 0 || s.files[len(s.files)-1] != file {
		s.files = append(s.files, file)
	}
	return s
}

func (all *sessions) find(agent, id string) *session {
	s := all.byKey[sessionKey{agent, id}]
	if s == nil {
		if len(all.byKey) >= maxSessions {
			return &all.unlisted
		}
		s = &session{Session: Session{Agent: agent, ID: id}}
		all.byKey[s.key()] = s
	}
	return s
}

// countUnlisted counts by its start a session that there was no room to follow.
func (all *sessions) countUnlisted(start *logfile.Record, s *session, totals *Totals) {
	switch {
	case s != &all.unlisted:
	case start.Parent == "":
		totals.Sessions++
	default:
		totals.Subagents++
	}
}

func (all *sessions) rootOf(s *session) *session {
	root := s
	for range maxDepth {
		parent := all.byKey[sessionKey{s.Agent, root.parent}]
		if root.parent == "" || parent == nil {
			return root
		}
		root = parent
	}
	return s
}

func (all *sessions) family(root *session) []*session {
	return slices.DeleteFunc(slices.Collect(maps.Values(all.byKey)), func(s *session) bool { return all.rootOf(s) != root })
}

// roots adds each subagent to its root session, and lists those that had events, by the time of their last.
func (all *sessions) roots() []Session {
	list, places := []Session{}, map[*session]int{}
	for _, s := range all.byKey {
		if s.Start.IsZero() {
			continue
		}
		root := all.rootOf(s)
		if _, listed := places[root]; !listed {
			places[root] = len(list)
			list = append(list, Session{ID: root.ID, Agent: root.Agent, Repository: root.Repository, Branch: root.Branch})
		}
		whole := &list[places[root]]
		whole.Start, whole.End = widen(whole.Start, whole.End, s.Start, s.End)
		whole.add(s.Usage)
		whole.Prompts += s.Prompts
		whole.ToolCalls += s.ToolCalls
		whole.Blocked += s.Blocked
		if s != root {
			whole.Subagents++
		}
	}
	slices.SortFunc(list, func(a, b Session) int {
		return cmp.Or(a.End.Compare(b.End), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Agent, b.Agent))
	})
	return list
}

// choose returns the root of the session that Last, an id or the prefix of an id names.
func (all *sessions) choose(name string) (*session, error) {
	if name == Last {
		roots := all.roots()
		if len(roots) == 0 {
			return nil, fmt.Errorf("%w: there is none", ErrNoSession)
		}
		last := roots[len(roots)-1]
		return all.byKey[sessionKey{last.Agent, last.ID}], nil
	}
	exact, prefixed := map[*session]bool{}, map[*session]bool{}
	for _, s := range all.byKey {
		if s.Start.IsZero() || !strings.HasPrefix(s.ID, name) {
			continue
		}
		prefixed[all.rootOf(s)] = true
		if s.ID == name {
			exact[all.rootOf(s)] = true
		}
	}
	if len(exact) > 0 {
		prefixed = exact
	}
	if len(prefixed) != 1 {
		return nil, fmt.Errorf("%w: %d have an id that begins with %q", ErrNoSession, len(prefixed), name)
	}
	return slices.Collect(maps.Keys(prefixed))[0], nil
}
