// Package replay puts the agents' own session files to the firewall: to show what it would have stopped, and to find
// the calls that it did stop. It runs nothing and writes nothing.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/history/sources"
)

// readAhead is how many events may wait for each judge, so that the next session is read while one is judged.
const readAhead = 512

// maxHeld is more events than one step of a model has.
const maxHeld = 64

// Options narrow a replay.
type Options struct {
	// Unattended judges as if nobody could be asked.
	Unattended bool
}

// Finding is an event that would not simply have gone ahead.
type Finding struct {
	firewall.Explanation
	Time                           time.Time
	Kind                           event.Kind
	Agent, Session, Call           string
	File, Directory, Tool, Command string
}

// Result is what a replay met.
type Result struct {
	Files, Sessions int
	// Events counts those that were judged. A copy in a fork or a checkpoint counts once.
	Events map[event.Kind]int
	// Skipped counts the lines that are damaged or in a newer format.
	Skipped int
	// Findings are oldest first.
	Findings []Finding
}

// session is a conversation with its subagents. One judge takes all of its events, in order.
type session struct {
	replay *firewall.Replay
	queue  chan<- work
	// A file has the calls of one step before their results, but an agent puts one question at a time. So the events
	// after a call that is asked about are held until its result says whether the user approved.
	asked string
	held  []work
}

type work struct {
	event   event.Event
	session *session
	file    string
	counted bool
}

type run struct {
	Options
	Result
	firewall   *firewall.Firewall
	queues     []chan work
	sessions   map[[2]string]*session
	workspaces map[[2]string]string
	seed       maphash.Seed
	seen       map[uint64]bool

	mutex sync.Mutex // guards Findings and fault
	fault error
}

// Run replays the files. An error names those that could not be read, and comes with the result of the others.
func Run(ctx context.Context, f *firewall.Firewall, files []sources.File, options Options) (Result, error) {
	r := &run{
		Options: options, Result: Result{Events: map[event.Kind]int{}}, firewall: f,
		sessions: map[[2]string]*session{}, workspaces: map[[2]string]string{}, seed: maphash.MakeSeed(), seen: map[uint64]bool{},
	}
	var judges sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		queue := make(chan work, readAhead)
		r.queues = append(r.queues, queue)
		judges.Go(func() {
			for item := range queue {
				r.judgeInTurn(ctx, item)
			}
		})
	}
	var faults []error
	for _, file := range files {
		reading, isSession, err := read(file, time.Time{}, func(e *event.Event) { r.take(file.Path, *e) })
		if faults = append(faults, err); isSession {
			r.Files, r.Skipped = r.Files+1, r.Skipped+reading.Damaged+reading.Unknown
		}
	}
	for _, queue := range r.queues {
		close(queue)
	}
	judges.Wait()
	for _, s := range r.sessions {
		for len(s.held) > 0 {
			r.release(ctx, s)
		}
	}
	r.Sessions = len(r.sessions)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Session, b.Session)) })
	return r.Result, errors.Join(append(faults, r.fault)...)
}

func read(file sources.File, since time.Time, yield func(*event.Event)) (reading agent.Reading, isSession bool, err error) {
	reader, err := file.Open(agent.ReadOptions{Content: true, Since: since})
	if reader != nil {
		reading, err = reader.Read(yield)
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", file.Path, err)
	}
	return reading, reader != nil, err
}

// take hands an event to its session's judge. What a fork has copied is judged again, since it is the fork's history.
func (r *run) take(file string, e event.Event) {
	if !e.Kind.Judged() || e.Kind == event.AssistantText || r.repeats(&e, e.Session) {
		return
	}
	key := [2]string{e.Agent, cmp.Or(e.ParentSession, e.Session)}
	s := r.sessions[key]
	if s == nil {
		s = &session{replay: r.firewall.NewReplay(), queue: r.queues[len(r.sessions)%len(r.queues)]}
		r.sessions[key] = s
	}
	e.Workspace = r.workspace(&e)
	e.Can = Abilities(e.Kind, agents.Named(e.Agent).Hooks.Asks && !r.Unattended)
	// A fork may give its copies new times, and some models use the same ids in each session.
	action := e.Content.Action
	counted := !r.repeats(&e, strings.Join(slices.Concat([]string{action.Command}, action.Paths, e.Content.Texts), "\x00"))
	if counted {
		r.Events[e.Kind]++
	}
	s.queue <- work{past(e), s, file, counted}
}

// repeats reports whether an event has been seen with the same id and mark.
func (r *run) repeats(e *event.Event, mark string) bool {
	key := maphash.Comparable(r.seed, [...]any{e.Agent, e.Kind, e.ID, mark})
	seen := r.seen[key] && e.ID != ""
	r.seen[key] = true
	return seen
}

// workspace is fixed by where a session is first seen, as in a sidecar.
func (r *run) workspace(e *event.Event) string {
	key := [2]string{e.Agent, e.Session}
	if r.workspaces[key] == "" && e.Directory != "" {
		r.workspaces[key], _ = checkout.Root(e.Directory)
	}
	return r.workspaces[key]
}

var usualHome = regexp.MustCompile(`^(/home/|/Users/|[A-Za-z]:[\\/]Users[\\/])[^\\/]+`)

// past keeps today's disk and this machine's home out of the verdict on an event.
func past(e event.Event) event.Event {
	e.Repeated, e.Home = true, usualHome.FindString(cmp.Or(e.Workspace, e.Directory))
	if e.Home == "" && filepath.VolumeName(e.Directory) == "" && paths.HasDrive("/"+e.Directory) {
		e.Home = `C:\Users\user`
	}
	return e
}

// Abilities are those of an agent that can do all that a rule may want, except perhaps to ask.
func Abilities(kind event.Kind, asks bool) event.Abilities {
	return map[event.Kind]event.Abilities{
		event.Prompt:        {Deny: true, Warn: true},
		event.ToolCall:      {Deny: true, Ask: asks, Warn: true, ReplaceOutput: true},
		event.ToolResult:    {Replace: true, Warn: true},
		event.AssistantText: {Replace: true},
	}[kind]
}

func (r *run) judgeInTurn(ctx context.Context, item work) {
	s, e := item.session, &item.event
	switch {
	case s.asked == "":
		r.judge(ctx, item)
	case e.Kind == event.ToolResult && e.Tool.CallID == s.asked:
		r.judge(ctx, item)
		r.release(ctx, s)
	default:
		if s.held = append(s.held, item); len(s.held) > maxHeld {
			r.release(ctx, s)
		}
	}
}

// release stops waiting for an answer.
func (r *run) release(ctx context.Context, s *session) {
	held := s.held
	s.asked, s.held = "", nil
	for _, item := range held {
		r.judgeInTurn(ctx, item)
	}
}

func (r *run) judge(ctx context.Context, item work) {
	e := &item.event
	explanation, err := item.session.replay.Next(ctx, e)
	action := explanation.Verdict.Enforcement
	if action == event.Asked {
		item.session.asked = e.Tool.CallID
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.fault = cmp.Or(r.fault, err)
	if item.counted && action != event.Allowed && action != event.Excepted {
		explanation.Verdict.Texts = nil
		r.Findings = append(r.Findings, Finding{
			explanation, e.Time, e.Kind, e.Agent, e.Session, e.Tool.CallID, item.file, e.Directory, e.Tool.Name, firewall.CommandOf(e),
		})
	}
}
