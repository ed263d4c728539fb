//go:build !linux

package fuzz

import (
	"os"
	"testing"
)

func obeyPermissions(t *testing.T) {
	t.Helper()
	if os.Geteuid() == 0 {
		t.Skip("file modes do not bind root")
	}
}
