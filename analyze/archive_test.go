package analyze_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func TestArchivesOnDisk(t *testing.T) {
	home := newHome(t)
	files := fstest.MapFS{
		"pkg/yarn.lock": {Data: []byte("\xf4\x80\x80\x81")},
		"pkg/run.sh":    {Data: []byte("rm README.md\n")},
	}
	var tgz, zipped bytes.Buffer
	compressor := gzip.NewWriter(&tgz)
	tw, zw := tar.NewWriter(compressor), zip.NewWriter(&zipped)
	if err := errors.Join(
		tw.AddFS(files), tw.Close(), compressor.Close(), zw.AddFS(files), zw.Close(),
		os.WriteFile(home+"/project/a.tgz", tgz.Bytes(), 0o644),
		os.WriteFile(home+"/project/cut.tgz", tgz.Bytes()[:tgz.Len()/2], 0o644),
		os.WriteFile(home+"/project/a.zip", zipped.Bytes(), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	for command, want := range map[string][]string{
		"tar xzf a.tgz --strip-components 1":     {"read a.tgz", "write run.sh", "write yarn.lock"},
		"tar xkf a.tgz --strip-components 1":     {"read a.tgz", "write run.sh"},
		"tar xf a.tgz pkg/run.sh; sh pkg/run.sh": {"delete README.md", "read a.tgz", "read pkg/run.sh", "write pkg/run.sh"},
		"tar xf cut.tgz -C docs":                 {"read cut.tgz", "write docs"},
		"unzip a.zip -d tmp -x '*.sh'":           {"read a.zip", "write tmp/pkg", "write tmp/pkg/yarn.lock"},
		"unzip -j a.zip '*.sh'; sh run.sh":       {"delete README.md", "read a.zip", "read run.sh", "write run.sh"},
	} {
		if diff := cmp.Diff(want, describe(analyzeIn(home, command), home, nil)); diff != "" {
			t.Errorf("$ %s\n(-want +got)\n%s", command, diff)
		}
	}
}
