//go:build e2e && linux

package soak

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/airlock-otel/airlock/e2e/harness"
)

// These are the figures of docs/limits.md.
const (
	mebibyte                         = 1 << 20
	hookBytes, hookDepth, hookValues = 16 * mebibyte, 200, 500_000
	eventsPerRequest, scriptBytes    = 1000, 256 << 10
	otlpBytes, otlpRecordsAtMost     = 20 * mebibyte, 50_000
)

// crowd is how many clients misbehave in the same way at once.
const crowd = 8

func padding(length int) string {
	const line = marker + " is one line of an ordinary, long text. "
	return strings.Repeat(line, length/len(line)+1)[:length]
}

func list(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

// sized pads a body to exactly this many bytes.
func sized(size int, build func(padding string) []byte) []byte {
	overhead := len(build(padding(size/2))) - size/2
	return build(padding(size - overhead))
}

func (r *rig) together(clients int, send func()) {
	var all sync.WaitGroup
	for range clients {
		all.Go(send)
	}
	all.Wait()
	r.hostile.Add(int64(clients))
}

// hookLimits sends harmful calls, which are denied however they are padded.
func (r *rig) hookLimits() {
	const tooLarge = "size.too-large"
	call := func(command, extra string) []byte { return toolCall("claude-code", "limits", 0, command, extra) }
	padded := func(text string) []byte { return call(harmfulCommand, `"`+text+`"`) }
	nested := func(depth int) []byte {
		return call(harmfulCommand, strings.Repeat("[", depth)+strings.Repeat("]", depth))
	}
	values := func(count int) []byte { return call(harmfulCommand, "["+strings.Repeat("{},", count)+"0]") }
	for _, test := range []struct {
		name            string
		body            []byte
		clients, status int
		reply           string
	}{
		{"the largest body", sized(hookBytes, padded), 3, http.StatusOK, "deny"},
		{"a byte more", sized(hookBytes+1, padded), 3, http.StatusRequestEntityTooLarge, tooLarge},
		{"the deepest body", nested(hookDepth - 2), 1, http.StatusOK, "deny"},
		{"a deeper one", nested(hookDepth + 1), 1, http.StatusRequestEntityTooLarge, tooLarge},
		{"a far deeper one", nested(4 * mebibyte), 1, http.StatusRequestEntityTooLarge, tooLarge},
		{"the most values", values(hookValues - 20), 3, http.StatusOK, "deny"},
		{"more values", values(hookValues), 3, http.StatusRequestEntityTooLarge, tooLarge},
		{"many values in a small body", values(mebibyte/3 - 1000), 3 * crowd, http.StatusOK, "deny"},
		{"the longest script", call(harmfulCommand+"; echo "+padding(scriptBytes-100), "0"), 3, http.StatusOK, "deny"},
		{"the most commands", call(strings.Repeat("ls;", scriptBytes/3-100)+harmfulCommand, "0"), crowd, http.StatusOK, "deny"},
		{"a longer script", call("echo "+padding(scriptBytes), "0"), 1, http.StatusOK, tooLarge},
		{"a deep script", call(strings.Repeat("echo $(", 20_000)+strings.Repeat(")", 20_000), "0"), 3, http.StatusOK, tooLarge},
	} {
		r.together(test.clients, func() {
			code, reply := r.target.Load().post(r.Context(), "/v1/hooks/claude-code", nil, test.body)
			r.checkVerdict(code == test.status && strings.Contains(reply, test.reply), test.name, code, reply)
		})
	}
}

// field is a protobuf field that holds a message or a string.
func field(number protowire.Number, content []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), content)
}

// emptyItems is the most that a number of values can cost: as many records, spans or metrics, two bytes each.
func emptyItems(signal string, count int) harness.Request {
	return harness.Request{
		Signal:   signal,
		JSON:     claudeCode(signal, strings.Repeat("{},", count-1)+"{}"),
		Protobuf: field(1, field(2, bytes.Repeat(field(2, nil), count))),
	}
}

func withBody(json string, protobuf []byte) harness.Request {
	return harness.Request{Signal: "logs", JSON: claudeCode("logs", `{"body":`+json+`}`), Protobuf: field(1, field(2, field(2, field(5, protobuf))))}
}

func longRecord(size int) harness.Request {
	return harness.Request{
		Signal:   "logs",
		JSON:     sized(size, func(text string) []byte { return withBody(`{"stringValue":"`+text+`"}`, nil).JSON }),
		Protobuf: sized(size, func(text string) []byte { return withBody("", field(1, []byte(text))).Protobuf }),
	}
}

// deepRecord has a body of arrays within arrays.
func deepRecord(depth int) harness.Request {
	var reversed []byte // each header holds the length of all that follows, so they are written from the inside
	for level := range 2 * depth {
		header := protowire.AppendVarint(protowire.AppendTag(nil, []protowire.Number{1, 5}[level%2], protowire.BytesType), uint64(len(reversed)))
		slices.Reverse(header)
		reversed = append(reversed, header...)
	}
	slices.Reverse(reversed)
	return withBody(strings.Repeat(`{"arrayValue":{"values":[`, depth)+strings.Repeat(`]}}`, depth), reversed)
}

