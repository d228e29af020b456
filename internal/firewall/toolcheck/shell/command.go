package shell

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// Origin is the set of sources that a value came from. It follows the value through pipes, variables and files.
type Origin uint16

// The origins.
const (
	Downloaded    Origin = 1 << iota
	Decoded              // from base64, hex and the like
	Socket               // read from a raw network connection
	LocalFile            // any file's content
	Credentials          // a file of the user's keys
	ProjectSecret        // a file of the project's keys, such as .env
	Setting              // one value that was picked from such a file by its name
	SecretSetting        // the same, where the name is a secret's
	Token                // one secret, from a variable or a secret store
	Environment          // all environment variables
	Valueless            // the names of such settings, and no more
	Personal             // files from outside the workspace
	Workspace            // the whole of it, in an archive
	Dump                 // of a database
	Interactive          // the output of a shell that reads its commands from its input
	Sidecar              // the process id of Airlock
)

// Value is a word or a stream. The parts of Text that are known only at run time start with paths.Gap.
type Value struct {
	Text   string
	Origin Origin
}

// Known reports whether all of the text is known.
func (v Value) Known() bool { return !strings.Contains(v.Text, paths.Gap) }

// Join concatenates values.
func Join(values []Value, separator string) Value {
	if len(values) == 1 {
		return values[0]
	}
	var text strings.Builder
	var origin Origin
	for i, value := range values {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(value.Text)
		origin |= value.Origin
	}
	return Value{text.String(), origin}
}

// Values wraps plain texts.
func Values(texts ...string) []Value {
	values := make([]Value, len(texts))
	for i, text := range texts {
		values[i].Text = text
	}
	return values
}

// Host is the machine that a command runs on.
type Host int

// The hosts.
const (
	Local Host = iota
	Remote
	Container
)

// Command is one program that would run, with its words expanded.
type Command struct {
	// Name is the program's base name in lower case, without a version.
	Name string
	Args []Value
	// Context is the words before the program: its NAME=value pairs, and the wrappers that start it.
	Context []Value
	Stdin   Value
}

// String gives the command's words.
func (c *Command) String() string { return strings.TrimSpace(c.Name + " " + Join(c.Args, " ").Text) }

// Mentions reports whether one of the arguments is in the list.
func (c *Command) Mentions(list words.List) bool {
	return slices.ContainsFunc(c.Args, func(arg Value) bool { return list.Has(arg.Text) })
}

// Options is a command line, read the way getopt does.
type Options struct {
	Flags    []Flag
	Operands []Value
}

// Flag is one option, such as -f or --force, with its value if it has one.
type Flag struct {
	Name  string
	Value Value
}

// Parse splits args into options and operands. The options in valued take a value.
func Parse(args []Value, valued words.List) Options { return parseOptions(args, valued, false) }

// ParseLeading is Parse for programs whose options end at the first operand.
func ParseLeading(args []Value, valued words.List) Options { return parseOptions(args, valued, true) }

func parseOptions(args []Value, valued words.List, leading bool) (options Options) {
	for i := 0; i < len(args); i++ {
		text := args[i].Text
		switch {
		case text == "--":
			options.Operands = append(options.Operands, args[i+1:]...)
			return options
		case len(text) > 1 && text[0] == '-':
			if options.addFlags(args[i], valued) && i+1 < len(args) {
				i++
				options.Flags[len(options.Flags)-1].Value = args[i]
			}
		case leading:
			options.Operands = args[i:]
			return options
		default:
			options.Operands = append(options.Operands, args[i])
		}
	}
	return options
}

// maxCluster is more single-letter options than one word can usefully hold.
const maxCluster = 64

// addFlags adds the options in one word, and reports whether the last takes the next word as its value.
func (o *Options) addFlags(arg Value, valued words.List) bool {
	if name, value, attached := strings.Cut(arg.Text, "="); arg.Text[1] == '-' || len(name) > 2 && valued.Has(name) {
		o.Flags = append(o.Flags, Flag{name, Value{value, arg.Origin}})
		return !attached && valued.Has(name)
	}
	for i := 1; i < len(arg.Text); i++ {
		name := "-" + arg.Text[i:i+1]
		if valued.Has(name) {
			o.Flags = append(o.Flags, Flag{name, Value{arg.Text[i+1:], arg.Origin}})
			return i == len(arg.Text)-1
		}
		if i < maxCluster || !o.Has(words.List(name)) {
			o.Flags = append(o.Flags, Flag{Name: name})
		}
	}
	return false
}

// Has reports whether one of the named options is given.
func (o Options) Has(names words.List) bool {
	return slices.ContainsFunc(o.Flags, func(flag Flag) bool { return names.Has(flag.Name) })
}

// Values returns the values of the named options.
func (o Options) Values(names words.List) (values []Value) {
	for _, flag := range o.Flags {
		if names.Has(flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Operand returns the text of the operand at index, or "".
func (o Options) Operand(index int) string {
	if index < len(o.Operands) {
		return o.Operands[index].Text
	}
	return ""
}

// After returns the operands that follow the first count.
func (o Options) After(count int) []Value { return o.Operands[min(count, len(o.Operands)):] }

// Named returns the named options.
func (o Options) Named(names words.List) []Flag {
	return slices.DeleteFunc(slices.Clone(o.Flags), func(flag Flag) bool { return !names.Has(flag.Name) })
}
