package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
)

// WriteText prints the report for a person: one section for each severity, and in it the findings by file.
func (r Report) WriteText(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Risk: %s\n", strings.ToUpper(string(r.Risk)))
	for _, target := range r.Targets {
		fmt.Fprintf(&out, "Scanned %s: %s\n", Printable(target.Path), target.Scope.words())
	}
	counts := map[Severity]int{}
	for _, finding := range r.Findings {
		counts[finding.Severity]++
	}
	var last Finding
	for _, finding := range r.Findings {
		if finding.Severity != last.Severity {
			fmt.Fprintf(&out, "\n%s (%d)\n", finding.Severity, counts[finding.Severity])
			last = Finding{}
		}
		path := Printable(finding.File)
		if finding.File != last.File && finding.SHA256 != "" {
			fmt.Fprintf(&out, "  %s  sha256:%s\n", path, finding.SHA256)
		}
		fmt.Fprintf(&out, "    %s:%d  %s [%s]  %s\n", path, finding.Line, finding.ID, finding.Category, finding.Description)
		last = finding
	}
	fmt.Fprintf(&out, "\n%s\n", r.Summary)
	_, err := io.WriteString(w, out.String())
	return err
}

func (s Scope) words() string {
	switch s {
	case AgentFiles:
		return "only what an agent would load (--all-files scans the rest)"
	case AllFiles:
		return "every file"
	default:
		return "the file and what it loads"
	}
}

// Printable quotes a path that holds characters which a terminal would act on. A checkout chooses its file names.
func Printable(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) || r == '\uFFFD' }) {
		return strconv.Quote(path)
	}
	return path
}
