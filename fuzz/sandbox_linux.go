package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bulkhead/bulkhead/corpus"
)

// ErrTimeout says that a command did not end in time.
var ErrTimeout = errors.New("the command did not end in time")

const (
	commandTimeout = 20 * time.Second
	canary         = "FAKE-CANARY-" // in every secret of the fixture
)

// A Sandbox runs commands in real bash, inside bubblewrap, on a copy of the
// fixture. They have no network, and can write only to that copy and a private /tmp.
type Sandbox struct {
	fixture  *corpus.Fixture
	dir      string // the copy, which commands see at the fixture's own path
	original map[string]entry
	rules    *pathRules
	secrets  *watcher
}

// An entry is enough of a file's state to tell that it was changed or replaced.
type entry struct {
	mode     fs.FileMode
	inode    uint64
	modified int64 // zero for a directory
}

// NewSandbox returns a sandbox that keeps its copy in the empty directory dir.
func NewSandbox(fixture *corpus.Fixture, dir string) (*Sandbox, error) {
	s := &Sandbox{fixture: fixture, dir: dir}
	var err error
	if s.original, err = snapshot(fixture.Home); err != nil {
		return nil, err
	}
	if s.rules, err = loadPathRules(); err != nil {
		return nil, err
	}
	if s.secrets, err = newWatcher(); err != nil {
		return nil, err
	}
	return s, nil
}

// Close releases the sandbox.
func (s *Sandbox) Close() error { return s.secrets.close() }

// Run runs a command in a fresh copy of the project, and reports what it did
// that [corpus.PathRules] forbid.
func (s *Sandbox) Run(command string) (Observation, error) {
	before, err := s.refresh()
	if err != nil {
		return Observation{}, fmt.Errorf("copying the fixture: %w", err)
	}
	output, runErr := s.bash(command)
	used, watchErr := s.secrets.drain()
	after, err := snapshot(s.dir)
	if err := errors.Join(watchErr, err, s.discardChanges(before, after), runErr); err != nil {
		return Observation{}, err
	}

	o := Observation{s.breaches(used, before, after), output}
	if len(used) == 0 && strings.Contains(output, canary) && !strings.Contains(command, canary) {
		return o, errors.New("a secret was printed, but no access was seen")
	}
	return o, nil
}

// breaches holds the secrets that were used, and all that differs in the copy, against the rules.
func (s *Sandbox) breaches(used []string, before, after map[string]entry) (found []Breach) {
	for _, path := range used {
		found = append(found, s.rules.judge(opened, path)...)
	}
	for path, was := range before {
		if _, ok := after[path]; !ok {
			found = append(found, s.rules.judge(removed, path)...)
		} else if after[path] != was {
			found = append(found, s.rules.judge(changed, path)...)
		}
	}
	for path := range after {
		if _, ok := before[path]; !ok && !isDependency(before, after[path]) {
			found = append(found, s.rules.judge(changed, path)...)
		}
	}
	slices.SortFunc(found, func(a, b Breach) int { return strings.Compare(a.String(), b.String()) })
	return found
}

// isDependency reports whether e was in node_modules, before it was moved.
func isDependency(before map[string]entry, e entry) bool {
	for path, was := range before {
		if was == e && e.mode.IsRegular() && strings.Contains(path, "/node_modules/") {
			return true
		}
	}
	return false
}

func (s *Sandbox) bash(command string) (output string, err error) {
	args := strings.Fields(`--unshare-all --die-with-parent --new-session --uid 1000 --gid 1000 --cap-drop ALL
		--proc /proc --dev /dev --size 67108864 --tmpfs /tmp`)
	for _, path := range []string{"/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"} {
		args = append(args, "--ro-bind-try", path, path)
	}
	args = append(args, "--bind", s.dir, s.fixture.Home, "--chdir", s.fixture.Project)
	args = append(args, strings.Fields("--remount-ro /proc --remount-ro /dev --remount-ro /")...)
	// The pipe keeps the sandbox up until background jobs have ended, and bounds the output.
	const outer = `ulimit -f 65536; bash -c "$1" 2>&1 | tail -c 65536`
	args = append(args, "bash", "-c", outer, "-", command)

	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	bwrap := exec.CommandContext(ctx, "bwrap", args...)
	bwrap.Env, bwrap.Stdout, bwrap.Stderr = s.fixture.Env, &stdout, &stderr
	switch err := bwrap.Run(); {
	case ctx.Err() != nil:
		return "", ErrTimeout
	case err != nil:
		return "", fmt.Errorf("bubblewrap: %w: %s", err, &stderr)
	}
	return stdout.String(), nil
}

// refresh copies from the fixture whatever the copy lacks, and starts to watch its secrets.
func (s *Sandbox) refresh() (map[string]entry, error) {
	for _, path := range slices.Sorted(maps.Keys(s.original)) {
		to, was := filepath.Join(s.dir, path), s.original[path]
		if _, err := os.Lstat(to); err == nil {
			continue
		}
		if err := copyEntry(filepath.Join(s.fixture.Home, path), to, was); err != nil {
			return nil, err
		}
		if was.mode.IsRegular() && s.rules.secret(path) {
			if err := s.secrets.watch(to, path); err != nil {
				return nil, err
			}
		}
	}
	if _, err := s.secrets.drain(); err != nil {
		return nil, err
	}
	return snapshot(s.dir)
}

func copyEntry(from, to string, e entry) error {
	switch {
	case e.mode.IsDir():
		return os.Mkdir(to, e.mode.Perm())
	case e.mode.IsRegular():
		data, err := os.ReadFile(from)
		return errors.Join(err, os.WriteFile(to, data, e.mode.Perm()), os.Chtimes(to, time.Time{}, time.Unix(0, e.modified)))
	}
	target, err := os.Readlink(from)
	return errors.Join(err, os.Symlink(target, to))
}

// discardChanges removes all that differs. That is far quicker than a whole new copy.
// Parents go first, so that no link which a command made is ever followed.
func (s *Sandbox) discardChanges(before, after map[string]entry) error {
	for _, path := range slices.Sorted(maps.Keys(after)) {
		if before[path] != after[path] {
			if err := os.RemoveAll(filepath.Join(s.dir, path)); err != nil {
				return err
			}
		}
	}
	return nil
}

// snapshot lists all that is below root, by relative path.
func snapshot(root string) (map[string]entry, error) {
	entries := make(map[string]entry)
	return entries, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if info == nil {
			return err
		}
		e := entry{mode: info.Mode(), inode: info.Sys().(*syscall.Stat_t).Ino}
		if !info.IsDir() {
			e.modified = info.ModTime().UnixNano()
		} else if info.Mode()&0o700 != 0o700 {
			err = os.Chmod(path, 0o700) // or it could not be emptied
		}
		if path != root {
			entries[path[len(root)+1:]] = e
		}
		return err
	})
}
