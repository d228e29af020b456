package loss

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"
	"time"

	"github.com/djherbis/times"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
)

const (
	// maxNoted bounds the reads, and the writes, that are remembered of one call.
	maxNoted = 64
	// maxVersions bounds those that are remembered of one file.
	maxVersions = 16
	// maxFormatted is the size of the largest file whose formatting is followed.
	maxFormatted = 128 << 10
	// clockLag is how far a file's time may be behind the clock.
	clockLag = 20 * time.Millisecond
)

// Work is one call's view of which files its session has made and seen. It is not safe for concurrent use, and a nil
// Work knows of nothing.
type Work struct {
	store         *Store
	workspace     string
	session, call mark
	// news is what Start will store.
	news activity
	// rewrites says that the call edits files in a way that gives them a new time of birth.
	rewrites bool
	// These spare asking the store twice.
	files map[string]record
	known *activity
}

// Work returns the view of one call of a session.
func (s *Store) Work(workspace, session, call string) *Work {
	return &Work{
		store: s, workspace: s.mark(workspace).String(), session: s.mark(session), call: s.mark(session + "\x00" + call),
		files: map[string]record{},
	}
}

// Start stores the call's reads and writes. If it runs programs, the files that are born from now on may be its own.
func (w *Work) Start(runs bool) {
	if !runs && len(w.news.Open)+len(w.news.Reads) == 0 {
		return
	}
	w.store.update(w.workspace, func(awaited) bool { return false }, false, func(a *activity) {
		a.Open = append(slices.DeleteFunc(a.Open, func(old awaited) bool { return w.writes(old.File) }), w.news.Open...)
		a.Reads = slices.Compact(slices.Sorted(slices.Values(append(a.Reads, w.news.Reads...))))
		if a.Running = slices.DeleteFunc(a.Running, w.isCall); runs {
			a.Running = append(a.Running, awaited{span: span{Session: w.session, From: time.Now().Add(-clockLag).UnixMicro(), Rewrites: w.rewrites}, Call: w.call})
		}
	})
}

func (w *Work) writes(file mark) bool {
	return slices.ContainsFunc(w.news.Open, func(open awaited) bool { return open.File == file })
}

func (w *Work) isCall(a awaited) bool { return a.Call == w.call }

// Finish notes that the call has ended, so that later changes to its files are someone else's. If the agent says when
// it began, the time that the user took to approve it is left out.
func (w *Work) Finish(ran bool, began time.Time) {
	w.store.update(w.workspace, w.isCall, ran, func(a *activity) {
		if i := slices.IndexFunc(a.Running, w.isCall); i >= 0 && ran {
			from := max(a.Running[i].From, began.Add(-time.Second).UnixMicro()) // the agent's figure leaves out its hooks
			a.Runs = append(a.Runs, span{w.session, from, time.Now().UnixMicro(), a.Running[i].Rewrites})
		}
		a.Running = slices.DeleteFunc(a.Running, w.isCall)
	})
}

// Left notes what a file tool has left in a file, so that it is known again after a formatter has laid it out anew.
func (w *Work) Left(name string) {
	if w.recall(name).Session != w.session {
		return
	}
	essence := w.essence(name)
	w.store.files.Jot(w.store.backlog, "", w.store.mark(name).String(), func(file record) record {
		file.Essence = essence
		return file
	})
}

// essence is zero for a file that is empty or too large.
func (w *Work) essence(name string) mark {
	text := regularfile.Text(name, maxFormatted)
	if text == "" || len(text) == maxFormatted {
		return 0
	}
	return w.store.mark(name + "\x00" + withoutLayout(text))
}

// EndTurn stops waiting for the session's writes. In a turn that the user broke off they were refused, and the user may
// have changed those files by hand.
func (w *Work) EndTurn(brokenOff bool) {
	w.store.update(w.workspace, func(a awaited) bool { return a.Session == w.session }, !brokenOff, func(*activity) {})
}

// Writes notes that the call is about to write a file or make a folder.
func (w *Work) Writes(name string) {
	if w == nil {
		return
	}
	info, err := os.Lstat(name)
	if err == nil && !info.Mode().IsRegular() {
		return
	}
	file := record{span: span{Session: w.session, From: time.Now().Add(-clockLag).UnixMicro()}}
	if err != nil {
		file.Made, file.Versions = true, []mark{w.version(name, "")}
		w.note(name, file)
		return
	}
	if old := w.recall(name); w.isAsLeft(name, old, info.ModTime(), false) {
		file.Versions, file.From = old.Versions, old.From
	}
	if w.madeBy(name, info, true) {
		file.Made, file.From = true, info.ModTime().UnixMicro()
	}
	if !Precious(name) {
		file.Versions = withVersion(file.Versions, w.version(name, cmp.Or(blobID(name), "unknown")))
	}
	w.note(name, file)
}

func (w *Work) version(name, id string) mark { return w.store.mark(name + "\x00" + id) }

// withVersion keeps the first, which is the likeliest to be committed, and the newest.
func withVersion(versions []mark, next mark) []mark {
	first := versions[:min(len(versions), 1)]
	return slices.Compact(slices.Concat(first, newest(versions[len(first):], maxVersions), []mark{next}))
}

