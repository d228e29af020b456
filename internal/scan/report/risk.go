package report

import (
	"errors"
	"slices"
)

// Severity is how much one finding weighs.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	Warning  Severity = "warning"
	Info     Severity = "info"
)

var severities = []Severity{Critical, Warning, Info}

func (s Severity) rank() int { return slices.Index(severities, s) }

// Risk is the verdict on everything that was scanned. As a flag it is the value of --fail-on.
type Risk string

// The risk levels. Never is a threshold that no report reaches.
const (
	Clean    Risk = "clean"    // no warning; there may be info findings
	Low      Risk = "low"      // one or two warnings
	Moderate Risk = "moderate" // three or more warnings
	High     Risk = "high"     // a critical finding
	Never    Risk = "never"
)

var risks = []Risk{Clean, Low, Moderate, High, Never}

// Reaches reports whether r is threshold or worse.
func (r Risk) Reaches(threshold Risk) bool {
	return slices.Index(risks, r) >= slices.Index(risks, threshold)
}

// Set reads a threshold from the command line.
func (r *Risk) Set(text string) error {
	if !slices.Contains(risks[1:], Risk(text)) {
		return errors.New("want low, moderate, high or never")
	}
	*r = Risk(text)
	return nil
}

func (r Risk) String() string { return string(r) }

// Type names the flag's value in --help.
func (Risk) Type() string { return "RISK" }

func riskOf(counts map[Severity]int) Risk {
	switch {
	case counts[Critical] > 0:
		return High
	case counts[Warning] >= 3:
		return Moderate
	case counts[Warning] > 0:
		return Low
	}
	return Clean
}
