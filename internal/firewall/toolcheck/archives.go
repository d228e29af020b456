package toolcheck

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"io"
	"os"
	"path"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// maxUnpacked is how much of a tar archive is read for its names.
const maxUnpacked = 64 << 20

// riskExtraction judges the files that an archive on the disk would be unpacked over.
func (j *judge) riskExtraction(a archive) {
	file, dir := j.shell.Abs(a.file), j.places.Follow(j.shell.Abs(a.dir))
	if (a.file == "" || a.file == "-") && j.saved.archived == dir && !a.keeps && len(a.members) == 0 && j.looks() {
		for _, member := range j.saved.members {
			j.riskFiles("unpacks over", member, true, loss.Stake{States: gitstate.Edited})
		}
	}
	if a.keeps || len(a.members) > 0 || j.isReplaceable(dir) || j.shell.Wrote(file) || !paths.IsFile(file) {
		return
	}
	sizes := sync.OnceValue(func() map[string]int64 { return memberSizes(native(file)) })
	j.riskFiles("unpacks over", dir, true, loss.Stake{OnlyPrecious: true, Hits: func(name string) bool {
		size, listed := sizes()[strings.TrimPrefix(name, native(dir))]
		info, err := os.Stat(name)
		return listed && err == nil && info.Size() != size
	}})
}

// memberSizes lists a zip or a tar archive. Each name starts with a slash.
func memberSizes(name string) map[string]int64 {
	sizes := map[string]int64{}
	if zipped, err := zip.OpenReader(name); err == nil {
		defer zipped.Close()
		for _, member := range zipped.File {
			sizes[path.Join("/", member.Name)] = member.FileInfo().Size()
		}
		return sizes
	}
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	var content io.Reader = io.NewSectionReader(file, 0, maxUnpacked)
	if unzipped, err := gzip.NewReader(file); err == nil {
		content = io.LimitReader(unzipped, maxUnpacked)
	}
	for reader := tar.NewReader(content); ; {
		member, err := reader.Next()
		if err != nil {
			return sizes
		}
		sizes[path.Join("/", member.Name)] = member.Size
	}
}

// archive is a tar or zip command line.
type archive struct {
	file, dir string
	members   []shell.Value
	// creates is false for listing and extraction.
	creates, extracts, removes bool
	// keeps says that extraction leaves the files that are there.
	keeps bool
	// flat says that what is in a folder stays out of the archive, as does what is excluded.
	flat     bool
	excluded []shell.Value
}

func parseArchive(command *shell.Command) archive {
	args := command.Args
	switch command.Name {
	case "zip":
		options := shell.Parse(args, "-x -P")
		return archive{
			file: options.Operand(0), members: options.After(1), creates: true, removes: options.Has("-m"),
			flat: !options.Has("-r -R --recurse-paths"), excluded: options.Values("-x"),
		}
	case "7z":
		options := shell.Parse(args, "")
		return archive{file: options.Operand(1), members: options.After(2), creates: options.Operand(0) == "a"}
	case "unzip":
		options := shell.Parse(args, "-d")
		return archive{file: options.Operand(0), members: options.After(1), dir: shell.Join(options.Values("-d"), "").Text, extracts: true, keeps: !options.Has("-o")}
	}
	if len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") {
		letters := args[0].Text
		if before, after, found := strings.Cut(letters, "f"); found {
			letters = before + after + "f"
		}
		args = append(shell.Values("-"+letters), args[1:]...)
	}
	options := shell.Parse(args, "-f --file -C --directory --exclude")
	return archive{
		file: shell.Join(options.Values("-f --file"), "").Text, dir: shell.Join(options.Values("-C --directory"), "/").Text,
		members: options.Operands, creates: options.Has("-c -r --create"), extracts: options.Has("-x --extract"),
		removes: options.Has("--remove-files"), keeps: options.Has("-k -O --keep-old-files --skip-old-files --strip-components"),
		excluded: options.Values("--exclude"),
	}
}

func (j *judge) archiving(command *shell.Command, origin shell.Origin) {
	a := parseArchive(command)
	if a.extracts {
		j.riskExtraction(a)
	}
	if a.extracts && a.dir != "" {
		if command.Name == "unzip" && !paths.Within(j.shell.Dir, j.shell.Abs(a.dir)) {
			j.makesFolder(j.shell.Abs(a.dir))
		}
		j.write(path.Join(j.shell.Abs(a.dir), paths.Unknown), paths.Unknown, false)
		if dir := j.shell.Abs(a.dir); path.Base(dir) == ".ssh" {
			j.guard(dir+"/authorized_keys", paths.Unknown)
		}
	}
	if a.creates && a.file != "" && a.file != "-" {
		if command.Name == "tar" && !words.List("*.tar *.tar.* *.tgz *.tbz* *.txz").Matches(a.file) { // its name was left out
			j.riskRewrite(j.shell.Abs(a.file), "", false)
		}
		j.shell.Store(j.shell.Abs(a.file), shell.Value{Text: paths.Unknown, Origin: origin}, true)
	}
	for _, member := range a.members {
		if from := j.shell.Abs(path.Join(a.dir, member.Text)); a.creates {
			j.keep(from, j.shell.Abs(a.file), false, gaps{omits: func(file string) bool {
				below := strings.TrimPrefix(file, path.Dir(native(from)))
				packed := path.Join("/", member.Text, strings.TrimPrefix(file, native(from)))
				if !namesOnePath(from) {
					packed = below
				}
				return a.flat && strings.Count(below, "/") > 1 || isExcluded(packed, a.excluded)
			}})
		}
		if a.removes {
			j.remove(member.Text, true)
		}
	}
}
