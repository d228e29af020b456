// Command airlock is the companion of otelcol-airlock: it starts the sidecar, wires agents to it and reads what
// it recorded. Agents run it on every tool call, so it links nothing that is slow to start.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/airlock-otel/airlock/internal/cli"
)

// version is set at link time from builder-config.yaml.
var version = "dev"

func main() {
	if isHook(os.Args[1:]) {
		runHook(os.Args[1:])
		return
	}
	os.Exit(cli.Run(newRootCommand(), os.Args[1:]))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:     "airlock",
		Short:   "Telemetry without content, and a guard rail, for coding agents",
		Version: version,
	}
	root.AddCommand(newHostedCommand(cli.Serve))
	root.AddCommand(newHostedCommand(cli.Report))
	root.AddCommand(newHostedCommand(cli.Setup), newHostedCommand(cli.Doctor))
	root.AddCommand(newTokenCommand())
	root.AddCommand(newHostedCommand(cli.Scan))
	root.AddCommand(newHostedCommand(cli.Explain), newAllowCommand())
	root.AddCommand(newHookCommand(), newDemoCommand())
	root.AddCommand(newDrainCommand())
	root.AddCommand(newRunCommand())
	return root
}
