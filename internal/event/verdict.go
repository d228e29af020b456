package event

import (
	"context"
	"sync/atomic"
	"time"
)

// Abilities is what the agent will do with the reply to one event. The adapter fills it in, so that a verdict
// asks only for what will really happen.
type Abilities struct {
	Deny    bool // stop the prompt or the tool call
	Ask     bool // put the tool call to a person
	Warn    bool // add a warning for the model or the user
	Replace bool // swap Content.Texts for others
}

// Prediction is a classifier's finding.
type Prediction string

// The predictions.
const (
	Benign      Prediction = "benign"
	Malicious   Prediction = "malicious"
	Unavailable Prediction = "unavailable" // the classifier failed or timed out
)

// Mode says what is done about a malicious prediction.
type Mode string

// The modes, weakest first.
const (
	Shadow Mode = "shadow"
	Warn   Mode = "warn"
	Block  Mode = "block"
)

// Valid reports whether m is one of the modes.
func (m Mode) Valid() bool { return m == Shadow || m == Warn || m == Block }

// Enforcement is what really happens to the event.
type Enforcement string

// The enforcements.
const (
	Allowed    Enforcement = "allowed"    // nothing was found
	Observed   Enforcement = "observed"   // found in shadow mode
	Excepted   Enforcement = "excepted"   // found, and let through by the user's exception
	Unenforced Enforcement = "unenforced" // found, but the agent can do nothing about it here
	Warned     Enforcement = "warned"     // the content stays, and Message is added
	Asked      Enforcement = "asked"      // a person decides, and is shown Message
	Masked     Enforcement = "masked"     // the agent uses Texts, which have the secrets masked
	Replaced   Enforcement = "replaced"   // the agent uses Message in place of all the texts
	Denied     Enforcement = "denied"     // not run, with Message as the reason
)

// Verdict is the firewall's answer to one event.
type Verdict struct {
	Prediction  Prediction
	Enforcement Enforcement
	Mode        Mode
	// Classifier, Rule, Category and Severity are names from configuration, never from content.
	Classifier, Rule, Category, Severity string
	// FailedClassifiers names those that erred or timed out on this event.
	FailedClassifiers []string
	Latency           time.Duration

	// Message is bounded, fixed text for the model and the user. It never quotes content.
	Message string
	// Texts matches Content.Texts piece for piece. It is set only when Enforcement is Masked.
	Texts []string
}

// Inquiry carries an event from plugin_events to firewall_classify, and the verdict back.
//
// The receiver sends it down the logs pipeline in the context of an empty batch. The firewall fills in Verdict and
// forwards nothing, so a verdict never waits for an export and no exporter's queue ever holds the context. The
// receiver then writes the verdict on the event's shape-only records and sends those without an inquiry.
type Inquiry struct {
	Event *Event
	// Verdict stays nil when nothing was judged.
	Verdict *Verdict

	read atomic.Bool
}

// Read reports whether any component has looked at the inquiry.
func (i *Inquiry) Read() bool { return i.read.Load() }

// Close returns the verdict and empties the inquiry, in case some component has kept the context.
func (i *Inquiry) Close() *Verdict {
	verdict := i.Verdict
	i.Event, i.Verdict = nil, nil
	return verdict
}

type inquiryKey struct{}

// WithInquiry returns a context that carries the inquiry.
func WithInquiry(ctx context.Context, inquiry *Inquiry) context.Context {
	return context.WithValue(ctx, inquiryKey{}, inquiry)
}

// InquiryFrom returns the context's inquiry, or nil.
func InquiryFrom(ctx context.Context) *Inquiry {
	inquiry, _ := ctx.Value(inquiryKey{}).(*Inquiry)
	if inquiry != nil {
		inquiry.read.Store(true)
	}
	return inquiry
}
