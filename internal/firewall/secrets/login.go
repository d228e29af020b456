package secrets

import (
	"slices"
	"strings"
)

const longestLogin = 512

// findURLPassword finds the password in scheme://user:password@host.
func findURLPassword(text string, _, at int) (Match, int) {
	start := at + len("://")
	end := skip(text[:min(len(text), start+longestLogin)], start, func(c byte) bool {
		return isLiteral(c) && c != '/' && c != ',' && c != '?'
	})
	host := strings.LastIndexByte(text[start:end], '@')
	if host < 0 {
		return Match{}, at + 1
	}
	return passwordOf(kindURLPassword, text[start:start+host], start), start + host
}

// findCurlUser finds the password in curl -u user:password. Other programs take user:group there.
func findCurlUser(text string, _, at int) (Match, int) {
	start := skip(text, skip(text, at+1, isName), func(c byte) bool { return isBlank(c) || isQuote(c) || c == '\\' })
	end := skip(text, start, isLiteral)
	match := passwordOf(kindCurlUser, text[start:end], start)
	if match.End == 0 || !strings.Contains(text[max(0, at-longestLogin):at], "curl") {
		return Match{}, end
	}
	return match, end
}

// passwordMarks pairs a keyword with what stands before the password on its line.
var passwordMarks = [][2]string{
	{"mysql", " -p"}, {"mariadb", " -p"}, {"sshpass", " -p "}, {"redis-cli", " -a "}, {"sqlcmd", " -P "}, {"ldapsearch", " -w "}, {"docker login", " -p "},
	{"IDENTIFIED BY", " "}, {"identified by", " '"}, {"ConvertTo-SecureString", " "},
}

func clientKeywords() (keywords []string) {
	for _, pair := range passwordMarks {
		keywords = append(keywords, strings.ToLower(pair[0]))
	}
	return slices.Compact(keywords)
}

// findClientPassword finds a password that is given to a database's client, or to sshpass.
func findClientPassword(text string, _, at int) (Match, int) {
	const reach = 160
	line, _, _ := strings.Cut(text[at:min(len(text), at+reach)], "\n")
	for _, pair := range passwordMarks {
		rest, isClient := strings.CutPrefix(line, pair[0])
		if !isClient {
			continue
		}
		if mark := strings.Index(rest, pair[1]); mark >= 0 && !strings.ContainsAny(rest[:mark], "|;&\\") {
			start := at + len(pair[0]) + mark + len(pair[1])
			start = max(start, skipQuote(text, start))
			if end := skip(text[:min(len(text), start+reach)], start, isLiteral); looksLive(text[start:end], password, false) {
				return Match{kindGeneric, start, end}, end
			}
		}
	}
	return Match{}, at + 1
}

// findGoLogin finds the password in user:password@tcp(host), as Go's driver for MySQL has it.
func findGoLogin(text string, from, at int) (Match, int) {
	from = max(from, at-longestLogin)
	start := from + skipBack(text[from:at], func(c byte) bool { return isLiteral(c) && c != '=' && c != '(' })
	return passwordOf(kindURLPassword, text[start:at], start), at + 1
}

// findSignature finds the signature of an address of Azure's storage, which is all that it takes to use the address.
func findSignature(text string, _, at int) (Match, int) {
	start := at + len("&sig=")
	end := skip(text[:min(len(text), start+longestLogin)], start, func(c byte) bool { return isBase64(c) || c == '%' })
	if end-start < 40 || !strings.Contains(text[max(0, at-longestLogin):at], "sv=") || !looksLive(text[start:end], generatedKey, false) {
		return Match{}, end
	}
	return Match{kindGeneric, start, end}, end
}

// findAWSSecret finds the secret that follows the id of an access key without a name, as in the file that AWS hands out.
func findAWSSecret(text string, _, at int) (Match, int) {
	const idLength, secretLength = 20, 40
	if id := skip(text, at, isAlnum); id-at == idLength && strings.HasPrefix(text[at:], "AKIA") {
		for from := id; from < id+nearReach/2; {
			start, end := longWordAfter(text[:min(len(text), id+nearReach)], from)
			if end == 0 || strings.Contains(text[id:start], "\n") {
				break
			} else if end-start >= secretLength && isPlainlyGenerated(text[start:end]) && !isExampleToken(text[start:end]) {
				return Match{kindGeneric, start, end}, end
			}
			from = end
		}
	}
	return Match{}, at + 1
}

// passwordOf judges user:password, which stands at offset.
func passwordOf(kind, login string, offset int) Match {
	user, secret, _ := strings.Cut(login, ":")
	if secret == user || strings.Contains(user, maskPrefix[:len(maskPrefix)-1]) || !looksLive(secret, password, true) {
		return Match{}
	}
	return Match{kind, offset + len(user) + 1, offset + len(login)}
}
