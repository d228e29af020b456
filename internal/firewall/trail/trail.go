// Package trail is what a session has met so far, as far as later verdicts need it: the secrets that the model saw,
// where flagged passages pointed, and which files came from outside. It holds keyed hashes and never the text, so a
// history may be stored.
package trail

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/fnv"
	"slices"
)

const (
	maxMarks = 256 // of each kind
	maxCalls = 64
)

// Mark is a hash of 48 bits, which every reader of JSON keeps exact.
type Mark uint64

// Call is what is known of a call whose output is still to come. Not every agent repeats the arguments with it.
type Call struct {
	ID Mark `json:"id"`
	// Own says that the output will be the user's own text, and Secret that it comes from where secrets are kept.
	Own    bool `json:"own,omitempty"`
	Secret bool `json:"secret,omitempty"`
	// Makes are the deeds that count once the call has succeeded.
	Makes []Mark `json:"makes,omitempty"`
}

// History is one session's trail. It is a value: With makes a new one, and nothing changes the lists of another.
// As JSON it takes under 32 KiB, and two bytes for most sessions.
type History struct {
	// Secrets are the credentials that reached the model unmasked.
	Secrets []Mark `json:"secrets,omitempty"`
	// Leads are the places, files and commands that flagged passages named.
	Leads []Mark `json:"leads,omitempty"`
	// Downloads are the files and folders that were filled from outside.
	Downloads []Mark `json:"downloads,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	// Written are the passwords that the model itself wrote, and Questions those that were put to the user.
	Written   []Mark     `json:"written,omitempty"`
	Questions []Question `json:"questions,omitempty"`
	// Deeds are what the disk cannot show.
	Deeds []Mark `json:"deeds,omitempty"`
	// SecretRead and InjectionSeen link every upload of local data. They are set when a list has overflowed, and by
	// a passage that asks for an upload without saying where to.
	SecretRead    bool `json:"secret_read,omitempty"`
	InjectionSeen bool `json:"injection_seen,omitempty"`

	// Key returns the key of the marks. It is asked for only when a mark is made.
	Key func() []byte `json:"-"`
}

// Empty reports whether there is nothing to remember.
func (h History) Empty() bool {
	return len(h.Secrets)+len(h.Leads)+len(h.Downloads)+len(h.Calls)+len(h.Written)+len(h.Questions)+len(h.Deeds) == 0 && !h.SecretRead && !h.InjectionSeen
}

// Restricts reports whether a verdict could be milder without this history.
func (h History) Restricts() bool {
	return len(h.Secrets)+len(h.Leads)+len(h.Downloads) > 0 || h.SecretRead || h.InjectionSeen ||
		slices.ContainsFunc(h.Calls, func(call Call) bool { return call.Secret })
}

// With returns the history after it has learnt what another holds.
func (h History) With(news History) History {
	var lostSecrets, lostLeads bool
	h.Secrets, lostSecrets = join(h.Secrets, news.Secrets)
	h.Leads, lostLeads = join(h.Leads, news.Leads)
	h.Downloads, _ = join(h.Downloads, news.Downloads)
	h.Written, _ = join(h.Written, news.Written)
	h.Deeds, _ = join(h.Deeds, news.Deeds)
	h.Questions = joinQuestions(h.Questions, news.Questions)
	h.SecretRead = h.SecretRead || news.SecretRead || lostSecrets
	h.InjectionSeen = h.InjectionSeen || news.InjectionSeen || lostLeads
	for _, call := range news.Calls {
		h.Calls = slices.DeleteFunc(append(make([]Call, 0, len(h.Calls)+1), h.Calls...), func(known Call) bool { return known.ID == call.ID })
		if call.Own || call.Secret || len(call.Makes) > 0 {
			h.Calls = append(h.Calls[max(0, len(h.Calls)+1-maxCalls):], call)
		}
	}
	return h
}

// join adds marks to a list, and drops the oldest of too many.
func join(known, fresh []Mark) (all []Mark, overflowed bool) {
	all = slices.Clip(known)
	for _, mark := range fresh {
		if !slices.Contains(all, mark) {
			all = append(all, mark)
		}
		if len(all) > maxMarks {
			all, overflowed = all[1:], true
		}
	}
	return all, overflowed
}

// CallID returns the mark of a call's id. An id is no content, so it needs no key.
func CallID(id string) Mark {
	sum := fnv.New64a()
	sum.Write([]byte(id))
	return Mark(sum.Sum64() & (1<<48 - 1))
}

// Call returns what was noted of the call with this id.
func (h History) Call(id string) Call {
	mark := CallID(id)
	if at := slices.IndexFunc(h.Calls, func(call Call) bool { return call.ID == mark }); at >= 0 {
		return h.Calls[at]
	}
	return Call{ID: mark}
}

// The kinds of thing that are marked.
const (
	aSecret   = "secret"
	aHost     = "host"  // that data must not go to
	aPlace    = "place" // that must not even be visited
	aFile     = "file"
	aCommand  = "command"
	aDownload = "download"
)

type marker struct{ mac hash.Hash }

func (h History) marker() marker {
	var key []byte
	if h.Key != nil {
		key = h.Key()
	}
	return marker{hmac.New(sha256.New, key)}
}

func (m marker) mark(kind, text string) Mark {
	m.mac.Reset()
	m.mac.Write([]byte(kind + " " + text))
	return Mark(binary.BigEndian.Uint64(m.mac.Sum(nil)) >> 16)
}
