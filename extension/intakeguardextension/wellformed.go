package intakeguardextension

import (
	"bytes"
	"errors"

	"github.com/go-json-experiment/json/jsontext"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/pmetric/pmetricotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
)

var errMalformed = errors.New("the body is not OTLP in JSON")

// hidesValues reports whether a body that jsonFits could still make too many. The stock decoder reads on after a
// mistake, even into a string, and takes each comma or bracket there for one more item. So a body with many of those
// is first decoded without the strings that hold them, to see that it has no mistake.
func hidesValues(body []byte, route string, values int) bool {
	if (bytes.Count(body, []byte(","))+bytes.Count(body, []byte("[")))*recordValues <= values {
		return false
	}
	if !jsontext.Value(body).IsValid(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) {
		return true
	}
	switch signalOf(route) {
	case "log":
		return plogotlp.NewExportRequest().UnmarshalJSON(withoutText(body)) != nil
	case "trace":
		return ptraceotlp.NewExportRequest().UnmarshalJSON(withoutText(body)) != nil
	default:
		return pmetricotlp.NewExportRequest().UnmarshalJSON(withoutText(body)) != nil
	}
}

// withoutText puts "," for each string with a comma or a bracket. Both are right as text, and wrong as anything else.
func withoutText(validJSON []byte) (rest []byte) {
	for start := bytes.IndexByte(validJSON, '"'); start >= 0; start = bytes.IndexByte(validJSON, '"') {
		end := stringEnd(validJSON, start) + 1
		if bytes.ContainsAny(validJSON[start:end], ",[") {
			rest = append(append(rest, validJSON[:start]...), `","`...)
		} else {
			rest = append(rest, validJSON[:end]...)
		}
		validJSON = validJSON[end:]
	}
	return append(rest, validJSON...)
}
