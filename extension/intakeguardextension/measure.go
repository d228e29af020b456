package intakeguardextension

import (
	"strings"
	"sync"

	logs "go.opentelemetry.io/proto/otlp/logs/v1"
	metrics "go.opentelemetry.io/proto/otlp/metrics/v1"
	traces "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

const (
	// maxDepth is the stock protobuf decoder's limit on messages within messages. Its JSON decoder has none.
	maxDepth = 100
	// A record, a span or a metric lies at recordDepth. Even an empty one takes as much memory as several values.
	recordDepth, recordValues = 4, 4
	// mostValuesPerByte is what empty records reach: each is a tag and a length.
	mostValuesPerByte = recordValues / 2
	numberBytes       = 8
)

func weight(depth int) int {
	if depth <= recordDepth {
		return recordValues
	}
	return 1
}

// jsonValues counts the body's objects and array items. Past the limit, or past maxDepth, it stops and returns more
// than the limit. It leaves the syntax to the decoder.
func jsonValues(body []byte, limit int) int {
	var open []byte
	values, depth := limit, 0
	for i := 0; i < len(body) && values >= 0 && depth <= maxDepth; i++ {
		inArray := len(open) > 0 && open[len(open)-1] == '['
		switch c := body[i]; {
		case c == '"':
			i = stringEnd(body, i)
		case c == '{':
			if open, depth = append(open, c), depth+1; !inArray {
				values -= weight(depth)
			}
		case c == '[':
			open, values = append(open, c), values-weight(depth+1)
		case c == ',' && inArray:
			values -= weight(depth + 1)
		case c == ']' && inArray:
			open = open[:len(open)-1]
		case c == '}' && !inArray && depth > 0:
			open, depth = open[:len(open)-1], depth-1
		}
	}
	if depth > maxDepth {
		return limit + 1
	}
	return limit - values
}

func stringEnd(body []byte, start int) int {
	i := start + 1
	for ; i < len(body) && body[i] != '"'; i++ {
		if body[i] == '\\' {
			i++
		}
	}
	return i
}

// signalOf finds the signal's name in a URL's path or a request's type.
func signalOf(route string) string {
	for _, signal := range []string{"log", "trace", "metric"} {
		if strings.Contains(strings.ToLower(route), signal) {
			return signal
		}
	}
	return ""
}

// protobufValues is jsonValues for protobuf.
func protobufValues(body []byte, route string, limit int) int {
	request := requestLayouts()[signalOf(route)]
	if request == nil {
		return len(body) * mostValuesPerByte
	}
	return limit - request.spend(limit, body, 1)
}

// layout is a message type's fields by number. Looking them up in its descriptor would cost more than decoding does.
type layout struct{ fields []field }

type field struct {
	known, repeated bool
	message         *layout
}

var requestLayouts = sync.OnceValue(func() map[string]*layout {
	built := map[protoreflect.MessageDescriptor]*layout{}
	of := func(request protoreflect.ProtoMessage) *layout {
		return layoutOf(request.ProtoReflect().Descriptor(), built)
	}
	return map[string]*layout{"log": of(&logs.LogsData{}), "trace": of(&traces.TracesData{}), "metric": of(&metrics.MetricsData{})}
})

func layoutOf(message protoreflect.MessageDescriptor, built map[protoreflect.MessageDescriptor]*layout) *layout {
	if message == nil || built[message] != nil {
		return built[message]
	}
	l := &layout{}
	built[message] = l // values hold values
	for i := range message.Fields().Len() {
		described := message.Fields().Get(i)
		l.fields = append(l.fields, make([]field, max(0, int(described.Number())+1-len(l.fields)))...)
		l.fields[described.Number()] = field{known: true, repeated: described.IsList(), message: layoutOf(described.Message(), built)}
	}
	return l
}

// spend takes a message's values from those that are left, and stops below zero. Bytes that it cannot place count
// as the most that they could hold.
func (l *layout) spend(left int, message []byte, depth int) int {
	if depth > maxDepth {
		return -1
	}
	for left -= weight(depth); len(message) > 0 && left >= 0; {
		number, wireType, content, length := nextField(message)
		switch {
		case length < 0:
			return left - len(message)*mostValuesPerByte
		case int(number) >= len(l.fields) || !l.fields[number].known:
			left -= length * mostValuesPerByte
		case l.fields[number].message != nil && wireType == protowire.BytesType:
			left = l.fields[number].message.spend(left, content, depth+1)
		case l.fields[number].repeated:
			left -= max(1, length/numberBytes)
		}
		message = message[length:]
	}
	return left
}

// nextField returns a message's first field and its whole length, which is negative if it is malformed.
func nextField(message []byte) (number protowire.Number, wireType protowire.Type, content []byte, length int) {
	number, wireType, tagLength := protowire.ConsumeTag(message)
	if tagLength < 0 {
		return 0, 0, nil, tagLength
	}
	if wireType == protowire.BytesType {
		content, length = protowire.ConsumeBytes(message[tagLength:])
	} else {
		length = protowire.ConsumeFieldValue(number, wireType, message[tagLength:])
	}
	if length < 0 {
		return 0, 0, nil, length
	}
	return number, wireType, content, tagLength + length
}
