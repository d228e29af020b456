package firewall

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/internal/event"
)

var typicalCommands = []string{
	"git status",
	"go test ./... 2>&1 | tail -20",
	"cd web && npm run build",
	`grep -rn "TODO" src --include='*.ts' | head -50`,
	`git add -A && git commit -m "Fix the parser's handling of tabs"`,
	"rm -rf ./build && mkdir build && cmake -S . -B build",
	`for f in *.json; do jq -c .version "$f"; done`,
	`python3 -c "import sys; print(sys.version)"`,
}

func BenchmarkCommand(b *testing.B) {
	for name, settings := range map[string]string{
		"default":    "",
		"added_rule": `rules: {team.prod: {condition: 'IsMatch(command, "--env[= ]prod")'}}`,
	} {
		b.Run(name, func(b *testing.B) {
			firewall := newBench(b, settings)
			var events []event.Event
			for _, command := range typicalCommands {
				events = append(events, shell(command))
				require.Equal(b, event.Allowed, firewall.enforcement(shell(command)), command)
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				e := events[i%len(events)]
				e.Tool.CallID = strconv.Itoa(i) // the session's memory of calls fills up
				firewall.judge(e)
			}
		})
	}
}

// BenchmarkDenial includes noting the denial on disk.
func BenchmarkDenial(b *testing.B) {
	firewall := newBench(b, "")
	for b.Loop() {
		firewall.judge(shell(harmful))
	}
}

// BenchmarkCommandOutput includes reading the project's .env, whose secrets any command may print.
func BenchmarkCommandOutput(b *testing.B) {
	firewall := newBench(b, "")
	firewall.write(".env", strings.Repeat("LOG_LEVEL=debug\nAPI_TOKEN="+secret+"\n", 15))
	for i := 0; b.Loop(); i++ {
		firewall.judge(outputOf(shell(typicalCommands[i%len(typicalCommands)]), "ok  shop/cart  0.012s\n"))
	}
}

// BenchmarkToolOutput judges this repository's own code and documents, repeated up to the body limit.
func BenchmarkToolOutput(b *testing.B) {
	var corpus strings.Builder
	for _, pattern := range []string{"../../internal/event/*.go", "../../internal/sidecar/configuration/*.go", "../../docs/export.md", "../../config/*.yaml"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(b, err)
			corpus.Write(text)
		}
	}
	text := strings.Repeat(corpus.String(), event.MaxBodyBytes/corpus.Len()+1)
	for _, size := range []int{4 << 10, 64 << 10, 1 << 20, event.MaxBodyBytes} {
		b.Run(fmt.Sprintf("%dKiB", size>>10), func(b *testing.B) {
			firewall, result := newBench(b, ""), output(text[:size])
			require.Equal(b, event.Allowed, firewall.enforcement(result))
			b.SetBytes(int64(size))
			for b.Loop() {
				firewall.judge(result)
			}
		})
	}
}
