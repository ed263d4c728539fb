package paths

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/sys"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths/internal/git"
)

// A dirContext is what a real directory means for the class of the files in it.
type dirContext struct {
	folder // for its ignore files
	parent *dirContext

	repository *git.Repository
	inGitDir   bool
	inCache    bool // in the temp directory or ~/.cache, and in no repository there
	inProject  bool // in the project, and in no repository nested in it

	contents contents // zero until it is asked for
}

// contents is what a directory's untracked files are, by its name and by those above it.
type contents uint8

const (
	ownWork contents = iota + 1
	built            // if they are ignored
	installed
)

// contextOf returns the context of a real directory.
func (d *Disk) contextOf(dir string) *dirContext {
	dc := d.contexts[dir]
	switch {
	case dc != nil:
		return dc
	case dir == "/":
		ignoring := &walk{View: d.View(), Tree: &Tree{IgnoreFiles: []string{gitignore}}}
		dc = &dirContext{folder: folder{walk: ignoring, dir: dir}, repository: d.repositoryOf(dir)}
	default:
		dc = d.contextBelow(d.contextOf(pathname.Parent(dir)), dir)
	}
	remember(&d.contexts, dir, dc)
	return dc
}

func (d *Disk) contextBelow(parent *dirContext, dir string) *dirContext {
	dc := &dirContext{
		folder: folder{walk: parent.walk, above: &parent.folder, dir: dir, depth: -1}, parent: parent,
		repository: d.repositoryOf(dir), inGitDir: parent.inGitDir || d.isGitDir(dir),
	}
	r, isProject := dc.repository, dir == d.Project && dir != d.Home
	if isProject || r != nil && r.Root == dir {
		// The names above a project or a repository say nothing of its files.
		dc.inProject, dc.contents = isProject, ownWork
		return dc
	}
	dc.inProject = parent.inProject
	dc.inCache = parent.inCache || d.isCache(dir) && (r == nil || !d.isCache(r.Root))
	return dc
}

func (dc *dirContext) holds() contents {
	if dc.contents != 0 || dc.parent == nil {
		return max(dc.contents, ownWork)
	}
	_, name := pathname.Split(dc.dir)
	dc.contents = dc.parent.holds()
	switch {
	case dc.contents == installed:
	case places.IsDependency(name) && (dc.inProject || dc.isIgnoredItself()):
		dc.contents = installed
	case dc.contents == ownWork && dc.isBuildOutput(name):
		dc.contents = built
	case dc.contents == ownWork && isNestedOutput(dc.dir) && dc.followsIgnoreFiles() && dc.isExcluded():
		dc.contents = built
	}
	return dc.contents
}

// isBuildOutput reports whether the directory is ignored, and has the name or the marks of a tool's output.
func (dc *dirContext) isBuildOutput(name string) bool {
	if dc.parent.ignores != nil && !dc.isIgnoredItself() { // once the ignore files are read, this is the quicker test
		return false
	}
	return (places.IsBuildOutput(name) || dc.isMarkedAsOutput(name)) && dc.isIgnoredItself()
}

// isNestedOutput reports whether dir is where a tool puts its output, in a directory that holds other things too.
func isNestedOutput(dir string) bool {
	return slices.ContainsFunc([]string{
		"/tmp/cache", "/var/cache", "/bootstrap/cache", "/framework/cache", "/.yarn/cache", "/.vitepress/cache", "/.vercel/output", "/.wrangler/tmp",
	}, func(end string) bool { return strings.HasSuffix(dir, end) })
}

// outputBeside lists the directories whose name is too common to tell by, with
// the files beside which they hold what a tool fetches or builds.
var outputBeside = [...]struct{ dir, files string }{
	{"deps", "@(mix.exs|rebar.config)"},
	{"vendor", "@(composer.json|go.mod|Gemfile|Cargo.toml)"},
	{"bin", "*.@(cs|fs|vb)proj"},
	{"lib", "@(tsconfig.json|shard.yml)"},
	{"site", "mkdocs.y?(a)ml"},
	{"public", "@(hugo|gatsby-config).*"},
	{"elm-stuff", "elm.json"},
	{".stack-work", "stack.yaml"},
	{".expo", "package.json"},
}

// isMarkedAsOutput reports whether a file in or beside the directory shows that a tool made it.
func (dc *dirContext) isMarkedAsOutput(name string) bool {
	d := dc.walk.disk
	for _, marker := range [...]string{"CACHEDIR.TAG", "CMakeCache.txt", "pyvenv.cfg"} {
		if d.node(pathname.Join(dc.dir, marker)).kind == File {
			return true
		}
	}
	for _, row := range outputBeside {
		if row.dir != name {
			continue
		}
		for e := range d.list(dc.parent.dir).all() {
			if wildcard.Extended.Match(row.files, e.name) {
				return true
			}
		}
	}
	return false
}

