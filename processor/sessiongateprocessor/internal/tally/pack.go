package tally

import (
	"encoding/binary"
	"math"
	"math/bits"
)

const (
	packedDouble = 1 << iota
	packedExponential
)

// Pack appends what Subtract needs of v, as varints. The layout is stored on disk.
func (v *Value) Pack(b []byte) []byte {
	var flags uint64
	if v.isDouble {
		flags |= packedDouble
	}
	if v.exponential != nil {
		flags |= packedExponential
	}
	b = appendAll(b, flags, uint64(v.whole), packFloat(v.fraction), v.count)
	b = appendCounts(b, v.explicit.counts)
	if e := v.exponential; e != nil {
		b = appendAll(b, uint64(e.scale-minScale), packFloat(e.zeroThreshold), e.zeroCount)
		for _, s := range e.sides {
			b = appendCounts(appendAll(b, uint64(uint32(s.offset))), s.counts)
		}
	}
	return b
}

// Unpack sets v from what Pack wrote, reusing v's memory, and returns false if the bytes are damaged.
func (v *Value) Unpack(b []byte) bool {
	r := unpacker{rest: b}
	v.reset()
	flags := r.next()
	v.isDouble = flags&packedDouble != 0
	v.whole, v.fraction, v.count = int64(r.next()), r.float(), r.next()
	v.explicit.counts = r.counts(v.explicit.counts)
	if flags&packedExponential != 0 {
		e := &exponential{scale: int(r.next()) + minScale, zeroThreshold: r.float(), zeroCount: r.next()}
		for i := range e.sides {
			e.sides[i] = side{int(int32(r.next())), r.counts(nil)}
		}
		v.exponential = e
		r.damaged = r.damaged || !e.valid()
	}
	return !r.damaged && finite(v.fraction)
}

// packFloat puts the low bytes first, since they are zero in round numbers and a varint then leaves them out.
func packFloat(f float64) uint64 {
	return bits.ReverseBytes64(math.Float64bits(f))
}

func appendAll(b []byte, numbers ...uint64) []byte {
	for _, n := range numbers {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

// appendCounts writes the length, then pairs of a number of zeros and the next count. Most buckets are empty.
func appendCounts(b []byte, counts []uint64) []byte {
	b = appendAll(b, uint64(len(counts)))
	var zeros uint64
	for i, count := range counts {
		if count == 0 && i < len(counts)-1 {
			zeros++
			continue
		}
		b, zeros = appendAll(b, zeros, count), 0
	}
	return b
}

type unpacker struct {
	rest    []byte
	damaged bool
}

func (r *unpacker) next() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.damaged = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *unpacker) float() float64 {
	return math.Float64frombits(bits.ReverseBytes64(r.next()))
}

func (r *unpacker) counts(counts []uint64) []uint64 {
	length := r.next()
	for uint64(len(counts)) < length && !r.damaged {
		zeros := r.next()
		if length > maxExplicitBounds+1 || zeros >= length-uint64(len(counts)) {
			r.damaged = true
			break
		}
		counts = append(append(counts, make([]uint64, zeros)...), r.next())
	}
	return counts
}
