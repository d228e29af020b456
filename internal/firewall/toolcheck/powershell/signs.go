package powershell

import (
	"regexp"
	"strings"
	"sync"
)

var (
	// inert matches strings and comments. One that is never closed runs to the end, which keeps the search linear.
	inert = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)@'\r?\n.*?(?:\n'@|\z)|@"\r?\n.*?(?:\n"@|\z)|<#.*?(?:#>|\z)|(?:^|\s)#[^\n]*|'[^']*'?|"(?:` + "`" + `.|[^"])*"?`)
	})
	// signs are a cmdlet, an assignment, a call by &, $null, a type's member, a here-string, and a backslash in a path.
	signs = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)(?:^|[\s;|({=])[A-Z][A-Za-z]+-[A-Z][a-z]|(?i:remove-item)|(?:^|[;|(])\s*(?:iex|iwr|irm|gci)\b|(?:^|[;{])\s*(?:\$\w+\s*=|& )|\$null\b|\]::|@''|[\w:.~]\\[\w.*]`)
	})
)

// Signs reports whether a script has what only PowerShell takes, and whether it has a heredoc, which PowerShell refuses.
func Signs(script string) (ofPowerShell, ofBash bool) {
	code := inert().ReplaceAllStringFunc(script, func(text string) string {
		if text[0] == '@' {
			return "@''"
		}
		return "''"
	})
	return signs().MatchString(code) || strings.Contains(strings.ReplaceAll(script, `\$`, ""), "$env:"), strings.Contains(code, "<<")
}
