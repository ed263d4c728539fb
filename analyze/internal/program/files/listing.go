package files

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// ListingPrograms show the names of files and facts about them, but not their content.
var ListingPrograms = []program.Entry{
	{
		Names: "ls|gls dir vdir", Run: runLs, Output: lsOutput,
		Options: `-l -a|--all -A|--almost-all -d|--directory -r|--reverse -R|--recursive -I|--ignore=text --hide=text
			-w|--width=text --color?=text --sort=text --time=text --time-style=text --format=text --block-size=text`,
	},
	{
		Names: "eza exa lsd", Run: runLs,
		Options: "-d|--list-dirs -L|--level|--depth=text -I|--ignore-glob=text -s|--sort=text -w|--width=text --time-style=text",
	},
	{
		Names: "tree", Run: runTree,
		Options: "-L=text -P=text -I=text -o=write -H=text -T=text --charset=text --filelimit=text --timefmt=text --sort=text",
	},
	{
		Names: "du|gdu dust ncdu", Run: func(c *program.Call) { ListDirs(c, c.Operands, nil) },
		Options: "-d|--max-depth=text -B|--block-size=text -t|--threshold=text -I=text --exclude=text -X|--exclude-from=read --files0-from=read",
	},
	{Names: "stat|gstat df lsattr getfacl getfattr namei pathchk mountpoint sync", Operands: "text..."},
	{Names: "which whereis", Operands: "text...", Output: Located},
	{Names: "basename|gbasename", Options: "-a|--multiple -s|--suffix=text -z|--zero", Operands: "text...", Output: basenameOutput},
	{Names: "dirname|gdirname", Options: "-z|--zero", Operands: "text...", Output: dirnameOutput},
	{
		Names: "readlink|greadlink", Operands: "text...", Output: readlinkOutput,
		Options: "-f|--canonicalize -e|--canonicalize-existing -m|--canonicalize-missing -z|--zero",
	},
	{
		Names: "realpath|grealpath", Operands: "text...", Output: realpathOutput,
		Options: "-s|--strip|--no-symlinks --relative-to=text --relative-base=text -z|--zero",
	},
}

// ListDirs records a listing of each directory. To name a file only asks whether it is there.
func ListDirs(c *program.Call, words []effect.Word, names []string) {
	for _, w := range c.OrHere(words) {
		if c.IsList(w.Text) {
			w.Text = c.FilterList(w.Text, pick.IsDir)
		}
		if len(names) > 0 || strings.HasSuffix(w.Text, "/") || c.Kind(w.Text)&paths.Dir != 0 {
			c.Record(effect.Access{Op: effect.List, Word: w, Names: names}, true)
		}
	}
}

func runLs(c *program.Call) {
	if !c.Has("-d") {
		ListDirs(c, c.Operands, nil)
	}
}

func runTree(c *program.Call) {
	var names []string
	for w := range c.Values("-P") {
		names = append(names, strings.Split(w.Text, "|")...)
	}
	ListDirs(c, c.Operands, names)
}

// Info returns the size, mode and time of a file on the real disk.
func Info(c *program.Call, name string) (info fs.FileInfo, ok bool) {
	if root := c.Realpath(name); path.IsAbs(root) {
		c.View.Walk(&paths.Tree{Root: root, Enter: pick.Never}, paths.Search{Found: func(e *paths.Entry) bool {
			info, ok = e.Info()
			return false
		}})
	}
	return info, ok
}

// lsOutput works out a listing of bare names.
func lsOutput(c *program.Call) string {
	if c.Has("-l", "-g", "-o", "-n", "-i", "-s", "-m", "-C", "-x", "-R", "-Q", "--format", "--sort") {
		return effect.Unknown
	}
	var files, dirs []string
	for _, w := range c.OrHere(c.Operands) {
		switch kind := c.Kind(w.Text); {
		case c.IsList(w.Text):
			files = append(files, w.Text)
		case program.HasHole(c.Path(w.Text)):
			return effect.Unknown
		case kind == paths.Missing:
		case kind&paths.Dir != 0 && !c.Has("-d"):
			dirs = append(dirs, w.Text)
		default:
			files = append(files, w.Text)
		}
	}
	out := lsNames(c, "", files)
	for _, dir := range dirs {
		if len(c.Operands) > 1 {
			out = append(out, dir+":")
		}
		var names []string
		if c.Has("-a") {
			names = []string{".", ".."}
		}
		hidden := c.Texts("-I", "--hide")
		shown := func(e *paths.Entry) bool {
			return e.Depth > 0 && (e.Name[0] != '.' || c.Has("-a", "-A")) && !pick.MatchAny(hidden, e.Name)
		}
		entries := c.View.ReadDir(c.Path(dir), program.MaxValues+1)
		if len(entries) > program.MaxValues {
			tree := paths.Tree{Enter: func(e *paths.Entry) bool { return e.Depth == 0 }, Pick: shown}
			out = append(out, c.MapList(c.List(dir, true, tree), path.Base))
			continue
		}
		for _, e := range entries {
			if shown(&e) {
				names = append(names, e.Name)
			}
		}
		out = append(out, lsNames(c, dir+"/", names)...)
	}
	return program.JoinLines(out, "\n")
}

// lsNames puts the names in a directory in order, and marks the directories if asked to.
func lsNames(c *program.Call, dir string, names []string) []string {
	rank := make(map[string]int64)
	for _, name := range names {
		if !c.Has("-t", "-S") {
			break
		}
		switch info, ok := Info(c, dir+name); {
		case !ok: // made by this call, so the newest
			rank[name] = 1 << 62
		case c.Has("-S"):
			rank[name] = info.Size()
		default:
			rank[name] = info.ModTime().UnixNano()
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(rank[b], rank[a]), cmp.Compare(a, b)) })
	if c.Has("-r") {
		slices.Reverse(names)
	}
	for i, name := range names {
		if c.Has("-p", "-F") && c.LinkKind(dir+name) == paths.Dir {
			names[i] = strings.TrimSuffix(name, "/") + "/"
		}
	}
	return names
}

// Located is the Output of a search for a program: where PATH has it, or else
// its name in a directory that is not known.
func Located(c *program.Call) string {
	if len(c.Operands) != 1 {
		return effect.Unknown
	}
	name := path.Base(c.Operands[0].Text)
	dirs, _ := c.Getenv("PATH")
	for dir := range strings.SplitSeq(dirs, ":") {
		if file := path.Join(dir, name); path.IsAbs(file) && name == c.Operands[0].Text && c.Kind(file) == paths.File {
			return file + "\n"
		}
	}
	return effect.Unknown + "/" + name + "\n"
}
