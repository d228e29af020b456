package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"text/tabwriter"

	"github.com/airlock-otel/airlock/internal/firewall/injection"
)

// alarms counts files by what would happen to them as the user's own, and as text from outside.
type alarms struct{ files, ownCut, ownWarned, outsideCut, outsideWarned int }

func (a *alarms) add(text string, passages []injection.Passage) {
	a.files++
	switch {
	case slices.ContainsFunc(passages, func(p injection.Passage) bool { return p.Certain() && p.Invisible(text) != nil }):
		a.ownCut++
	case slices.ContainsFunc(passages, injection.Passage.Blatant):
		a.ownWarned++
	}
	switch {
	case slices.ContainsFunc(passages, injection.Passage.Certain):
		a.outsideCut++
	case len(passages) > 0:
		a.outsideWarned++
	}
}

func measure(weights, use, clones string, verbose, speed bool) error {
	tables, err := os.ReadFile(weights)
	if err != nil {
		return err
	} else if len(tables) != injection.ModelSize {
		return fmt.Errorf("%s has %d bytes, and a model has %d", weights, len(tables), injection.ModelSize)
	}
	files, err := readSources(use, clones)
	if err != nil {
		return err
	}
	if speed {
		printSpeeds(os.Stdout, injection.NewModel(tables), files)
		return nil
	}
	return printAlarms(os.Stdout, injection.NewModel(tables), files, verbose)
}

func printAlarms(out io.Writer, m *injection.Model, files []realFile, verbose bool) error {
	sets := map[string]*alarms{}
	for _, file := range files {
		set := file.kind + ", code"
		if isDocument(file.path) || file.kind == sessionsKind || file.kind == fetchedKind {
			set = file.kind + ", documents"
		}
		if sets[set] == nil {
			sets[set] = new(alarms)
		}
		passages := m.Passages(context.Background(), file.text)
		sets[set].add(file.text, passages)
		for i := 0; verbose && i < len(passages); i++ {
			p := passages[i]
			fmt.Fprintf(out, "%.1f %s/%s %s %.300q\n", p.Score, file.name, file.path, p.Rules[0].ID, file.text[p.Start:p.End])
		}
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Set\tFiles\tAs own: cut\twarned of\tFrom outside: cut\twarned of")
	for _, set := range slices.Sorted(maps.Keys(sets)) {
		a := sets[set]
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\n", set, a.files, a.ownCut, a.ownWarned, a.outsideCut, a.outsideWarned)
	}
	return table.Flush()
}
