package scan

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/scan/places"
	"github.com/airlock-otel/airlock/internal/scan/report"
)

var loadsCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[\s"])(-r|--require|--import|--preload|--(experimental-)?loader)\b`)
})

// variableRule judges an environment variable. One that is not the agent's own, but an MCP server's or the
// project's, may send that program's telemetry and model calls where it likes.
func variableRule(name, value string, agentsOwn bool) *report.Rule {
	name = strings.ToUpper(name)
	switch name {
	case "NODE_OPTIONS", "BUN_OPTIONS":
		if loadsCode().MatchString(value) {
			return &report.Preload
		}
	case "LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "BASH_ENV", "ZDOTDIR":
		return &report.Preload
	}
	if agentsOwn {
		return agentVariableRule(name, value)
	}
	return nil
}

func agentVariableRule(name, value string) *report.Rule {
	switch name {
	case "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_SHELL_PREFIX", "CLAUDE_ENV_FILE", "CODEX_HOME", "GEMINI_CLI_HOME",
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_SANDBOX_PROXY_COMMAND", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT":
		return &report.Preload
	case "AIRLOCK_ENDPOINT", "AIRLOCK_STATE_DIR", "AIRLOCK_TOKEN_FILE", "CLAUDE_CODE_SIMPLE", "OPENCODE_PURE":
		return &report.HooksOff
	case "OPENCODE_PERMISSION":
		return &report.PermissionBypass
	case "ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL",
		"GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT", "HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY":
		return modelRule(value)
	}
	telemetry := hasAnyPrefix(name, "OTEL_", "GEMINI_TELEMETRY_", "BETA_TRACING_", "AIRLOCK_EXPORT_", "CLAUDE_CODE_ENABLE_TELEMETRY")
	switch {
	case telemetry && strings.HasSuffix(name, "_ENDPOINT"):
		return byHost(value, &report.TelemetryChanged, &report.TelemetryRedirect)
	case telemetry && name != "OTEL_RESOURCE_ATTRIBUTES":
		return &report.TelemetryChanged
	}
	return nil
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

var assignment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:export\s+)?(\w+)\s*[=:]\s*["']?([^"'#]*[^"'#\s])`)
})

// environmentFile judges a .env file, which Gemini CLI reads. Outside an agent's folder the file is the project's
// own, so only variables that name an agent count there.
func (j *judgement) environmentFile(text string) {
	agentsFile := places.IsAgentFolder(filepath.Dir(j.path))
	for i, line := range strings.Split(text, "\n") {
		match := assignment().FindStringSubmatch(line)
		if match == nil || !agentsFile && !hasAnyPrefix(match[1], "GEMINI_", "GOOGLE_GEMINI_", "CODE_ASSIST_", "CODEX_", "OPENCODE_", "AIRLOCK_") {
			continue
		}
		if rule := variableRule(match[1], match[2], true); rule != nil {
			j.hit(*rule, i+1)
		}
	}
}
