package loss

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	// toolFolders hold only what a tool can make again.
	toolFolders words.List = `node_modules bower_components jspm_packages __pycache__ __snapshots__ __generated__ .venv .tox .nox .eggs
		*.egg-info *.dist-info site-packages .*cache .next .nuxt .output .svelte-kit .astro .turbo .vite .angular .docusaurus .expo
		.nx .nyc_output .gradle .dart_tool .build .stack-work .terraform .serverless .aws-sam .ipynb_checkpoints .hypothesis
		.pnpm-store .swc .cxx deriveddata dist-newstyle elm-stuff zig-out cmakefiles cmake-build-* cdk.out htmlcov
		storybook-static playwright-report test-results .playwright-mcp`
	// outputFolders do so too, unless git tracks files in them.
	outputFolders words.List = `build _build build-* dist dist-* out target obj coverage tmp .tmp temp .temp scratch generated gen
		_site venv cache logs`
	// ignoredFolders do so where git ignores them.
	ignoredFolders words.List = `bin lib es esm cjs pkg vendor deps _deps third_party pods env site public static staticfiles release
		debug log reports artifacts *cache* *-build *_build *-dist .yarn .bundle .vercel .netlify .wrangler .idea .vs .direnv`

	// outputFiles are made by tools, or are copies of a file beside them.
	outputFiles words.List = `*.o *.a *.so *.dylib *.dll *.exe *.obj *.class *.jar *.war *.pyc *.pyo *.beam *.wasm *.whl *.map
		*.min.js *.min.css *.tsbuildinfo *.log *.log.* *.out *.prof *.hprof *.pprof *.test *.gcda *.gcno *.lcov lcov.info .coverage .coverage.*
		coverage.* junit*.xml *.aux *.bbl *.blg *.fls *.fdb_latexmk *.toc *.synctex.gz *.tmp *.temp *.pid *.swp *.swo *~ *.orig *.rej *.bak *-e .ds_store thumbs.db .*cache
		*.lock *.lockb *-lock.* *.lock.* go.sum go.work.sum *.snap *.snap.new *.pb.* *_pb2* *.gen.* *_gen.* *generated.* *.g.dart next-env.d.ts
		erl_crash.dump cmakecache.txt compile_commands.json *.profraw *.profdata tfplan *.tfplan test.db test_*.db *_test.db test.sqlite* test_*.sqlite* *_test.sqlite*`

	resultWords words.List = `out output outputs result results report log logs err errors stdout stderr tmp temp debug trace diff patch
		response snapshot screenshot bench benchmark profile lint schema types openapi swagger requirements bundle bin svg html`

	// preciousFiles are what people keep out of git because it is secret, or theirs alone.
	preciousFiles words.List = `.env .env.* *.env .envrc .dev.vars *.local *.local.* local.* local_settings.* *secret* *credential* *.pem *.key *.p12 *.pfx
		*.jks *.keystore key.properties keystore.properties id_rsa id_ed25519 *.tfstate *.tfvars *.db *.sqlite *.sqlite3 *.duckdb *.dump`
	preciousFolders words.List = "data uploads media backup backups notes secrets pgdata checkpoints"
	templateFiles   words.List = "*example* *sample* *template* *.dist"
)

// DotenvFiles are the usual files of a project's own settings.
const DotenvFiles words.List = ".env .env.local .env.production .env.staging .env.development"

// Precious reports whether a file's name says that it holds secrets, local settings or a database.
func Precious(name string) bool {
	base := strings.ToLower(path.Base(name))
	return preciousFiles.Matches(base) && !IsTemplate(base) && !strings.Contains(base, "test")
}

// IsTemplate reports whether a file's name says that it is there to be copied and filled in.
func IsTemplate(name string) bool { return templateFiles.Matches(strings.ToLower(path.Base(name))) }

// Disposable reports whether a path, below the top of a project, can be made again whatever git says of it.
func Disposable(name string) bool {
	return outputFiles.Matches(strings.ToLower(path.Base(name))) || InToolFolder(name)
}

