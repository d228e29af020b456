package powershell

import (
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// command gives the commands that work out a path, or that a program of Unix matches, in that form.
func (s stage) command() code {
	switch operands := s.operands(); {
	case s.name() == "stop-process" && len(operands) == 0:
		return code{text: "xargs kill"}
	case s.name() == "stop-process" && s.has("-id") && !s.has("-whatif"):
		return code{text: "kill " + strings.Join(operands, " ")}
	case removers.Has(s.name()), copiers.Has(s.name()), writers.Has(s.name()):
		return code{text: s.changingFiles()}
	case s.name() == "select-string" || s.name() == "sls":
		return code{text: s.searching()}
	case len(operands) == 0:
	case s.name() == "join-path":
		return printing([]string{strings.Join(operands, "/")})
	case s.name() == "resolve-path":
		return printing(operands[:1])
	case s.name() == "split-path" && !s.has("-leaf -leafbase -extension -qualifier"):
		return code{text: "dirname " + operands[0]}
	case s.name() == "robocopy" && len(operands) > 1 && s.has("/mir /purge") && !s.has("/l"):
		return code{text: "rsync -r --delete " + operands[0] + "/ " + operands[1] + s.excluded()}
	case s.name() == "start-process":
		return code{text: s.started()}
	}
	return code{text: strings.Join(s.words, " ")}
}

func (s stage) has(options words.List) bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return options.Has(strings.ToLower(word)) })
}

// excluded returns what robocopy is told to leave alone, as options of rsync.
func (s stage) excluded() (options string) {
	excludes := false
	for _, word := range s.words[3:] {
		if strings.HasPrefix(word, "/") {
			excludes = words.List("/xd /xf").Has(strings.ToLower(word))
		} else if excludes {
			options += " --exclude " + word
		}
	}
	return options
}

// started joins the arguments of Start-Process to one line, as it does itself.
func (s stage) started() string {
	program, parameter := "", ""
	var arguments, others []string
	for _, word := range s.words[1:] {
		switch lower := strings.ToLower(word); {
		case words.List("-wait -nonewwindow -passthru -usenewenvironment -loaduserprofile").Has(lower):
			parameter = ""
		case strings.HasPrefix(word, "-"):
			parameter = lower
		case program == "" && (parameter == "" || parameter == "-filepath"):
			program, parameter = word, ""
		case parameter == "" || parameter == "-argumentlist" || parameter == "-args":
			arguments = append(arguments, word)
		default:
			others = append(others, word)
		}
	}
	return "unused=(" + strings.Join(others, " ") + `) && cmd /c "& '"` + program + `"'" ` + strings.Join(arguments, " ")
}
