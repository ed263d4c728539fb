package replay

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/install"
)

// Places returns the directories in which the user's agents keep transcripts, as far as they exist.
func Places(site install.Site) []string {
	codex := site.UserDir(string(hook.Codex))
	return slices.DeleteFunc([]string{
		cmp.Or(site.Getenv("PI_CODING_AGENT_SESSION_DIR"), site.UserDir(install.PiName)+"/sessions"),
		site.UserDir(string(hook.ClaudeCode)) + "/projects",
		codex + "/sessions",
		codex + "/archived_sessions",
	}, func(dir string) bool {
		_, err := os.Stat(dir)
		return errors.Is(err, fs.ErrNotExist)
	})
}

// find returns the files among paths and the transcripts below the directories
// among them, each once, with their size in all. It tells skip of what it cannot read.
func find(paths []string, skip func(error)) (files []string, size int64, err error) {
	seen := map[string]bool{}
	add := func(file string, info fs.FileInfo) {
		if abs, _ := filepath.Abs(file); !seen[abs] {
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
			case strings.HasSuffix(file, ".jsonl.zst"):
				skip(errors.New("compressed transcripts are left out: replay them with zstdcat FILE | bulkhead replay /dev/stdin"))
			case strings.HasSuffix(file, ".jsonl"):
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

// maxLine is the longest line that is read. A longer one is passed over.
const maxLine = 16 << 20

// A lineReader reads lines in bounded memory.
type lineReader struct {
	*bufio.Reader
	line []byte
}

// next returns a line, trimmed and valid until the next call, and the bytes
// that it took up. The line is cut short if that is more than maxLine.
func (r *lineReader) next() (line []byte, size int, err error) {
	r.line = r.line[:0]
	for more := true; more; more = errors.Is(err, bufio.ErrBufferFull) {
		var piece []byte
		piece, err = r.ReadSlice('\n')
		if size += len(piece); size <= maxLine {
			r.line = append(r.line, piece...)
		}
	}
	if size > 0 && errors.Is(err, io.EOF) {
		err = nil
	}
	return bytes.TrimSpace(bytes.TrimPrefix(r.line, []byte("\uFEFF"))), size, err
}
