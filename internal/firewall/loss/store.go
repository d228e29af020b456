package loss

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/airlock-otel/airlock/internal/files/memory"
)

const (
	// A workspace keeps this many of its newest commands and reads.
	maxRuns, maxReads = 1024, 2048
	// They wait in a small value, which is quick to copy and to store, until there are this many.
	maxRecent = 16
	// maxOpen bounds the writes that are waited for, and maxRunning the commands.
	maxOpen, maxRunning = 128, 16
)

// Store remembers what agents have done to this machine's files. It holds times and keyed hashes, and no name or
// content. It is safe for concurrent use.
type Store struct {
	macs sync.Pool
	// What a crash takes from the backlog costs no more than a question.
	backlog *memory.Backlog
	files   *memory.Memory[record]
	// These are kept for each workspace.
	recent, older *memory.Memory[activity]
}

// NewStore returns the store in a state directory. Without a directory it lasts as long as the process.
func NewStore(state string, key func() []byte, backlog *memory.Backlog) *Store {
	return &Store{
		macs: sync.Pool{New: func() any { return hmac.New(sha256.New, key()) }}, backlog: backlog, files: memory.Open[record](state, "files"),
		recent: memory.Open[activity](state, "work"), older: memory.Open[activity](state, "older-work"),
	}
}

// mark stands for a path, a session or a call.
type mark uint64

func (m mark) String() string { return strconv.FormatUint(uint64(m), 36) }

func (s *Store) hash(text string) []byte {
	mac := s.macs.Get().(hash.Hash)
	defer s.macs.Put(mac)
	mac.Reset()
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func (s *Store) mark(text string) mark { return mark(binary.BigEndian.Uint64(s.hash(text)) >> 16) }

// span is a time in which a session was at work, in microseconds. Without an end it goes on.
type span struct {
	Session mark  `json:"s,omitempty"`
	From    int64 `json:"f,omitempty"`
	Until   int64 `json:"u,omitempty"`
	// Rewrites says of a command that the files born in this time may be the user's.
	Rewrites bool `json:"r,omitempty"`
}

func (s span) has(t time.Time) bool {
	return t.UnixMicro() >= s.From && (s.Until == 0 || t.UnixMicro() <= s.Until)
}

// record is a file that a session has written, and when.
type record struct {
	span
	// Made says that nothing was there before.
	Made bool `json:"made,omitempty"`
	// Versions stand for what it held before each of the session's edits, since someone else last changed it.
	Versions []mark `json:"versions,omitempty"`
	// Essence stands for what a file tool left there, apart from its layout.
	Essence mark `json:"essence,omitempty"`
}

// awaited is a command, or the write of a file, whose call has not ended.
type awaited struct {
	span
	Call mark `json:"c"`
	File mark `json:"p,omitempty"`
}

type activity struct {
	Open    []awaited `json:"open,omitempty"`
	Running []awaited `json:"running,omitempty"`
	Runs    []span    `json:"runs,omitempty"`
	// Reads has a mark for each pair of a session and a file.
	Reads []mark `json:"reads,omitempty"`
}

func newest[T any](list []T, count int) []T { return list[max(len(list)-count, 0):] }

// update changes a workspace's activity, and ends the writes that the function picks. Unless they have happened, no
// change since their call is the session's.
func (s *Store) update(workspace string, ends func(awaited) bool, happened bool, change func(*activity)) {
	var ended []awaited
	s.recent.Jot(s.backlog, "", workspace, func(old activity) activity {
		a := activity{slices.Clone(old.Open), slices.Clone(old.Running), slices.Clone(old.Runs), slices.Clone(old.Reads)}
		change(&a)
		open := a.Open
		a.Open, a.Running = nil, newest(a.Running, maxRunning)
		for i, write := range open {
			if ends(write) || i < len(open)-maxOpen {
				ended = append(ended, write)
			} else {
				a.Open = append(a.Open, write)
			}
		}
		if len(a.Runs)+len(a.Reads) >= maxRecent {
			s.older.Jot(s.backlog, "", workspace, func(older activity) activity {
				return activity{Runs: newest(slices.Concat(older.Runs, a.Runs), maxRuns), Reads: newest(slices.Concat(older.Reads, a.Reads), maxReads)}
			})
			a.Runs, a.Reads = nil, nil
		}
		return a
	})
	for _, write := range ended {
		s.files.Jot(s.backlog, "", write.File.String(), func(file record) record {
			switch {
			case file.Session != write.Session:
			case happened && ends(write):
				file.Until = time.Now().UnixMicro()
			default:
				file.Until = write.From
			}
			return file
		})
	}
}

// past returns a workspace's commands and reads.
func (s *Store) past(workspace string) *activity {
	recent := s.recent.View("", workspace) // first, so that nothing is missed on its way to the other
	older := s.older.View("", workspace)
	return &activity{Runs: slices.Concat(older.Runs, recent.Runs), Reads: slices.Concat(older.Reads, recent.Reads)}
}
