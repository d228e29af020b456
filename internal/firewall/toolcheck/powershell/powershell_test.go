package powershell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"mvdan.cc/sh/v3/syntax"
)

var scripts = []string{
	"$lines = [System.Collections.Generic.List[string]]::new()\r\n[IO.File]::ReadAllLines($path) | ForEach-Object { [void]$lines.Add($_) }",
	"for ($i = $lines.Count - 1; $i -ge 0; $i--) {\n  if ($lines[$i] -eq '  ]]') { $lines.RemoveAt($i) } elseif (-not $done) { break } else { $n++ }\n}",
	`$body = @{ id = 1; params = @{ names = @('a', 'it''s') } } | ConvertTo-Json; "sent $($body.Length) of ${total}: ""ok"""`,
	"$text = @\"\n$name isn't `$here\n\"@\nswitch ($kind) { 'a' { 1 } default { throw \"no\" } } <# a comment #>",
	`$id = if ($row.ID -gt 9) { [int]$row.ID - 9 } else { 0 }; $seen[$id] += 1; '{0:D2}' -f $id`,
	`& "C:\Program Files\Git\bin\git.exe" log --format=%h *> $null; do { Start-Sleep 1 } while ($true)`,
	`$p = @{ Path = [Environment]::GetFolderPath('Desktop') }; gci @p | % { $_.Delete() }; Start-Process a -Args:b; robocopy a b /MIR /XD c`,
	strings.Repeat("$a = @{ b = ", 20) + "1" + strings.Repeat("}", 20),
	strings.Repeat("gci (", 20) + "'a'" + strings.Repeat(") | ri", 20),
}

func TestTheResultIsShell(t *testing.T) {
	for _, text := range scripts {
		script, whole := ToShell(text)
		_, err := syntax.NewParser().Parse(strings.NewReader(script), "")
		require.NoError(t, err, script)
		assert.True(t, whole)
	}
}

func FuzzTheResultGrowsNoFasterThanTheText(f *testing.F) {
	for _, text := range scripts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Signs(text)
		script, _ := ToShell(text)
		assert.LessOrEqual(t, len(script), 64*(len(text)+1))
	})
}
