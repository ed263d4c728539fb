package git

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/internal/gitconfig"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// Config is git's settings from all of its files, weakest first.
type Config []gitconfig.Setting

// Get returns the last value of a key that has no subsection, such as "alias.co".
func (c Config) Get(key string) (value string, ok bool) {
	for _, s := range slices.Backward(c) {
		if strings.EqualFold(s.Key, key) {
			return s.Value, true
		}
	}
	return "", false
}

// Config reads the settings that hold in r, or outside any repository if r is
// nil, as git-config(1) describes. Read returns the text of a file, or "".
func (h *Host) Config(r *Repository, read func(path string) string) Config {
	l := configLoader{host: h, repository: r, read: read}
	l.loadAll()
	if l.asksForRemotes { // which may be set after the include that asks
		l.firstPass, l.config, l.files = l.config, nil, 0
		l.loadAll()
	}
	return l.config
}

// ExcludeFiles returns the ignore files that lie outside the working tree, weakest first.
func (r *Repository) ExcludeFiles(c Config) []string {
	global := r.host.inConfigHome("ignore")
	if named, ok := c.Get("core.excludesFile"); ok {
		global = r.host.expand(r.Root, named)
	}
	return []string{global, r.Common() + "/info/exclude"}
}

// inConfigHome returns the path of one of git's files below $XDG_CONFIG_HOME.
func (h *Host) inConfigHome(name string) string {
	if dir := h.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return dir + "/git/" + name
	}
	return h.expand("", "~/.config/git/"+name)
}

// expand makes a path that a setting names absolute. It returns "" for one in an unknown home.
func (h *Host) expand(dir, path string) string {
	switch {
	case path == "" || path[0] == '~' && h.Home == "":
		return ""
	case pathname.Within(path, "~"):
		return h.Home + path[1:]
	}
	return relativeTo(dir, path)
}

type configLoader struct {
	host       *Host
	repository *Repository
	read       func(path string) string

	config         Config
	files          int
	asksForRemotes bool
	firstPass      Config
}

// Git refuses deeper includes. The number of files bounds those that include each other.
const (
	maxIncludeDepth = 10
	maxConfigFiles  = 100
)

func (l *configLoader) loadAll() {
	h := l.host
	if !isTrue(h.Getenv("GIT_CONFIG_NOSYSTEM")) {
		l.load(cmp.Or(h.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), 0)
	}
	if global := h.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		l.load(global, 0)
	} else {
		l.load(h.inConfigHome("config"), 0)
		l.load(h.expand("", "~/.gitconfig"), 0)
	}
	if r := l.repository; r != nil {
		l.load(r.Common()+"/config", 0)
		if value, _ := l.config.Get("extensions.worktreeConfig"); isTrue(value) {
			l.load(r.Dir+"/config.worktree", 0)
		}
	}
	count, _ := strconv.Atoi(h.Getenv("GIT_CONFIG_COUNT"))
	for i := range min(count, maxConfigFiles) {
		n := strconv.Itoa(i)
		l.config = append(l.config, gitconfig.Setting{Key: h.Getenv("GIT_CONFIG_KEY_" + n), Value: h.Getenv("GIT_CONFIG_VALUE_" + n)})
	}
}

func isTrue(value string) bool {
	return !slices.Contains([]string{"", "0", "false", "no", "off"}, strings.ToLower(value))
}

func (l *configLoader) load(file string, depth int) {
	l.files++
	if file == "" || depth > maxIncludeDepth || l.files > maxConfigFiles {
		return
	}
	text := l.read(file)
	l.host.Work.Spend(len(text) / 32)
	for _, s := range gitconfig.Parse(text) {
		l.config = append(l.config, s)
		section, isPath := strings.CutSuffix(s.Key, ".path")
		condition, isConditional := strings.CutPrefix(section, "includeif.")
		if isPath && (section == "include" || isConditional && l.holds(condition, file)) {
			l.load(l.host.expand(pathname.Parent(file), s.Value), depth+1)
		}
	}
}

// holds evaluates the condition of an includeIf in file.
func (l *configLoader) holds(condition, file string) bool {
	keyword, pattern, _ := strings.Cut(condition, ":")
	if pattern, ok := strings.CutPrefix(condition, "hasconfig:remote.*.url:"); ok {
		l.asksForRemotes = true
		return slices.ContainsFunc(l.firstPass, func(s gitconfig.Setting) bool {
			return strings.HasPrefix(s.Key, "remote.") && strings.HasSuffix(s.Key, ".url") && wildcard.Globstar.Match(pattern, s.Value)
		})
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch r := l.repository; {
	case r == nil:
	case keyword == "onbranch":
		return wildcard.Globstar.Match(pattern, r.Branch())
	case keyword == "gitdir":
		return wildcard.Globstar.Match(l.anchor(pattern, file), r.Dir)
	case keyword == "gitdir/i":
		return (wildcard.Globstar | wildcard.FoldCase).Match(l.anchor(pattern, file), r.Dir)
	}
	return false
}

// anchor completes the pattern of a gitdir condition in file.
func (l *configLoader) anchor(pattern, file string) string {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		return wildcard.Escape(l.host.Home) + pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		return wildcard.Escape(pathname.Parent(resolved(file))) + pattern[1:]
	case strings.HasPrefix(pattern, "/"):
		return pattern
	}
	return "**/" + pattern
}
