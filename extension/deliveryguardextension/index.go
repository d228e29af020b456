package deliveryguardextension

import (
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// The persistent queue stores its index as the message PersistentMetadata, in exporterhelper's
// internal/queue/meta.proto. The key carries the format's version, so another format passes through untouched.
const (
	indexKey = "qmv0"

	recordsField   protowire.Number = 1
	nextReadField  protowire.Number = 3
	nextWriteField protowire.Number = 4
	inFlightField  protowire.Number = 5
)

type queueIndex struct {
	stored      []byte
	records     int64
	nextRead    uint64
	nextWrite   uint64
	inFlight    []byte // packed positions of the batches that were read and not yet delivered
	otherFields []byte // all but nextRead and inFlight
}

// parseIndex finds no fields in a damaged index, which is left for the exporter to report.
func parseIndex(stored []byte) queueIndex {
	index := queueIndex{stored: stored}
	for rest := stored; len(rest) > 0; {
		number, _, length := protowire.ConsumeField(rest)
		if length < 0 {
			return queueIndex{stored: stored}
		}
		_, _, tagLength := protowire.ConsumeTag(rest)
		field, value := rest[:length], rest[tagLength:length]
		rest = rest[length:]
		switch number {
		case nextReadField:
			index.nextRead, _ = protowire.ConsumeFixed64(value)
			continue
		case inFlightField:
			index.inFlight, _ = protowire.ConsumeBytes(value)
			continue
		case nextWriteField:
			index.nextWrite, _ = protowire.ConsumeFixed64(value)
		case recordsField:
			records, _ := protowire.ConsumeFixed64(value)
			index.records = int64(records)
		}
		index.otherFields = append(index.otherFields, field...)
	}
	return index
}

// rewound returns the index as it was before the batches in flight were read. Left alone, a starting exporter deletes
// them and adds them at the back, behind newer samples, and Prometheus refuses samples that come out of order.
// Several consumers can leave gaps between those batches; they keep no order anyway, so the index stays as it is.
func (i queueIndex) rewound() []byte {
	count := uint64(len(i.inFlight) / 8)
	if count == 0 || count > i.nextRead || len(i.inFlight)%8 != 0 {
		return i.stored
	}
	first := i.nextRead - count
	for position := range slices.Chunk(i.inFlight, 8) {
		if binary.LittleEndian.Uint64(position) < first {
			return i.stored
		}
	}
	return protowire.AppendFixed64(protowire.AppendTag(i.otherFields, nextReadField, protowire.Fixed64Type), first)
}
