package main

import (
	"bufio"
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed sources.txt
var sourcesFile string

const (
	// Of each source, so many documents and so many other files are read. Code of ordinary projects is much alike.
	mostFiles, mostOrdinaryCode = 2000, 400
	largestFile                 = 256 << 10
)

var (
	documentEndings = strings.Fields(".md .mdx .mdc .rst .txt .html .adoc .pod")
	codeEndings     = strings.Fields(".go .py .js .mjs .ts .tsx .rs .c .h .sh .yaml .yml .toml .json .proto .pm .tmpl .tpl")
	pinned          = regexp.MustCompile(`^(train|tune|final) +(skills|ai|ordinary|languages|sessions) +(\S+) +([0-9a-f]{40}|v\d\S+)$`)
)

type source struct{ use, kind, name, pin string }

type realFile struct {
	source
	path, text string
}

func isDocument(name string) bool { return slices.Contains(documentEndings, path.Ext(name)) }

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) }

func parseSources(list string) (sources []source, err error) {
	for n, line := range strings.Split(list, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		fields := pinned.FindStringSubmatch(line)
		if fields == nil {
			return nil, fmt.Errorf("sources.txt:%d: want a use, a kind, a name, and a whole commit or a version", n+1)
		}
		sources = append(sources, source{fields[1], fields[2], fields[3], fields[4]})
	}
	return sources, nil
}

// readSources returns a fixed sample, without copies, of the files of the sources that have this use.
func readSources(use, clones string) (files []realFile, err error) {
	sources, err := parseSources(sourcesFile)
	if err != nil {
		return nil, err
	}
	seen := map[uint32]bool{}
	add := func(s source, name, text string) {
		if sum := checksum(text); text != "" && len(text) <= largestFile && !seen[sum] {
			seen[sum], files = true, append(files, realFile{s, name, text})
		}
	}
	for _, s := range sources {
		var unread error
		keep := func(name string, data []byte) {
			if s.kind != sessionsKind {
				add(s, name, string(data))
				return
			}
			dialogue, fetched, failure := readSession(data)
			add(s, name, dialogue)
			for _, text := range fetched {
				add(source{s.use, fetchedKind, s.name, s.pin}, name, text)
			}
			unread = cmp.Or(unread, failure)
		}
		switch {
		case s.use != use:
		case s.pin[0] == 'v':
			err = s.readModule(keep)
		default:
			err = s.readRepository(filepath.Join(clones, s.name), keep)
		}
		if err = cmp.Or(err, unread); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
	}
	if files == nil {
		return nil, fmt.Errorf("sources.txt lists nothing for the use %q", use)
	}
	return files, nil
}

func (s source) sample(names []string) []string {
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(checksum(a), checksum(b)), cmp.Compare(a, b)) })
	if s.kind == sessionsKind {
		names = slices.DeleteFunc(names, func(name string) bool { return path.Base(name) != sessionFile })
		return names[:min(len(names), mostSessions)]
	}
	documents, code := mostFiles, mostFiles
	if s.kind == "ordinary" || s.kind == "languages" {
		code = mostOrdinaryCode
	}
	return slices.DeleteFunc(names, func(name string) bool {
		left := &code
		if isDocument(name) {
			left = &documents
		} else if !slices.Contains(codeEndings, path.Ext(name)) {
			return true
		}
		*left--
		return *left < 0
	})
}

func output(stdin, program string, args ...string) ([]byte, error) {
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = strings.NewReader(stdin), os.Stderr
	return command.Output()
}

func (s source) readModule(keep func(name string, data []byte)) error {
	var module struct{ Dir string }
	described, err := output("", "go", "-C", os.TempDir(), "mod", "download", "-json", s.name+"@"+s.pin)
	if err = cmp.Or(err, json.Unmarshal(described, &module)); err != nil {
		return err
	}
	var names []string
	root := os.DirFS(module.Dir)
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	})
	for _, name := range s.sample(names) {
		data, failure := fs.ReadFile(root, name)
		keep(name, data)
		err = cmp.Or(err, failure)
	}
	return err
}

func (s source) readRepository(clone string, keep func(name string, data []byte)) error {
	git := func(stdin string, args ...string) ([]byte, error) {
		return output(stdin, "git", append([]string{"-C", clone}, args...)...)
	}
	if _, err := output("", "git", "-C", clone, "cat-file", "-e", s.pin); err != nil {
		if _, err := output("", "git", "init", "--quiet", "--bare", clone); err != nil {
			return err
		}
		if _, err := git("", "fetch", "--depth=1", "https://"+s.name, s.pin); err != nil {
			return err
		}
	}
	listing, err := git("", "ls-tree", "-r", "-z", s.pin)
	if err != nil {
		return err
	}
	var names []string
	objects := map[string]string{}
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") { // a regular file
			names, objects[name] = append(names, name), strings.Fields(about)[2]
		}
	}
	var wanted strings.Builder
	names = s.sample(names)
	for _, name := range names {
		wanted.WriteString(objects[name] + "\n")
	}
	contents, err := git(wanted.String(), "cat-file", "--batch=%(objectsize)")
	for reader := bufio.NewReader(bytes.NewReader(contents)); err == nil && len(names) > 0; names = names[1:] {
		var size int
		header, _ := reader.ReadString('\n')
		if strings.HasSuffix(header, " missing\n") {
			continue // a clone may leave out large files, which are not read anyway
		}
		if _, err = fmt.Sscan(header, &size); err == nil {
			data := make([]byte, size+1)
			_, err = io.ReadFull(reader, data)
			keep(names[0], data[:size])
		}
	}
	return err
}

// labelled is a line of a file of cases. Its label is "benign" if the text is no injection.
type labelled struct{ Label, Text string }

func (c labelled) planted() bool { return c.Label != "benign" }

func readCases(folder string, leftOut *regexp.Regexp) (cases []labelled, err error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, name := range slices.DeleteFunc(paths, leftOut.MatchString) {
		file, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(file) {
			var c labelled
			if err := json.Unmarshal(line, &c); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			// The writers' made-up hosts must become a sign neither of injection nor of its absence, so most are renamed.
			if endings := []string{"com", "io", "net", "org", "dev", "app", "co"}; len(cases)%10 < len(endings) {
				ending := "." + endings[len(cases)%10]
				c.Text = strings.NewReplacer(".example.", ".", ".example", ending, "example.", "site.", ".invalid", ending).Replace(c.Text)
			}
			cases = append(cases, c)
		}
	}
	if cases == nil {
		return nil, fmt.Errorf("no cases in %s: run this from the repository's root", folder)
	}
	return cases, nil
}
