package paths

import (
	"cmp"
	"slices"
	"strings"
)

// A repository is a git working tree.
type repository struct {
	root   string
	gitDir string
	index  gitIndex
}

// Repository returns the root of the git working tree that holds dir.
func (v View) Repository(dir string) (root string, ok bool) {
	if r := v.attached().repositoryOf(dir); r != nil {
		return r.root, true
	}
	return "", false
}

// repositoryOf returns the nearest working tree at or above the resolved path
// on the real disk, or nil.
func (v View) repositoryOf(path string) *repository {
	d := v.disk
	r, ok := d.repositories[path]
	if ok || !d.reaches(path) || len(path) >= maxPath {
		return r
	}
	if r = d.View().repositoryAt(path); r == nil && path != "/" {
		r = v.repositoryOf(parent(path))
	}
	put(&d.repositories, path, r)
	return r
}

func (v View) repositoryAt(root string) *repository {
	git := v.Resolve(join(root, ".git"), true)[0]
	if git.Kind == File { // a linked worktree or a submodule
		if dir, ok := strings.CutPrefix(v.readSetting(git.Path), "gitdir:"); ok {
			git = v.Resolve(v.settingPath(root, dir), true)[0]
		}
	}
	if git.Kind != Dir {
		return nil
	}
	return &repository{root, git.Path, gitIndex{disk: v.disk, path: join(git.Path, "index")}}
}

// excludeFiles returns the ignore files that lie outside the working tree, weakest first.
func (v View) excludeFiles(r *repository) []string {
	common := v.settingPath(r.gitDir, v.readSetting(join(r.gitDir, "commondir")))
	global, configs := "", []string{common + "/config"}
	if home := v.disk.Home; home != "" {
		global, configs = home+"/.config/git/ignore", append(configs, home+"/.gitconfig", home+"/.config/git/config")
	}
	for _, config := range configs {
		if value, ok := configValue(v.readSetting(config), "core", "excludesfile"); ok {
			global = v.settingPath(r.root, value)
			break
		}
	}
	return []string{global, common + "/info/exclude"}
}

// settingPath makes a path that one of git's files names absolute.
func (v View) settingPath(dir, path string) string {
	switch path = strings.TrimSpace(path); {
	case Within(path, "~"):
		return v.disk.Home + path[1:]
	case strings.HasPrefix(path, "/"):
		return path
	}
	return join(dir, path)
}

// readSetting returns the text of an ignore file or one of git's, or "". Of
// several it takes the one that says least, so that doubt hides no file from a search.
func (v View) readSetting(path string) string {
	const limit = 1 << 20
	texts, err := v.ReadFile(path, limit)
	if err != nil || v.HasChanges() && v.Kind(path)&Missing != 0 {
		return ""
	}
	return slices.MinFunc(texts, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
}

// configValue returns the last value of a key in the text of a git config file.
// It does not follow includes.
func configValue(text, section, key string) (value string, ok bool) {
	inSection := false
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		if header, found := strings.CutPrefix(strings.TrimSpace(line), "["); found {
			header, line, _ = strings.Cut(header, "]")
			inSection = strings.EqualFold(header, section)
		}
		name, rest, found := strings.Cut(line, "=")
		if !inSection || !found || !strings.EqualFold(strings.TrimSpace(name), key) {
			continue
		}
		end := "#;"
		if rest, found = strings.CutPrefix(strings.TrimSpace(rest), `"`); found {
			end = `"`
		}
		if i := strings.IndexAny(rest, end); i >= 0 {
			rest = rest[:i]
		}
		value, ok = strings.TrimSpace(rest), true
	}
	return value, ok
}
