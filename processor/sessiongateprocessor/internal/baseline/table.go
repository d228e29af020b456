// Package baseline remembers the last reading of each cumulative input stream.
//
// A sidecar meets hundreds of thousands of streams and cannot tell an ended one from a sleeping one. So readings are
// packed into byte slices, which take a third of the memory of a map and are stored as they are.
package baseline

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
	"slices"
	"time"
)

const (
	shardCount        = 4096
	forgottenPerShard = 128

	// A record is a header and the packed value. These are the offsets in the header, which is little-endian.
	idAt, sizeAt, heardAt, timeAt, headerSize = 0, 8, 10, 14, 22
)

var le = binary.LittleEndian

// Reading is a stream's value at the time of its sender's clock.
type Reading struct {
	Time  uint64
	Value []byte // under 64 KiB
}

// Status is what a Table knows of a stream.
type Status int

// A Forgotten stream was known once, but its reading has expired or made room for another.
const (
	Unknown Status = iota
	Known
	Forgotten
)

// Table holds a bounded number of readings. It is not safe for concurrent use.
type Table struct {
	shards     [shardCount]shard
	len, limit int
}

type shard struct {
	records   []byte   // least recently heard first
	forgotten []uint64 // oldest first
	unsaved   bool
}

// New returns a table for up to limit streams.
func New(limit int) *Table {
	return &Table{limit: limit}
}

// Len returns the number of readings.
func (t *Table) Len() int {
	return t.len
}

// Get returns a stream's reading, which is valid until the table changes.
func (t *Table) Get(id uint64) (Reading, Status) {
	s := &t.shards[id%shardCount]
	if _, record := s.find(id); record != nil {
		return Reading{le.Uint64(record[timeAt:]), record[headerSize:]}, Known
	}
	if slices.Contains(s.forgotten, id) {
		return Reading{}, Forgotten
	}
	return Reading{}, Unknown
}

// Put sets a stream's reading. In a full table it displaces one that has not been heard from for long.
func (t *Table) Put(id uint64, reading Reading, now time.Time) {
	s := &t.shards[id%shardCount]
	heard := minutes(now)
	if at, old := s.find(id); old != nil {
		// A sender that repeats itself is worth one write an hour, which keeps it from expiring after a restart.
		sameHour := le.Uint32(old[heardAt:])/60 == heard/60
		s.unsaved = s.unsaved || !sameHour || !bytes.Equal(old[headerSize:], reading.Value)
		s.records = slices.Delete(s.records, at, at+len(old))
	} else {
		t.makeRoom(id)
		t.len++
		s.unsaved = true
	}
	if need := len(s.records) + headerSize + len(reading.Value); need > cap(s.records) {
		s.records = append(make([]byte, 0, need+need/8), s.records...) // append alone would double it
	}
	s.records = le.AppendUint64(s.records, id)
	s.records = le.AppendUint16(s.records, uint16(len(reading.Value)))
	s.records = le.AppendUint32(s.records, heard)
	s.records = le.AppendUint64(s.records, reading.Time)
	s.records = append(s.records, reading.Value...)
}

// makeRoom takes from the new stream's own shard if it can, so that shards keep their size.
func (t *Table) makeRoom(id uint64) {
	for ; t.len >= t.limit; id++ {
		if s := &t.shards[id%shardCount]; len(s.records) > 0 {
			t.forgetOldest(s)
		}
	}
}

// Expire forgets the streams last heard from before the cutoff.
func (t *Table) Expire(cutoff time.Time) {
	for i := range t.shards {
		s := &t.shards[i]
		for len(s.records) > 0 && le.Uint32(s.records[heardAt:]) < minutes(cutoff) {
			t.forgetOldest(s)
		}
		if len(s.records) < cap(s.records)/2 {
			s.records = append([]byte(nil), s.records...)
		}
	}
}

func (t *Table) forgetOldest(s *shard) {
	if len(s.forgotten) >= forgottenPerShard {
		s.forgotten = slices.Delete(s.forgotten, 0, 1)
	}
	s.forgotten = append(s.forgotten, le.Uint64(s.records[idAt:]))
	s.records = slices.Delete(s.records, 0, recordSize(s.records))
	s.unsaved = true
	t.len--
}

func (s *shard) find(id uint64) (at int, record []byte) {
	for at < len(s.records) {
		rest := s.records[at:]
		size := recordSize(rest)
		if le.Uint64(rest[idAt:]) == id {
			return at, rest[:size]
		}
		at += size
	}
	return 0, nil
}

func recordSize(records []byte) int {
	return headerSize + int(le.Uint16(records[sizeAt:]))
}

func minutes(t time.Time) uint32 {
	return uint32(max(t.Unix(), 0) / 60)
}

// Changes yields the number and the content of each shard that changed since it was last yielded.
// The content is a byte that counts the forgotten ids, those ids, and the records.
func (t *Table) Changes() iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for i := range t.shards {
			s := &t.shards[i]
			if !s.unsaved {
				continue
			}
			s.unsaved = false
			content := []byte{byte(len(s.forgotten))}
			for _, id := range s.forgotten {
				content = le.AppendUint64(content, id)
			}
			if !yield(uint64(i), append(content, s.records...)) {
				return
			}
		}
	}
}

var errDamaged = errors.New("the baselines are cut short")

// Restore fills an empty shard with what Changes yielded.
func (t *Table) Restore(number uint64, content []byte) error {
	if number >= shardCount || len(content) == 0 || len(content) < 1+8*int(content[0]) {
		return errDamaged
	}
	ids, records := content[1:1+8*int(content[0])], content[1+8*int(content[0]):]
	count := 0
	for rest := records; len(rest) > 0; rest = rest[recordSize(rest):] {
		if len(rest) < headerSize || len(rest) < recordSize(rest) {
			return errDamaged
		}
		count++
	}
	s := &t.shards[number]
	for id := range slices.Chunk(ids, 8) {
		s.forgotten = append(s.forgotten, le.Uint64(id))
	}
	s.records = bytes.Clone(records)
	t.len += count
	return nil
}