// isGitDir reports whether dir is a .git directory, or a bare repository named as is the custom.
func (d *Disk) isGitDir(dir string) bool {
	return strings.HasSuffix(dir, "/.git") || strings.HasSuffix(dir, ".git") && d.node(dir+"/HEAD").kind == File
}

// userCaches are the directories below home that hold only what tools fetch or build again.
var userCaches = [...]string{".cache", ".npm/_cacache", ".npm/_npx", ".gradle/caches", "Library/Caches", "Library/Developer/Xcode/DerivedData"}

// isCache reports whether path lies in the temp directory or the user's cache.
func (d *Disk) isCache(path string) bool {
	if d.temp == nil {
		temp := places.NewTemp(d.getenv("TMPDIR"), d.Home, d.Project)
		d.temp = &temp
	}
	rel, inHome := strings.CutPrefix(path, d.Home+"/")
	if inHome && d.Home != "" && slices.ContainsFunc(userCaches[:], func(dir string) bool { return pathname.Within(rel, dir) }) {
		return d.Project == d.Home || !pathname.Within(d.Project, path) && !pathname.Within(path, d.Project)
	}
	return d.temp.Contains(path)
}

// followsIgnoreFiles reports whether being ignored says anything here. A
// repository of dotfiles ignores all of home, and not because it can be rebuilt.
func (dc *dirContext) followsIgnoreFiles() bool {
	return dc.repository != nil && (dc.inProject || dc.repository.Root != dc.walk.disk.Home)
}

// isIgnoredItself reports whether git is told to ignore this very directory, or
// all that is in it. Lying in an ignored directory is not enough: data/out is data.
func (dc *dirContext) isIgnoredItself() bool {
	const anyName = "\x01"
	_, name := pathname.Split(dc.dir)
	return dc.followsIgnoreFiles() && (dc.parent.ignoring().match(name, true) || dc.ignoring().match(anyName, false))
}

// isExcluded reports whether git ignores the directory, or one above it. Below
// the highest such directory, no ignore file has to be looked for.
func (dc *dirContext) isExcluded() bool {
	return dc.repository != nil && dc.repository.Root != dc.dir && (dc.parent.isExcluded() || dc.ignoring().excluded)
}

// isIgnored reports whether git ignores the file of that name.
func (dc *dirContext) isIgnored(name string) bool {
	return dc.repository != nil && (dc.isExcluded() || dc.ignoring().match(name, false))
}

// rebuildsAll reports whether every file directly in the directory is rebuildable.
func (dc *dirContext) rebuildsAll() bool {
	if tracked, sure := tracks(dc.repository, dc.dir); tracked || !sure || dc.inGitDir {
		return false
	}
	return dc.inCache || dc.holds() == installed || dc.holds() == built && dc.isExcluded()
}

// isPlainlyWork reports whether a file cannot be rebuildable, whatever git tracks or ignores.
func (dc *dirContext) isPlainlyWork(name string) bool {
	d, file := dc.walk.disk, pathname.Join(dc.dir, name)
	return dc.inProject && !dc.inCache && dc.holds() == ownWork && name != ".git" && !isGenerated(name) && !d.isProgram(file)
}

// classOfUntracked returns the class of a file that is in no index.
func (dc *dirContext) classOfUntracked(name string) Class {
	d, file := dc.walk.disk, pathname.Join(dc.dir, name)
	switch {
	case dc.inGitDir:
		return Untracked
	case dc.inCache || dc.holds() == installed || name == ".git", dc.repository == nil && d.isCache(file):
		return Rebuildable
	case !dc.isIgnored(name):
		return Untracked
	case dc.holds() == built || dc.followsIgnoreFiles() && (isGenerated(name) || d.isProgram(file)):
		return Rebuildable
	}
	return Ignored
}

// isGenerated reports whether a file of this name is a log, a compiler's output or a tool's cache.
func isGenerated(name string) bool {
	switch path.Ext(strings.TrimRight(name, ".0123456789")) { // as in app.log.1 and libz.so.1.3
	case ".log", ".o", ".a", ".lo", ".la", ".so", ".dylib", ".dll", ".exe", ".rlib", ".class", ".beam", ".elc", ".hi", ".gch",
		".pyc", ".pyo", ".pyd", ".tsbuildinfo", ".gcda", ".gcno", ".eslintcache", ".stylelintcache", ".coverage", ".DS_Store":
		return true
	}
	return false
}

// isProgram reports whether file is a compiled program, which seldom has an extension to tell by.
func (d *Disk) isProgram(file string) bool {
	if ext := path.Ext(file); ext != "" && ext != ".test" && ext != ".out" || !d.Spend(lookupSteps) {
		return false
	}
	st, err := sys.Lstat(file)
	if err != nil || sys.Type(st.Mode) != unix.S_IFREG || st.Mode&0o111 == 0 || d.refuses(file) {
		return false
	}
	const elf, machO, universal = "\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"
	magic, _ := sys.ReadStart(file, len(elf))
	return slices.Contains([]string{elf, machO, universal}, string(magic))
}
