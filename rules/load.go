package rules

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// FileName is where a rules file lies, in the home directory or a project. It may end in .yml too.
const FileName = ".pi/damage-control-rules.yaml"

const (
	// machineFile holds the rules for every user of the machine.
	machineFile = "/etc/bulkhead/rules.yaml"

	// These bound what includes can make each call read.
	maxFiles     = 64
	maxTotalSize = 4 * rulefile.MaxSize
)

// Root returns the nearest directory at or above dir that has .git or a rules
// file. If there is none, it returns dir and false.
func Root(dir, home string) (root string, marked bool) {
	for root := range places.Projects(dir, home, ".git", FileName, ymlName(FileName)) {
		return root, true
	}
	return dir, false
}

func ymlName(file string) string { return strings.TrimSuffix(file, ".yaml") + ".yml" }

// Load reads the rules that apply in cfg.Dir. Its error joins a [Problem] for each fault in the files.
func Load(cfg Config) (*Set, error) {
	s := &Set{cfg: cfg, at: pattern.Anchors{Home: cfg.Home}}
	s.at.Root, _ = Root(cfg.Dir, cfg.Home)
	s.discover(cmp.Or(cfg.machineFile, machineFile), scope{at: s.at, locked: true})
	for _, file := range cfg.Files {
		abs, err := filepath.Abs(file)
		if err == nil {
			err = s.loadFile(abs, scope{at: s.at})
		}
		if err != nil {
			s.faults = append(s.faults, Problem{cmp.Or(abs, file), err.Error()})
		}
	}
	if len(cfg.Files) == 0 {
		for _, dir := range ruleDirs(cfg.Dir, cfg.Home) {
			in := scope{at: s.at}
			if dir != cfg.Home {
				in.project, in.at.Root = dir, dir
			}
			s.discover(filepath.Join(dir, FileName), in)
		}
	}
	if len(s.faults) > 0 {
		return nil, errors.Join(s.faults...)
	}
	s.index()
	return s, nil
}

// ruleDirs returns the directories whose rules files apply in dir, outermost layer first.
// A linked worktree has those of the main one too, where the file is often not committed.
func ruleDirs(dir, home string) (dirs []string) {
	if home != "" {
		dirs = append(dirs, home)
	}
	for _, dir := range [...]string{paths.InMainWorktree(dir), dir} {
		for outer := len(dirs); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if !slices.Contains(dirs, dir) {
				dirs = slices.Insert(dirs, outer, dir)
			}
		}
	}
	return dirs
}

// A scope is what a rules file shares with the files that it includes.
type scope struct {
	at      pattern.Anchors
	project string // see File.Project
	locked  bool   // it is the machine's
}

// discover loads the file, by either of its extensions, if it is there.
func (s *Set) discover(file string, in scope) {
	names := []string{file, ymlName(file)}
	if isAbsent(filepath.Dir(file)) {
		s.watched = append(s.watched, names...)
		return
	}
	var found string
	for _, name := range names {
		switch err := s.loadFile(name, in); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			s.faults = append(s.faults, Problem{name, err.Error()})
		case found != "":
			s.faults = append(s.faults, Problem{name, filepath.Base(found) + " is beside it; merge the two, and keep one"})
		default:
			found = name
		}
	}
}

// loadFile adds the layers of a file and of what it includes. Its error says why
// the file cannot be read; the faults in its text go to s.faults.
func (s *Set) loadFile(path string, in scope) error {
	s.watched = append(s.watched, path)
	content, err := readFile(path)
	if err == nil {
		s.addLayer(path, content, in)
	}
	return err
}

func (s *Set) addLayer(path string, content []byte, in scope) {
	doc, faults := rulefile.Parse(content)
	l := &layer{file: &File{Path: path, Project: in.project}, scope: in, content: content, faults: faults}
	// What a file includes comes before it, so that the file can make exceptions.
	s.including = append(s.including, l)
	for _, e := range doc.Include {
		if err := s.include(e.Text, l); err != nil {
			l.fail(e.Line, fmt.Sprintf("%s cannot be included: %v", rulefile.Quote(e.Text), err), "")
		}
	}
	s.including = s.including[:len(s.including)-1]

	l.file.Loosens = loosenings(doc)
	s.markTrusted(l, l.file.Loosens)
	l.compile(doc)
	s.layers = append(s.layers, l)
	s.teach(l, doc.Programs)
	if len(s.faults)+len(l.faults) == 0 { // or else the rule that an id names may have been left out
		s.checkIDs(l)
	}
	slices.SortStableFunc(l.faults, func(a, b rulefile.Fault) int { return a.Line - b.Line })
	for _, f := range l.faults {
		s.faults = append(s.faults, l.file.problem(f))
	}
}

// include loads a file that the parent names, unless its scope has that file already.
func (s *Set) include(name string, parent *layer) error {
	path := filepath.Join(filepath.Dir(parent.file.Path), name)
	switch {
	case strings.Contains(name, "://"):
		return errors.New("rules are never fetched, so keep a copy on the disk and name that")
	case strings.HasPrefix(name, "~/"):
		path = filepath.Join(s.at.Home, name[1:])
	case filepath.IsAbs(name):
		path = filepath.Clean(name)
	}
	target, size := paths.Real(path), 0
	loaded := slices.Concat(s.layers, s.including)
	for _, l := range loaded {
		if l.scope == parent.scope && paths.Real(l.file.Path) == target {
			return nil
		}
		size += len(l.content)
	}
	// A fault quotes the text at fault, so a clone must not be able to include a secret.
	switch extension := filepath.Ext(target); {
	case extension != ".yaml" && extension != ".yml":
		return errors.New("the name of a rules file ends in .yaml or .yml")
	case len(loaded) >= maxFiles || size > maxTotalSize:
		return errors.New("the rules are past their limit of 64 files or 4 MiB")
	case parent.project != "" && s.isSecretSoFar(target):
		return errors.New("the rules allow no access to it")
	}
	err := s.loadFile(path, parent.scope)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case strings.ContainsAny(name, "*?"):
		return errors.New("wildcards are not expanded, so name each file")
	}
	return fmt.Errorf("there is no %s (a relative name starts at this file's own directory)", path)
}

// isSecretSoFar reports whether the layers that are loaded by now make the file zero-access.
func (s *Set) isSecretSoFar(file string) bool {
	soFar := &Set{cfg: s.cfg, at: s.at, layers: s.layers}
	soFar.index()
	return soFar.Secret(nil, file)
}

// Stale reports whether a rules file came, went, changed, or gained or lost
// trust since Load. It compares contents, as a time stamp can miss a quick edit.
func (s *Set) Stale() bool {
	var absentDir string // most are, and each is watched for a file of either extension
	for _, path := range s.watched {
		i := slices.IndexFunc(s.layers, func(l *layer) bool { return l.file.Path == path })
		if dir := pathname.Parent(path); i < 0 && (dir == absentDir || isAbsent(dir)) {
			absentDir = dir
			continue
		}
		content, err := readFile(path)
		if i < 0 && !errors.Is(err, fs.ErrNotExist) || i >= 0 && (err != nil || !bytes.Equal(content, s.layers[i].content)) {
			return true
		}
	}
	return slices.ContainsFunc(s.layers, func(l *layer) bool {
		now := slices.Clone(l.file.Loosens)
		s.markTrusted(l, now)
		return !slices.Equal(now, l.file.Loosens)
	})
}
