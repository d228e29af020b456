package shell

import (
	"slices"
	"strings"
)

// followedOptions has the long name of each option of the shell that a verdict depends on, by its letter.
var followedOptions = map[string]string{"e": "errexit", "u": "nounset", "a": "allexport", pipeFail: "pipefail", DotGlob: "dotglob"}

// DotGlob is zsh's letter for the option that lets wildcards match names which start with a dot.
const DotGlob = "4"

// pipeFail stands in for a letter, since that option has none.
const pipeFail = "|"

// HasOption reports whether the script has set an option of the shell, such as "e". One that was set under a condition
// holds only under as many.
func (in *Interpreter) HasOption(letter string) bool {
	conditions := len(in.variables[option+letter]) - 1
	return conditions >= 0 && conditions <= in.Doubt
}

// newShell drops the options and the variables that another shell does not inherit.
func (in *Interpreter) newShell() {
	in.dropUnexported()
	for letter := range followedOptions {
		in.set(option + letter)
	}
}

// setOptions applies the options of `set`, or of a shell that is started, and returns the words after them.
func (in *Interpreter) setOptions(args []Value) []Value {
	for len(args) > 0 && len(args[0].Text) > 1 && args[0].Text != "--" && strings.ContainsAny(args[0].Text[:1], "+-") {
		flags, on := args[0].Text[1:], args[0].Text[0] == '-'
		if args = args[1:]; flags[0] == '-' {
			continue
		}
		for _, letter := range flags {
			if (letter == 'o' || letter == 'O') && len(args) > 0 {
				in.setOption(args[0].Text, on)
				args = args[1:]
			} else {
				in.setOption(followedOptions[string(letter)], on)
			}
		}
	}
	return args
}

// setNamedOptions follows bash's `shopt`, and zsh's `setopt` and `unsetopt`.
func (in *Interpreter) setNamedOptions(command *Command) {
	options := Parse(command.Args, "")
	if command.Name == "shopt" && !options.Has("-s -u") {
		return
	}
	for _, name := range options.Operands {
		in.setOption(name.Text, command.Name == "setopt" || options.Has("-s"))
	}
}

// setOption takes a name as zsh does, where "no" before it turns it around.
func (in *Interpreter) setOption(name string, on bool) {
	name = strings.Replace(strings.ToLower(strings.ReplaceAll(name, "_", "")), "globdots", "dotglob", 1)
	for letter, known := range followedOptions {
		switch wanted := on == (name == known); {
		case name != known && name != "no"+known && "no"+name != known:
		case !wanted:
			in.set(option + letter)
		case !in.HasOption(letter):
			in.set(option+letter, make([]Value, 1+in.Doubt)...)
		}
	}
}

// startShell gives a new process the options on its command line. Those of a script's first line count only where
// the script is started by its name.
func (in *Interpreter) startShell(script string, command *Command) {
	in.newShell()
	if languages()[command.Name].name == "sh" {
		in.setOptions(command.Args)
	} else if line, _, _ := strings.Cut(script, "\n"); strings.HasPrefix(line, "#!") {
		for fields := Values(strings.Fields(line)...); len(fields) > 0; fields = fields[1:] {
			if languages()[programName(fields[0].Text)].name == "sh" {
				in.setOptions(fields[1:])
			}
		}
	}
}

// withoutPluses spells an option that is turned off, such as +u, as other options are.
func withoutPluses(args []Value) []Value {
	args = slices.Clone(args)
	for i, arg := range args {
		if rest, isOff := strings.CutPrefix(arg.Text, "+"); isOff {
			args[i].Text = "-" + strings.ReplaceAll(rest, "n", "x")
		} else if !strings.HasPrefix(arg.Text, "-") && (i == 0 || !strings.HasSuffix(args[i-1].Text, "o")) {
			break
		}
	}
	return args
}