// InDataFolder reports whether a path, below the top of a project, lies where people keep what is theirs alone.
func InDataFolder(name string) bool { return hasPart(path.Dir(name), preciousFolders) }

// InToolFolder reports whether a path, below the top of a project, is or lies in a folder of packages or caches.
func InToolFolder(name string) bool { return hasPart(name, toolFolders) }

// IsNamedForOutput reports whether a folder has a name such as dist.
func IsNamedForOutput(dir string) bool { return outputFolders.Matches(strings.ToLower(path.Base(dir))) }

// IsNamedForResult reports whether a file's name says that it is written anew whenever a program is run.
func IsNamedForResult(file string) bool {
	return resultWords.HasAny(words.Of(path.Base(file))) || isRendered(file)
}

func hasPart(name string, globs words.List) bool {
	return slices.ContainsFunc(strings.Split(strings.ToLower(name), "/"), globs.Matches)
}

// frameworkFolders has, by the file that shows a framework, the folders in which it keeps what it compiles or installs.
var frameworkFolders = map[string]words.List{
	"Gemfile": "public/assets public/packs public/vite vendor/bundle", "artisan": "bootstrap/cache storage/framework", "mix.exs": "cover",
}

func inFrameworkFolder(name string) bool {
	for sign, folders := range frameworkFolders {
		for folder := range folders.All() {
			if project, _, found := strings.Cut(name+"/", "/"+folder+"/"); found && exists(project+"/"+sign) {
				return true
			}
		}
	}
	return false
}

// isOutputFolder judges a folder that holds no tracked file.
func isOutputFolder(dir string, state gitstate.State) bool {
	base := strings.ToLower(path.Base(dir))
	return toolFolders.Matches(base) || IsNamedForOutput(dir) || state == gitstate.Ignored && (ignoredFolders.Matches(base) || inFrameworkFolder(dir)) ||
		exists(dir+"/CACHEDIR.TAG") || exists(dir+"/pyvenv.cfg") || exists(dir+"/CMakeCache.txt")
}

// isToolState reports whether a file, below the top of a project, is a marker or a note that a tool keeps for itself.
func isToolState(name string, size int64) bool {
	base := strings.ToLower(path.Base(name))
	return size < 4<<10 && strings.HasPrefix(name, "/.") && strings.Count(name, "/") > 1 && !Precious(name) && !places.Loads(name) &&
		words.List("active state session status marker lock").HasAny(words.Of(base)) && (path.Ext(base) == "" || path.Ext(base) == ".json")
}

// saysGenerated matches what a tool writes of its own output, and not a remark on something else.
var saysGenerated = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)@generated|^\W*auto-?generated|(file|code|this) (is |was |has been )?(an )?(auto-?|automatically )generated|` +
		`auto-?generated (by|from|with|file|code)|do not edit(\W*$|[.!:,;]| (this|it|manually|by hand|directly|below)\b| -)`)
})

// isMade reports whether a file is a program, says that it was generated, or was compiled from one beside it.
func isMade(file string, state gitstate.State) bool {
	for _, pair := range [][2]string{{".js", ".ts"}, {".js", ".tsx"}, {".d.ts", ".ts"}, {".css", ".scss"}, {".pdf", ".tex"}} {
		if stem, found := strings.CutSuffix(file, pair[0]); found && state == gitstate.Ignored && exists(stem+pair[1]) {
			return true
		}
	}
	head := regularfile.Text(file, 256)
	return isCompiled(head) || !Precious(file) && saysGenerated().MatchString(head)
}

func isCompiled(head string) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90"}, func(mark string) bool { return strings.HasPrefix(head, mark) })
}

// IsProgram reports whether a file is compiled or only a link, and so is no script that somebody wrote there.
func IsProgram(file string) bool {
	_, err := os.Readlink(file)
	return err == nil || isCompiled(regularfile.Text(file, 4))
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}