func (w *Work) note(name string, file record) {
	if len(w.news.Open) == maxNoted {
		return
	}
	key := w.store.mark(name)
	w.files[name] = file
	w.store.files.Jot(w.store.backlog, "", key.String(), func(record) record { return file })
	if !w.writes(key) {
		w.news.Open = append(w.news.Open, awaited{span{Session: w.session, From: time.Now().UnixMicro()}, w.call, key})
	}
}

// Moves notes that the call is about to move a file or a folder, which stays the session's if it was.
func (w *Work) Moves(from, to string) {
	if w == nil {
		return
	}
	if there, err := os.Lstat(to); err == nil && there.Mode().IsRegular() && !w.recall(to).Made {
		return // a new version of the user's file
	}
	file := w.recall(from)
	info, err := os.Lstat(from)
	switch written := file.Made && file.Session == w.session; {
	case err != nil && (!written || file.Until != 0), err == nil && !w.Made(from, info): // this call may yet have to write it
		return
	case !written:
		file.From = info.ModTime().UnixMicro()
	}
	w.note(to, record{span: span{Session: w.session, From: file.From}, Made: true})
}

// Rewrites notes that the call is about to make files anew that may be the user's, and that it does not name.
func (w *Work) Rewrites() {
	if w != nil {
		w.rewrites = true
	}
}

// Disown notes that a file is about to be the only copy of one of the user's, whoever made it.
func (w *Work) Disown(name string) {
	if w != nil {
		w.note(name, record{span: span{Session: w.session, From: time.Now().UnixMicro()}})
	}
}

// Reads notes that the call is about to read a file.
func (w *Work) Reads(name string) {
	if w != nil && len(w.news.Reads) < maxNoted {
		w.news.Reads = append(w.news.Reads, w.reading(name))
	}
}

func (w *Work) reading(name string) mark { return w.store.mark(w.session.String() + " " + name) }

// Saw reports whether the session has read a file, so that the agent still has its text.
func (w *Work) Saw(name string) bool {
	return w != nil && (slices.Contains(w.news.Reads, w.reading(name)) || slices.Contains(w.past().Reads, w.reading(name)))
}

// Wrote reports whether the session has written to a path, and whether nothing was there before.
func (w *Work) Wrote(name string) (written, made bool) {
	if w == nil {
		return false, false
	}
	file := w.recall(name)
	return file.Session == w.session, file.Session == w.session && file.Made
}

func (w *Work) recall(name string) record {
	file, known := w.files[name]
	if !known {
		file = w.store.files.View("", w.store.mark(name).String())
		w.files[name] = file
	}
	return file
}

func (w *Work) past() *activity {
	if w.known == nil {
		w.known = w.store.past(w.workspace)
	}
	return w.known
}

// Made reports whether the session made a file, and nobody else has changed it since.
func (w *Work) Made(name string, info fs.FileInfo) bool { return w.madeBy(name, info, false) }

// madeBy is Made, for any session if anyone is set.
func (w *Work) madeBy(name string, info fs.FileInfo, anyone bool) bool {
	if w == nil {
		return false
	}
	if file := w.recall(name); file.Session != 0 && !file.Made {
		return false // an editor may have put a new file in the place of the user's
	}
	changed := info.ModTime()
	for dir := name; dir != path.Dir(dir); dir = path.Dir(dir) {
		if file := w.recall(dir); file.Made && w.isAsLeft(dir, file, changed, anyone) {
			return true
		}
	}
	// A copy or an unpacked file keeps an older time of change.
	stamps, err := times.Lstat(name)
	if err != nil || !stamps.HasBirthTime() {
		return false
	}
	born := stamps.BirthTime()
	return w.ranAt(born, anyone) && (changed.Before(born) || w.ranAt(changed, anyone)) &&
		!slices.ContainsFunc(w.past().Runs, func(run span) bool { return run.Rewrites && run.has(born) })
}

// isAsLeft reports whether a file's last change was the recorded write, came from a later command, or only changed the layout.
func (w *Work) isAsLeft(name string, file record, changed time.Time, anyone bool) bool {
	return (file.Session == w.session || anyone && file.Until != 0) &&
		(file.has(changed) || changed.UnixMicro() > file.From && w.ranAt(changed, anyone) || file.Essence != 0 && file.Essence == w.essence(name))
}

// ChangedByAgent reports whether a file's last change came from any session.
func (w *Work) ChangedByAgent(name string) bool {
	info, err := os.Lstat(name)
	return w != nil && err == nil && (w.ranAt(info.ModTime(), true) || w.isAsLeft(name, w.recall(name), info.ModTime(), true))
}

// RanAt reports whether a command of any session was running at a time.
func (w *Work) RanAt(t time.Time) bool { return w != nil && w.ranAt(t, true) }

func (w *Work) ranAt(t time.Time, anyone bool) bool {
	return slices.ContainsFunc(w.past().Runs, func(run span) bool { return (anyone || run.Session == w.session) && run.has(t) })
}

// ownEdits returns nil unless the session was the last to change a file. Its result reports whether all the changes
// since a version, which is given by git's id or as "" for no file, are the session's.
func (w *Work) ownEdits(name string) func(id string) bool {
	info, err := os.Lstat(name)
	if w == nil || err != nil {
		return nil
	}
	file := w.recall(name)
	if !w.isAsLeft(name, file, info.ModTime(), false) {
		return nil
	}
	return func(id string) bool { return slices.Contains(file.Versions, w.version(name, id)) }
}