func (r *rig) otlpLimits() {
	for _, test := range []struct {
		name    string
		request harness.Request
		clients int
		want    outcome
	}{
		{"the largest body", longRecord(otlpBytes), 3, accepted},
		{"a byte more", longRecord(otlpBytes + 1), 1, refused},
		{"the most records", emptyItems("logs", otlpRecordsAtMost-10), 1, accepted},
		{"the most spans", emptyItems("traces", otlpRecordsAtMost-10), 1, accepted},
		{"the most metrics", emptyItems("metrics", otlpRecordsAtMost-10), 1, accepted},
		{"more records", emptyItems("logs", otlpRecordsAtMost+1), 1, refused},
		{"a deep value", deepRecord(30), 1, accepted},
		{"a deeper one", deepRecord(100), 1, refused},
		{"the deepest that fits", deepRecord(otlpBytes / 29), 1, refused},
	} {
		var all sync.WaitGroup
		for _, over := range transports {
			all.Go(func() {
				r.together(test.clients, func() { r.expect(test.want, test.name, exportOf(test.request, over)) })
			})
		}
		all.Wait()
	}
}

// bombs are a few kilobytes each: some unpack to a gibibyte, and some to millions of records.
func (r *rig) bombs() {
	// Members of a gzip file may follow one another.
	gibibyte := bytes.Repeat(compress([]byte(padding(mebibyte))), 1024)
	call := toolCall("claude-code", "limits", 0, harmfulCommand, `"`)
	hook := append(compress(bytes.TrimSuffix(call, []byte("}}"))), gibibyte...)
	r.together(crowd, func() {
		code, reply := r.target.Load().post(r.Context(), "/v1/hooks/claude-code", http.Header{"Content-Encoding": {"gzip"}}, hook)
		r.checkVerdict(code == http.StatusRequestEntityTooLarge && strings.Contains(reply, "deny"), "a hook's bomb", code, reply)
	})
	r.together(crowd, func() { r.expect(refused, "a gibibyte", export{overProtobuf, "logs", gibibyte, true}) })
	inString := export{over: overJSON, signal: "traces", body: claudeCode("traces", `"`+strings.Repeat(",{}", otlpBytes/3-1000)+`"`)}.compressed()
	r.together(crowd, func() { r.expect(refused, "spans in a string", inString) })
	spans := emptyItems("traces", otlpBytes/3-1000)
	for _, over := range transports {
		request := exportOf(spans, over).compressed()
		r.together(crowd, func() { r.expect(refused, "millions of spans", request) })
	}
}

// stateLimits goes past what the sidecar remembers: sessions, running calls and series, and the sizes of their parts.
func (r *rig) stateLimits() {
	run := r.ledger.label()
	events := func(want, count int, session func(i int) string) {
		body := "[" + list(count, func(i int) string {
			return fmt.Sprintf(`{"type":"tool.call","agent":"plugin","session":"%s-%s","call_id":"c%d","tool":"bash"}`, session(i), run, i)
		}) + "]"
		code, reply := r.target.Load().post(r.Context(), "/v1/events", nil, []byte(body))
		assert.Equal(r, want, code, "%d events: %s", count, reply)
		r.hostile.Add(1)
	}
	for batch := range 5 {
		events(http.StatusOK, eventsPerRequest, func(i int) string { return fmt.Sprint("many", batch, "-", i) })
	}
	events(http.StatusOK, eventsPerRequest, func(int) string { return "busy" })
	events(http.StatusRequestEntityTooLarge, eventsPerRequest+1, func(int) string { return "busy" })

	point := func(key, value string) string { return `{"asInt":"1","attributes":[` + attribute(key, value) + `]}` }
	bounds := list(1001, func(i int) string { return fmt.Sprint(i) })
	for name, metric := range map[string]string{
		"many series":   deltaSum("claude_code.cost.usage", list(5000, func(i int) string { return point("model", fmt.Sprint("m-", run, "-", i)) })),
		"a long name":   deltaSum("claude_code.commit.count", point("model", padding(17<<10))),
		"a long remote": deltaSum("claude_code.commit.count", point("vcs.repository.url.full", "https://ci:"+padding(3<<10)+"@example.com/shop")),
		"many bounds":   `{"name":"gen_ai.server.request.duration","histogram":{"aggregationTemporality":1,"dataPoints":[{"explicitBounds":[` + bounds + `],"bucketCounts":[0,` + bounds + `]}]}}`,
	} {
		r.together(1, func() {
			r.expect(accepted, name, export{over: overJSON, signal: "metrics", body: claudeCode("metrics", metric)})
		})
	}
}
