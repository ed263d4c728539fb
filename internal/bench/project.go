package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/internal/scratch"
)

const largeProject = 50_000

// project returns a new copy of the corpus's project, with so many more tracked files below packages/.
func (b *bench) project(files int) (*corpus.Fixture, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	f, err := corpus.NewFixture(dir)
	if err != nil || files == 0 {
		return f, err
	}
	if err := plant(filepath.Join(f.Project, "packages"), files); err != nil {
		return nil, err
	}
	return f, scratch.Git(f.Project, f.Home, "add packages")
}

// plant makes a source tree of empty files, ten to a directory.
func plant(root string, files int) error {
	names := [...]string{
		"index%d.ts", "Button%d.tsx", "handler_%d.go", "handler_%d_test.go", "models%d.py",
		"schema%d.json", "NOTES-%d.md", "config%d.yaml", "theme%d.css", "parser%d.c",
	}
	for i := range files / len(names) {
		dir := filepath.Join(root, fmt.Sprintf("service%d/module%d/part%d", i/400, i/20%20, i%20))
		err := os.MkdirAll(dir, 0o755)
		for _, name := range names {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprintf(name, i)), nil, 0o644))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
