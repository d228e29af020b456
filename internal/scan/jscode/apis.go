package jscode

import (
	"strings"

	"github.com/airlock-otel/airlock/internal/scan/report"
)

// moduleRule gives the rule for the module that ref belongs to.
func moduleRule(ref string) *report.Rule {
	name, isModule := strings.CutPrefix(ref, modulePrefix)
	if !isModule {
		return nil
	}
	name, _, _ = strings.Cut(name, ".")
	switch name {
	case "child_process", "execa", "shelljs", "cross-spawn", "zx", "node-pty", "tinyexec", "spawn_sync", "process_wrap":
		return &report.Spawn
	case "http", "https", "http2", "net", "tls", "dgram", "dns", "axios", "node-fetch", "cross-fetch", "got", "undici",
		"ws", "ky", "superagent", "request":
		return &report.Network
	case "fs", "fs-extra", "graceful-fs":
		return &report.Filesystem
	}
	return nil
}

// callRule gives the rule for calling or constructing ref.
func callRule(ref string) *report.Rule {
	switch ref {
	case "eval":
		return &report.Eval
	case "Function":
		return &report.NewFunction
	case "node:vm.Script", "node:vm.SourceTextModule", "node:vm.compileFunction", "node:vm.runInContext",
		"node:vm.runInNewContext", "node:vm.runInThisContext", "node:vm.createScript", "node:vm.?", "module._compile":
		return &report.VM
	case "exec", "execSync", "execFile", "execFileSync", "spawn", "spawnSync", "Bun.spawn", "Bun.spawnSync",
		"Deno.Command", "Deno.run", "process.execve", "process.dlopen", "node:cluster.fork":
		return &report.Spawn
	case "fetch", "WebSocket", "XMLHttpRequest", "EventSource", "navigator.sendBeacon", "Bun.fetch", "Bun.connect",
		"Bun.listen", "Bun.serve", "Bun.udpSocket", "Deno.connect":
		return &report.Network
	case "Bun.file", "Bun.write", "Deno.open", "Deno.readTextFile", "Deno.writeTextFile":
		return &report.Filesystem
	case "atob", "btoa":
		return &report.Encoding
	case someGlobal, "Bun.?", "process.?":
		return &report.ComputedGlobal
	case "process.exit", "process.abort", "process.kill", "Deno.exit":
		return &report.Exit
	}
	return moduleRule(ref)
}

// nameRule gives the rule for names that mean the same on any object.
func nameRule(name string) *report.Rule {
	switch name {
	case "execSync", "execFileSync", "spawnSync":
		return &report.Spawn
	case "readFile", "readFileSync", "writeFile", "writeFileSync":
		return &report.Filesystem
	}
	return nil
}

// mentionRule gives the rule for things that count without being called.
func mentionRule(ref string) *report.Rule {
	switch ref {
	case "eval":
		return &report.Eval
	case "Bun.spawn", "Bun.spawnSync":
		return &report.Spawn
	case "process.env", "Bun.env", "Deno.env", "import.meta.env":
		return &report.Environment
	}
	if strings.Contains(ref, ".") && moduleRule(ref) == &report.Filesystem {
		return &report.Filesystem
	}
	return nil
}

func loadsModule(ref string) bool {
	switch ref {
	case "require", "module.require", "require.main.require", "import.meta.require", "process.mainModule.require",
		"process.getBuiltinModule", "process.binding", "node:module._load":
		return true
	}
	return false
}

// watched reports whether ref is, or leads to, something that has a rule.
func watched(ref string) bool {
	return callRule(ref) != nil || mentionRule(ref) != nil || loadsModule(ref) ||
		ref == globalObject || ref == "process" || ref == "Bun" || ref == "Bun.$"
}
