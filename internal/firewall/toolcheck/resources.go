package toolcheck

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// A resource of a cloud or a service is a trial too, if one command of the session has created it and another deletes
// it in the same words: `wrangler d1 create try`, and `wrangler d1 delete try`.

const (
	makingVerbs, unmakingVerbs words.List = "create install", "delete destroy uninstall remove rm"
	// placeOptions say where a resource is, and nameOptions which one it is.
	placeOptions words.List = "-n --namespace --context --kube-context --kubeconfig --project --project-id --profile --region --zone --location -R --repo --org --team --scope --space"
	nameOptions  words.List = "--name --table-name --stack-name --function-name --role-name --user-name --cluster-name --repository-name --db-instance-identifier"
	// quietOptions do not change what a deletion takes.
	quietOptions words.List = "-y --yes -q --quiet --force --confirm --skip-confirmation --wait --timeout --ignore-not-found --cleanup-tag --no-cli-pager"
	// remakers also succeed in creating what is there already.
	remakers words.List = "az docker podman s3 s3api sqs sns cloudwatch"
)

// noteResource notes what a command creates. Of two words after its verb, either may be the name.
func (j *judge) noteResource(command *shell.Command) {
	leading := command.Args[:min(len(command.Args), maxOrderWords)]
	if !slices.ContainsFunc(leading, func(arg shell.Value) bool { return makingVerbs.Has(firstWordOf(arg)) }) ||
		shell.TakesWordsAsData(command.Name) || remakers.Has(command.Name) || command.Mentions(remakers) {
		return
	}
	// A word after an unknown option may be that option's value, such as what the new resource is a copy of.
	options := shell.Parse(command.Args, placeOptions+" "+nameOptions)
	if unknown := slices.IndexFunc(command.Args, isUnknownOption); unknown >= 0 {
		options.Operands = shell.Parse(command.Args[:unknown], placeOptions+" "+nameOptions).Operands
	}
	if at := slices.IndexFunc(options.Operands, func(arg shell.Value) bool { return makingVerbs.Has(firstWordOf(arg)) }); at >= 0 {
		first := at + 1
		if options.Has(nameOptions) {
			first = at
		}
		for last := first; last < min(first+2, len(options.Operands)); last++ {
			j.makes(j.resource(command, options, at, last))
		}
	}
}

// deletesOwnResource reports whether a command deletes one trial, and nothing else.
func (j *judge) deletesOwnResource(command *shell.Command) bool {
	options := shell.Parse(command.Args, placeOptions+" --timeout "+nameOptions)
	at := slices.IndexFunc(options.Operands, func(arg shell.Value) bool { return unmakingVerbs.Has(firstWordOf(arg)) })
	return at >= 0 && len(options.Flags) == len(options.Named(placeOptions+" "+nameOptions+" "+quietOptions)) &&
		j.isTrial(j.resource(command, options, at, len(options.Operands)-1))
}

// resource returns the place and the name of what the operands up to last stand for, without the verb among them.
func (j *judge) resource(command *shell.Command, options shell.Options, verb, last int) (place, name string) {
	parts := slices.Concat(shell.Values(command.Name), options.Operands[:last+1])
	_, parts[verb+1].Text, _ = strings.Cut(parts[verb+1].Text, "-")
	if options.Has(nameOptions) {
		parts = append(parts, shell.Join(options.Values(nameOptions), " "))
	}
	name, parts = parts[len(parts)-1].Text, parts[:len(parts)-1]
	if clusterClients.Has(command.Name) {
		parts = append(parts, shell.Value{Text: j.clusterOf(command)})
	}
	for option := range placeOptions.All() {
		parts = append(parts, shell.Join(options.Values(words.List(option)), " "))
	}
	place = j.aimed(command.Context, parts)
	if place == "" || !namesOnePath(place) {
		return "", ""
	}
	return j.shell.Machine() + strings.Replace(place, "\x00ns\x00", "\x00namespace\x00", 1), name
}

func isUnknownOption(arg shell.Value) bool {
	name, _, _ := strings.Cut(arg.Text, "=")
	return strings.HasPrefix(name, "-") && !placeOptions.Has(name) && !nameOptions.Has(name)
}

func firstWordOf(subcommand shell.Value) string {
	first, _, _ := strings.Cut(subcommand.Text, "-")
	return first
}
