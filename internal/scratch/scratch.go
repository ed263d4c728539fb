// Package scratch makes the files and repositories that tests and benchmarks run in.
package scratch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/rogpeppe/go-internal/txtar"
)

// Make creates each "file", "file=text", "dir/", "link -> target" or "fifo|"
// in dir, with the directories above it. One that starts with ~/ goes in home.
func Make(dir, home string, specs ...string) (err error) {
	for _, spec := range specs {
		if rest, ok := strings.CutPrefix(spec, "~/"); ok {
			err = errors.Join(err, create(home, rest))
		} else {
			err = errors.Join(err, create(dir, spec))
		}
	}
	return err
}

func create(dir, spec string) error {
	name, text, _ := strings.Cut(spec, "=")
	name, target, isLink := strings.Cut(name, " -> ")
	path := dir + "/" + name
	switch err := os.MkdirAll(filepath.Dir(path), 0o755); {
	case err != nil || strings.HasSuffix(name, "/"):
		return err
	case isLink:
		return os.Symlink(target, path)
	case strings.HasSuffix(name, "|"):
		return syscall.Mkfifo(strings.TrimSuffix(path, "|"), 0o644)
	case strings.HasPrefix(text, "#!"):
		return os.WriteFile(path, []byte(text), 0o755)
	}
	return os.WriteFile(path, []byte(text), 0o644)
}

// Git runs each line of arguments in dir, with no settings but those in home.
func Git(dir, home string, lines ...string) error {
	for _, line := range lines {
		git := exec.Command("git", append([]string{"-c", "user.name=Example", "-c", "user.email=dev@example.invalid"}, strings.Fields(line)...)...)
		git.Dir, git.Env = dir, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
		if out, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", line, err, out)
		}
	}
	return nil
}

// Home unpacks a txtar archive into home, and commits its directory "project" as a new
// repository. The files whose names start with later/ are written after the commit.
func Home(home string, archive []byte) error {
	var committed, later []string
	for _, file := range txtar.Parse(archive).Files {
		if name, ok := strings.CutPrefix(file.Name, "later/"); ok {
			later = append(later, name+"="+string(file.Data))
		} else {
			committed = append(committed, name+"="+string(file.Data))
		}
	}
	return errors.Join(
		Make(home, home, committed...),
		Git(filepath.Join(home, "project"), home, "init -q -b main --template=", "add -A", "commit -qm Start"),
		Make(home, home, later...),
	)
}
