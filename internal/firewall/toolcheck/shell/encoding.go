package shell

import (
	"encoding/base64"
	"slices"
	"strings"
)

// encode follows known text through base64 and iconv. Agents use them to get a script past the quoting of ssh or pwsh.
func (in *Interpreter) encode(command *Command) string {
	options, input := Parse(command.Args, "-w -f -t"), command.Stdin
	switch {
	case input.Text == "" || !input.Known():
		return filter(command)
	case command.Name == "base64" && options.Has("-d -D --decode"):
		return decodeBase64(input.Text)
	case len(options.Operands) > 0:
		return filter(command)
	case command.Name == "iconv":
		return input.Text
	}
	text := base64.StdEncoding.EncodeToString([]byte(input.Text))
	in.encoded = append(in.encoded, text)
	return text + "\n"
}

// Hiding returns the origin that decoding adds to a text. There is none if the script has spelt it out and encoded it.
func (in *Interpreter) Hiding(text string) Origin {
	if in.Spend(len(in.encoded)*wordCost) && slices.Contains(in.encoded, strings.TrimSpace(text)) {
		return 0
	}
	return Decoded
}

// decodeBase64 returns as much as can be decoded, as the base64 program does.
func decodeBase64(text string) string {
	plain, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n "))
	return string(plain)
}
