package intakeguardextension

import (
	"strings"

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

// jsonFits reports whether the body keeps to maxDepth and has at most this many objects and array items.
// It leaves the syntax to the decoder.
func jsonFits(body []byte, values int) bool {
	var open []byte
	depth := 0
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
	return values >= 0 && depth <= maxDepth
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

// protobufFits is jsonFits for protobuf.
func protobufFits(body []byte, route string, values int) bool {
	if len(body)*mostValuesPerByte <= values {
		return true
	}
	var message protoreflect.ProtoMessage
	switch signalOf(route) {
	case "log":
		message = &logs.LogsData{}
	case "trace":
		message = &traces.TracesData{}
	case "metric":
		message = &metrics.MetricsData{}
	default:
		return false
	}
	return spend(values, body, message.ProtoReflect().Descriptor().Fields(), 1) >= 0
}

// spend takes a message's values from those that are left, and stops below zero. Bytes that it cannot place count
// as the most that they could hold.
func spend(left int, message []byte, fields protoreflect.FieldDescriptors, depth int) int {
	if depth > maxDepth {
		return -1
	}
	for left -= weight(depth); len(message) > 0 && left >= 0; {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return left - len(message)*mostValuesPerByte
		}
		switch field := fields.ByNumber(number); {
		case field == nil:
			left -= length * mostValuesPerByte
		case field.Message() != nil && wireType == protowire.BytesType:
			_, _, tagLength := protowire.ConsumeTag(message)
			content, _ := protowire.ConsumeBytes(message[tagLength:])
			left = spend(left, content, field.Message().Fields(), depth+1)
		case field.IsList():
			left -= max(1, length/numberBytes)
		}
		message = message[length:]
	}
	return left
}
