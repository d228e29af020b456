package powershell

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// The cmdlets that work on files. A shell would take a parameter such as -Force for five options, -r among them.
const (
	removers words.List = "remove-item ri rm del erase"
	copiers  words.List = "copy-item cpi copy cp move-item mi move mv"
	writers  words.List = "set-content add-content out-file"

	switches words.List = "-recurse -append -whatif -quiet -notmatch"
	// valued are the parameters that take the next word.
	valued words.List = `-path -literalpath -filepath -destination -value -inputobject -erroraction -errorvariable -warningaction
		-encoding -exclude -include -filter -credential -stream -width -pattern -context`
)

// binding has a cmdlet's words by their parameters' full names. Those without one are under "".
type binding map[string][]string

func (s stage) bind() binding {
	bound, open := binding{}, ""
	for _, word := range s.words[1:] {
		if !strings.HasPrefix(word, "-") {
			if bound[open] = append(bound[open], word); !words.List("-path -literalpath -value -pattern").Has(open) {
				open = "" // the others seldom take a list
			}
		} else if open = fullName(word); switches.Has(open) {
			bound[open], open = []string{word}, ""
		}
	}
	return bound
}

// fullName resolves an abbreviation. A very short one may as well be an option of the Unix program with that name.
func fullName(parameter string) string {
	typed, value, _ := strings.Cut(strings.ToLower(parameter), ":")
	switch {
	case strings.Contains(value, "false"):
		return ""
	case typed == "-re" || typed == "--recursive" || strings.Contains(typed, "r") && strings.Trim(typed, "-rfvidap") == "":
		return "-recurse"
	case typed == "-ea":
		return "-erroraction"
	}
	for name := range (switches + " " + valued).All() {
		if len(typed) > len("-ab") && strings.HasPrefix(name, typed) {
			return name
		}
	}
	return ""
}

func (b binding) files() []string {
	return slices.Concat(b["-path"], b["-literalpath"], b["-filepath"], b[""], b["-destination"])
}

// changingFiles gives such a cmdlet with a shell's options, and with its operands in a shell's order.
func (s stage) changingFiles() string {
	bound := s.bind()
	files, value := bound.files(), slices.Concat(bound["-value"], bound["-inputobject"])
	switch last := len(value) - 1; {
	case writers.Has(s.name()) && len(files) > 1 && last < 0:
		files, value = files[:1], files[1:]
	case len(files) == 0 && last > 0:
		files, value = value[last:], value[:last]
	}
	switch text := strings.Join(slices.Concat(s.words[:1], bound.options("-recurse=-r -append=-a"), files), " "); {
	case bound["-whatif"] != nil:
		return ": " + text
	case value != nil:
		return "echo " + strings.Join(value, " ") + " | " + text
	default:
		return text
	}
}

// searching gives Select-String with the options of grep.
func (s stage) searching() string {
	bound, line := s.bind(), []string{"select-string"}
	patterns, files := bound["-pattern"], slices.Concat(bound[""], bound["-path"], bound["-literalpath"])
	if len(patterns) == 0 && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	} else if len(patterns) > 1 && len(files) == 0 {
		files = patterns[len(patterns)-1:] // it may be a file as well as a pattern
	}
	for _, pattern := range patterns {
		line = append(line, "-e", pattern)
	}
	return strings.Join(slices.Concat(line, bound.options("-quiet=-q -notmatch=-v -context=-C1"), files), " ")
}

// options returns the second of each pair whose first is given.
func (b binding) options(pairs words.List) (options []string) {
	for pair := range pairs.All() {
		if parameter, option, _ := strings.Cut(pair, "="); b[parameter] != nil {
			options = append(options, option)
		}
	}
	return options
}
