package writeaheadextension

import (
	"encoding/binary"
	"errors"
	"io"
	"os"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	// maxLogBytes also bounds the memory for what the storage does not have yet.
	maxLogBytes = 4 << 20
	// An entry is a hash of the rest of it, its size, its number, and then the kind, key and value of each write.
	sizeAt, numberAt, writesAt = 8, 12, 20
)

var errLogFull = errors.New("the log is full")

// position says which log belongs to a storage, and up to which entry.
type position struct{ ID, Entry uint64 }

// log outlives the process but not the machine's power. It is overwritten from the start once the storage has all of
// it, so it goes on working on a full disk.
type log struct {
	position
	file *os.File
	size int64
}

// openLog returns the writes that follow a position. It stops at the first entry that is torn, missing or another log's.
func openLog(path string, after position) (*log, []storage.Operation) {
	// Without a file every write goes straight to the storage.
	file, _ := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	rest, _ := io.ReadAll(io.LimitReader(file, maxLogBytes))
	l := &log{position: after, file: file}
	var writes []storage.Operation
	for len(rest) >= writesAt {
		size, number := int64(binary.LittleEndian.Uint32(rest[sizeAt:])), binary.LittleEndian.Uint64(rest[numberAt:])
		if size < writesAt || size > int64(len(rest)) || binary.LittleEndian.Uint64(rest) != l.hash(rest[:size]) || number > l.Entry+1 {
			break
		}
		if number > l.Entry {
			writes, l.Entry = append(writes, decode(rest[writesAt:size])...), number
		}
		rest, l.size = rest[size:], l.size+size
	}
	_ = file.Truncate(l.size) // what lies past a gap must not come to follow a new entry
	return l, writes
}

func (l *log) hash(entry []byte) uint64 { return xxh3.HashSeed(entry[sizeAt:], l.ID) }

// add logs operations as a whole, and returns a copy of them.
func (l *log) add(operations []*storage.Operation) ([]storage.Operation, error) {
	size := writesAt
	for _, op := range operations {
		size += 1 + protowire.SizeBytes(len(op.Key)) + protowire.SizeBytes(len(op.Value))
	}
	if l.size+int64(size) > maxLogBytes {
		return nil, errLogFull
	}
	entry := make([]byte, writesAt, size)
	for _, op := range operations {
		entry = protowire.AppendBytes(protowire.AppendString(append(entry, byte(op.Type)), op.Key), op.Value)
	}
	binary.LittleEndian.PutUint32(entry[sizeAt:], uint32(size))
	binary.LittleEndian.PutUint64(entry[numberAt:], l.Entry+1)
	binary.LittleEndian.PutUint64(entry, l.hash(entry))
	if _, err := l.file.WriteAt(entry, l.size); err != nil {
		return nil, err
	}
	l.size, l.Entry = l.size+int64(size), l.Entry+1
	return decode(entry[writesAt:]), nil
}

func decode(encoded []byte) (writes []storage.Operation) {
	for len(encoded) > 0 {
		key, keySize := protowire.ConsumeString(encoded[1:])
		value, valueSize := protowire.ConsumeBytes(encoded[1+max(0, keySize):])
		if keySize < 0 || valueSize < 0 {
			break
		}
		writes = append(writes, storage.Operation{Type: storage.OpType(encoded[0]), Key: key, Value: value})
		encoded = encoded[1+keySize+valueSize:]
	}
	return writes
}
