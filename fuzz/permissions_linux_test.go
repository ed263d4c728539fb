package fuzz

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// obeyPermissions makes file modes bind the rest of the test, even as root.
func obeyPermissions(t *testing.T) {
	t.Helper()
	runtime.LockOSThread() // capabilities belong to a thread
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		t.Fatal(err)
	}
	set := func(data [2]unix.CapUserData) {
		if err := unix.Capset(&header, &data[0]); err != nil {
			t.Fatal(err)
		}
	}
	reduced := held
	reduced[0].Effective &^= 1<<unix.CAP_DAC_OVERRIDE | 1<<unix.CAP_DAC_READ_SEARCH
	set(reduced)
	t.Cleanup(func() { set(held) })
}
