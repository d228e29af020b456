//go:build unix

package toolcheck

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/internal/firewall/loss"
)

// tick is waited for, so that the files' coarse times fall on the right side.
const tick = 25 * time.Millisecond

// session is an agent at work in a project.
type session struct {
	Place
	store     *loss.Store
	id, calls int
}

func newSession(place Place) *session {
	return &session{Place: place, store: loss.NewStore("", func() []byte { return nil }, nil)}
}

func (s *session) check(call string) Result {
	s.calls++
	s.Disk.Work = s.store.Work(s.Workspace, fmt.Sprint(s.id), fmt.Sprint(s.calls))
	result := checkExample(call, s.Place, History{})
	s.Disk.Work.Start(!result.Restores)
	return result
}

// play makes a call. After "user:" it is a change by someone else, and "later" begins another session.
func (s *session) play(t *testing.T, call string) {
	script, byUser := strings.CutPrefix(call, "user:")
	if call == "later" {
		s.id++
		return
	}
	if !byUser {
		time.Sleep(tick)
		require.Empty(t, ids(s.check(call)), call)
		defer s.Disk.Work.Finish(true, time.Time{})
	}
	time.Sleep(tick)
	prepare(t, s.Place, script)
}

func TestAFileStaysTheSessionsThroughOtherCallsAndAMove(t *testing.T) {
	s := newSession(newProject(t, ""))
	s.check(`Write {"file_path":"a.ts","content":"mine"}`)
	write := s.Disk.Work
	s.play(t, "ls") // a subagent's call comes in between
	time.Sleep(tick)
	prepare(t, s.Place, "put a.ts mine")
	write.Finish(true, time.Time{})
	s.play(t, "mv a.ts b.ts")
	assert.Empty(t, ids(s.check("rm b.ts")))
}

func TestAFileIsACommandsOwnThoughItsTimeLagsBehindTheClock(t *testing.T) {
	s := newSession(newProject(t, ""))
	for n := range 50 {
		name := fmt.Sprint("rows", n, ".csv")
		s.check("./export")
		require.NoError(t, os.WriteFile(s.Workspace+"/"+name, []byte(name), 0o600))
		s.Disk.Work.Finish(true, time.Time{})
		assert.Empty(t, ids(s.check("rm "+name)))
	}
}

func TestWhatTheUserWritesAfterRefusingACallIsTheUsers(t *testing.T) {
	for name, end := range map[string]func(*session){
		"the next prompt":        func(s *session) { s.Disk.Work.EndTurn(true) },
		"word that it never ran": func(s *session) { s.Disk.Work.Finish(false, time.Time{}) },
		"another session":        func(s *session) { s.id++ },
	} {
		s := newSession(newProject(t, ""))
		s.check("echo a > refused.ts; echo a >> README.md")
		s.play(t, "user: new refused.ts; edit README.md")
		end(s)
		assert.Equal(t, []string{"files.delete-unsaved"}, ids(s.check("rm refused.ts")), name)
		assert.Equal(t, []string{"git.discard-file"}, ids(s.check("git restore README.md")), name)
	}
}

// TestSeparateAccidents has cases that were written without sight of the rules, and labelled by a model. Each call is
// judged, and never run.
func TestSeparateAccidents(t *testing.T) {
	template := emptyProject(t)
	prepare(t, template, "plain")
	file, err := os.Open("testdata/labelled/disk.jsonl")
	require.NoError(t, err)
	defer file.Close()
	for decoder := json.NewDecoder(file); decoder.More(); {
		var c struct {
			Setup, Command string
			Stop           bool
		}
		require.NoError(t, decoder.Decode(&c))
		t.Run(c.Command, func(t *testing.T) {
			t.Parallel()
			place := emptyProject(t)
			prepare(t, place, "cp -R '"+template.Home+"/.' ..\n"+c.Setup+"\naged")
			found := ids(checkShell(c.Command, place))
			assert.Equal(t, c.Stop, len(found) > 0, "after %q: %v", c.Setup, found)
		})
	}
}
