package textfile

import (
	"errors"
	"os"
	"testing"
)

func TestReplaceKeepsTheLinkAndTheMode(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := errors.Join(os.WriteFile("target", []byte("old"), 0o400), os.Symlink("target", "link")); err != nil {
		t.Fatal(err)
	}
	if err := Replace("link", []byte("new"), 0o644); err != nil {
		t.Fatal(err)
	}
	if data, err := Read("target"); string(data) != "new" {
		t.Errorf("the target holds %q, error %v", data, err)
	}
	if info, err := os.Stat("link"); err != nil || info.Mode() != 0o400 {
		t.Errorf("Stat() = %v, %v", info, err)
	}
}

func TestReplaceNamesTheCause(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink("gone", "link"); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		"link":        "link is a link that leads nowhere: lstat gone: no such file or directory",
		"gone/a.json": "cannot write a.json in gone: no such file or directory",
	} {
		if err := Replace(path, nil, 0o644); err == nil || err.Error() != want {
			t.Errorf("Replace(%q) = %v, want %s", path, err, want)
		}
	}
}
