package replay

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var errCompressed = errors.New("compressed transcripts (.zst) are left out: replay them with zstdcat FILE… | bulkhead replay /dev/stdin")

// find returns the files among paths and the transcripts below the directories
// among them, each once, with their size in all. It tells skip of what it cannot read.
func find(paths []string, skip func(error)) (files []string, size int64, err error) {
	seen := map[string]bool{}
	add := func(file string, info fs.FileInfo) {
		if strings.HasSuffix(file, ".zst") {
			skip(errCompressed)
		} else if abs, _ := filepath.Abs(file); !seen[abs] {
			seen[abs] = true
			files = append(files, file)
			size += info.Size()
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, 0, err
		}
		if !info.IsDir() {
			add(path, info)
			continue
		}
		// The slash has a link to a directory followed. The walk itself never fails.
		_ = filepath.WalkDir(path+"/", func(file string, _ fs.DirEntry, err error) error {
			switch {
			case err != nil:
				skip(err)
			case strings.HasSuffix(file, ".jsonl"), strings.HasSuffix(file, ".jsonl.zst"):
				if info, err := os.Stat(file); err != nil {
					skip(err)
				} else if info.Mode().IsRegular() {
					add(file, info)
				}
			}
			return nil
		})
	}
	return files, size, nil
}
